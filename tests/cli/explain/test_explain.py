"""Explanations under callgrind, whose counts no other work on the machine can move."""
import json

import pytest
from harness import RATE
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
    assert "nothing to explain" in furlong("explain", "--baseline", "n=900000").err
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
