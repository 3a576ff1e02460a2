"""The readers of Catch2, BenchmarkDotNet, vitest, Benchmark.js, pyperf, divan, gungraun and "go test -json"."""
import json

import pytest
from harness import value
from sample_logs import changed, cut, sample

LONG_CASE = "a test case with a name that is so very long that even the title has to be wrapped over lines"
CATCH2_NAMES = {"sums > small", "sums > std::unordered_map<std::string,std::vector<int>>::find",
                "sums > a name that is so long that it is wrapped over three lines of the table, <by> far 10",
                "sums > " + 2 * "abcdefghijklmnopqrstuvwxyz"}
CATCH2_SECTIONS = {f"{LONG_CASE} > {name}" for name in ("one > inner > small", "one > after", "two > small")}
VITEST_NAMES = {f"a.bench.js > {name}" for name in ("top", "sort > small one", "sort > large", "sort > deep > large")}
VITEST_5_NAMES = {f"a.bench.js > {name}" for name in ("one > top", "sort > cmp > small one", "sort > cmp > large")}
NAMES = {
    "catch2/v2-console": CATCH2_NAMES, "catch2/v2-xml": CATCH2_NAMES, "catch2/v3-no-analysis": CATCH2_NAMES,
    "catch2/v3-console": CATCH2_NAMES | CATCH2_SECTIONS, "catch2/v3-xml": CATCH2_NAMES | CATCH2_SECTIONS,
    "vitest/v1-console": VITEST_NAMES, "vitest/v4-console": VITEST_NAMES, "vitest/v4-json": VITEST_NAMES,
    "vitest/v5-console": VITEST_5_NAMES, "vitest/v5-json": VITEST_5_NAMES,
    "divan/console": {"sorting::add", "sorting::quick::10", "sorting::quick::1000", "sorting::slow::Vec<i32>::10"},
}

FIB = [("instructions", "lib::fib::bench short", 1100), ("instructions", "lib::fib::bench", 2200)]
# The metric, the test or else all keys that it takes, and the value.
VALUES = {
    "catch2/v3-console": [("mean", "sums > small", 134.601), ("mean", f"{LONG_CASE} > two > small", 222.118)],
    "catch2/v3-no-analysis": [("mean", "sums > small", 131.296)],
    "catch2/v3-xml": [("mean", "sums > small", 128.597), ("mean", f"{LONG_CASE} > one > after", 126.437)],
    "benchmarkdotnet/console": [
        ("mean", {"class": "Hashes", "test": "Md5", "params.N": "10"}, 1234.5), ("mean", {"params.N": "1000"}, 20000),
        ("allocated_bytes", "Sha 256", 0), ("mean", {"class": "Other", "params.Runtime": ".NET 9.0"}, 2000),
        ("allocated_bytes", {"params.Runtime": ".NET 8.0"}, 1536)],
    "benchmarkdotnet/v0.10-markdown": [("mean", {"test": "Md5", "params.N": "10"}, 1500), ("mean", "Sha", 2500)],
    "benchmarkdotnet/csv": [("mean", {"params.Text": "a, b"}, 1234.5), ("allocated_bytes", {"params.Text": "?"}, 0)],
    "benchmarkdotnet/json": [("mean", {"params.N": "10", "params.Text": "a b", "class": "Hashes"}, 1234.5),
                             ("mean", {"params.N": "1000", "job": "DefaultJob"}, 20000),
                             ("mean", {"job": "(Runtime=.NET 9.0)"}, 15000)],
    "vitest/v1-console": [("throughput", "a.bench.js > sort > small one", 162296.02)],
    "vitest/v4-console": [("throughput", "a.bench.js > top", 11005), ("p99", "a.bench.js > sort > large", 14.8214)],
    "vitest/v4-json": [("throughput", "a.bench.js > top", 11005), ("mean", "a.bench.js > sort > large", 7.8208)],
    "vitest/v5-console": [("throughput", "a.bench.js > sort > cmp > large", 110.84)],
    "vitest/v5-json": [("throughput", "a.bench.js > sort > cmp > large", 110.84),
                       ("median", "a.bench.js > one > top", 0.028644)],
    "benchmark.js/console": [("throughput", "RegExp#test", 4161532), ("throughput", "matrix 3 x 3", 12.5)],
    "pyperf/console": [("time", "sum 10", 352e-9), ("time", "sort", 13.9e-6)],
    "pyperf/json": [("time", "sum 10", 352.15e-9), ("time", "sort", 13.92875e-6)],
    "pyperf/memory": [("memory", {}, 220 * 1024)],
    "pyperf/pyperformance": [("time", "nbody", 0.0815), ("time", "docutils", 2.25)],
    "divan/console": [
        ("median", "sorting::add", 0.75), ("max", "sorting::slow::Vec<i32>::10", 66e9),
        ("bytes_per_second", "sorting::quick::10", 2 ** 30), ("items_per_second", "sorting::quick::10", 80e6),
        ("allocations", "sorting::quick::1000", 3), ("allocated_bytes", "sorting::quick::1000", 8000),
        ("peak_bytes", "sorting::quick::1000", 4000), ("chars_per_second", {}, 2000)],
    "gungraun/console": [FIB[0], ("instructions", "lib::fib::other short", 2200), ("estimated_cycles", {}, 2464),
                         ("allocated_bytes", "lib::fib::other short", 64)],
    "gungraun/v0.14-threads": [("instructions", "lib::pool::run", 350), ("ll_hits", {}, 7)],
    "gungraun/v0.7-console": [("instructions", "lib::short", 1727), ("instructions", "lib::long", 26214727)],
    **{f"gungraun/json-{layout}": FIB for layout in (2, 3, 4, 6, 7)},
    "go/json": [("time", {"package": "example.com/m/b", "test": "BenchmarkSum-2"}, 12.5),
                ("hits_per_op", {"package": "example.com/m/a"}, 3)],
}


def go_events(*pieces):
    events = [{"Action": "output", "Package": "a", "Output": piece} for piece in ("goos: linux\n", *pieces)]
    return "".join(json.dumps(event, separators=(",", ":")) + "\n" for event in events)


GO_ROW = "BenchmarkA-2 \t 10\t 5 ns/op\n"
NOT_OK = [
    ("incomplete", cut("catch2/v3-console", "=====")),
    ("incomplete", cut("catch2/v3-xml", "</Catch2")),
    ("incomplete", changed("catch2/v3-console", "wrapped over three", "hello\nwrapped over three")),
    ("benchmark_error", sample("catch2/v2-console") + "throws          Benchmark failed (no device) \n"),
    ("incomplete", cut("benchmarkdotnet/console", "// Benchmark: Other")),
    ("partial", changed("benchmarkdotnet/v0.10-markdown", "2.500 us | 0.0220 us | 0.0200 us", "NA | NA | NA")),
    ("benchmark_error", sample("benchmarkdotnet/console") + "Benchmarks with issues:\n  Hashes.Md5: DefaultJob\n"),
    ("build_error", "// ***** BenchmarkRunner: Start   *****\n// Build Error: Standard output:\n"),
    ("partial", changed("vitest/v4-console", "\n\n BENCH", "\n   ↓ slow [skipped]\n\n BENCH")),
    ("partial", changed("vitest/v5-console", "\n\n Test Files", "\n   ↓ slow\n\n Test Files")),
    ("partial", sample("vitest/v4-console") + "  throws - a.bench.js > alone\n"),
    ("benchmark_error", changed("vitest/v4-console", "994.33x", "NaNx")),
    ("benchmark_error", sample("benchmark.js/console") + "throws: \n"),
    ("incomplete", changed("benchmark.js/console", "4,161,532", "Infinity")),
    ("benchmark_error", sample("pyperf/pyperformance") + "ERROR: Benchmark dask failed: Benchmark died\n"),
    ("incomplete", changed("pyperf/console", "13.9 us +-", "13.9 us\n +-")),
    ("partial", changed("divan/console", "╰─ slow", "├─ off  (ignored) │ │ │ │ │\n╰─ slow")),
    ("incomplete", cut("divan/console", "      ╰─ 10")),
    ("incomplete", changed("divan/console", "0.5 ns", "hello\n0.5 ns")),
    ("panic", cut("divan/console", "0.5 ns") + "thread 'main' panicked at benches/sorting.rs:4:5:\n"),
    ("regression", changed("gungraun/console", "result: Ok", "result: Regressed")),
    ("partial", go_events(GO_ROW, "--- SKIP: BenchmarkB\n", "PASS\n")),
    ("incomplete", go_events(GO_ROW)),
    ("incomplete", changed("go/json", 'BenchmarkSum-2    \\t"}', 'Bench\nmarkSum-2    \\t"}')),
    ("benchmark_error", go_events(GO_ROW, "--- FAIL: BenchmarkB\n")),
    ("panic", go_events("panic: no device\n", "\n", "goroutine 7 [running]:\n")),
    ("build_error", go_events("FAIL\ta [build failed]\n")),
]


@pytest.mark.parametrize("name", NAMES)
def test_names(furlong, name):
    assert {m["keys"]["test"] for m in furlong.read(sample(name))["measurements"]} == NAMES[name]


@pytest.mark.parametrize("name", VALUES)
def test_values(furlong, name):
    run = furlong.read(sample(name))
    assert run["status"] == "ok"
    for metric, keys, expected in VALUES[name]:
        assert value(run, metric, **({"test": keys} if isinstance(keys, str) else keys)) == pytest.approx(expected)


@pytest.mark.parametrize("status, log", NOT_OK, ids=[status for status, _ in NOT_OK])
def test_what_is_not_ok(furlong, status, log):
    assert furlong.read(log, status=None)["status"] == status


@pytest.mark.parametrize("name", [name for name in VALUES if name.split("/")[0] != "go" and name != "pyperf/json"])
def test_results_of_one_name_are_not_pooled(furlong, name):
    once = furlong.read(sample(name))["measurements"]
    twice = furlong.read(2 * sample(name))["measurements"]
    assert [m for m in twice if "occurrence" not in m["keys"]] == once
    copies_are_passed_over = name.startswith("vitest") and name.endswith("console")
    assert len(twice) == len(once) * (1 if copies_are_passed_over else 2)


@pytest.mark.parametrize("label, start", [(" bench ", ""), (" web ", "|web| "), ("|web|", "|web| ")])
def test_vitest_projects(furlong, label, start):
    run = furlong.read(changed("vitest/v5-console", "|bench|", label))
    assert value(run, "throughput", test=f"{start}a.bench.js > one > top") == 34475.84


def test_vitest_benchmarks_of_one_name(furlong):
    run = furlong.read(changed("vitest/v1-console", "· large          214.08", "· small one      214.08"))
    assert value(run, "throughput", test="a.bench.js > sort > small one", occurrence="2") == 214.08


def test_a_deviation_that_was_not_measured_is_absent(furlong):
    run = furlong.read(changed("catch2/v3-xml", 'upperBound="137.023" ci="0.95"', 'upperBound="128.597" ci="0"'))
    assert [m.get("stddev") for m in run["measurements"][:2]] == [None, 64.32]


def test_a_tree_of_ones_own(furlong):
    run = furlong.read("a\n  b: 1\n  c\n    b: 2\nd: 3\n",
                       {"tree": r"^(?P<indent> *)(?P<name>\w+)", "regex": r": (?P<rate>\d+)"})
    assert [(m["keys"], m["value"]) for m in run["measurements"]] == [
        ({"path": "a > b"}, 1), ({"path": "a > c > b"}, 2), ({"path": "d"}, 3)]


def test_a_tree_needs_an_indent(furlong):
    furlong.write("a.log", "a: 1\n")
    furlong.campaign("reader.yaml", read={"tree": r"(?P<name>\w+)", "regex": r": (?P<rate>\d+)"})
    assert "how deep a node lies" in furlong.refusal("read", "a.log", "--read", "reader.yaml")


def test_unwrapping_for_a_built_in_reader(furlong):
    text = sample("benchmark.js/console")
    log = "".join(json.dumps({"log": text[at:at + 20]}) + "\nother output\n" for at in range(0, len(text), 20))
    assert value(furlong.read(log, {"use": "benchmark.js", "unwrap": "log"}), "throughput", test="matrix 3 x 3") == 12.5


def test_hidden_members_and_first_elements(furlong):
    log = json.dumps({"name": "a", "groups": [{"name": "b", "runs": [{"name": "c", "rate": 1}, {"rate": 2}]}]})
    read = {"json": "output", "rows": "groups.runs.[0]", "keys": ["test"],
            "fields": {"test": "{^^name}{^name}{name}"}}
    assert value(furlong.read(log, read), test="abc") == 1
