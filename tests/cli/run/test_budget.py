"""A budget with a fixed number of rounds."""
from harness import RATE


def test_no_round_starts_once_the_budget_has_run_out(furlong):
    furlong.campaign(matrix={"n": [1, 2], "v": ["a", "b"]}, compare="v", rounds=3,
                     run="if mkdir slow; then sleep 1; fi")
    said = furlong("run", "--budget", "1s").err
    made = len(furlong.runs())
    assert made in (0, 2) and f"the budget ran out with {12 - made} runs left" in said
    assert "budget" not in furlong("run", "--budget", "1h").err and furlong.statuses("--all") == ["ok"] * 12


def test_nor_does_a_single_run(furlong):
    furlong.campaign(matrix={"v": ["a", "b", "c"]}, compare="v", rounds=1, run="sleep 0.5")
    said = furlong("run", "--budget", "500ms").err
    made = len(furlong.runs())
    assert made <= 1 and f"{3 - made} runs left" in said


def test_fixed_rounds_come_before_those_that_would_take_all_of_the_budget(furlong):
    furlong.campaign(budget="1h", max_rounds=2, benchmarks={
        "open": {"rounds": "auto", "run": "echo open >> order"},
        "fixed": {"rounds": 2, "run": "echo fixed >> order; echo rate=1", "read": RATE}})
    furlong("run")
    assert furlong.lines("order") == ["fixed", "open", "open", "fixed", "open", "open"], "with a warm-up each time"
