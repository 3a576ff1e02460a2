"""The built-in readers on layouts that depend on a program's version, build or options."""
import json

import pytest
from harness import value, values
from sample_logs import changed, cut, sample

QUICK, BEST = "pack --quick", "pack --best"
PACK_MEANS = {("mean", QUICK): 0.2105, ("mean", BEST): 0.842}
# All that a sample gives of the metrics that are mentioned.
LAYOUTS = {
    "benchmark.js/headings": {("throughput", "plus"): 2400, ("throughput", "array"): 61.25},
    "catch2/wide-console": {
        ("mean", "lookups > find a key that is absent from a map of a million"): 240,
        ("mean", "lookups > find each key of a map of a million in the order in which they were put in, twice"): 480,
        ("mean", "lookups > " + 80 * "k"): 720},
    "gungraun/binaries": {("instructions", "cli::tools::pack small"): 1000,
                          ("instructions", "cli::tools::unpack"): 777000},
    "gungraun/dhat-first": {("instructions", "trees::insert::fill small"): 60512,
                            ("allocations", "trees::insert::fill small"): 105},
    "gungraun/memcheck": {("errors", "trees::insert::fill small"): 0},
    "hpcg/intel": {("gflops",): 7.95, ("raw_gflops",): 8.125},
    "hyperfine/2-asciidoc": PACK_MEANS,
    "hyperfine/2-markdown": PACK_MEANS,
    "hyperfine/2-console": {
        **PACK_MEANS, ("max", QUICK): 0.219, ("max", BEST): 0.866, ("memory", QUICK): 5 * 2**20,
        ("memory", BEST): 9 * 2**20, ("instructions", QUICK): 1.5e9, ("instructions", BEST): 6.1e9,
        ("cache_misses", QUICK): 812, ("cache_misses", BEST): 820},
    "hyperfine/2-single-run": {("mean", "unpack"): 75e-6, ("memory", "unpack"): 900},
    "hyperfine/2-csv": {
        ("mean", "pack", "1"): 0.2105, ("mean", "pack", "9"): 0.842, ("min", "pack", "1"): 0.205,
        ("min", "pack", "9"): 0.829, ("memory", "pack", "1"): 5 * 2**20, ("memory", "pack", "9"): 9 * 2**20,
        ("user", "pack", "1"): 0.2, ("user", "pack", "9"): 0.8, ("instructions", "pack", "1"): 1.5e9},
    "hyperfine/orgmode": {("mean", "a | b"): 0.0075, ("min", "a | b"): 0.006, ("max", "a | b"): 0.009},
    "mlperf-loadgen/detail-tokens": {("p99_ttft", "SingleStream"): 350000, ("mean_tpot", "SingleStream"): 20000,
                                     ("completed_tokens_per_second", "SingleStream"): 45000.5},
    "mlperf-loadgen/single-stream": {("qps_with_overhead", "SingleStream"): 475,
                                     ("qps_without_overhead", "SingleStream"): 476.19},
    "perf-stat/two-commands": {("sys", "./sieve dense"): 0.1, ("sys", "./sieve sparse"): 1.9},
    "redis-benchmark/quotes-csv": {("requests_per_second", 'JSON.SET cart . {"items":[4,9],"owner":"n"}'): 51280.25,
                                   ("max_latency", 'JSON.SET cart . {"items":[4,9],"owner":"n"}'): 7.215},
    "sglang/old-serving-json": {("output_throughput", "2.0"): 256, ("output_throughput", "4.0"): 512},
    "vitest/v3-compare": {("throughput", "sums.bench.js > sums > short"): 20000,
                          ("throughput", "sums.bench.js > sums > long"): 500},
}
RESULT = "plus x 2,400 ops/sec ±1.50% (88 runs sampled)\n"


def metrics_of(run):
    return {m["metric"] for m in run["measurements"]}


@pytest.mark.parametrize("name", LAYOUTS)
def test_layout(furlong, name):
    expected = LAYOUTS[name]
    metrics = {metric for metric, *_ in expected}
    run = furlong.read(sample(name))
    assert (run["status"], run["evidence"]) == ("ok", None)
    assert {key: number for key, number in values(run).items() if key[0] in metrics} == pytest.approx(expected)


@pytest.mark.parametrize("name", ["2-console", "2-csv", "2-markdown", "2-asciidoc"])
def test_the_spread_of_hyperfine_2(furlong, name):
    first = next(m for m in furlong.read(sample(f"hyperfine/{name}"))["measurements"] if m["metric"] == "mean")
    assert first["stddev"] == pytest.approx(0.0042)


def test_hyperfine_2_with_one_command_twice(furlong):
    run = furlong.read(changed("hyperfine/2-console", BEST, QUICK))
    assert [value(run, "mean", entry=entry) for entry in "12"] == pytest.approx([0.2105, 0.842])


def test_the_counters_in_the_json_of_hyperfine_2(furlong):
    summary = {"time_wall_clock": {"mean": 0.5}, "cpu_cycles": {"mean": 900}, "instructions": {"mean": 700},
               "memory_peak_resident": {"mean": 10, "max": 12}}
    run = furlong.read(json.dumps({"results": [{"command": "a", "summary": summary}]}))
    assert values(run) == {("mean", "a"): 0.5, ("cycles", "a"): 900, ("instructions", "a"): 700, ("memory", "a"): 12}


@pytest.mark.parametrize("log", [RESULT + "throws: \n" + RESULT, "throws: \nfails: \n" + RESULT,
                                 RESULT + "\nOthers\nthrows: \nFastest is \n", "Words: \n" + RESULT + "throws: \n"])
def test_a_thrown_error_is_no_heading_of_benchmark_js(furlong, log):
    assert furlong.read(log, status=1)["status"] == "benchmark_error"


def test_k6_groups_of_any_depth(furlong):
    def group(depth, name, time):
        indent = "  " * depth
        trend = f"{indent}  CUSTOM\n{indent}  work...: avg={time}ms min=1ms max=999ms\n\n"
        return f"{indent}{'█' if depth == 1 else '↳'} GROUP: {name} \n\n{trend}"

    groups = [(1, "shop", 1), (2, "browse", 2), (3, "login", 3), (4, "a > b", 4), (2, "pay", 5), (3, "login", 6)]
    scenario = "  █ SCENARIO: rush \n\n" + group(2, "shop", 7) + group(3, "pay", 8)
    run = furlong.read(cut("k6/1", "running (") + "".join(group(*each) for each in groups) + scenario)
    assert {key[1:]: number for key, number in values(run).items() if key[0] == "avg_work"} == {
        ("shop",): 1, ("shop::browse",): 2, ("shop::browse::login",): 3, ("shop::browse::login::a > b",): 4,
        ("shop::pay",): 5, ("shop::pay::login",): 6, ("rush", "::shop"): 7, ("rush", "::shop::pay"): 8}


def test_memtier_gives_only_the_totals_of_its_json(furlong):
    assert metrics_of(furlong.read(sample("memtier/json"))) == {
        "ops_per_second", "latency", "bandwidth", "connection_errors", "p50_latency", "p99_latency", "p99_9_latency"}


def test_mlperf_s_estimate_for_tokens_is_no_latency_of_queries(furlong):
    assert "early_stopping_latency" not in metrics_of(furlong.read(sample("mlperf-loadgen/detail-tokens")))


def test_benchmarkdotnet_json_without_display_info(furlong):
    benchmark = {"Type": "Naps", "MethodTitle": "Short", "Parameters": "", "Statistics": {"Mean": 1500.5}}
    log = json.dumps({"HostEnvironmentInfo": {"BenchmarkDotNetVersion": "0.9.7"}, "Benchmarks": [benchmark]})
    assert values(furlong.read(log)) == {("mean", "Naps", "Short"): 1500.5}


def test_ab_s_percentiles_without_their_indent(furlong):
    log = "".join(line.lstrip(" ") for line in sample("ab/text").splitlines(keepends=True))
    assert values(furlong.read(log)) == values(furlong.read(sample("ab/text")))


def test_words_of_divan_s_heading_in_other_output(furlong):
    assert furlong.read("using the fastest kernel\n" + sample("divan/console"))["status"] == "ok"


@pytest.mark.parametrize("before", ['4,9]', '"0.391"'])
def test_a_cut_off_row_of_redis_benchmark(furlong, before):
    log = sample("redis-benchmark/7-csv") + cut("redis-benchmark/quotes-csv", before)
    assert furlong.read(log, status=1)["status"] == "incomplete"


UNWRAP = {"regex": r"^took (?P<time>\d+) ms$", "unwrap": "text"}
PIECES = [{"ok": True, "text": "start\nto"}, {"note": {"a": 1}}, {"text": "ok 12 ms\n"}]


@pytest.mark.parametrize("log", [
    json.dumps({"ok": True, "text": "start\ntook 12 ms\n"}, indent=2), json.dumps(PIECES, indent=2), json.dumps(PIECES),
    "hello\n".join(json.dumps(piece, indent=1) + "\n" for piece in PIECES)])
def test_unwrapping_json_of_any_layout(furlong, log):
    assert values(furlong.read(log, UNWRAP)) == {("time",): 12}


def test_unwrapping_json_that_other_output_has_split(furlong):
    run = furlong.read('{"text": "took 12 ms\\ntook 1hello\n4 ms\\n"}\n', UNWRAP, status=1)
    assert "cut off or damaged" in run["evidence"]


@pytest.mark.parametrize("indent", [None, 2])
def test_unwrapping_json_that_is_cut_off(furlong, indent):
    log = json.dumps([{"text": "took 12 ms\n"}, {"text": "took 14 ms\n"}], indent=indent)
    run = furlong.read(log[:log.index("14")], UNWRAP, status=1)
    assert run["status"] == "incomplete" and "cut off or damaged" in run["evidence"]
