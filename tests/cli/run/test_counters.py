"""The kernel's counters. That of page faults needs no hardware, and takes the same path as the others."""
import pytest
from harness import RATE, value, values


def can_count(furlong, name):
    furlong.campaign("probe.yaml", run="true")
    answer = furlong("run", "probe.yaml", "--judge", name, status=None)
    assert answer.status == 0 or ("no counter for" in answer.err or "forbids" in answer.err) and answer.status == 2
    return answer.status == 0


def test_a_counter_follows_children_and_is_judged_only_when_asked(furlong):
    if not can_count(furlong, "page_faults"):
        pytest.skip("perf_event_open is forbidden")
    furlong.campaign(matrix={"starts": [1, 20]}, baseline={"starts": 1}, read=RATE, rounds=8,
                     metrics={"rate": {"better": "higher"}}, run="seq {starts} | xargs -n 1 true; echo rate=1")
    furlong("run")
    assert ("page_faults",) not in values(furlong.runs()[0])
    assert "--fresh" in furlong("check", "--judge", "page_faults", status=3).out
    furlong("run", "--judge", "page_faults", "--fresh")
    few, many = (value(furlong.runs("--only", f"starts={n}")[0], "page_faults") for n in [1, 20])
    assert many > few + 19 * 30 and "page_faults" in furlong("check", status=1).out


@pytest.mark.parametrize("name", ["cycles", "cache_misses"])
def test_a_hardware_counter_counts_or_is_refused_before_any_run(furlong, name):
    counts = can_count(furlong, name)
    runs = furlong.runs("probe.results")
    assert [value(run, name) >= 0 for run in runs] == ([True] if counts else [])


def test_what_a_program_prints_goes_before_the_counter(furlong):
    run = furlong.one_run(run="echo 7", read={"regex": r"(?P<cycles>\d+)"}, metrics={"cycles": {"better": "lower"}})
    assert value(run, "cycles") == 7
