"""Regressions in optimised programs, explained with the real perf.

The programs print a cost of their own, so that the verdict needs no quiet machine. The profiles are real.
"""
import os
import shutil
import subprocess

import pytest
from harness import from_debian
from planted import side_of
from repository import Repository

COMMON = """#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#define APART __attribute__((noinline))
#define SPIN(n) for (volatile long spin = 0; spin < (n); spin = spin + 1) {}
APART static void steady(void) {
  SPIN(10000000)
}
"""


def program(functions, body):
    return f"{COMMON}{functions}\nint main(void) {{\n  steady();\n  {body}\n  return 0;\n}}\n"


def function(name, body, head="APART static void", parameters="void"):
    return f"{head} {name}({parameters}) {{\n  {body}\n}}\n"


def in_c(functions, body, flags=""):
    return {"main.c": program(functions, body)}, f"cc -O2 -g -pthread {flags} -o program main.c"


def in_thread(body):
    worker = function("worker", body + " return p;", "static void*", "void* p")
    return in_c(worker, "pthread_t t; pthread_create(&t, 0, worker, 0); pthread_join(t, 0);")


def in_cpp(functions, body):
    headers = "#include <algorithm>\n#include <string>\n#include <vector>\n"
    return {"main.cpp": headers + program(functions, body)}, "c++ -O2 -g -o program main.cpp"


def in_rust(functions, body):
    return {"main.rs": f"{functions}\nfn main() {{\n  {body}\n}}\n"}, "rustc -O -g -o program main.rs"


# «before|after» marks the change.
PLANTED = {
    "loop": ("scan", in_c(function("scan", "SPIN(«5|40»000000)"), "scan();")),
    "loop without PIE": ("scan", in_c(function("scan", "SPIN(«5|40»000000)"), "scan();", "-no-pie")),
    "inlined helper": (
        "mix",
        in_c(
            function(
                "mix",
                "«|for (int i = 0; i < 9; ++i) x = x * x % 1000003; »return x + 1;",
                "static inline long",
                "long x",
            )
            + function("digest", "volatile long h = 3;\n  for (int i = 0; i < 1500000; ++i) h = mix(h);"),
            "digest();",
        ),
    ),
    "allocations": (
        "label",
        in_cpp(
            function(
                "label",
                "«|std::vector<int> v(20 + i % 7, i); asm volatile(\"\" :: \"r\"(v.data())); »return i;",
                "static inline int",
                "int i",
            )
            + function("render", "volatile int last;\n  for (int i = 0; i < 2000000; ++i) last = label(i);"),
            "render();",
        ),
    ),
    "algorithm": (
        "Index::has",
        in_cpp(
            "struct Index {\n  std::vector<int> v;\n  APART bool has(int x) const {\n"
            "    return «std::binary_search(v.begin(), v.end(), x)|std::find(v.begin(), v.end(), x) != v.end()»;\n"
            "  }\n};\n"
            + function(
                "query",
                "Index index;\n  for (int i = 0; i < 15000; ++i) index.v.push_back(i);\n"
                "  volatile bool found;\n  for (int i = 0; i < 15000; ++i) found = index.has(i);",
            ),
            "query();",
        ),
    ),
    "more calls": (
        "caller",
        in_c(
            function("callee", "SPIN(10000)")
            + function("caller", "for (volatile int i = 0; i < «500|4000»; ++i) callee();"),
            "caller();",
        ),
    ),
    "shared library": (
        "decode",
        (
            {
                "main.c": program("void decode(void);", "decode();"),
                "lib.c": COMMON + function("decode", "SPIN(«5|40»000000)", "void"),
            },
            "cc -O2 -g -shared -fPIC -o libd.so lib.c; cc -O2 -g -o program main.c -L. -ld -Wl,-rpath,'$ORIGIN'",
        ),
    ),
    "thread": ("worker", in_thread("SPIN(«5|40»000000)")),
    "child process": (
        "in_child",
        in_c(function("in_child", "SPIN(«5|40»000000)"), "if (fork() == 0) { in_child(); _exit(0); } wait(0);"),
    ),
    "system calls": (
        "flush",
        in_c(
            function("flush", "for (volatile int i = 0; i < «100|60000»; ++i) access(\"/etc/passwd\", 0);"), "flush();"
        ),
    ),
    "sleep": ("back_off", in_c(function("back_off", "usleep(«1|150»000); steady();"), "back_off();")),
    "rust loop": (
        "checksum",
        in_rust(
            "#[inline(never)]\nfn checksum(seed: u64) -> u64 {\n"
            "  (0..«1|12»_000_000u64).fold(seed, |h, i| (h * 31 + i) % 1000003)\n}",
            'eprintln!("{}", checksum(std::env::args().count() as u64));',
        ),
    ),
    "rust allocations": (
        "width",
        in_rust(
            "#[inline(never)]\nfn width(i: usize) -> usize {\n  «i % 7|format!(\"{} items\", i).len()»\n}",
            'eprintln!("{}", (0..std::env::args().count() * 1_000_000).map(width).sum::<usize>());',
        ),
    ),
}


def explained(furlong, files, build, change=True):
    repository = Repository(furlong)
    repository.campaign(build=build, run="./program; echo rate=$(cat speed)")
    for is_after, speed in [(False, 100), (change, 50)]:
        repository.commit(speed=speed, **side_of(files, is_after))
    (comparison,) = furlong("diff", "--base", "HEAD~1", "--explain", "--format", "json", status=1).json["comparisons"]
    return comparison


def assert_is_planted(name, comparison):
    culprit, (files, _) = PLANTED[name]
    cause = comparison["causes"][0]
    assert culprit in cause["function"] and cause["touched"] and cause["share"] > 0.5, comparison
    assert "«" in files[cause["file"]].splitlines()[cause["line"] - 1]


@pytest.mark.parametrize("name", PLANTED)
def test_the_first_cause_is_the_planted_one(furlong, name):
    assert_is_planted(name, explained(furlong, *PLANTED[name][1]))


@pytest.mark.parametrize("name", ["inlined helper", "loop without PIE", "shared library", "sleep"])
def test_current_perf_gives_the_same_causes(furlong, name):
    furlong.env["PATH"] = f"{from_debian('backport', 'linux-perf') / 'usr/bin'}:{furlong.env['PATH']}"
    assert not furlong.sh("perf --version").out.startswith("perf version 6.1.")
    comparison = explained(furlong, *PLANTED[name][1])
    assert_is_planted(name, comparison)
    assert "under perf" in comparison["explanation"]["lines"][2]


def test_equal_sides_have_no_cause(furlong):
    comparison = explained(furlong, *PLANTED["more calls"][1], change=False)
    assert comparison["causes"] == [] and "No function stands out." in comparison["explanation"]["lines"]


# Lists as perf does, but drops the callers of the C library in the first 8 listings, and then in two of three.
FORGETFUL_PERF = """#!/bin/sh
[ "$1" = script ] || exec {perf} "$@"
echo >> {count}
listings=$(wc -l < {count})
[ "$listings" -gt 8 ] && [ $((listings % 3)) = 0 ] && exec {perf} "$@"
{perf} "$@" | awk '!/^\\t/ {{ cut = 0 }} !cut {{ print }} /libc.so/ {{ cut = 1 }}'
"""


def test_one_streak_of_lost_callers_does_not_end_the_repeats(furlong):
    furlong.write("../bin/perf", FORGETFUL_PERF.format(perf=shutil.which("perf"), count=furlong / "../listings"))
    furlong.env["PATH"] = f"{furlong / '../bin'}:{furlong.env['PATH']}"
    repository = Repository(furlong)
    repository.campaign(build="cc -O2 -g -o program main.c", run="./program")
    for pause, speed in [(1000, 100), (300000, 50)]:
        back_off = function("back_off", f"usleep({pause}); steady();")
        repository.commit(**{"main.c": program(back_off, f'back_off(); puts("rate={speed}");')})
    (comparison,) = furlong("diff", "--base", "HEAD~1", "--explain", "--format", "json", status=1).json["comparisons"]
    assert [(cause["function"], cause["share"] > 0.5) for cause in comparison["causes"][:1]] == [("back_off", True)]


# Moves the program to one core. valgrind would take too long there.
ON_CORE = """#define _GNU_SOURCE
#include <sched.h>
#include <valgrind/valgrind.h>
__attribute__((constructor)) static void move(void) {
  cpu_set_t cores = {0};
  CPU_SET(%d, &cores);
  if (!RUNNING_ON_VALGRIND) sched_setaffinity(0, sizeof cores, &cores);
}
"""


@pytest.fixture
def crowded_core():
    core = max(os.sched_getaffinity(0))
    spin = ["taskset", "-c", str(core), "timeout", "--foreground", "300", "sh", "-c", "while :; do :; done"]
    # The kernel may share a core among sessions before it does among their processes.
    rivals = [subprocess.Popen(spin, start_new_session=True) for _ in range(5)]
    yield core
    for rival in rivals:
        rival.terminate()
        rival.wait()


@pytest.mark.parametrize("waits", [False, True])
def test_time_in_the_run_queue_is_not_waiting(furlong, crowded_core, waits):
    sleeper = in_c(function("worker", "usleep(«1|600»000); steady();"), "worker();")
    files, build = sleeper if waits else in_thread("SPIN(«5|80»000000)")
    comparison = explained(furlong, {**files, "core.c": ON_CORE % crowded_core}, build + " core.c")
    assert [cause["function"] for cause in comparison["causes"][:1]] == ["worker"], comparison["explanation"]
    assert (comparison["explanation"]["kind"] == "waiting") == waits, comparison["explanation"]
