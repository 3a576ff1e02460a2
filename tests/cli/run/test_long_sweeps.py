"""Single rounds, --fill, older results, stopping, filters and durations."""
import json
import sqlite3

import pytest
from harness import RATE, wait_until
from sides import judged, sides


def test_a_single_round_is_shuffled_and_counts_when_more_are_asked_for(furlong):
    sides(furlong, axes={"n": list(range(30))}, settings={"rounds": 1}, base="1", head="2")
    furlong("run")
    assert {line.split()[1] for line in furlong.lines("order")[::2]} == {"base", "head"}
    assert "As logged" in furlong("report").out
    furlong("run", "--rounds", "8", "--only", "n=0")
    assert len(furlong.lines("order")) == 60 + 14 and judged(furlong, 1, "--only", "n=0")["rounds"] == 8


@pytest.mark.parametrize("rounds, filled", [(3, 3), ("auto", 5)])
def test_fill_runs_only_the_new_variant(furlong, rounds, filled):
    settings = {"rounds": rounds, "warmup": 0}
    sides(furlong, settings=settings, base="1", head="2")
    furlong("run")
    before = len(furlong.lines("order"))
    sides(furlong, settings=settings, base="1", head="2", late="3")
    assert "2 done, 1 to run" in furlong("plan", "--fill").out
    report = furlong("run", "--fill").out
    assert [line.split()[1] for line in furlong.lines("order")[before:]] == ["late"] * filled
    assert "+200.0%" in report and "As logged" in report and "nothing to run" in furlong("run", "--fill").err


def measure(furlong, factor, *flags):
    furlong.campaign(
        matrix={"n": [1, 2], "env": ["a", "b"]}, compare="env", run=f"echo rate=$(({{n}} * {factor}))", read=RATE
    )
    return furlong("run", *flags)


def changes(furlong, against):
    rows = furlong("report", "--against", against, "--only", "env=a", "--format", "csv").csv
    return [(row["before"], row["now"]) for row in rows]


def test_against_the_previous_results_a_date_and_a_folder(furlong):
    measure(furlong, 10)
    assert "measured twice" in furlong.refusal("report", "--against", "previous")
    furlong.sh("cp -r furlong.results first.results")
    with sqlite3.connect(furlong / "furlong.results/furlong.db") as database:
        database.execute("UPDATE runs SET started_ms = 1600000000000")
    measure(furlong, 20)
    measure(furlong, 30)
    assert changes(furlong, "previous") == [("20", "30"), ("40", "60")]
    assert changes(furlong, "2020-09-14") == changes(furlong, "first.results") == [("10", "30"), ("20", "60")]
    assert "no cell had a run by" in furlong.refusal("report", "--against", "2020-09-13T12:25Z")
    assert "no results folder and no date" in furlong.refusal("report", "--against", "last-week")
    measure(furlong, 30, "--fresh")
    assert changes(furlong, "previous") == [("30", "30"), ("60", "60")]
    for form in ("text", "md", "json", "html", "github", "heatmap"):
        assert "before" in furlong("report", "--against", "previous", "--format", form).out


def test_a_cell_that_a_rerun_has_not_reached_shows_its_older_value(furlong):
    measure(furlong, 111)
    report = measure(furlong, 7, "--only", "n=1")
    assert "(222)" not in report.out
    assert furlong("report").out.count("(222)") == 2 and "older: " in furlong("report", "--format", "md").out
    assert "222" not in furlong("report", "--format", "csv").out


def test_failures_in_a_row_stop_the_campaign_and_a_hook_can_recover(furlong):
    settings = {
        "matrix": {"n": list(range(8))},
        "run": "test {n} != 2 || ! mkdir hung || touch wedged; test ! -e wedged",
    }
    furlong.campaign(**settings, stop_after=3)
    assert "stopping after 3 failed runs" in furlong("run", status=1).err
    assert furlong.statuses() == ["ok"] * 2 + ["runtime_error"] * 3 and "5 done, 3 to run" in furlong("plan").out
    furlong.campaign(**settings, stop_after=3, retries=1, on_failure="echo {n} {status} >> recovered; rm wedged")
    furlong("run", "--retry-failed")
    assert furlong.statuses() == ["ok"] * 8 and furlong.lines("recovered") == ["2 runtime_error"]


def test_failures_with_successes_between_them_do_not_stop_it(furlong):
    furlong.campaign(matrix={"n": [1, 3, 4, 5, 7, 8]}, run="test $(({n} % 2)) = 0", stop_after=3)
    furlong("run", status=1)
    assert len(furlong.runs()) == 6


def test_status_selects_what_is_retried(furlong):
    furlong.campaign(matrix={"end": ["load", "other"]}, run="echo {end} | tee -a executions; false",
                     failures=[{"name": "load_error", "match": "load"}])
    furlong("run", status=1)
    furlong("run", "--retry-failed", "--only", "status=load_error", status=1)
    assert furlong.lines("executions") == ["load", "other", "load"]
    assert furlong.statuses("--except", "status=load_error") == ["runtime_error"]


def test_with_a_budget_every_group_has_a_round_before_any_has_two(furlong):
    furlong.campaign(matrix={"n": [1, 2, 3]}, rounds=2, budget="1h", read=RATE,
                     run="echo {round}{n} >> order; echo rate=1")
    furlong("run")
    assert furlong.lines("order") == ["11", "12", "13", "21", "22", "23"]


def test_durations_come_from_the_cell_or_from_similar_ones(furlong):
    furlong.campaign(matrix={"model": [1, 10], "depth": [2, 6]}, run="true {model} {depth}", prepare="sleep 0.1")
    assert furlong("plan", "--format", "json").json["seconds"] is None
    furlong("run", "--except", "model=10", "--except", "depth=6")
    with sqlite3.connect(furlong / "furlong.results/furlong.db") as database:
        assert all(seconds >= 0.1 for seconds, in database.execute("SELECT seconds_spent FROM runs"))
        database.execute(
            "UPDATE runs SET seconds_spent = (SELECT (keys->>'model') * (keys->>'depth') FROM cells WHERE id = cell)"
        )
    assert furlong("status", "--format", "json").json["seconds_left"] == pytest.approx(60)
    assert furlong("plan", "--rounds", "2", "--format", "json").json["seconds"] == pytest.approx(2 + 6 + 20 + 120)


def test_status_watch_ends_with_the_run(furlong):
    furlong.campaign(matrix={"n": [1, 2]}, run="touch held; until test -e go; do sleep 0.05; done")
    run = furlong.start("run", "--format", "csv")
    wait_until((furlong / "held").exists)
    watcher = furlong.start("status", "--watch", "--format", "json")
    wait_until(lambda: any('"done"' in line for line in furlong.lines("background.log")))
    furlong.write("go", "")
    assert run.wait() == watcher.wait() == 0
    done = [json.loads(line)["done"] for line in furlong.lines("background.log") if line.startswith("{")]
    assert (done[0], done[-1]) == (0, 2)


AXES = {
    "b": [2, "4K"],
    "kind": [{"name": "x", "size": 3}, {"name": "y", "size": 5}],
    "gpu-layers": {"values": [1], "when": {"kind": "y"}},
}


@pytest.mark.parametrize(
    "where, kept",
    [
        ("b > 100", ["4K x", "4K y 1"]),
        ("kind.size % b == 1 && kind != 'x'", ["2 y 1"]),
        (["b < limit", 'kind == "x"'], ["2 x"]),
        ("gpu_layers == '' || gpu_layers > 1", ["2 x", "4K x"]),
    ],
)
def test_where(furlong, where, kept):
    furlong.campaign(matrix=AXES, where=where, vars={"limit": 3}, run="true {limit}")
    assert [" ".join(cell["cell"].values()) for cell in furlong("plan", "--format", "json").json["cells"]] == kept


@pytest.mark.parametrize("where, message", [
    ("c > 1", "no axis or variable 'c'"), ("kind > 1", "is no number"), ("gpu_layers > 0", "has no gpu_layers"),
    ("b < 0", "leaves no cell"), ("kind == 'x", "a closing quote"), ("kind.weight > 1", "has the field 'weight'")])
def test_where_refuses_what_it_cannot_tell(furlong, where, message):
    furlong.campaign(matrix=AXES, where=where, run="true")
    assert message in furlong.refusal("plan")
