"""A count that a program leaves out when it is zero is zero."""
import pytest
from harness import value, values
from sample_logs import changed, sample

ZEROS = [
    ("ab/text", "bad_responses", {}), ("ab/text", "write_errors", {}), ("ab/html", "bad_responses", {}),
    ("divan/console", "allocations", {"test": "sorting::add"}),
    ("divan/console", "allocated_bytes", {"test": "sorting::quick::10"}),
    ("divan/console", "peak_bytes", {"test": "sorting::add"}),
    ("jmh/table", "gc_time", {"test": "Maps.get"}),
    *[(f"k6/{name}", "dropped_iterations", {}) for name in ("0.4", "1", "summary-export", "handle-summary")],
    ("wrk/console", "errors", {}),
]
DIVAN = """\
demo      fastest       │ slowest       │ median        │ mean          │ samples │ iters
╰─ parse  100 ns        │ 150 ns        │ 120 ns        │ 121 ns        │ 100     │ 3200
"""
ALLOCATIONS = """\
          alloc:        │               │               │               │         │
            4           │ 4             │ 4             │ 4             │         │
            64 B        │ 64 B          │ 64 B          │ 64 B          │         │
"""
OWN = {"regex": r"^(?P<test>\w+): rate=(?P<rate>\d+)(?: retries=(?P<retries>\d+))?$", "keys": ["test"]}


def all_of(run, metric):
    return {key[1:]: number for key, number in values(run).items() if key[0] == metric}


@pytest.mark.parametrize("name, metric, keys", ZEROS)
def test_zero(furlong, name, metric, keys):
    assert value(furlong.read(sample(name)), metric, **keys) == 0


def test_what_a_format_never_prints_is_not_zero(furlong):
    assert not all_of(furlong.read(sample("ab/html")), "write_errors")


def test_a_skipped_benchmark_has_no_zero(furlong):
    run = furlong.read(DIVAN.replace("╰─", "├─") + "╰─ off  (ignored) │ │ │ │ │\n", status=None)
    assert all_of(run, "allocations") == {("demo::parse",): 0}


@pytest.mark.parametrize("rate, expected", [("0.000", {("thrpt", "A.b"): 0}), ("  NaN", {})])
def test_jmh_allocates_nothing_only_if_its_profiler_worked(furlong, rate, expected):
    log = ("# JMH version: 1.37\nBenchmark           Mode  Cnt  Score   Error   Units\n"
           f"A.b                thrpt    5  9.000 ± 0.100  ops/ms\nA.b:gc.alloc.rate  thrpt    5  {rate}  MB/sec\n")
    assert all_of(furlong.read(log, status=None), "allocated_bytes") == expected


def test_k6_does_not_count_dropped_iterations_for_tags(furlong):
    more = "    dropped_iterations...: 5     2/s\n    iterations...: 6     3/s\n      { kind:a }...: 4     2/s\n"
    run = furlong.read(changed("k6/1", "    iterations.....................: 6     574.519321/s\n", more))
    assert all_of(run, "dropped_iterations") == {(): 5}


def test_allocations_stay_with_their_benchmark_where_two_share_a_name(furlong):
    run = furlong.read(DIVAN + "\n" + DIVAN + ALLOCATIONS)
    assert all_of(run, "allocations") == {("demo::parse",): 0, ("demo::parse", "2"): 4}


@pytest.mark.parametrize("damaged", ["hello\n" + ALLOCATIONS, ALLOCATIONS[:120], ALLOCATIONS.replace(":", ":\n")])
def test_damaged_allocations_are_not_zero(furlong, damaged):
    assert furlong.read(DIVAN + damaged, status=1)["status"] == "incomplete"


def test_a_zero_of_ones_own(furlong):
    metrics = {"retries": {"zero_beside": "rate"}, "tries": {"formula": "retries + 1"}}
    run = furlong.read("a: rate=5\nb: rate=7 retries=2\n", OWN, metrics=metrics)
    assert (all_of(run, "retries"), all_of(run, "tries")) == ({("a",): 0, ("b",): 2}, {("a",): 1, ("b",): 3})


@pytest.mark.parametrize("beside", ["retries", {"test": "a"}, []])
def test_a_zero_needs_another_metric(furlong, beside):
    furlong.write("a.log", "a: rate=5\n")
    furlong.campaign("reader.yaml", read=OWN, metrics={"retries": {"zero_beside": beside}})
    assert "needs another metric" in furlong.refusal("read", "a.log", "--read", "reader.yaml")
