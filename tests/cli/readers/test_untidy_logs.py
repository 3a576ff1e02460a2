"""The built-in readers on logs that launchers, devices and repeated runs have added to."""
import pytest
from harness import values
from sample_logs import sample

LLAMA_HEAD = """\
| model          | backend | ot       |  test |          t/s |
| -------------- | ------- | -------- | ----: | -----------: |
"""
LLAMA_ROWS = """\
| tiny 1B Q4_0   | SYCL    | exps=CPU | pp512 | 90.00 ± 2.00 |
| tiny 1B Q4_0   | SYCL    | exps=CPU | tg128 |  4.00 ± 0.10 |
"""
LLAMA_END = "\nbuild: 0123abcd (1)\n"
LLAMA_VALUES = {("throughput", "pp512"): 90, ("throughput", "tg128"): 4}


@pytest.mark.parametrize("label", ["0: ", " 12: ", "[3] ", "[1,0]<stdout>:", "2026-01-31T09:30:00.1234567Z ",
                                   "(worker1, rank=1, pid=77) [1,0]<stdout>:"])
def test_built_in_readers_look_past_a_launchers_labels(furlong, label):
    def labelled(log):
        return "".join(label + line + "\n" for line in log.splitlines())

    assert values(furlong.read(labelled(LLAMA_HEAD + LLAMA_ROWS + LLAMA_END))) == LLAMA_VALUES
    assert furlong.read(labelled(LLAMA_HEAD + "Killed"), status=1)["status"] == "runtime_error"


def test_a_users_pattern_sees_the_labels(furlong):
    run = furlong.read("0: 5\n1: 7\n", {"regex": r"^(?P<rank>\d): (?P<t>\d)", "keys": "rank"})
    assert values(run) == {("t", "0"): 5, ("t", "1"): 7}


@pytest.mark.parametrize("columns", [4, 5])
def test_a_table_of_devices_inside_llama_benchs_table(furlong, columns):
    devices = "found 1 SYCL devices:\n" + "".join(
        f"|{first}|" + f"{rest}|" * (columns - 1) + "\n"
        for first, rest in [("  ", "Max "), ("ID", "size"), ("--", "----"), (" 0", "1024")])
    assert values(furlong.read(LLAMA_HEAD + devices + LLAMA_ROWS + LLAMA_END)) == LLAMA_VALUES


def test_a_bar_inside_a_cell(furlong):
    assert values(furlong.read(LLAMA_HEAD + LLAMA_ROWS.replace("exps", "(1|2)") + LLAMA_END)) == LLAMA_VALUES


def test_a_finished_run_does_not_hide_a_later_one_that_died(furlong):
    whole = sample("llama-bench/markdown")
    assert LLAMA_VALUES.items() < values(furlong.read(whole + whole)).items()
    assert "stops early" in furlong.read(whole + LLAMA_HEAD + LLAMA_ROWS, status=1)["evidence"]


def test_llama_bench_on_two_gpus_in_one_log(furlong):
    log = "".join(f"  Device 0: {gpu}, VMM: no\n" + LLAMA_HEAD + LLAMA_ROWS + LLAMA_END for gpu in ["Big", "Small"])
    assert {m["keys"]["gpu"] for m in furlong.read(log)["measurements"]} == {"Big", "Small"}


@pytest.mark.parametrize("rows", [
    'build_commit,n_prompt,n_gen,avg_ts,stddev_ts\n"abc","512","0","90.5","1.5"\n',
    '{"build_commit": "abc", "n_prompt": 512, "n_gen": 0, "avg_ts": 90.5, "stddev_ts": 1.5}\n'], ids=["csv", "jsonl"])
def test_llama_bench_without_a_closing_line_must_end_with_a_row(furlong, rows):
    assert furlong.read("Device memory allocation of size 9 failed\n" + rows)["status"] == "ok"
    assert furlong.read(rows + "Killed\n", status=1)["status"] == "runtime_error"


def test_osu_with_the_datatype_below_the_header(furlong):
    log = "# OSU MPI Latency Test v7.3\n# Size   Latency (us)\n# Datatype: MPI_CHAR.\n1   0.25\n2   0.50\n"
    assert list(values(furlong.read(log)).values()) == [0.25, 0.5]


def test_rocshmem_with_a_table_for_each_type(furlong):
    table = "# Size (B)   # of timed Msgs   Latency (us)   Bandwidth (GB/s)\n8   10   {}   0.01\n"
    run = furlong.read("### Creating Test: AMO Add ###\n" + table.format("1.00") + table.format("3.00"))
    assert [m["value"] for m in run["measurements"] if m["metric"] == "latency"] == [1, 3]
