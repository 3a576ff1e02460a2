"""Separation, stalls, the raised bar of cheap groups, and leaving out what is decided."""
import re

import pytest
from harness import RATE
from sides import judged, sides

SUITE = {"regex": r"^(?P<test>\S+) (?P<time>\S+ ms)$", "keys": ["test"]}


def test_sides_that_never_overlap_need_five_rounds(furlong):
    sides(furlong, base="100 101 102", new="110 112 111", settings={"rounds": 4})
    furlong("run")
    assert judged(furlong, 3)["basis"] is None
    furlong("run", "--rounds", "5")
    comparison = judged(furlong, 1)
    assert (comparison["verdict"], comparison["basis"], comparison["low"]) == ("worse", "separation", None)
    assert comparison["range"] == pytest.approx([111 / 102, 112 / 101])
    assert "(range +8.8% to +10.9%)  worse: no overlap" in furlong("check", status=1).out


def test_one_overlap_leaves_it_to_the_bettors(furlong):
    sides(furlong, base="100 100 100 100 111", new="110 110 110 110 122", settings={"rounds": 6})
    furlong("run")
    assert judged(furlong, 3)["verdict"] == "inconclusive"
    furlong("run", "--rounds", "7")
    assert judged(furlong, 1)["basis"] == "betting"


@pytest.mark.parametrize("better, stalled", [("lower", 500), ("higher", 20)])
def test_a_stall_in_one_run_of_ten_is_worse(furlong, better, stalled):
    sides(furlong, better, base="100", new="100 " * 9 + str(stalled))
    furlong("run")
    comparison = judged(furlong, 1)
    assert (comparison["verdict"], comparison["basis"], comparison["ratio"]) == (
        "worse",
        "stalls",
        pytest.approx(1, abs=0.01),
    )
    assert comparison["stalls"] == {"variant": comparison["rounds"] // 10, "baseline": 0}
    assert re.search(r"worse: stalled in \d+ of \d+ runs, the baseline in 0", furlong("check", status=1).out)


def test_a_sign_of_stalls_withholds_same(furlong):
    sides(furlong, base="100", new="100 " * 9 + "500", settings={"rounds": 20})
    furlong("run")
    assert judged(furlong, 3)["verdict"] == "inconclusive"
    assert "Stalls were seen and are not settled" in furlong("check", status=3).out


def test_one_stall_in_a_hundred_rounds_does_not_keep_the_gate_open(furlong):
    sides(furlong, base="100", new="100 9000 " + "100 " * 998)
    furlong("run")
    assert judged(furlong, 0)["rounds"] == 160


def test_a_cheap_group_goes_further_and_a_done_one_stays_done(furlong):
    sides(furlong, base="100", new="100")
    furlong("run", "--rounds", "8")
    assert "could have missed a stall in up to 31% of runs" in furlong("check").out
    assert "nothing to run" in furlong("run").err
    furlong("run", "--fresh")
    assert judged(furlong, 0)["rounds"] == 30


def suite(furlong, run):
    """On the new side a.b is plainly slower, and c-8 by so little that it stays open."""
    furlong.write("bench", """
        #!/bin/sh
        side=$1 round=$2; shift 2
        echo "$round $*" >> asked
        { echo "same 10 ms"; echo "a+b 10 ms"
          if [ $side = old ]; then echo "a.b 10 ms"; echo "c-8 10 ms"
          else echo "a.b 20 ms"; echo "c-8 $((9 + round % 2 * 2)) ms"; fi
        } | while read -r test time; do
          case $* in "" | *"$test"*) echo "$test $time"; continue ;; esac
          if echo "$test" | grep -Eq -- "$1"; then echo "$test $time"; fi
        done
    """)
    furlong.campaign(
        matrix={"side": ["old", "new"]}, baseline={"side": "old"}, rounds="auto", max_rounds=40, run=run, read=SUITE
    )


@pytest.mark.parametrize("placeholder, first, last", [("{undecided}", ".*", "^c(-8)?$"), ("{undecided...}", "", "c-8")])
def test_only_undecided_tests_are_repeated(furlong, placeholder, first, last):
    suite(furlong, "./bench {side} {round} " + placeholder)
    furlong("run")
    asked = dict(line.split(" ", 1) for line in furlong.lines("asked"))
    assert (asked["1"], asked["40"]) == (first, last)
    gate = furlong("check", "--format", "json", status=1).json
    assert gate["failures"] == []
    assert {c["keys"]["test"]: (c["verdict"], c["rounds"]) for c in gate["comparisons"]} == {
        "a.b": ("worse", 8), "same": ("same", 30), "a+b": ("same", 30), "c-8": ("inconclusive", 40)}


def test_a_campaign_may_have_its_own_undecided(furlong):
    assert (
        furlong.one_run(vars={"undecided": 5}, run="echo rate={undecided}", read=RATE)["measurements"][0]["value"] == 5
    )
    furlong.campaign(run="true", prepare="echo {undecided}")
    assert "belongs to 'run'" in furlong.refusal("plan")


def test_undecided_is_suggested_where_it_would_help(furlong):
    furlong.campaign(matrix={"side": [0, 1]}, baseline={"side": 0}, rounds="auto", max_rounds=60, read=SUITE,
                     run="printf '%s 10 ms\\n' a b c d; echo e $((10 + {side} * ({round} % 2 * 2 - 1))) ms")
    assert "give the program's filter {undecided}" in furlong("run").err


def test_fail_fast_ends_at_the_first_selected_regression(furlong):
    suite(furlong, "./bench {side} {round}")
    assert "stopping, as furlong side=new test=a.b metric=time is worse" in furlong("run", "--fail-fast", status=1).err
    assert max(run["round"] for run in furlong.runs()) == 8
    furlong("check", status=1)
    furlong("run", "--fail-fast", "--except", "test=a.b")
    assert max(run["round"] for run in furlong.runs()) == 40


def test_without_a_baseline_a_beaten_variant_sits_out(furlong):
    sides(furlong, baseline=False, a="100 110", b="110 100", slow="300", settings={"max_rounds": 40})
    furlong("run")
    runs = [line.split()[1] for line in furlong.lines("order") if not line.startswith("0 ")]
    assert (runs.count("a"), runs.count("b"), runs.count("slow")) == (40, 40, 8)
    assert "nothing to run" in furlong("run").err
