"""Split rows, lost lines and unlike runs: each is read rightly, or else the run is incomplete."""
from pathlib import Path

import pytest

from sample_logs import sample

TOOK = {"regex": r"^size=(?P<size>\d+) took (?P<time>[\d.]+ ms)", "keys": ["size"]}
UNREAD = "looks like a result but was not read"


def case(name):
    return (Path(__file__).parent / "logs" / f"{name}.log").read_bytes()


def values(result, metric, *keys):
    return {
        tuple(m["keys"].get(key) for key in keys): m["value"] for m in result["measurements"] if m["metric"] == metric
    }


@pytest.mark.parametrize("name", ["nccl-debug-in-one-row", "nccl-timestamp-with-offset"])
def test_nccl_rows_keep_their_own_times(furlong, name):
    assert values(furlong.read(case(name)), "time", "placement", "size") == {
        ("out-of-place", "1048576"): 40.1, ("out-of-place", "2097152"): 50.1, ("out-of-place", "4194304"): 70.1,
        ("in-place", "1048576"): 41.2, ("in-place", "2097152"): 51.2, ("in-place", "4194304"): 71.2}


def test_a_table_that_is_lost_beside_its_summary_line(furlong):
    log = "".join(f"out> {line}" for line in sample("nccl-tests/console").splitlines(True))
    assert furlong.read(log, status=1)["status"] == "incomplete"


def test_an_indented_log(furlong):
    assert values(furlong.read(case("osu-indented")), "bandwidth", "size") == {("1",): 0.95, ("2",): 1.9}


def test_entries_with_one_command_stay_apart(furlong):
    console = "".join(f"Benchmark {entry}: make -s\n  Time (abs ≡):  {time} s  [User: 0.5 s, System: 0.1 s]\n\n"
                      for entry, time in ((1, 9), (2, 1)))
    table = "command,mean,stddev,median,user,system,min,max\nmake,9,0,9,1,1,9,9\nmake,1,0,1,1,1,1,1\n"
    for log in (case("hyperfine-same-command-pooled"), console, table):
        assert values(furlong.read(log), "mean", "entry") == {("1",): 9, ("2",): 1}


def test_records_that_differ_in_metadata_stay_apart(furlong):
    result = furlong.read(case("vllm-metadata-pooled"))
    assert values(result, "mean_ttft", "deployment") == {("plain",): 4000, ("cached",): 900}


def test_any_percentile_has_its_unit(furlong):
    result = furlong.read(case("vllm-p80-without-unit"))
    assert [(m["value"], m["unit"]) for m in result["measurements"] if m["metric"] == "p80_ttft"] == [(320, "ms")]


@pytest.mark.parametrize("pattern, line", [
    (r"(?P<t>[0-9.]+) ms", "took 1,100 ms"), (r"(?P<t>[0-9.]+) ms", "took 2,75 ms"), (r"(?P<t>\d+) ms", "took 1.5 ms"),
    (r"(?P<t>[0-9.]+) s", "took 1e-05 s"), (r"took (?P<t>[0-9.]+)", "took 1.5e-05"), (r"took (?P<t>\d+)", "took 1.5"),
    (r"took (?P<t>[0-9.]+)", "took 1,100"), (r"took.*(?P<t>\d+) ms", "took 125 ms")])
def test_a_piece_of_a_number_is_refused(furlong, pattern, line):
    assert "only a piece of a number" in furlong.read(line + "\n", {"regex": pattern}, status=1)["evidence"]


@pytest.mark.parametrize(
    "pattern, line, value",
    [
        (r"(?P<t>[0-9.]+)$", "sort,4,100", 100),
        (r"took (?P<t>\d+)", "took 12.00", 12),
        (r"took (?P<t>\d+)", "took 12, then 3", 12),
        (r"took (?P<t>\d+)", "took 12.", 12),
        (r"\d+,(?P<t>\d+)", "1,100", 100),
    ],
)
def test_a_whole_number_beside_other_signs_is_taken(furlong, pattern, line, value):
    result = furlong.read(line + "\n", {"regex": pattern})
    assert (values(result, "t"), result["warnings"]) == ({(): value}, [])


@pytest.mark.parametrize("log", ["size=1\nfailed\nsize=2\ntime 5\n", "size=1 size=2 time 5\n"])
def test_a_match_never_spans_two_rows(furlong, log):
    reader = {"regex": r"(?s)size=(?P<size>\d+).*?time (?P<time>\d+)", "keys": ["size"]}
    assert "runs on into the next row" in furlong.read(log, reader, status=1)["evidence"]
    assert values(furlong.read("size=1\nnote\ntime 4\nsize=2\ntime 5\n", reader), "time", "size") == {
        ("1",): 4,
        ("2",): 5,
    }


@pytest.mark.parametrize(
    "line",
    [
        "size=2 took 950 us",
        "  size=2 took 2 ms",
        "10:15:01 size=2 took 2 ms",
        "size=2 took 1,100 ms",
        "size=2 took 2\u202fms",
        "size=2 took WARNING: it is hot\n2 ms",
    ],
)
def test_a_line_like_a_result_must_be_read(furlong, line):
    log = f"size=1 took 1 ms\n{line}\n"
    evidence = furlong.read(log, TOOK, status=1)["evidence"]
    assert UNREAD in evidence and "line 2" in evidence
    assert "line 2" in furlong.read(log, {**TOOK, "result_line": "took"}, status=1)["evidence"]
    assert values(furlong.read(log, {**TOOK, "result_line": "size=1 "}), "time") == {(): 1}


def test_lines_that_a_reader_passes_over_on_purpose_do_no_harm(furlong):
    log = "read size=1 took 1 ms\nwrite size=1 took 2 ms\nread size=2 took 3 ms\n"
    for pattern in (
        r"read size=(?P<size>\d+) took (?P<t>\d+) ms",
        r"write size=1 took (?P<t>\d+) ms",
        r"size=2 took (?P<t>\d+) ms",
    ):
        assert furlong.read(log, {"regex": pattern, "keys": ["size"] if "<size>" in pattern else []})["warnings"] == []


def test_a_key_that_is_blank_in_every_row(furlong):
    for log, keys in [("name,time\n,9\n,1\n", ["name"]), ("name,mode,time\na,,9\na,,1\n", ["name", "mode"])]:
        assert "blank" in furlong.read(log, {"csv": "output", "keys": keys}, status=1)["evidence"]


@pytest.mark.parametrize("log", ["512 items: 1 ms\n1,024 items: 2 ms\n", "x -3 items: 1 ms\n", "1e3 items: 1 ms\n"])
def test_a_piece_of_a_number_is_no_key(furlong, log):
    reader = {"regex": r"(?P<size>\d+) items: (?P<time>\d+ ms)", "keys": "size"}
    assert "only a piece of a number" in furlong.read(log, reader, status=1)["evidence"]


def test_a_hidden_title_is_named_as_the_cause(furlong):
    reader = {"section": r"^Suite (?P<suite>\w+)", "regex": r"took (?P<time>\d+ ms)"}
    log = "Suite read\ntook 1 ms\n[12:00:01] Suite write\ntook 9 ms\n"
    assert "line 3: what stands before this title" in furlong.read(log, reader, status=1)["evidence"]


def test_the_warning_of_a_rule_reaches_every_command(furlong):
    furlong.write("bench.log", "size=1 took 1 ms\nit is hot\n")
    furlong.campaign(run="cat bench.log", read=TOOK, rounds=2,
                     failures=[{"name": "heat", "match": "hot", "warn": True}])
    ran = furlong("run")
    assert "heat: it is hot" in ran.out + ran.err
    assert "heat: it is hot" in furlong("report").out
    assert "heat: it is hot" in furlong("read", "bench.log", "--read", "furlong.yaml").out
    assert "heat: it is hot" in furlong("import", "bench.log", "--read", "furlong.yaml", "-o", "imported").err
    assert "heat: it is hot" in furlong("report", "imported").out
    assert furlong.statuses() == ["ok", "ok"]
