"""The folders in tests/formats, one of each format of the database and of the history."""
import json
import shutil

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


def test_a_history_of_format_1_opens_whole(furlong):
    shutil.copytree(ROOT / "tests/formats/history-1/store", furlong / "furlong.history")
    answer = furlong("history", "show", "--format", "json")
    assert len(answer.json["series"][0]["points"]) == 2 and "warning" not in answer.err
    assert [(state, ratio) for _, state, ratio in changes(answer)] == [("accepted", 3.08)]
