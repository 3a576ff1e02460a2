"""The readers of ab, k6, pgbench, redis-benchmark, memtier, SGLang, llama-batched-bench, MLPerf, HPCG and perf stat."""
import pytest
from harness import value
from sample_logs import changed, cut, sample

BOTH_HPCG = [("gflops", {}, 7.95, "Gflop/s"), ("ddot_gflops", {}, 5.5, "Gflop/s"), ("bandwidth", {}, 61.5, "GB/s")]
BOTH_SGLANG = [("output_throughput", {}, 1280, "tok/s"), ("mean_e2el", {}, 1520.25, "ms"),
               ("p99_ttft", {}, 190.75, "ms"), ("output_tokens", {}, 12800, "")]
BOTH_OFFLINE = [("total_throughput", {}, 7000, "tok/s"), ("duration", {}, 8, "s")]
TOTALS, GET = {"operation": "Totals"}, {"test": "GET"}
SECOND_BATCH = {"pp": "16", "tg": "4", "parallel": "2"}
# The metric, all of its keys, its value and its unit.
VALUES = {
    "ab/text": [("requests_per_second", {}, 881.52, "1/s"), ("latency", {}, 2.269, "ms"), ("p75_latency", {}, 3, "ms"),
                ("max_latency", {}, 5, "ms"), ("bandwidth", {}, 95.56, "KiB/s"), ("failed_requests", {}, 0, "")],
    "ab/html": [("requests_per_second", {}, 202.71, "1/s"), ("bandwidth", {}, 21.97, "KiB/s")],
    "k6/0.4": [("max_http_req_duration", {}, 1200, "ms"), ("http_reqs_per_second", {}, 7.894737, "1/s"),
               ("data_received", {}, 2.7e6, "B"), ("data_received_per_second", {}, 89e3, "B/s"), ("vus", {}, 10, "")],
    "k6/legacy": [("avg_http_req_receiving", {}, 0.06884, "ms"), ("checks", {}, 100, "%"),
                  ("p95_http_req_duration", {"tags": "kind:a"}, 7.73, "ms")],
    "k6/1": [("min_http_req_duration", {}, 0.24616, "ms"), ("avg_own_time", {}, 65, "s"), ("avg_queue", {}, 3, ""),
             ("checks", {}, 100, "%"), ("iterations_per_second", {}, 574.519321, "1/s")],
    "k6/summary-export": [("p95_http_req_duration", {"tags": "kind:a"}, 3.7831765, "ms"), ("checks", {}, 100, "%"),
                          ("failed_requests", {}, 0, ""), ("avg_own_time", {}, 65000, "")],
    "k6/handle-summary": [("med_http_req_duration", {}, 5.4897845, "ms"), ("avg_own_time", {}, 65000, "ms"),
                          ("http_reqs_per_second", {}, 179.944993, "1/s"), ("checks", {}, 100, "%")],
    "pgbench/12": [("tps", {}, 2001.254321, "1/s"), ("tps_with_connecting", {}, 2000.912345, "1/s")],
    "pgbench/15": [("tps", {}, 1047.586622, "1/s"), ("latency", {}, 1.909, "ms"), ("transactions", {}, 40, "")],
    "pgbench/15-scripts": [("tps", {}, 47.110096, "1/s"), ("schedule_lag", {}, 0.386, "ms"),
                           ("tps", {"script": "2: <builtin: simple update>"}, 13.030452, "1/s"),
                           ("latency_spread", {"script": "1: <builtin: select only>"}, 1.419, "ms")],
    "redis-benchmark/5": [("requests_per_second", GET, 90909.09, "1/s")],
    "redis-benchmark/5-csv": [("requests_per_second", GET, 90909.09, "1/s")],
    "redis-benchmark/7": [("requests_per_second", {"test": "SET"}, 12000, "1/s"),
                          ("p99_latency", {"test": "LRANGE_100 (first 100 elements)"}, 11.887, "ms")],
    "redis-benchmark/7-csv": [("requests_per_second", GET, 15789.47, "1/s"), ("latency", GET, 1.7, "ms")],
    "redis-benchmark/7-quiet": [("requests_per_second", {"test": "PING_INLINE"}, 18750, "1/s"),
                                ("p50_latency", {"test": "MSET (10 keys)"}, 1.319, "ms")],
    "memtier/1.2": [("ops_per_second", TOTALS, 11000, "op/s"), ("latency", {"operation": "Sets"}, 1.1, "ms")],
    "memtier/2": [("p99_9_latency", TOTALS, 8.015, "ms"), ("bandwidth", TOTALS, 467, "KiB/s")],
    "memtier/2-runs": [("ops_per_second", TOTALS, 27500, "op/s")],
    "memtier/cluster": [("ops_per_second", {"operation": "Hsets"}, 29000.25, "op/s"),
                        ("p100_latency", TOTALS, 15.743, "ms")],
    "memtier/json": [("ops_per_second", TOTALS, 11000, "op/s"), ("p99_latency", TOTALS, 5, "ms"),
                     ("latency", TOTALS, 1.25, "ms")],
    "sglang/serving": [*BOTH_SGLANG, ("failed_requests", {}, 0, "")], "sglang/serving-json": BOTH_SGLANG,
    "sglang/offline": BOTH_OFFLINE, "sglang/offline-json": BOTH_OFFLINE,
    "llama-batched-bench/markdown": [("pp_throughput", SECOND_BATCH, 442.64, "t/s"), ("time", SECOND_BATCH, 0.073, "s"),
                                     ("tg_throughput", SECOND_BATCH, 10680.91, "t/s")],
    "llama-batched-bench/jsonl": [("tg_throughput", SECOND_BATCH, 13582.342773, "t/s"),
                                  ("pp_time", SECOND_BATCH, 0.020325, "s")],
    "mlperf-loadgen/offline": [("samples_per_second", {"scenario": "Offline"}, 1.25e6, "1/s"),
                               ("tokens_per_second", {"scenario": "Offline"}, 3400.5, "tok/s")],
    "mlperf-loadgen/server": [("completed_samples_per_second", {"scenario": "Server"}, 11.9, "1/s"),
                              ("completed_tokens_per_second", {"scenario": "Server"}, 3400.5, "tok/s"),
                              ("p99_ttft", {"scenario": "Server"}, 9e5, "ns"),
                              ("p99_tpot", {"scenario": "Server"}, 52000, "ns")],
    "mlperf-loadgen/single-stream": [("early_stopping_latency", {"scenario": "SingleStream"}, 2.51e6, "ns"),
                                     ("p90_latency", {"scenario": "SingleStream"}, 2.5e6, "ns")],
    "mlperf-loadgen/detail": [("p99_latency", {"scenario": "MultiStream"}, 9.2e6, "ns"),
                              ("mean_latency", {"scenario": "MultiStream"}, 8.1e6, "ns"),
                              ("early_stopping_latency", {"scenario": "MultiStream"}, 9.3e6, "ns")],
    "hpcg/3.0": BOTH_HPCG, "hpcg/3.1": BOTH_HPCG,
    "perf-stat/text": [("task_clock", {}, 1204.71, "ms"), ("cycles", {"modifiers": "u"}, 4100200300, ""),
                       ("branch_misses", {"pmu": "cpu_core"}, 512345, ""), ("elapsed", {}, 1.225, "s")],
    "perf-stat/german": [("task_clock", {}, 1204.71, "ms"), ("page_faults", {}, 1147, ""), ("user", {}, 1.104, "s")],
    "perf-stat/4": [("task_clock", {}, 1204.712345, "ms"), ("page_faults", {}, 1147, "")],
    "perf-stat/hybrid": [("task_clock", {"modifiers": "u"}, 1204.71, "ms"),
                         ("cycles", {"pmu": "cpu_atom", "modifiers": "u"}, 3900000100, "")],
    "perf-stat/csv": [("task_clock", {}, 0.95, "ms"), ("duration_time", {}, 10048292, "ns")],
    "perf-stat/hybrid-csv": [("task_clock", {"modifiers": "u"}, 0.65, "ms"),
                             ("cycles", {"pmu": "cpu_core", "modifiers": "u"}, 810000, "")],
    "perf-stat/json": [("task_clock", {"cpu": "CPU1"}, 1.289298, "ms")],
}

NOT_OK = [
    ("requests_failed", changed("ab/text", "Failed requests:        0", "Failed requests:        3")),
    ("requests_failed", changed("ab/text", "Total transferred", "Non-2xx responses:      20\nTotal transferred")),
    ("connect_error", cut("ab/text", "done") + "apr_socket_recv: Connection refused (111)\n"),
    ("incomplete", cut("ab/text", "Requests per second")),
    ("requests_failed", changed("k6/1", "0.00% 0 out of 6", "0.00% 1 out of 600000")),
    ("requests_failed", changed("k6/summary-export", '"passes": 0', '"passes": 1')),
    ("checks_failed", changed("k6/0.4", "100.00% ✓ 240       ✗ 0", "99.58% ✓ 239 ✗ 1")),
    ("threshold_crossed", changed("k6/1", "✓ 'p(95)", "✗ 'p(95)")),
    ("threshold_crossed", changed("k6/summary-export", '9000": false', '9000": true')),
    ("threshold_crossed", changed("k6/handle-summary", '"ok": true', '"ok": false')),
    ("incomplete", cut("k6/1", "    http_reqs")),
    ("transactions_failed", changed("pgbench/15", "transactions: 0 (0.000%)", "transactions: 2 (5.000%)")),
    ("aborted", sample("pgbench/15") + "pgbench: error: Run was aborted; the above results are incomplete.\n"),
    ("incomplete", cut("pgbench/15", "tps =")),
    ("incomplete", cut("redis-benchmark/7", "Latency by percentile distribution:\n99.805% <= 11")),
    ("incomplete", sample("redis-benchmark/7-quiet") + "GET: rps=81.0 (overall: 81.0) avg_msec=0.3 (overall: 0.3)\n"),
    ("requests_failed", sample("redis-benchmark/7-csv") + "Error from server: OOM command not allowed\n"),
    ("requests_failed", "server 127.0.0.1:6379 handle error response: -OOM\n" + sample("memtier/2")),
    ("connect_error", changed("memtier/json", '"Connection Errors": 0', '"Connection Errors": 2')),
    ("terminated", changed("memtier/json", '"false"', '"true"')),
    ("incomplete", cut("memtier/2", "Totals")),
    ("incomplete", cut("memtier/2-runs", "AGGREGATED")),
    ("requests_failed", changed("sglang/serving", "requests:                     100", "requests:     97")),
    ("incomplete", cut("sglang/serving", "P99 TTFT")),
    ("out_of_memory", cut("sglang/serving", "=====") + "torch.OutOfMemoryError: CUDA out of memory.\n"),
    ("runtime_error", sample("llama-batched-bench/markdown") + "main: llama_decode() failed\n"),
    ("incomplete", changed("llama-batched-bench/markdown", "442.64 |", "442.64 |\nhello\n")),
    ("invalid_result", changed("mlperf-loadgen/server", ": VALID", ": INVALID")),
    ("invalid_result", changed("mlperf-loadgen/detail", '"VALID"', '"INVALID"')),
    ("runtime_error", changed("mlperf-loadgen/offline", "No errors encountered during test", "2 ERRORS encountered")),
    ("incomplete", cut("mlperf-loadgen/offline", "Additional")),
    ("invalid_result", cut("hpcg/3.1", " VALID") + "=INVALID.\n"),
    ("invalid_result", changed("hpcg/3.0", "PASSED", "FAILED")),
    ("incomplete", cut("hpcg/3.1", "Final Summary")),
    ("incomplete", cut("perf-stat/german", "       1,225")),
    ("not_counted", "<not supported>,,cycles,0,100.00,,\n"),
    ("not_counted", " Performance counter stats for 'a':\n\n   <not supported>      cycles\n\n"
                    "       0.001566298 seconds time elapsed\n\n       0.001764000 seconds user\n"),
]

# A setting, its name as a key, and a metric.
SETTINGS = [
    ("ab/text", "Level:      2", "Level:      8", "concurrency", "requests_per_second"),
    ("k6/0.4", "10 looping", "20 looping", "load", "http_reqs_per_second"),
    ("pgbench/15", "clients: 2", "clients: 4", "clients", "tps"),
    ("redis-benchmark/5", "3 bytes", "64 bytes", "payload", "requests_per_second"),
    ("memtier/2", "4         Threads", "8         Threads", "threads", "ops_per_second"),
    ("sglang/serving", "concurrency:                 16", "concurrency:     32", "max_concurrency", "p99_ttft"),
    ("llama-batched-bench/markdown", "n_ubatch = 512", "n_ubatch = 64", "n_ubatch", "tg_throughput"),
    ("mlperf-loadgen/server", "target_qps : 12", "target_qps : 14", "target_qps", "p99_ttft"),
    ("hpcg/3.1", "Processes=4", "Processes=8", "processes", "gflops"),
    ("perf-stat/german", "big.txt", "small.txt", "command", "elapsed"),
]


@pytest.mark.parametrize("name", VALUES)
def test_values(furlong, name):
    run = furlong.read(sample(name))
    assert run["status"] == "ok"
    for metric, keys, expected, unit in VALUES[name]:
        found = [
            (m["value"], m["unit"] or "") for m in run["measurements"] if (m["metric"], m["keys"]) == (metric, keys)
        ]
        assert found == [(pytest.approx(expected), unit)], metric


@pytest.mark.parametrize("status, log", NOT_OK, ids=[status for status, _ in NOT_OK])
def test_what_is_not_ok(furlong, status, log):
    assert furlong.read(log, status=None)["status"] == status


@pytest.mark.parametrize("name, old, new, key, metric", SETTINGS, ids=[case[0] for case in SETTINGS])
def test_unlike_runs_in_one_log_are_kept_apart(furlong, name, old, new, key, metric):
    run = furlong.read(sample(name) + "\n" + changed(name, old, new))
    assert len({m["keys"][key] for m in run["measurements"] if m["metric"] == metric}) == 2


def test_an_event_that_was_not_counted_gives_a_warning(furlong):
    run = furlong.read(changed("perf-stat/german", "4.100.200.300", "<not supported>"))
    assert (run["status"], value(run, "task_clock")) == ("ok", 1204.71)
    assert run["evidence"].startswith("not_counted: <not supported>      cycles")
    assert "cycles" not in {m["metric"] for m in run["measurements"]}


def test_a_program_under_perf_is_read_as_that_program(furlong):
    log = sample("pgbench/15") + "\n" + sample("perf-stat/german")
    assert furlong.read(log)["measurements"] == furlong.read(sample("pgbench/15"))["measurements"]
    both = furlong.read(log, [{"use": "pgbench"}, {"use": "perf-stat"}])
    assert (value(both, "tps"), value(both, "cycles")) == (1047.586622, 4100200300)


def test_the_output_of_a_program_is_not_taken_for_perf_counts(furlong):
    run = furlong.read("     12      cycles\n" + sample("perf-stat/german"))
    assert value(run, "cycles") == 4100200300


def test_the_rate_of_a_k6_script_s_own_counter_has_no_direction(furlong):
    furlong.write("a.log", changed("k6/0.4", "vus............................: 10      min=10      max=10",
                                   "errors.........................: 6       0.2/s"))
    (line,) = [line for line in furlong("read", "a.log").out.splitlines() if line.startswith("errors_per_second")]
    assert "0.2" in line and "higher" not in line


def test_counted_failures_can_be_accepted(furlong):
    log = changed("ab/text", "Failed requests:        0", "Failed requests:        3")
    assert furlong.read(log, {"use": "ab", "ignore": ["failed_requests"]})["status"] == "ok"


RATE = {"regex": r"rate=(?P<rate>\d+) errors=(?P<errors>\d+)"}


@pytest.mark.parametrize("rule, errors, status, evidence", [
    ({"nonzero": "errors"}, 0, "ok", None), ({"nonzero": "errors"}, 2, "bad", "errors is 2"),
    ({"nonzero": "errors", "warn": True}, 2, "ok", "bad: errors is 2"),
    ({"match": "errors=2", "warn": True}, 2, "ok", "bad: rate=5 errors=2"),
    ({"match": "errors=2", "warn": True, "unless": "rate"}, 2, "ok", None)])
def test_rules_that_count_or_warn(furlong, rule, errors, status, evidence):
    run = furlong.read(f"rate=5 errors={errors}\n", RATE, status=None, metrics={"errors": {"better": "lower"}},
                       failures=[{"name": "bad", **rule}])
    assert (run["status"], run["evidence"]) == (status, evidence)


@pytest.mark.parametrize("rule, message", [
    ({"nonzero": "erors"}, "not named under 'metrics'"), ({"nonzero": "errors", "match": "a"}, "write two rules"),
    ({"match": "a", "warn": True, "retries": 1}, "repeats no run")])
def test_bad_rules(furlong, rule, message):
    furlong.write("a.log", "rate=5 errors=0\n")
    furlong.campaign("reader.yaml", read=RATE, failures=[{"name": "bad", **rule}])
    assert message in furlong.refusal("read", "a.log", "--read", "reader.yaml")


def test_units_in_names(furlong):
    run = furlong.read("name,Read MB/s,wait_ms\na,5,7\n",
                       {"csv": "output", "keys": ["name"], "name_unit": "[ _](?P<unit>ms|MB/s)$"})
    assert [(m["metric"], m["value"], m["unit"]) for m in run["measurements"]] == [
        ("read", 5, "MB/s"),
        ("wait", 7, "ms"),
    ]
