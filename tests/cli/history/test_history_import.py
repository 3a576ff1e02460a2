"""Histories without git: imported numbers, existing results, and the store's files."""
import json

import pytest
from harness import AWKWARD, RATE
from histories import import_values, series
from repository import Repository

STEP = [100 + i % 3 / 10 for i in range(12)] + [108 + i % 3 / 10 for i in range(12)]


def test_a_step_names_its_first_point_and_a_spike_is_none(furlong):
    import_values(furlong, step=STEP, spike=STEP[:12] + [300] + STEP[:12])
    spike, step = series(furlong)
    assert [(s["index"], s["commit"], round(s["ratio"], 2), s["state"]) for s in step["steps"]] == [
        (12, None, 1.08, "suspect")
    ]
    assert spike["steps"] == spike["creep"] == []
    assert "1 suspect does not block the check" in furlong("history", "check").out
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
    ("date,value\n2026-02-30,1\n", "cannot read the date"),
    ("time,commit,a\n03/04/2026,abc,1\n", "cannot read the date"),
    ("time,commit,a\n46123,a,1\n46124,b,1\n46125,c,1\n46126,d,1\n", "cannot read the date"),
    ("index,a,b\n0,1,2\n1,1,about 2\n2,1,2\n", "'about 2' is no number"),
    ("index,value,cc\n0,1,gcc\n1,1,gcc\n2,2,clang\n3,2,clang\n", "--key 'cc'"),
    ("index,value,state\n0,1,\n1,2,slow\n2,1,\n3,2,slow\n", "--ignore 'state'"),
    ("index,threads,rate\n0,1,5.5\n0,2,9.5\n1,1,5.6\n1,2,9.4\n", "--key 'threads'"),
    ("index,value,unit\n0,1,ms\n1,1,ms.\n2,1,ms\n", "a.csv:3: the column 'unit' has both"),
    ("index,test,value,unit\n0,a,1,ms.\n0,b,1,ms\n1,a,1,ms\n1,b,1,ms\n", "a.csv:2: the column 'unit' has both"),
    ("index,value,test\n0,1,caf\u00e9\n1,1,cafe\u0301\n", "spell them alike"),
    ("test,index,value\na,1,5\na,2,6\nTotal,7,50\n", "may be a row of totals"),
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


def values_by(furlong, *names):
    """The values of each series, under those of its keys and fields."""
    return {
        " ".join({**each, **each["keys"]}.get(name) or "-" for name in names): [p["value"] for p in each["points"]]
        for each in series(furlong)
    }


def import_csv(furlong, text, *flags):
    furlong.write("a.csv", text)
    return furlong("history", "import", "a.csv", *flags).err


@pytest.mark.parametrize("heading, remarks", [
    ("Notes", ["", "slow", "slow"]),
    ("commit author", ["Ann", "Bo", "Ann"]),
    ("Bemerkung", ["", "nach dem Umzug", "wieder sehr langsam"]),
])
def test_a_remark_moves_no_row_out_of_its_series(furlong, heading, remarks):
    rows = [f"{i},{test},{i},{remark if test == 'a' else remarks[0]}" for i, remark in enumerate(remarks)
            for test in "ab"]
    import_csv(furlong, "\n".join([f"index,kernel,value,{heading}", *rows]))
    assert values_by(furlong, "kernel", heading) == {"a -": [0, 1, 2], "b -": [0, 1, 2]}


def test_a_column_whose_values_take_turns_is_a_key(furlong):
    import_csv(furlong, "index,box,value\n0,x,1\n1,y,2\n2,x,3\n3,y,4\n")
    assert values_by(furlong, "box") == {"x": [1, 3], "y": [2, 4]}


@pytest.mark.parametrize("times", [
    ["2026.04.02 2:30:00 +0200", "2026.04.01 2:30:00 +0200"], ["1775089800", "1775003400"],
    ["2 Apr 2026 12:30 AM", "01.04.2026 00:30 UTC"],
])
def test_each_column_of_numbers_is_a_metric(furlong, times):
    text = "time,commit,branch,requests,latency (ms)\n{},bbb,main,80,\n{},aaa,main,81,3.5\n".format(*times)
    import_csv(furlong, text, "--better", "requests=higher")
    assert values_by(furlong, "branch", "metric", "unit", "better") == {
        "main requests - higher": [81, 80], "main latency ms lower": [3.5]}
    assert series(furlong)[0]["points"][0]["date"] == "2026-04-01T00:30:00Z"
    assert "no metric 'request'" in furlong.refusal("history", "import", "a.csv", "--better", "request=higher")


def test_a_column_called_time_may_be_a_metric_or_the_time_of_day(furlong):
    import_csv(furlong, "commit,time\naaa,1.5\nbbb,1.25\n")
    import_csv(furlong, "date,time,size\n2026-01-01,14:00,2\n2026-01-01,9:00,1\n")
    assert values_by(furlong, "metric") == {"time": [1.5, 1.25], "size": [1, 2]}


@pytest.mark.parametrize("text", [
    "commit,value\naaa,1\nbbb,2\nTotal,3\nAverage,1.5\n",
    "date,value,unit\n2026-01-01,1,ms\n2026-01-02,2,ms\nSumme,3,\n",
    "commit,value\naaa,1\nbbb,2\n,3\n",
    "test,index,value\na,1,1\na,2,2\nTotal,3,3\n",
])
def test_a_row_of_totals_is_no_point(furlong, text):
    import_csv(furlong, text)
    assert list(values_by(furlong, "test").values()) == [[1, 2]]


def test_a_test_may_be_called_total(furlong):
    import_csv(furlong, "index,test,value\n0,a,1\n0,total,1\n1,a,2\n1,total,4\n")
    assert values_by(furlong, "test") == {"a": [1, 2], "total": [1, 4]}


def import_action(furlong, runs, *flags):
    """Each run is the commit's members and a list of (name, value, unit)."""
    entries = [
        {"commit": {"id": f"{i:040}", "timestamp": f"2026-03-{i + 10}T08:00:00Z", **commit},
         "date": 1773129900000 + i * 86400000, "tool": "go",
         "benches": [dict(zip(["name", "value", "unit"], bench)) for bench in benches]}
        for i, (commit, benches) in enumerate(runs)]
    furlong.write("data.js", "window.BENCHMARK_DATA = " + json.dumps({"entries": {"Suite": entries}}))
    return furlong("history", "import", "data.js", *flags).err


def test_gos_further_metrics_are_one_series_in_both_of_the_actions_spellings(furlong):
    old = [("B", 1, "ns/op\t   96 B/op")]
    new = [("B", 2, "ns/op\t   97 B/op"), ("B - ns/op", 2, "ns/op"), ("B - B/op", 97, "B/op")]
    import_action(furlong, [({}, old), ({}, new)])
    assert values_by(furlong, "test", "unit") == {"B ns/op": [1, 2], "B - ns/op ns/op": [2], "B - B/op B/op": [96, 97]}


def test_benches_of_one_name_stay_apart(furlong):
    import_action(furlong, [({}, [("B", n, "ns/op"), ("B", 70 + n, "ns/op"), ("B", 9, "B/op")]) for n in (1, 2)])
    assert values_by(furlong, "occurrence", "unit") == {"- ns/op": [1, 2], "2 ns/op": [71, 72], "- B/op": [9, 9]}


@pytest.mark.parametrize("commits, order", [
    ([{"timestamp": "2025-01-01T00:00:00Z"}] * 2, [0, 1, 2]),
    ([{"timestamp": "2025-01-01T00:00:00Z", "url": "https://example.test/o/r/pull/4/commits/1"}], [0, 1]),
    ([{"timestamp": "2025-01-02T00:00:00Z"}, {"timestamp": "2025-01-01T00:00:00Z"}], [2, 1, 0]),  # a backfill
])
def test_a_stale_timestamp_does_not_order_the_runs(furlong, commits, order):
    runs = [(commit, [("B", i, "ns/op")]) for i, commit in enumerate([{}, *commits])]
    for known in range(1, len(runs) + 1):
        import_action(furlong, runs[:known])
    assert values_by(furlong, "test") == {"B": order}


def import_asv(furlong, results, form=2):
    """Each result is (values, parameters, version)."""
    furlong.write("asv/box/machine.json", '{"machine": "box"}')
    for i, (values, parameters, version) in enumerate(results):
        run = {"result_columns": ["result", "params", "version"], "results": {"time_f": [values, parameters, version]}}
        if form == 1:
            run = {"results": {"time_f": {"result": values, "params": parameters}},
                   "benchmark_version": {"time_f": version}}
        furlong.write(f"asv/box/{i}-py.json", json.dumps({"version": form, "commit_hash": f"c{i}", "date": i, **run}))
    return furlong("history", "import", "asv").err


@pytest.mark.parametrize("form", [1, 2])
def test_each_version_of_an_asv_benchmark_is_a_series(furlong, form):
    import_asv(furlong, [([1], [], None), ([2], [], "a" * 64), ([30], [], "b" * 64), ([31], [], "b" * 64)], form)
    assert values_by(furlong, "benchmark_version") == {"aaaaaaaa": [1, 2], "bbbbbbbb": [30, 31]}


def test_asv_parameters_lose_their_addresses_and_stay_apart(furlong):
    old = ["<function <lambda> at 0x7f10>", "<function <lambda> at 0x7F20>", "partial(<function f at 0x1>)", "'1'", "1"]
    new = ["<function <lambda>> (0)", "<function <lambda>> (1)", "partial(<function f at 0x2>)", "'1'", "1"]
    import_asv(furlong, [([1, 2, 3, 4, 5], [names], None) for names in (old, new)])
    assert sorted(values_by(furlong, "param1").values()) == [[n, n] for n in range(1, 6)]


def test_a_series_that_was_stored_without_its_version_goes_on(furlong):
    import_asv(furlong, [([1], [], None)])
    assert "it had 1 already" in import_asv(furlong, [([1], [], "a"), ([2], [], "a"), ([30], [], "b")])
    assert values_by(furlong, "benchmark_version") == {"-": [1, 2], "b": [30]}


def test_a_series_that_was_stored_with_mixed_versions_is_split(furlong):
    import_asv(furlong, [([1], [], None), ([30], [], None)])
    assert "replace 2 points" in import_asv(furlong, [([1], [], "a"), ([30], [], "b")])
    assert values_by(furlong, "benchmark_version") == {"a": [1], "b": [30]}


def test_an_import_that_reads_values_otherwise_replaces_those_and_no_others(furlong):
    import_csv(furlong, "index,test,value,cc\n0,a,1,gcc\n0,b,1,gcc\n1,a,2,clang\n2,a,3,icc\n", "--key", "cc")
    for _ in range(2):
        import_csv(furlong, "index,test,value,cc\n0,a,1,gcc\n1,a,2,clang\n", "--ignore", "cc")
        assert values_by(furlong, "test", "cc") == {"a -": [1, 2], "b gcc": [1], "a icc": [3]}


@pytest.mark.parametrize("store", ["furlong.history", "git:numbers"])
def test_a_replaced_point_keeps_its_file_and_can_come_back(furlong, store):
    Repository(furlong).commit(a=1)
    furlong.write("a.csv", "index,value,cc\n0,1,gcc\n")
    files = set()
    for flags, compilers in [([], ["gcc"]), (["--ignore", "cc"], [""]), ([], ["", "gcc"])]:
        furlong("history", "import", "a.csv", "--store", store, *flags)
        shown = series(furlong, "--store", store)
        assert sorted(each["keys"].get("cc", "") for each in shown for _ in each["points"]) == compilers
        assert all(path.exists() for path in files)
        files.update(furlong.folder.glob("furlong.history/*/*"))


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
    assert "a part of the history cannot be seen" in furlong("history", "check", status=3).out


def test_an_empty_history_is_no_pass(furlong):
    assert "has no points" in furlong.refusal("history", "check")
    assert "does not go with" in furlong.refusal("history", "show", "--prove")


def test_a_series_without_a_direction_is_no_silent_pass(furlong):
    furlong.write("old.csv", "index,value\n0,5\n1,9\n")
    furlong("history", "import", "old.csv")
    assert "In 1 series neither direction is better" in furlong("history", "check").out
