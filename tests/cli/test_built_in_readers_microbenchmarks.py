"""The readers of microbenchmark harnesses, on short logs in each of their formats."""
import json

import pytest
from harness import value, values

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


def jmh_json(*results):
    return json.dumps([
        {"benchmark": name, "mode": mode, "threads": 1, "primaryMetric": {"score": score, "scoreUnit": unit}, **more}
        for name, mode, score, unit, more in results], indent=1)


SAMPLE = {"run_type": "iteration"}
AGGREGATE = {"run_type": "aggregate"}

# The log, and all that it gives of the metrics that are mentioned.
LOGS = {
    "gbench console": (f"""\
{GBENCH} UserCounters...
BM_Map<int, long>/8   1.50 us   1.00 us   4000 bytes_per_second=2G/s items_per_second=3k/s hits=4m a label
BM_mean               7.00 ns   6.00 ns   9000 bytes_per_second=2Ki/s hits=2Ki
BM_Skip         SKIPPED: 'no GPU'
BM_Map_BigO           1.00 N    1.00 N
BM_Map_RMS               3 %       3 %
""", {("real_time", "BM_Map<int, long>/8"): 1500, ("real_time", "BM_mean"): 7,
      ("bytes_per_second", "BM_Map<int, long>/8"): 2 << 30, ("bytes_per_second", "BM_mean"): 2048,
      ("items_per_second", "BM_Map<int, long>/8"): 3000,
      ("hits", "BM_Map<int, long>/8"): 0.004, ("hits", "BM_mean"): 2048}),
    "gbench aggregates": (f"""\
{GBENCH}
BM_A          10 ns   1 ns   500
BM_A          20 ns   1 ns   500
BM_A_mean     99 ns   1 ns     2
BM_A_median   15 ns   1 ns     2
BM_A_stddev    7 ns   0 ns     2
BM_A_cv       47 %    0 %      2
BM_B_mean     30 ns   1 ns     2
BM_B_median   31 ns   1 ns     2
BM_B_stddev    1 ns   0 ns     2
BM_B_max      32 ns   1 ns     2
""", {("real_time", "BM_A"): 15, ("real_time", "BM_B"): 30}),
    "gbench tabular": (f"{GBENCH}  Foo bytes_per_second\nBM_A  1 ns  1 ns  500  1.5k  1M/s 7 dwarfs\n",
                       {("Foo", "BM_A"): 1500, ("bytes_per_second", "BM_A"): 1 << 20}),
    "gbench unnamed rates": (f"{GBENCH}\nBM_A  1 ns  1 ns  500   2MB/s   1k items/s\n",
                             {("bytes_per_second", "BM_A"): 2 << 20, ("items_per_second", "BM_A"): 1024}),
    "gbench json": (gbench_json(
        ("A", 1.0, {**SAMPLE, "hits": 0.5}), ("A", 3.0, {**SAMPLE, "hits": 1.5}),
        ("A_mean", 9.0, {**AGGREGATE, "hits": 9.0}), ("A_odd", 9.0, AGGREGATE), ("B_mean", 4.0, AGGREGATE),
        ("C_median", 5.0, SAMPLE), ("D", 0.0, {**SAMPLE, "skipped": True, "skip_message": "no GPU"})),
        {("real_time", "A"): 2000, ("real_time", "B"): 4000, ("real_time", "C_median"): 5000, ("hits", "A"): 1}),
    "gbench old json": (gbench_json(("A", 1, {}), ("A", 3, {}), ("A_mean", 9, {}), ("A_stddev", 1, {})),
                        {("real_time", "A"): 2000}),
    "gbench csv": ("""\
name,iterations,real_time,cpu_time,time_unit,bytes_per_second,items_per_second,label,error_occurred,error_message
"A",10,1,1,us,,,,,
"A",10,3,1,us,,,,,
"A_mean",2,9,1,us,,,,,
"A_cv",2,7e+08,0,us,,,,,
""", {("real_time", "A"): 2000}),
    "go": (GO + """\
BenchmarkSum
BenchmarkSum/n=1-4 \t 1000\t  10 ns/op\t 5.50 MB/s\t  3.000 p99-ns\t  16 B/op\t  1 allocs/op
BenchmarkSum/n=1-4 \t 2000\t  20 ns/op\t 5.50 MB/s\t  3.000 p99-ns\t  16 B/op\t  1 allocs/op
BenchmarkLoud-4    \tconnecting
Benchmarking 3 things
     100\t  7.5 ns/op\t 40 req/s
--- BENCH: BenchmarkLoud-4
    loud_test.go:9: 100 5 ns/op
PASS
ok  \ta/b\t1.0s
pkg: a/c
BenchmarkSum/n=1-4 \t 1000\t  30 ns/op
PASS
ok  \ta/c\t1.0s
?   \ta/d\t[no test files]
""", {("time", "a/b", "BenchmarkSum/n=1-4"): 15, ("time", "a/c", "BenchmarkSum/n=1-4"): 30,
      ("time", "a/b", "BenchmarkLoud-4"): 7.5, ("req_per_s", "a/b", "BenchmarkLoud-4"): 40,
      **{(metric, "a/b", "BenchmarkSum/n=1-4"): number for metric, number in [
          ("throughput", 5.5), ("p99_ns", 3), ("allocated_bytes", 16), ("allocations", 1)]}}),
    "hyperfine console": (HYPERFINE + "\nBenchmark #2: true\n  Time (abs ≡):  500.0 µs  [User: 0 µs, System: 0 µs]\n",
                          {("mean", "make all"): 1.5, ("mean", "true"): 0.0005, ("max", "make all"): 1.6}),
    "hyperfine json": (json.dumps({"results": [
        {"command": "a", "mean": n, "stddev": None, "memory_usage_byte": [1, n], "parameters": {"n": str(n)}}
        for n in (2, 3)]}), {("mean", "a", "2"): 2, ("mean", "a", "3"): 3, ("memory", "a", "2"): 2,
                             ("memory", "a", "3"): 3}),
    "hyperfine 2 json": (json.dumps({"schema_version": 2, "results": [
        {**names, "summary": {"time_wall_clock": {"unit": "second", "count": 3, "mean": 0.5, "stddev": 0.1}}}
        for names in ({"command": "a"}, {"command": "b", "name": "new"})]}),
        {("mean", "a"): 0.5, ("mean", "new"): 0.5}),
    "hyperfine csv": ('command,mean,stddev,median,user,system,min,max\n"a, b",0.5,0.1,0.4,0,0,0.3,0.7\n',
                      {("mean", "a, b"): 0.5, ("median", "a, b"): 0.4}),
    "hyperfine markdown": ("| Command | Mean [ms] | Min [ms] | Max [ms] | Relative |\n|:---|---:|---:|---:|---:|\n"
                           "| `a \\| b` | 7.5 ± 1.0 | 6.0 | 9.0 | 1.00 |\n", {("mean", "a | b"): 0.0075}),
    "pytest console": (PYTEST + "=== 3 passed, 1 xfailed in 1.00s ===\n", {
        ("mean", "sort", "test_a[x y]"): 2e-6, ("mean", "sort", "test_b"): 2e-3, ("median", "test_c"): 2,
        ("ops", "sort", "test_a[x y]"): 500000, ("ops", "sort", "test_b"): 500, ("ops", "test_c"): 0.5}),
    "pytest json": (json.dumps({"benchmarks": [
        {"group": None, "name": "t", "fullname": f"{file}.py::t", "params": {"min": 9},
         "stats": {"mean": mean, "ld15iqr": 0, "data": [7, 8]}} for file, mean in [("a", 1), ("b", 2)]]}),
        {("mean", "t", "a.py::t"): 1, ("mean", "t", "b.py::t"): 2}),
    "jmh table": (JMH + """\
Benchmark                     (kind)  (size)    Mode  Cnt     Score    Error   Units
Maps.get                         a b      10   thrpt    5  1234,500 ± 10,000  ops/ms
Maps.get:·gc.alloc.rate.norm     a b      10   thrpt    5    16,000 ±  0,001    B/op
Maps.get:·gc.alloc.rate          a b      10   thrpt    5    ≈ 10⁻⁴           MB/sec
Maps.get:·gc.count               a b      10   thrpt    5       ≈ 0           counts
Maps.get:·stack                  a b      10   thrpt            NaN              ---
Maps.put                         N/A      10  sample  900     2,000 ?  0,100   us/op
Maps.put:put·p0.99               N/A      10  sample          9,000            us/op
Maps.rw:read                     N/A      10      ss          3,000            ms/op
""", {("throughput", "thrpt", "Maps.get", "a b", "10"): 1234.5, ("gc_count", "thrpt", "Maps.get", "a b", "10"): 0,
      ("allocated_bytes", "thrpt", "Maps.get", "a b", "10"): 16, ("time", "sample", "Maps.put", "N/A", "10"): 2,
      ("p99", "sample", "Maps.put", "N/A", "10"): 9, ("time", "ss", "Maps.rw:read", "N/A", "10"): 3000}),
    "jmh under sbt": ("[info] Benchmark  Mode  Cnt  Score   Error  Units\n"
                      "[info] o.e.A.b    avgt    5  1.500 ± 0.100  ns/op\n",
                      {("time", "avgt", "A.b"): 1.5}),
    "jmh json": (jmh_json(("x.A.b", "avgt", 2.5, "ns/op", {"params": {"n": "1"}, "secondaryMetrics": {
        "gc.alloc.rate.norm": {"score": 24.0, "scoreUnit": "B/op"}, "cycles": {"score": 9.0, "scoreUnit": "#/op"}}}),
        ("x.A.b", "thrpt", 4.0, "ops/s", {"params": {"n": "2"}})),
        {("time", "avgt", "1", "A.b"): 2.5, ("allocated_bytes", "avgt", "1", "A.b"): 24,
         ("throughput", "thrpt", "2", "A.b"): 4}),
    "jmh classes of one name": (jmh_json(("x.A.b", "avgt", 1.0, "s/op", {}), ("y.A.b", "avgt", 2.0, "s/op", {})),
                                {("time", "avgt", "A.b", "x"): 1, ("time", "avgt", "A.b", "y"): 2}),
    "jmh csv": ('"Benchmark","Mode","Threads","Samples","Score","Score Error (99.9%)","Unit","Param: n"\n'
                '"x.A.b","avgt",1,5,"1,500000",NaN,"ms/op",10\n', {("time", "avgt", "10", "A.b"): 1.5}),
    "criterion": (CRITERION + """\
                        change: [-1.0000% +0.1000% +1.0000%] (p = 0.90 > 0.05)
Benchmarking a/long name: Analyzing
a/long name
                        time:   [4.0000 µs 5.0000 µs 6.0000 µs]
                        thrpt:  [900.00 MiB/s 1.0000 GiB/s 1.1000 GiB/s]
                 change:
                        time:   [−4.0000% −3.0000% −2.0000%] (p = 0.00 < 0.05)
                        thrpt:  [+2.0000% +3.0000% +4.0000%]
each                    time:   [400.00 ps 500.00 ps 600.00 ps]
                        thrpt:  [999.00  elem/s 2.0000 Kelem/s 3.0000 Kelem/s]
""", {("time", "fib 20"): 2000, ("time", "a/long name"): 5, ("time", "each"): 0.0005,
      ("bytes_per_second", "a/long name"): 1 << 30, ("items_per_second", "each"): 2000}),
    "criterion json": ('{"reason":"benchmark-complete","id":"a","typical":{"estimate":1500.0,"unit":"ns"}}\n'
                       '{"reason":"group-complete","group_name":"a"}\n', {("time", "a"): 1.5}),
    "libtest": (LIBTEST + "test loud ... hello\nbench:   7.25 ns/iter (+/- 0.50)\n\ntest result: ok. 0 passed\n",
                {("time", "sum"): 1234, ("time", "loud"): 7.25, ("throughput", "sum"): 80}),
    "libtest programs": ("".join(f" Running benches/{name}.rs (target/release/deps/{name}-0f3a)\n"
                                 f"test sum ... bench: {ns} ns/iter (+/- 0)\n" for name, ns in [("a", 1), ("b", 2)]),
                         {("time", "sum", "a"): 1, ("time", "sum", "b"): 2}),
    "libtest json": ('{ "type": "bench", "name": "sum", "median": 12.5, "deviation": 1 }\n', {("time", "sum"): 12.5}),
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
