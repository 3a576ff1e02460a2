"""Only true repeats are averaged."""
import json
from pathlib import Path

import pytest
from harness import values
from sample_logs import SAMPLES, sample

TOOK = {"regex": r"took (?P<time>\d+ ms)"}
TABLE = "| size | time (ms) |\n|---|---|\n| 1 | {} |\n"


def times(result):
    return [each["value"] for each in result["measurements"]]


@pytest.mark.parametrize("log", [
    "took 1 ms\ntook 9 ms\n",
    "iteration 1 took 1 ms\niteration 2 took 9 ms\n",
    "bench 1.0\n[1/2] took 1 ms\nwarning: the cache is cold\n[2/2] took 9 ms\n",
    "1: took 1 ms\n2: took 9 ms\n",
    "Run #1\nrequests: 1043\ntook 1 ms\n\nRun #2\nrequests: 998\ntook 9 ms\n",
    "2026-01-31 09:30:59,120 INFO took 1 ms\n2026-01-31 09:31:00,004 INFO took 9 ms\n",
    "Jan 31 23:59:59 took 1 ms\nJan 31 23:59:60 took 9 ms\n",
    "epoch 10: loss 0.53, setup 950 us, took 1 ms (812 ops/s, 3 MB)\n"
    "epoch 20: loss 0.41, setup 2 ms, took 9 ms (97 ops/s, 1.1 GB)\n",
    "Request 1 took 1 ms\nsaving a checkpoint\nRequest 2 took 9 ms\n",
    "1st run took 1 ms\n2nd run took 9 ms\n",
    "10% done, took 1 ms\n20% done, took 9 ms\n",
    "bench[4411]: took 1 ms, checksum=0x3fa9\nbench[4502]: took 9 ms, checksum=0xc01d\n",
    "took 1 ms for 127 tokens (1043 ops/s)\ntook 9 ms for 131 tokens (97 ops/s)\n",
    "bench started\ntook 1 ms\nmisses: 3\ntook 9 ms\nmisses: 70\ntook 5 ms\nmisses: 0\n",
    "sort took 1 ms, took 9 ms\n"])
def test_repeats_may_differ_in_counters_times_and_other_measurements(furlong, log):
    assert times(furlong.read(log, TOOK)) == [5]


@pytest.mark.parametrize("log", [
    "lookup took 1 ms\ncompile took 9 ms\n",
    "took 1 ms (warm)\ntook 9 ms (cold)\n",
    "query 1 took 1 ms\nquery 2 took 9 ms\n",
    "fp16 took 1 ms\nfp32 took 9 ms\n",
    "4 KB took 1 ms\n4 MB took 9 ms\n",
    "512 items took 1 ms\n1,024 items took 9 ms\n",
    "took 1 ms on 1 threads\ntook 9 ms on 2 threads\n",
    "run 1 size=8 took 1 ms\nrun 2 size=9 took 9 ms\n",
    "读 took 1 ms\n写 took 9 ms\n",
    "== read ==\n\ntook 1 ms\n== write ==\n\ntook 9 ms\n",
    "BM_sort/8/64 took 1 ms\nBM_sort/8/4096 took 9 ms\n",
    "sort of 1000 items took 1 ms\nsort of 1100 items took 9 ms\n",
    "took 1 ms (n=1000)\ntook 9 ms (n=1100)\n",
    "took 1 ms at 4 KB\ntook 9 ms at 4 MB\n",
    "python 3.11 took 1 ms\npython 3.12 took 9 ms\n",
    "90% reads took 1 ms\n50% reads took 9 ms\n",
    "C took 1 ms\nC++ took 9 ms\n",
    "== Sequential read ==\ntook 1 ms\n== Write ==\ntook 9 ms\n",
    "1000 rows\ntook 1 ms\n9000 rows\ntook 9 ms\n",
    "Test: read\nwarming up\ntook 1 ms\nTest: write\nwarming up\ntook 9 ms\n",
    "read\nrun 1 took 1 ms\nwrite\nrun 2 took 9 ms\n",
    "read took 1 ms, write took 9 ms\n",
    "bench 1.0\ntook 1 ms\nbench 1.0\ntook 9 ms\n"])
def test_matches_of_unlike_lines_make_the_run_incomplete_until_the_reader_says_what_they_are(furlong, log):
    result = furlong.read(log, TOOK, status=1)
    assert (result["status"], times(result)) == ("incomplete", [1, 9]) and "same_keys" in result["evidence"]
    assert values(furlong.read(log, {**TOOK, "same_keys": "numbered"})) == {("time",): 1, ("time", "2"): 9}
    assert times(furlong.read(log, {**TOOK, "same_keys": "repeats"})) == [5]
    assert times(furlong.read(log, TOOK, metrics={"time": {"take": "max"}})) == [9]


@pytest.mark.parametrize("headings", ["aabb", "abab"])
def test_headings_that_come_again_are_not_taken_for_closing_lines(furlong, headings):
    assert "same_keys" in furlong.read("".join(f"{each}\ntook 1 ms\n" for each in headings), TOOK, status=1)["evidence"]


def test_a_captured_setting_that_is_no_key_is_not_averaged(furlong):
    reader = {"regex": r"(?P<size>\d+) took (?P<time>\d+ ms)"}
    assert "under 'keys'" in furlong.read("1 took 1 ms\n8 took 9 ms\n", reader, status=1)["evidence"]
    assert values(furlong.read("8 took 1 ms\n8 took 9 ms\n", reader)) == {("size",): 8, ("time",): 5}


def test_a_column_named_n_is_a_setting_where_keys_repeat(furlong):
    assert times(furlong.read("n,time (ms)\n1000,1\n9000,9\n", {"csv": "output"})) == [1, 9]


def test_two_tables_are_no_repeats_unless_a_title_parts_them(furlong):
    log, reader = f"Read\n{TABLE.format(1)}\nWrite\n{TABLE.format(9)}", {"table": "output", "keys": "size"}
    assert "in two tables" in furlong.read(log, reader, status=1)["evidence"]
    assert values(furlong.read(log, {**reader, "section": r"^(?P<test>\w+)$"})) == {
        ("time", "Read", "1"): 1, ("time", "Write", "1"): 9}


def test_a_csv_header_that_comes_again_starts_another_table(furlong):
    reader = {"csv": "output", "keys": "test"}
    assert "printed again" in furlong.read("test,time\na,1\ntest,time\na,9\n", reader, status=1)["evidence"]
    assert times(furlong.read("test,time\na,1\na,9\ntest,time\nb,2\n", reader)) == [5, 2]


def test_two_files_are_no_repeats_unless_their_names_are_keys(furlong):
    run = "echo took 1 ms > {out}/read.txt; echo took 9 ms > {out}/write.txt"
    assert "of {out}/read.txt" in furlong.one_run(status=1, run=run, read={**TOOK, "from": "{out}/*.txt"})["evidence"]
    named = values(furlong.one_run(run=run, read={**TOOK, "from": "{out}/{test}.txt"}))
    assert (named["time", "read"], named["time", "write"]) == (1, 9)


@pytest.mark.parametrize("name, first, second, are_repeats", [
    ("model", "a", "b", False), ("threads", 1, 8, False), ("iteration", 1, 2, True), ("load", 0.5, 0.7, True)])
def test_rows_in_json_objects_that_differ(furlong, name, first, second, are_repeats):
    log = json.dumps([{name: first, "results": [{"time": 1}]}, {name: second, "results": [{"time": 9}]}])
    result = furlong.read(log, {"json": "output", "rows": "results"}, status=0 if are_repeats else 1)
    assert times(result) == ([5] if are_repeats else [1, 9])
    assert are_repeats or f"differ in '{name}'" in result["evidence"]


def test_whole_runs_of_a_known_format_stay_apart_unless_they_are_declared_repeats(furlong):
    log = (Path(__file__).parent / "logs/sysbench-runs-on-each-cpu.log").read_bytes()
    apart = [value for key, value in values(furlong.read(log)).items() if key[0] == "bandwidth"]
    pooled = values(furlong.read(log, "sysbench", metrics={"bandwidth": {"take": "mean"}}))[("bandwidth",)]
    assert len(set(apart)) == 2 and pooled == sum(apart) / 2 == 5000


@pytest.mark.parametrize("reader", sorted(path.name for path in SAMPLES.iterdir() if path.name != "fio"))
def test_no_built_in_reader_averages_a_second_run_into_the_first(furlong, reader):
    """A line of the user's stands before each run, so that the log's first line does not come again.

    fio's reports are told apart by their dates and process ids, which a copy shares.
    """
    for path in (SAMPLES / reader).glob("*.log"):
        text = sample(f"{reader}/{path.stem}").rstrip("\n")
        furlong.write(f"logs/{path.stem}/once", f"\n{text}\n".encode())
        furlong.write(f"logs/{path.stem}/twice", f"before\n{text}\n\nafter\n{text}\n".encode())
    furlong("import", "logs", "--read", reader, "--name", "{benchmark}/{case}")
    runs = {(run["benchmark"], run["cell"]["case"]): run for run in furlong.runs()}

    def most_pooled(run):
        return max(each["n"] or 1 for each in run["measurements"])

    assert [name for (name, case), run in runs.items() if case == "twice" and run["status"] == "ok"
            and most_pooled(run) > most_pooled(runs[name, "once"])] == []
