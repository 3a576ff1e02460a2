"""The readers of microbenchmark harnesses, on short logs in each of their formats."""
import json

import pytest
from harness import value, values
from sample_logs import sample

GBENCH = "Benchmark            Time             CPU   Iterations"
GO = "goos: linux\ngoarch: amd64\npkg: a/b\n"
GO_ROW = "BenchmarkSum-4   \t 1000\t  12.5 ns/op\n"
HYPERFINE = """\
Benchmark 1: make all
  Time (mean ± σ):      1.500 s ±  0.020 s    [User: 900.0 ms, System: 10.0 ms]
  Range (min … max):    1.400 s …  1.600 s    10 runs
"""
RULE = "-" * 30
PYTEST = f"""\
{RULE} benchmark 'sort': 2 tests {RULE}
Name (time in us)       Min               Mean             StdDev       Outliers  OPS (Kops/s)        Rounds
{RULE}
test_a[x y]          1.0000 (1.0)       2.0000 (1.0)       0.5000 (1.0)      3;4      500.0000 (1.0)      70
test_b (NOW)     1,500.0000 (>1000.0)  2,000.0000 (>1000.0)  9.0000 (18.00)  0;0        0.5000 (0.00)      5
{RULE}

{RULE} benchmark: 1 tests {RULE}
Name (time in s)     Median     OPS
{RULE}
test_c               2.0000  0.5000
{RULE}

Legend:
"""
JMH = "# JMH version: 1.37\n"
CRITERION = "fib 20                  time:   [1.0000 ms 2.0000 ms 3.0000 ms]\n"
LIBTEST = "running 2 tests\ntest sum ... bench:       1,234 ns/iter (+/- 56) = 80 MB/s\n"


def gbench_json(*rows):
    return json.dumps({"context": {"mhz_per_cpu": 3000}, "benchmarks": [
        {"name": name, "iterations": 2, "real_time": time, "cpu_time": 1.0, "time_unit": "us", **more}
        for name, time, more in rows]}, indent=1)


# The log, and all that it gives of the metrics that are mentioned.
LOGS = {
    "gbench console": (sample("google-benchmark/console"), {
        ("real_time", "BM_Map<int, long>/8"): 1500, ("real_time", "BM_mean"): 7,
        ("bytes_per_second", "BM_Map<int, long>/8"): 2 << 30, ("bytes_per_second", "BM_mean"): 2048,
        ("items_per_second", "BM_Map<int, long>/8"): 3000, ("hits", "BM_Map<int, long>/8"): 0.004,
        ("hits", "BM_mean"): 2048}),
    "gbench aggregates": (sample("google-benchmark/aggregates"), {
        ("real_time", "BM_A"): 15, ("real_time", "BM_B"): 30}),
    "gbench tabular": (sample("google-benchmark/tabular"), {
        ("Foo", "BM_A"): 1500, ("bytes_per_second", "BM_A"): 1 << 20}),
    "gbench unnamed rates": (sample("google-benchmark/unnamed-rates"), {
        ("bytes_per_second", "BM_A"): 2 << 20, ("items_per_second", "BM_A"): 1024}),
    "gbench json": (sample("google-benchmark/json"), {
        ("real_time", "A"): 2000, ("real_time", "B"): 4000, ("real_time", "C_median"): 5000, ("hits", "A"): 1}),
    "gbench old json": (sample("google-benchmark/old-json"), {("real_time", "A"): 2000}),
    "gbench csv": (sample("google-benchmark/csv"), {("real_time", "A"): 2000}),
    "go": (sample("go/console"), {
        ("time", "a/b", "BenchmarkSum/n=1-4"): 15, ("time", "a/c", "BenchmarkSum/n=1-4"): 30,
        ("time", "a/b", "BenchmarkLoud-4"): 7.5, ("req_per_s", "a/b", "BenchmarkLoud-4"): 40,
        **{(metric, "a/b", "BenchmarkSum/n=1-4"): number for metric, number in [
             ("throughput", 5.5), ("p99_ns", 3), ("allocated_bytes", 16), ("allocations", 1)]}}),
    "hyperfine console": (sample("hyperfine/console"), {
        ("mean", "make all"): 1.5, ("mean", "true"): 0.0005, ("max", "make all"): 1.6}),
    "hyperfine json": (sample("hyperfine/json"), {
        ("mean", "a", "2"): 2, ("mean", "a", "3"): 3, ("memory", "a", "2"): 2, ("memory", "a", "3"): 3}),
    "hyperfine 2 json": (sample("hyperfine/2-json"), {("mean", "a"): 0.5, ("mean", "new"): 0.5}),
    "hyperfine csv": (sample("hyperfine/csv"), {("mean", "a, b"): 0.5, ("median", "a, b"): 0.4}),
    "hyperfine markdown": (sample("hyperfine/markdown"), {("mean", "a | b"): 0.0075}),
    "pytest console": (sample("pytest-benchmark/console"), {
        ("mean", "sort", "test_a[x y]"): 2e-6, ("mean", "sort", "test_b"): 2e-3, ("median", "test_c"): 2,
        ("ops", "sort", "test_a[x y]"): 500000, ("ops", "sort", "test_b"): 500, ("ops", "test_c"): 0.5}),
    "pytest json": (sample("pytest-benchmark/json"), {("mean", "t", "a.py::t"): 1, ("mean", "t", "b.py::t"): 2}),
    "jmh table": (sample("jmh/table"), {
        ("throughput", "thrpt", "Maps.get", "a b", "10"): 1234.5, ("gc_count", "thrpt", "Maps.get", "a b", "10"): 0,
        ("allocated_bytes", "thrpt", "Maps.get", "a b", "10"): 16, ("time", "sample", "Maps.put", "N/A", "10"): 2,
        ("p99", "sample", "Maps.put", "N/A", "10"): 9, ("time", "ss", "Maps.rw:read", "N/A", "10"): 3000}),
    "jmh under sbt": (sample("jmh/under-sbt"), {("time", "avgt", "A.b"): 1.5}),
    "jmh json": (sample("jmh/json"), {
        ("time", "avgt", "1", "A.b"): 2.5, ("allocated_bytes", "avgt", "1", "A.b"): 24,
        ("throughput", "thrpt", "2", "A.b"): 4}),
    "jmh classes of one name": (sample("jmh/classes-of-one-name"), {
        ("time", "avgt", "A.b", "x"): 1, ("time", "avgt", "A.b", "y"): 2}),
    "jmh csv": (sample("jmh/csv"), {("time", "avgt", "10", "A.b"): 1.5}),
    "criterion": (sample("criterion/console"), {
        ("time", "fib 20"): 2000, ("time", "a/long name"): 5, ("time", "each"): 0.0005,
        ("bytes_per_second", "a/long name"): 1 << 30, ("items_per_second", "each"): 2000}),
    "criterion json": (sample("criterion/json"), {("time", "a"): 1.5}),
    "libtest": (sample("cargo-bench/console"), {
        ("time", "sum"): 1234, ("time", "loud"): 7.25, ("throughput", "sum"): 80}),
    "libtest programs": (sample("cargo-bench/programs"), {("time", "sum", "a"): 1, ("time", "sum", "b"): 2}),
    "libtest json": (sample("cargo-bench/json"), {("time", "sum"): 12.5}),
}

FAILURES = [
    ("benchmark_error", f"{GBENCH}\nBM_A  1 ns  1 ns  5\nBM_B  ERROR OCCURRED: 'no file'\n"),
    ("benchmark_error", gbench_json(("A", 0.0, {"error_occurred": True}))),
    ("no_benchmarks", "Failed to match any benchmarks against regex: x\n"),
    ("incomplete", gbench_json(("A", 1.0, {}), ("B", 1.0, {}))[:-30]),
    ("incomplete", GO + GO_ROW),
    ("incomplete", GO + GO_ROW + "PASS\nok  \ta/b\t1s\npkg: a/c\n" + GO_ROW),
    ("build_error", "./a.go:3:1: undefined: x\nFAIL\ta/b [build failed]\n"),
    ("benchmark_error", GO + "--- FAIL: BenchmarkSum-4\n    a_test.go:5: wrong\nFAIL\n"),
    ("test_failed", GO + GO_ROW + "--- FAIL: TestSum (0.00s)\nFAIL\n"),
    ("panic", GO + "BenchmarkSum-4 \tpanic: oh\n\ngoroutine 7 [running]:\n"),
    ("timeout", GO + "panic: test timed out after 10m0s\n\ngoroutine 7 [running]:\n"),
    ("incomplete", HYPERFINE + "\nBenchmark 2: make clean\n"),
    ("command_failed", "Benchmark 1: false\nError: Command terminated with non-zero exit code: 1.\n"),
    ("setup_error", "Benchmark 1: true\nError: The preparation command terminated with a non-zero exit code.\n"),
    ("incomplete", PYTEST[:PYTEST.index("test_c")]),
    ("test_failed", PYTEST + "=== 1 failed, 2 passed in 1.00s ===\n"),
    ("regression", PYTEST + "Performance has regressed:\n"),
    ("no_benchmarks", "benchmark: 4.0.0 (defaults: timer=time.perf_counter)\n=== no tests ran in 0.01s ===\n"),
    ("incomplete", JMH + "Iteration   1: 3.000 ns/op\n"),
    ("benchmark_error", JMH + "# Warmup Iteration   1: <failure>\n\njava.lang.IllegalStateException\n"),
    ("fork_failed", JMH + "<forked VM failed with exit code 137>\n"),
    ("no_benchmarks", "No matching benchmarks. Miss-spelled regexp?\n"),
    ("locked", "ERROR: Another JMH instance might be running.\n"),
    ("panic", CRITERION + "thread 'main' panicked at benches/a.rs:3:5:\n"),
    ("build_error", CRITERION + "error: could not compile `a`\n"),
    ("incomplete", CRITERION + "Benchmarking b: Warming up for 3.0000 s\n"),
    ("incomplete", LIBTEST),
    ("benchmark_error", LIBTEST + "test b ... FAILED\n\ntest result: FAILED. 0 passed; 1 failed\n"),
    ("runtime_error", LIBTEST + "error: bench failed, to rerun pass `--lib`\n"),
]


@pytest.mark.parametrize("name", LOGS)
def test_format(furlong, name):
    log, expected = LOGS[name]
    run = furlong.read(log)
    metrics = {metric for metric, *_ in expected}
    assert run["status"] == "ok"
    assert {key: number for key, number in values(run).items() if key[0] in metrics} == pytest.approx(expected)


@pytest.mark.parametrize("status, log", FAILURES, ids=[status for status, _ in FAILURES])
def test_failure(furlong, status, log):
    assert furlong.read(log, status=1)["status"] == status


@pytest.mark.parametrize("name, metric, stddev, n", [
    ("gbench aggregates", "real_time", 50 ** 0.5, 2), ("hyperfine console", "mean", 0.02, 10),
    ("pytest console", "mean", 5e-7, 70)])
def test_spread_and_count(furlong, name, metric, stddev, n):
    first = next(m for m in furlong.read(LOGS[name][0])["measurements"] if m["metric"] == metric)
    assert (first["stddev"], first["n"]) == (pytest.approx(stddev), n)


@pytest.mark.parametrize("name, n", [("jmh json", "1"), ("jmh csv", "10")])
def test_jmh_parameters_are_named_keys(furlong, name, n):
    assert value(furlong.read(LOGS[name][0]), "time", **{"params.n": n})


def test_go_with_words_before_the_numbers(furlong):
    log = "goos: linux\ngoarch: amd64\nBenchmarkA-8 \thello    50\t  250 ns/op\nPASS\n"
    (measurement,) = furlong.read(log)["measurements"]
    assert (measurement["keys"]["test"], measurement["value"]) == ("BenchmarkA-8", 250)
