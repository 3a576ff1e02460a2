"""The built-in readers of fio, iperf3, sysbench, wrk and vLLM, found by detection."""
import json

import pytest


def fio_entry(name="db", iops="2.5k", bandwidth="10.0MiB/s", pid=71):
    return f"""{name}: (groupid=0, jobs=1): err= 0: pid={pid}: Mon Mar  3 10:00:00 2025
  read: IOPS={iops}, BW={bandwidth} (10.5MB/s)(100MiB/10001msec)
    slat (nsec): min=900, max=9000, avg=1000.00, stdev=10.00
    clat (usec): min=100, max=1200, avg=390.00, stdev=20.00
     lat (usec): min=101, max=1201.5k, avg=391.00, stdev=20.00
    clat percentiles (msec):
     |  1.00th=[    1], 50.00th=[    2],
     | 99.00th=[    7], 99.90th=[    9]
  lat (usec)   : 250=1.00%, 500=99.00%
"""


def fio_text(*entries, bs="4096B"):
    return (f"db: (g=0): rw=randread, bs=(R) {bs}-{bs}, (W) {bs}-{bs}, ioengine=psync, iodepth=1\nfio-3.36\n\n"
            + "".join(entries) + "\nRun status group 0 (all jobs):\n")


def fio_json(*jobs, time=1, member="jobs"):
    return json.dumps({"fio version": "fio-3.36", "timestamp": time, member: jobs}, indent=2,
                      separators=(",", " : ")) + "\n"


def fio_job(name="db", error=0, **more):
    read = {"io_bytes": 4096, "bw": 400, "iops": 100.0, "lat_ns": {"mean": 2500.0, "max": 9000},
            "clat_ns": {"percentile": {"99.000000": 8000}, "bins": {"8000": 1}}}
    idle = {"io_bytes": 0, "bw": 0, "iops": 0, "lat_ns": {"mean": 0, "max": 0}}
    return {"jobname": name, "groupid": 0, "error": error, "read": read, "write": idle, **more}


FIO_2 = """old: (g=0): rw=write, bs=4K-4K/4K-4K/4K-4K, ioengine=sync, iodepth=1
fio-2.2.10
old: (groupid=0, jobs=1): err= 0: pid=5: Mon Mar  3 10:00:00 2015
  write: io=100.0MB, bw=2000.5KB/s, iops=500 , runt= 51000msec
    clat (msec): min=1, max=30, avg= 1.90, stdev= 0.50
     lat (msec): min=1, max=30, avg= 2.00, stdev= 0.50
  fsync/fdatasync/sync_file_range:
    sync (usec): min=10, max=90, avg=40.00, stdev=5.00
Run status group 0 (all jobs):
"""

CLIENT = "Connecting to host box, port 5201\n"
TOTALS = "- - - - - - - - -\n[ ID] Interval           Transfer     Bitrate         Retr\n"
UDP_TOTALS = "- - - - - - - - -\n[ ID] Interval  Transfer  Bitrate  Jitter    Lost/Total Datagrams\n"
DONE = "\niperf Done.\n"


def iperf_pair(label, rate):
    return (f"{label}   0.00-10.00  sec  1.00 GBytes   {rate} Mbits/sec   12             sender\n"
            f"{label}   0.00-10.04  sec  1.00 GBytes   {rate - 1} Mbits/sec                  receiver\n")


TCP = CLIENT + "[  5]   0.00-1.00   sec   100 MBytes   5 Mbits/sec    0    1 MBytes\n" + TOTALS
TCP += iperf_pair("[  5]", 900)
PARALLEL = CLIENT + TOTALS + iperf_pair("[  5]", 100) + iperf_pair("[  7]", 300)
SUM = iperf_pair("[SUM]", 400)
START = {"version": "iperf 3.17"}
UDP_SUM = {"bytes": 1000, "bits_per_second": 8e6, "jitter_ms": 0.25, "lost_percent": 2}


def sysbench(results="", threads=4, average="2.00"):
    return f"""sysbench 1.0.20 (using system LuaJIT 2.1.0-beta3)
Running the test with following options:
Number of threads: {threads}
{results}
General statistics:
    total time:                          10.0010s
    total number of events:              5000
Latency (ms):
         min:                                    1.00
         avg:                                    {average}
         max:                                    9.00
         95th percentile:                        3.00
Threads fairness:
    events (avg/stddev):           1250.0000/1.00
"""


def old_sysbench(results):
    return f"""sysbench 0.4.12:  multi-threaded system evaluation benchmark
{results}
Test execution summary:
    total time:                          20.5000s
    total number of events:              10000
    per-request statistics:
         avg:                            0.0020s
         approx.  95 percentile:               2.50ms
Threads fairness:
"""


def wrk(middle="", errors="", connections=8, requests=5000):
    return f"""Running 5s test @ http://box/
  2 threads and {connections} connections
  Thread Stats   Avg      Stdev     Max   +/- Stdev
    Latency     1.50ms  200.00us   1.20s    90.00%
    Req/Sec   500.00     20.00     0.60k    70.00%
{middle}  {requests} requests in 5.00s, 2.50MB read
{errors}Requests/sec:   1000.00
Transfer/sec:    512.00KB
"""


def serving(concurrency=4, successful=20):
    return f"""============ Serving Benchmark Result ============
Successful requests:                     {successful}
Failed requests:                         1
Maximum request concurrency:             {concurrency}
Output token throughput (tok/s):         300.50
Total token throughput (tok/s):          900.00
---------------Time to First Token----------------
Mean TTFT (ms):                          80.00
P99.9 TTFT (ms):                         150.00
==================================================
"""


# Each expectation is "METRIC KEY_VALUE...", with the keys in the order of their names. None means absent.
GOOD = {
    "fio text": (fio_text(fio_entry()), {
        "iops read db": 2500, "bandwidth read db": 10240, "latency read db": 391, "clat read db": 390,
        "max_latency read db": 1201500, "p99_clat read db": 7000, "p95_clat read db": None,
        "p99_latency read db": None}),
    "fio text adds a job's processes": (fio_text(fio_entry(), fio_entry("db", "500", "512KiB/s"), fio_entry("log")), {
        "iops read db": 3000, "bandwidth read db": 10752, "latency read db": 391, "iops read log": 2500}),
    "fio text averages reports": (fio_text(fio_entry(), fio_entry()) + fio_text(*[fio_entry(iops="500", pid=9)] * 2),
                                  {"iops read db": 3000}),
    "fio text parts block sizes": (fio_text(fio_entry()) + fio_text(fio_entry(iops="9", pid=9), bs="1024KiB"),
                                   {"iops 4096B read db": 2500, "iops 1024KiB read db": 9}),
    "fio 2 text": (FIO_2, {"iops write old": 500, "bandwidth write old": 2000.5, "latency write old": 2000,
                           "latency sync old": 40}),
    "fio json": ("note: a warning\n" + fio_json(fio_job(), fio_job(), fio_job("log")), {
        "iops read db": 200, "bandwidth read db": 800, "latency read db": 2.5, "p99_clat read db": 8,
        "iops read log": 100, "iops write db": None}),
    "fio json averages reports": (fio_json(fio_job()) + fio_json(fio_job(), time=2), {"iops read db": 100}),
    "fio json of clients": (fio_json(fio_job(hostname="a"), fio_job(hostname="b"), member="client_stats"),
                            {"iops read a db": 100, "iops read b db": 100}),
    "fio 2 json": (fio_json(fio_job(read={"io_bytes": 4, "bw": 40, "iops": 10, "lat": {"mean": 70.5}})),
                   {"iops read db": 10, "latency read db": 70.5}),
    "iperf3 tcp": (TCP + DONE, {"bitrate sender": 900e6, "bitrate receiver": 899e6, "retransmits sender": 12,
                                "transferred sender": 2**30}),
    "iperf3 in bytes": (TCP.replace("Mbits", "MBytes") + DONE, {"bitrate sender": 900 * 8 * 2**20}),
    "iperf3 parallel": (PARALLEL + SUM + DONE, {"bitrate sender": 400e6}),
    "iperf3 two runs": (TCP + DONE + PARALLEL + SUM + DONE,
                        {"bitrate sender one": 900e6, "bitrate sender several": 400e6}),
    "iperf3 bidir": (CLIENT + TOTALS + iperf_pair("[  5][TX-C]", 100) + iperf_pair("[  7][RX-C]", 300) + DONE,
                     {"bitrate receiver": 99e6, "bitrate reverse_receiver": 299e6}),
    "iperf3 udp": (CLIENT + UDP_TOTALS
                   + "[  5]   0.00-10.00  sec  1.25 MBytes  1.05 Mbits/sec  0.000 ms  0/900 (0%)  sender\n"
                   + "[  5]   0.00-10.00  sec  1.20 MBytes  1.00 Mbits/sec  0.125 ms  9/900 (1%)  receiver\n" + DONE,
                   {"jitter receiver": 0.125, "loss receiver": 1, "jitter sender": None}),
    "iperf 3.1 udp": (CLIENT + UDP_TOTALS
                      + "[  4]   0.00-10.00  sec  1.25 MBytes  1.05 Mbits/sec  0.125 ms  9/900 (1%)\n"
                      + "[  4] Sent 900 datagrams\n" + DONE, {"bitrate sender": 1.05e6, "loss sender": 1}),
    "iperf3 server": ("Accepted connection from box, port 4000\n[  5] local a port 1 connected to b port 2\n" + TOTALS
                      + "[  5]   0.00-10.00  sec  0.00 Bytes  0.00 bits/sec    sender\n"
                      + "[  5]   0.00-10.00  sec  1.00 GBytes  859 Mbits/sec    receiver\n"
                      + "-----\nServer listening on 5201\n-----\niperf3: interrupt - the server has terminated\n",
                      {"bitrate receiver": 859e6, "bitrate sender": None}),
    "iperf3 old udp json": (json.dumps({"start": START, "end": {"sum": UDP_SUM}}),
                            {"bitrate sender": 8e6, "jitter sender": 0.25}),
    "iperf3 udp json": (json.dumps({"start": START, "end": {
        "sum": UDP_SUM, "sum_sent": {**UDP_SUM, "bits_per_second": 9e6}, "sum_received": UDP_SUM}}),
        {"bitrate sender": 9e6, "loss receiver": 2, "loss sender": None}),
    "iperf3 json stream": ("\n".join(json.dumps({"event": event, "data": data}) for event, data in [
        ("start", START), ("interval", {"sum": UDP_SUM}), ("end", {"sum_sent": {"bits_per_second": 5}})]),
        {"bitrate sender": 5}),
    "sysbench threads": (sysbench(), {"latency": 2, "p95_latency": 3, "total_time": 10.001, "events": 5000}),
    "sysbench cpu": (sysbench("CPU speed:\n    events per second:   499.95"), {"events_per_second": 499.95}),
    "sysbench memory": (sysbench("Total operations: 50 ( 2048.00 per second)\n\n20.00 MiB transferred (2.00 MiB/sec)"),
                        {"operations_per_second": 2048, "bandwidth": 2}),
    "sysbench fileio": (sysbench("    reads/s:    64.00\n    read, MiB/s:    1.00\n    written, MiB/s:   0.50"),
                        {"reads_per_second": 64, "read_bandwidth": 1, "write_bandwidth": 0.5}),
    "sysbench oltp": (sysbench("SQL statistics:\n    transactions:  5000  (499.95 per sec.)\n"
                               "    queries:   9 (9999.00 per sec.)\n    ignored errors:  3  (0.30 per sec.)"),
                      {"transactions_per_second": 499.95, "queries_per_second": 9999, "ignored_errors": 3}),
    "sysbench 1.1": (sysbench("  read:  IOPS=64.00 1.00 MiB/s (1.05 MB/s)\nThroughput:\n    events/s (eps):  499.9500")
                     .replace("total time", "time elapsed"),
                     {"read_bandwidth": 1, "events_per_second": 499.95, "total_time": 10.001}),
    "sysbench sweep": (sysbench(threads=1) + sysbench(threads=8, average="7.00"), {"latency 1": 2, "latency 8": 7}),
    "sysbench 0.4 oltp": (old_sysbench("    transactions:  10000  (487.80 per sec.)\n"
                                       "    read/write requests:  190000 (9268.29 per sec.)"),
                          {"queries_per_second": 9268.29, "latency": 2, "p95_latency": 2.5}),
    "sysbench 0.4 fileio": (old_sysbench("Read 6Mb  Written 4Mb  Total transferred 10Mb  (512Kb/sec)\n"
                                         "   32.00 Requests/sec executed"),
                            {"bandwidth": 0.5, "operations_per_second": 32}),
    "sysbench 0.4 memory": (old_sysbench("Operations performed: 10000 (487.80 ops/sec)\n\n"
                                         "10.00 MB transferred (0.48 MB/sec)"), {"bandwidth": 0.48}),
    "wrk": (wrk(), {"requests_per_second": 1000, "latency": 1500, "max_latency": 1.2e6, "bandwidth": 0.5, "errors": 0}),
    "wrk latency": (wrk("  Latency Distribution\n     50%  900.00us\n     99%    4.00ms\n"),
                    {"p50_latency": 900, "p99_latency": 4000}),
    "wrk errors": (wrk(errors="  Socket errors: connect 1, read 2, write 0, timeout 4\n"
                              "  Non-2xx or 3xx responses: 30\n"), {"timeouts": 4, "bad_responses": 30, "errors": 37}),
    "wrk sweep": (wrk() + wrk(connections=64), {"latency 8": 1500, "errors 64": 0}),
    "wrk2": (wrk("  Latency Distribution (HdrHistogram - Recorded Latency)\n 99.000%    1.50m \n 99.900%    2.00m \n"
                 "100.000%    2.00m \n\n  Latency Distribution (HdrHistogram - Uncorrected Latency (as sent))\n"
                 " 99.000%    3.00ms\n"),
             {"p99_latency": 90e6, "p99_9_latency": 120e6, "uncorrected_p99_latency": 3000, "p100_latency": None}),
    "vllm serve": (serving(), {"output_throughput": 300.5, "total_throughput": 900, "mean_ttft": 80, "p99_9_ttft": 150,
                               "failed_requests": 1}),
    "vllm sweep": (serving() + serving(16), {"mean_ttft 4": 80, "successful_requests 16": 20}),
    "vllm serve json": (json.dumps({"model_id": "m", "tokenizer_id": "m", "completed": 20, "request_goodput": None,
                                    "output_throughput": 300.5, "ttfts": [0.1], "mean_ttft_ms": 80, "std_ttft_ms": 1,
                                    "p99.9_ttft_ms": 150}),
                        {"output_throughput": 300.5, "mean_ttft": 80, "p99_9_ttft": 150, "std_ttft": None}),
    "vllm throughput": ("Throughput: 2.50 requests/s, 640.00 total tokens/s, 320.00 output tokens/s\n",
                        {"request_throughput": 2.5, "total_throughput": 640, "output_throughput": 320}),
    "vllm old throughput": ("Throughput: 2.50 requests/s, 640.00 tokens/s\n", {"total_throughput": 640}),
    "vllm throughput json": (json.dumps({"total_num_tokens": 9, "requests_per_second": 2.5, "tokens_per_second": 640}),
                             {"request_throughput": 2.5, "total_throughput": 640}),
    "vllm latency": ("Avg latency: 1.25 seconds\n10% percentile latency: 1.125 seconds\n"
                     "99% percentile latency: 1.5 seconds\n", {"latency": 1.25, "p99_latency": 1.5}),
    "vllm latency json": (json.dumps({"avg_latency": 1.25, "latencies": [1, 1.5], "percentiles": {"99": 1.5}}),
                          {"latency": 1.25, "p99_latency": 1.5}),
}

SYSBENCH = "sysbench 1.0.20 (using system LuaJIT 2.1.0-beta3)\n"
VLLM = "Starting initial single prompt test run...\n"
BAD = [
    ("incomplete", fio_text(fio_entry()).partition("Run status")[0]),
    ("incomplete", fio_json(fio_job(), fio_job())[:-60]),
    ("io_error", fio_json(fio_job(error=5))),
    ("io_error", fio_text(fio_entry().replace("err= 0", "err= 5 (file:io_u.c:1, func=io_u error)"))),
    ("no_space", "fio: pid=7, err=28/file:io_u.c:1, func=io_u error, error=No space left on device\n"),
    ("verify_error", "fio-3.36\ncrc32c: verify failed at file f offset 0, length 4096\n"),
    ("terminated", "fio: terminating on signal 2\n" + fio_text(fio_entry())),
    ("runtime_error", "fio: engine x not loadable\nfio: failed to load engine\n"),
    ("incomplete", PARALLEL),
    ("connect_error", "iperf3: error - unable to connect to server: Connection refused\n"),
    ("connect_error", json.dumps({"start": {}, "end": {}, "error": "error - unable to connect to server: refused"})),
    ("server_busy", "iperf3: error - the server is busy running a test. try again later\n"),
    ("terminated", TCP + "iperf3: interrupt - the client has terminated\n"),
    ("runtime_error", CLIENT + "iperf3: error - control socket has closed unexpectedly\n"),
    ("incomplete", sysbench().partition("max:")[0]),
    ("connect_error", SYSBENCH + "FATAL: unable to connect to MySQL server on host 'db', port 3306, aborting...\n"),
    ("runtime_error", SYSBENCH + "FATAL: Cannot open file 'test_file.0'\n"),
    ("incomplete", wrk().partition("Requests/sec")[0]),
    ("connect_error", "unable to connect to box:80 Connection refused\n"),
    ("no_responses", wrk(requests=0)),
    ("script_error", "post.lua: cannot open post.lua: No such file or directory\n" + wrk()),
    ("incomplete", serving().partition("P99.9")[0]),
    ("requests_failed", serving(successful=0)),
    ("requests_failed", VLLM + "ValueError: Initial test run failed - Error: Not Found\n"),
    ("connect_error", VLLM + "ValueError: Initial test run failed - Error:\nCannot connect to host box:8000\n"),
    ("out_of_memory", VLLM + "torch.OutOfMemoryError: CUDA out of memory.\n"),
    ("runtime_error", VLLM + "Traceback (most recent call last):\n"),
]


@pytest.mark.parametrize("name", GOOD)
def test_format(furlong, name):
    log, expected = GOOD[name]
    run = furlong.read(log)
    found = {" ".join([m["metric"], *(text for _, text in sorted(m["keys"].items()))]): m["value"]
             for m in run["measurements"]}
    assert run["status"] == "ok"
    assert {label: found.get(label) for label in expected} == pytest.approx(expected), found


@pytest.mark.parametrize("status, log", BAD, ids=[status for status, _ in BAD])
def test_failure(furlong, status, log):
    assert furlong.read(log, status=1)["status"] == status


def test_parts_add_up_rates_and_average_the_rest(furlong):
    run = furlong.read("a 1 MB/s 2 ms\na 500 kB/s 4 ms\nb 2.5 MB/s 6 ms\n",
                       {"regex": r"(?P<part_of>\w) (?P<rate>\S+ \S+) (?P<time>.*)", "values": ["rate", "time"]})
    assert {m["metric"]: (m["value"], m["keys"]) for m in run["measurements"]} == {"rate": (2, {}), "time": (4, {})}


SYSBENCH_CPU = """sysbench 1.0.20 (using system LuaJIT 2.1.0)
Running the test with following options:
Prime numbers limit: {}
CPU speed:
    events per second:  30.00
General statistics:
    total time:                          10.0s
    total number of events:              300
Threads fairness:
"""


@pytest.mark.parametrize("key, log", [
    ("jobs", fio_text(fio_entry()) + fio_text(fio_entry(pid=72).replace("jobs=1", "jobs=8"))),
    ("primes", SYSBENCH_CPU.format(1) + SYSBENCH_CPU.format(8))], ids=["fio", "sysbench"])
def test_a_sweep_in_one_log_is_not_averaged(furlong, key, log):
    assert {m["keys"][key] for m in furlong.read(log)["measurements"]} == {"1", "8"}
