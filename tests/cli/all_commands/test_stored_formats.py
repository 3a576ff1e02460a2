"""The folders in tests/formats, one of each format of the database and of the history."""
import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from harness import ROOT
from histories import changes


@pytest.mark.parametrize("folder", sorted((ROOT / "tests/formats").glob("*/results")), ids=lambda p: p.parent.name)
def test_results_of_every_format_open_whole(furlong, folder):
    """Fields may have been added since."""
    def holds(now, then):
        if isinstance(then, dict):
            return all(holds(now[name], part) for name, part in then.items())
        return len(now) == len(then) and all(map(holds, now, then)) if isinstance(then, list) else now == then

    shutil.copytree(folder, furlong / "furlong.results")
    assert holds(furlong("export", "--all").json, json.loads((folder.parent / "export.json").read_text()))
    gate = furlong("check", "--format", "json", status=1).json
    assert [(c["ratio"], c["rounds"]) for c in gate["comparisons"]] == [(pytest.approx(1.2), 8)]
    assert "took 12 ms" in furlong("logs").out
    shutil.copy(folder.parent / "furlong.yaml", furlong.folder)
    furlong("run", "--rounds", "9", status=1)


def with_runs_of_format_2(furlong, change, side):
    shutil.copytree(ROOT / "tests/formats/2/results", furlong / "furlong.results")
    shutil.copy(ROOT / "tests/formats/2/furlong.yaml", furlong.folder)
    with closing(sqlite3.connect(furlong / "furlong.results/furlong.db")) as database, database:
        database.execute(f"UPDATE runs SET {change} WHERE cell IN (SELECT id FROM cells WHERE keys LIKE '%{side}%')")


def test_the_warnings_of_format_2_are_still_told_by_their_rules(furlong):
    with_runs_of_format_2(furlong, "evidence = 'throttled: the clock fell' || char(10) || 'retry: once more'", "new")
    warnings = furlong("report", "--format", "json").json["warnings"]
    assert [("throttled" in text, "retry" in text) for text in warnings] == [(True, False), (False, True)]


@pytest.mark.parametrize("note, is_repeated", [("ssh node ended before the command did", True),
                                               ("ssh node cannot be used; no route", True), ("setup failed", False)])
def test_a_run_of_format_2_that_lost_its_wrapper_is_made_again(furlong, note, is_repeated):
    with_runs_of_format_2(furlong, f"status = 'setup_error', ending = 'setup_error', ending_note = '{note}'", "broken")
    furlong("run", status=1)
    assert {run["status"] for run in furlong.runs("--only", "side=broken")} == {
        "runtime_error" if is_repeated else "setup_error"}


def test_a_history_of_format_1_opens_whole(furlong):
    shutil.copytree(ROOT / "tests/formats/history-1/store", furlong / "furlong.history")
    answer = furlong("history", "show", "--format", "json")
    assert len(answer.json["series"][0]["points"]) == 2 and "warning" not in answer.err
    assert [(state, ratio) for _, state, ratio in changes(answer)] == [("accepted", 3.08)]
