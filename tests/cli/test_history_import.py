"""Histories without git: imported numbers, existing results, and the store's files."""
import json

import pytest
from harness import AWKWARD, RATE
from histories import import_values, series

STEP = [100 + i % 3 / 10 for i in range(12)] + [108 + i % 3 / 10 for i in range(12)]


def test_a_step_names_its_first_point_and_a_spike_is_none(furlong):
    import_values(furlong, step=STEP, spike=STEP[:12] + [300] + STEP[:12])
    spike, step = series(furlong)
    assert [(s["index"], s["commit"], round(s["ratio"], 2), s["state"]) for s in step["steps"]] == [
        (12, None, 1.08, "suspect")
    ]
    assert spike["steps"] == spike["creep"] == []
    assert "1 suspect has not been measured again" in furlong("history", "check").out
    assert "▁▁█" in furlong("history", "show").out.replace("▇", "█")
    assert [row["index"] for row in furlong("history", "show", "--format", "csv").csv if row["step"]] == ["12"]


def test_importing_twice_changes_nothing(furlong):
    import_values(furlong, a=STEP)
    before = series(furlong)
    assert "added 0 points" in import_values(furlong, a=STEP).err and series(furlong) == before
    import_values(furlong, a=STEP, b=STEP)
    assert series(furlong)[0] == before[0]


def test_a_spreadsheets_csv_gives_the_same_series(furlong):
    furlong.write("a.csv", "Date;Value;Unit;mode\r\n2026-02-01;2,5;ms;x\r\n2026-01-01;1,5;ms;x\r\n".encode("utf-8-sig"))
    furlong("history", "import", "a.csv")
    (only,) = series(furlong)
    assert (only["keys"], only["better"], [p["value"] for p in only["points"]]) == ({"mode": "x"}, "lower", [1.5, 2.5])


@pytest.mark.parametrize("text, message", [
    ("value\n1\n", "'commit', 'date' and 'index'"),
    ("date,value\n2026-01-01,1\n03/04/2026,2\n", "a.csv:3"),
    ("index,value\n0,1\n1,quick\n", "'quick' is no number"),
    ("index,value\n0,1,5\n", "3 cells"),
])
def test_a_doubtful_csv_is_refused_whole(furlong, text, message):
    furlong.write("a.csv", text)
    assert message in furlong.refusal("history", "import", "a.csv") and not (furlong / "furlong.history").exists()


def test_the_benchmark_actions_data_is_stored_without_its_authors(furlong):
    entry = {"commit": {"id": "a" * 40, "author": {"name": "Secret"}, "message": "Secret"}, "date": 1, "tool": "pytest",
             "benches": [{"name": name, "value": 5, "unit": "iter/sec"} for name in AWKWARD if name]}
    furlong.write("data.js", "window.BENCHMARK_DATA = " + json.dumps({"entries": {"Suite": [entry]}}))
    furlong("history", "import", "data.js")
    assert {(each["keys"]["test"], each["better"]) for each in series(furlong)} == {
        (name, "higher") for name in AWKWARD if name
    }
    assert not any("Secret" in path.read_text() for path in (furlong / "furlong.history").rglob("*.jsonl"))


def test_asv_parameters_vary_last_first_and_a_skipped_one_is_left_out(furlong):
    furlong.write("asv/benchmarks.json", json.dumps({"m.time_f": {"type": "time", "param_names": ["n", "mode"]}}))
    furlong.write("asv/box/machine.json", '{"machine": "box"}')
    result = [[1, 2, float("nan"), 4], [["1", "2"], ["'a'", "'b'"]]]
    furlong.write(
        "asv/box/abc-py.json",
        json.dumps(
            {
                "version": 2,
                "commit_hash": "abc",
                "date": 5,
                "env_name": "py",
                "result_columns": ["result", "params"],
                "results": {"m.time_f": result},
            }
        ),
    )
    furlong("history", "import", "asv")
    assert {each["keys"]["n"] + each["keys"]["mode"]: each["points"][0]["value"] for each in series(furlong)} == {
        "1a": 1,
        "1b": 2,
        "2b": 4,
    }


def test_existing_results_become_a_point(furlong):
    for rate in (5, 7):
        furlong.campaign(matrix={"n": [1]}, run=f"echo rate={rate}", read=RATE, metrics={"rate": {"better": "higher"}})
        furlong("run")
        furlong("history", "record", "--from", "furlong.results")
    assert "added 0" in furlong("history", "record", "--from", "furlong.results").err
    assert [(each["keys"], [p["value"] for p in each["points"]]) for each in series(furlong)] == [({"n": "1"}, [5, 7])]


def test_a_damaged_and_a_newer_file_are_named_and_the_rest_opens(furlong):
    import_values(furlong, a=STEP)
    cut, newer, altered = sorted((furlong / "furlong.history").rglob("*.jsonl"))[:3]
    cut.write_text(cut.read_text()[:30])
    newer.write_text('{"format": 2}\n')
    altered.write_text(altered.read_text().replace("},10", "},90"))
    answer = furlong("history", "show", "--format", "json").json
    assert len(answer["series"][0]["points"]) == len(STEP) - 3
    for path, word in [(cut, "damaged"), (newer, "newer"), (altered, "damaged")]:
        assert any(path.stem in text and word in text for text in answer["warnings"])


def test_an_empty_history_is_no_pass(furlong):
    assert "has no points" in furlong.refusal("history", "check")
    assert "does not go with" in furlong.refusal("history", "show", "--prove")


def test_a_series_without_a_direction_is_no_silent_pass(furlong):
    furlong.write("old.csv", "index,value\n0,5\n1,9\n")
    furlong("history", "import", "old.csv")
    assert "In 1 of those series neither direction is better" in furlong("history", "check").out
