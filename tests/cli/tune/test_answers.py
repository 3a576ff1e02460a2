"""What `furlong tune` answers, and what its final rounds cost."""
import pytest
from harness import RATE

LOAD = {"matrix": {"c": [1, 2, 4, 8, 16]}, "run": "echo rate $((100 * {c})) p95 $((53 * {c}))",
        "read": {"regex": r"rate (?P<rate>\d+) p95 (?P<p95>\d+)"}}


def tuned(furlong, *words, status=0):
    (result,) = furlong("tune", *words, "--format", "json", status=status).json["results"]
    return result


def rates(furlong, script, values, **settings):
    furlong.write("bench", f"#!/bin/sh\necho $1 >> executions\n{script}")
    furlong.campaign(matrix={"x": values}, run="./bench {x} {round}", read=RATE,
                     metrics={"rate": {"better": "higher"}}, **settings)


@pytest.mark.parametrize("search", [["--over", "c", "--metric", "rate"], ["--largest", "c"]])
def test_the_limits_of_the_campaign_hold(furlong, search):
    furlong.campaign(**LOAD, metrics={"rate": {"unit": "tok/s"}, "p95": {"unit": "ms", "max": "300ms"}})
    result = tuned(furlong, *search)
    assert result["best"] == {"c": "4"}
    assert {each["metric"]: each["value"] for each in result["values"]} == {"rate": 400, "p95": 212}


def test_the_largest_comes_with_its_values_and_what_broke_next(furlong):
    furlong.campaign(**LOAD, metrics={"rate": {"unit": "tok/s"}, "p95": {"unit": "ms"}})
    lines = furlong("tune", "--largest", "c", "--require", "p95 < 300ms").out.splitlines()
    assert lines[:2] == ["c=4 is the largest that works, with rate 400 tok/s, p95 212 ms.",
                         "c=8 does not work: p95 is 424 ms, with p95 < 300ms."]
    rates(furlong, "echo rate=1; test $1 -lt 3", [1, 2, 3])
    assert tuned(furlong, "--largest", "x")["next"]["reason"].startswith("runtime_error")


def test_the_baseline_stays_unless_another_is_proven_better(furlong):
    rates(furlong, "echo rate=$((100 + $1 * ($2 % 4 * 4 - 3)))", [0, 1], baseline={"x": 0})
    for rounds in (0, 7):
        result = tuned(furlong, "--over", "x", "--final-rounds", rounds)
        assert (result["best"], result["is_baseline"], result["runner_up"]) == ({"x": "0"}, True, None)
    assert result["challenger"]["setting"] == {"x": "1"} and result["challenger"]["ratio"] > 1
    assert "x=0 stays" in furlong("tune", "--over", "x").out


def test_the_best_is_never_behind_its_runner_up(furlong):
    rates(furlong, "case $1-$2 in 2-2) v=33;; 2-3) v=36;; 2-4) v=25;; 2-*) v=40;; 1-2) v=42;; 1-3) v=17;; 1-4) v=31;; "
                   "*) v=30;; esac; echo rate=$v", [1, 2])
    result = tuned(furlong, "--over", "x", "--final-rounds", 3)
    assert result["runner_up"]["ratio"] >= 1 and result["runner_up"]["value"] <= result["value"]


def test_the_finals_leave_out_what_is_far_behind_and_tell_their_cost(furlong):
    rates(furlong, "echo rate=$1", [10, 95, 100])
    answer = furlong("tune", "--over", "x")
    assert "the final rounds take 14 runs of 2 cells, about " in answer.err
    assert [furlong.lines("executions").count(x) for x in ("10", "95", "100")] == [1, 8, 8]
    assert "final rounds take" not in furlong("tune", "--over", "x").err


def test_entries_keep_the_names_of_files(furlong):
    for name in ("big-00001-of-00002", "big-00002-of-00002"):
        furlong.write(f"models/{name}.gguf", name)
    furlong.campaign(matrix={"model": {"files": "models/*.gguf"}, "ub": [1, 2]}, run="echo rate={ub} {model}",
                     read=RATE, metrics={"rate": {"better": "higher"}})
    assert "model_name: big" in furlong("tune", "--over", "ub", "--final-rounds", 0, "--format", "entries").out


def test_a_budget_that_allows_no_trial_is_undecided(furlong):
    rates(furlong, "echo rate=$1", [1, 2])
    assert tuned(furlong, "--over", "x", "--budget", "1ns", status=3)["trials"] == 0


def test_another_metric_with_many_rows_is_told_by_its_range(furlong):
    furlong.campaign(matrix={"x": [1, 2]}, run="seq -f 'test %g {x} t/s' 30 | awk '{print $0, $2, \"ms\"}'",
                     read={"regex": r"test (?P<test>\d+) (?P<rate>\d t/s) (?P<delay>.+)", "keys": "test"})
    assert furlong("tune", "--over", "x", "--metric", "rate").out.splitlines()[0].endswith(", delay 1 ms to 30 ms.")
