"""Explanations under callgrind, whose counts no other work on the machine can move."""
import json
import signal

import pytest
from harness import RATE, wait_until
from repository import Repository

PROGRAM = """#include <stdlib.h>
void* volatile kept;
static inline void helper(void) {
  kept = 0;%s
}
__attribute__((noinline)) static void work(void) {
  for (int i = 0; i < 20000; ++i) helper();
}
int main(void) { work(); }
"""
SLOW = " kept = malloc(40); free(kept);"
FLAGS = ["--run", "./program", "--measure", "instructions", "--explain"]


@pytest.fixture
def repository(furlong):
    repository = Repository(furlong)
    repository.commit(**{"a b.c": PROGRAM % "", ".gitignore": "*.results"})
    repository.commit("Allocate", **{"a b.c": PROGRAM % SLOW})
    return repository


def test_an_inlined_function_that_starts_to_allocate_is_named(furlong, repository):
    words = ["diff", "--base", "HEAD~1", "--build", "cc -O2 -g -o program 'a b.c'", *FLAGS]
    (comparison,) = furlong(*words, "--format", "json", status=1).json["comparisons"]
    cause = comparison["causes"][0]
    assert [cause[name] for name in ("function", "file", "line", "touched")] == ["helper", "a b.c", 4, True]
    assert (
        cause["share"] > 0.9
        and cause["calls_more"] in ("malloc", "free")
        and comparison["explanation"]["kind"] == "more_work"
    )
    assert "main;work;helper;malloc" in (furlong / comparison["explanation"]["profiles"] / "head.folded").read_text()
    assert "is in helper (a b.c:4), which the diff touched" in furlong(*words, "--format", "github", status=1).out
    assert {run["status"] for run in furlong.runs("--all")} == {"ok"} and len(furlong.runs("--all")) == 2
    assert "with --explain" in furlong.refusal("explain", furlong.campaign(run="true"))


def test_bisect_explains_its_commit_and_says_when_there_are_no_symbols(furlong, repository):
    repository.commit(note=1)
    said = furlong("bisect", "HEAD~2", "HEAD", "--build", "cc -O2 -o program 'a b.c'", *FLAGS).out
    assert "Allocate" in said and "of the change is in work." in said and "no debug symbols" in said


def test_two_variants_of_stored_results_and_names_stay_text(furlong):
    source = """template <typename T> struct b { __attribute__((noinline)) static void run() {
        for (volatile int i = 0; i < N; i = i + 1) {} } };
        struct script {};
        int main() { b<script>::run(); }"""
    furlong.write("a.cpp", source)
    furlong.campaign(
        matrix={"n": [1000, 900000]},
        compare="n",
        build="c++ -O2 -g -DN={n} -o {build}/a a.cpp",
        run="{build}/a",
        measure="instructions",
    )
    furlong("run")
    assert "no baseline" in furlong.refusal("explain")
    gain = furlong("explain", "--baseline", "n=900000").out
    assert "It does less work" in gain and "of the gain is in b<script>::run (a.cpp:2)" in gain
    assert "nothing to explain" in furlong("explain", "--baseline", "n=1000", "--threshold", "100000%").err
    assert "b<script>::run (a.cpp:2)" in furlong("explain", "--baseline", "n=1000").out
    page = (furlong / "furlong.results/report/index.html").read_text()
    flames, _ = json.JSONDecoder().raw_decode(page.partition('"flames": ')[2])
    assert any("b<script>::run" in name and growth > 0 for name, *_, growth in flames) and "b<script>" not in page


def test_a_profile_counts_work_before_a_fork_once_whatever_valgrinds_options_are(furlong):
    furlong.write("a.c", """#include <sys/wait.h>
        #include <unistd.h>
        int main(void) { for (volatile int i = 0; i < N; i++) {} if (N > 1000000 && fork() > 0) wait(0); }""")
    furlong.env["VALGRIND_OPTS"] = "--instr-atstart=no"
    furlong.campaign(matrix={"n": [1000000, 2000000]}, baseline={"n": 1000000}, measure="instructions",
                     build="cc -O1 -static -s -DN={n} -o {build}/a a.c", run="{build}/a")
    furlong("run")
    furlong("explain")
    base, head = (sum(int(line.split()[-1]) for line in path.read_text().splitlines())
                  for path in sorted(furlong.folder.glob("furlong.results/profiles/*/*.folded")))
    assert head / base == pytest.approx(2, rel=0.02)


def test_without_a_profiler_it_says_what_to_install(furlong):
    furlong.campaign(
        matrix={"n": [2, 1]},
        baseline={"n": 2},
        rounds=12,
        run="/bin/echo rate={n}",
        read=RATE,
        metrics={"rate": {"better": "higher"}},
    )
    furlong.env["PATH"] = str(furlong.folder)
    furlong("run")
    assert "nstall perf" in furlong("explain").out


def test_overloads_are_apart_and_a_function_that_gains_a_parameter_stays_one(furlong):
    source = """volatile long total;
        __attribute__((noinline)) void blend(long step) { for (int i = 0; i < 90000; ++i) total += step; }
        __attribute__((noinline)) void blend(char step) { for (int i = 0; i < %s; ++i) total -= step; }
        __attribute__((noinline)) void fill(%s) { for (int i = 0; i < 900000; ++i) total = i; }
        int main() { blend(7L); blend('a'); fill(%s); }"""
    repository = Repository(furlong)
    repository.commit(**{"a.cpp": source % (40000, "", "")})
    repository.commit(**{"a.cpp": source % (240000, "int", "1")})
    answer = furlong("diff", "--build", "c++ -O1 -g -o program a.cpp", *FLAGS, "--format", "json", status=1)
    (comparison,) = answer.json["comparisons"]
    assert [cause["function"] for cause in comparison["causes"]] == ["blend(char)"]
    stacks = (furlong / comparison["explanation"]["profiles"] / "head.folded").read_text()
    assert all(f"main;{name} " in stacks for name in ["blend(char)", "blend(long)", "fill"])


def slow_to_profile(furlong, run="python3 bench.py"):
    """A regression whose profiled runs never end."""
    repository = Repository(furlong)
    repository.campaign(build=None, run=run + "; echo rate=$(cat speed)",
                        metrics={"rate": {"better": "higher", "exact": True}})
    stall = "import os, time\nif 'NODE_OPTIONS' in os.environ:\n    open(os.environ['COUNT'], 'w')\n    time.sleep(200)"
    furlong.env.pop("NODE_OPTIONS", None)
    repository.commit(speed=100, **{"bench.py": stall, "bench.pl": "1;", "bench.sh": "true"})
    repository.commit(speed=50)


@pytest.mark.parametrize("form, verdict, whole", [
    ("text", "Failed: 1 worse.", ""), ("github", "### ❌ Failed: 1 worse.", "</details>"),
    ("json", "Failed: 1 worse.", '"exit_status": 1')])
def test_the_verdict_does_not_wait_for_the_profiles_and_outlives_an_interrupt(furlong, form, verdict, whole):
    slow_to_profile(furlong)
    process = furlong.start("diff", "--explain", "--format", form)
    wait_until((furlong / "../builds.txt").exists)
    assert verdict in (furlong / "background.log").read_text()
    process.send_signal(signal.SIGTERM)
    assert process.wait() != 0 and whole in (furlong / "background.log").read_text()


def test_no_profile_starts_once_the_budget_is_spent(furlong):
    slow_to_profile(furlong)
    furlong("diff", status=1)
    assert "The budget ran out" in furlong("diff", "--explain", "--budget", "1ms", status=1).out


@pytest.mark.parametrize("run", ["perl bench.pl", "sh bench.sh"])
def test_another_interpreter_is_told_without_a_run(furlong, run):
    slow_to_profile(furlong, run)
    answer = furlong("diff", "--explain", status=1)
    assert f"The functions of a script that {run.split()[0]} runs cannot be seen" in answer.out
    assert "profiling" not in answer.err
