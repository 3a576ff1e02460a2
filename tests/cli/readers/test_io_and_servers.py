"""The built-in readers of fio, iperf3, sysbench, wrk and vLLM, found by detection."""
import json

import pytest
from sample_logs import sample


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


FIO_2 = sample("fio/2-text")

CLIENT = "Connecting to host box, port 5201\n"
TOTALS = "- - - - - - - - -\n[ ID] Interval           Transfer     Bitrate         Retr\n"
DONE = "\niperf Done.\n"


def iperf_pair(label, rate):
    return (f"{label}   0.00-10.00  sec  1.00 GBytes   {rate} Mbits/sec   12             sender\n"
            f"{label}   0.00-10.04  sec  1.00 GBytes   {rate - 1} Mbits/sec                  receiver\n")


TCP = CLIENT + "[  5]   0.00-1.00   sec   100 MBytes   5 Mbits/sec    0    1 MBytes\n" + TOTALS
TCP += iperf_pair("[  5]", 900)
PARALLEL = CLIENT + TOTALS + iperf_pair("[  5]", 100) + iperf_pair("[  7]", 300)
SUM = iperf_pair("[SUM]", 400)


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
    "fio text": (sample("fio/text"), {
        "iops read db": 2500, "bandwidth read db": 10240, "latency read db": 391, "clat read db": 390,
        "max_latency read db": 1201500, "p99_clat read db": 7000, "p95_clat read db": None,
        "p99_latency read db": None}),
    "fio text adds a job's processes": (sample("fio/text-adds-a-jobs-processes"), {
        "iops read db": 3000, "bandwidth read db": 10752, "latency read db": 391, "iops read log": 2500}),
    "fio text parts reports": (fio_text(fio_entry(), fio_entry()) + fio_text(*[fio_entry(iops="500", pid=9)] * 2),
                               {"iops read db": 5000, "iops read db 2": 1000}),
    "fio text parts block sizes": (fio_text(fio_entry()) + fio_text(fio_entry(iops="9", pid=9), bs="1024KiB"),
                                   {"iops 4096B read db": 2500, "iops 1024KiB read db": 9}),
    "fio 2 text": (FIO_2, {"iops write old": 500, "bandwidth write old": 2000.5, "latency write old": 2000,
                           "latency sync old": 40}),
    "fio json": (sample("fio/json"), {
        "iops read db": 200, "bandwidth read db": 800, "latency read db": 2.5, "p99_clat read db": 8,
        "iops read log": 100, "iops write db": None}),
    "fio json parts reports": (fio_json(fio_job()) + fio_json(fio_job(), time=2),
                               {"iops read db": 100, "iops read db 2": 100}),
    "fio json of clients": (sample("fio/json-of-clients"), {"iops read a db": 100, "iops read b db": 100}),
    "fio 2 json": (sample("fio/2-json"), {"iops read db": 10, "latency read db": 70.5}),
    "iperf3 tcp": (sample("iperf3/tcp"), {
        "bitrate sender": 900e6, "bitrate receiver": 899e6, "retransmits sender": 12, "transferred sender": 2**30}),
    "iperf3 in bytes": (sample("iperf3/in-bytes"), {"bitrate sender": 900 * 8 * 2**20}),
    "iperf3 parallel": (sample("iperf3/parallel"), {"bitrate sender": 400e6}),
    "iperf3 two runs": (TCP + DONE + PARALLEL + SUM + DONE,
                        {"bitrate sender one": 900e6, "bitrate sender several": 400e6}),
    "iperf3 bidir": (sample("iperf3/bidir"), {"bitrate receiver": 99e6, "bitrate reverse_receiver": 299e6}),
    "iperf3 udp": (sample("iperf3/udp"), {"jitter receiver": 0.125, "loss receiver": 1, "jitter sender": None}),
    "iperf 3.1 udp": (sample("iperf3/3.1-udp"), {"bitrate sender": 1.05e6, "loss sender": 1}),
    "iperf3 server": (sample("iperf3/server"), {"bitrate receiver": 859e6, "bitrate sender": None}),
    "iperf3 old udp json": (sample("iperf3/old-udp-json"), {"bitrate sender": 8e6, "jitter sender": 0.25}),
    "iperf3 udp json": (sample("iperf3/udp-json"), {"bitrate sender": 9e6, "loss receiver": 2, "loss sender": None}),
    "iperf3 json stream": (sample("iperf3/json-stream"), {"bitrate sender": 5}),
    "sysbench threads": (sample("sysbench/threads"), {
        "latency": 2, "p95_latency": 3, "total_time": 10.001, "events": 5000}),
    "sysbench cpu": (sample("sysbench/cpu"), {"events_per_second": 499.95}),
    "sysbench memory": (sample("sysbench/memory"), {"operations_per_second": 2048, "bandwidth": 2}),
    "sysbench fileio": (sample("sysbench/fileio"), {
        "reads_per_second": 64, "read_bandwidth": 1, "write_bandwidth": 0.5}),
    "sysbench oltp": (sample("sysbench/oltp"), {
        "transactions_per_second": 499.95, "queries_per_second": 9999, "ignored_errors": 3}),
    "sysbench 1.1": (sample("sysbench/1.1"), {"read_bandwidth": 1, "events_per_second": 499.95, "total_time": 10.001}),
    "sysbench sweep": (sysbench(threads=1) + sysbench(threads=8, average="7.00"), {"latency 1": 2, "latency 8": 7}),
    "sysbench 0.4 oltp": (sample("sysbench/0.4-oltp"), {
        "queries_per_second": 9268.29, "latency": 2, "p95_latency": 2.5}),
    "sysbench 0.4 fileio": (sample("sysbench/0.4-fileio"), {"bandwidth": 0.5, "operations_per_second": 32}),
    "sysbench 0.4 memory": (sample("sysbench/0.4-memory"), {"bandwidth": 0.48}),
    "wrk": (sample("wrk/console"), {
        "requests_per_second": 1000, "latency": 1500, "max_latency": 1.2e6, "bandwidth": 0.5, "errors": 0}),
    "wrk latency": (sample("wrk/latency"), {"p50_latency": 900, "p99_latency": 4000}),
    "wrk errors": (sample("wrk/errors"), {"timeouts": 4, "bad_responses": 30, "errors": 37}),
    "wrk sweep": (wrk() + wrk(connections=64), {"latency 8": 1500, "errors 64": 0}),
    "wrk2": (sample("wrk/wrk2"), {
        "p99_latency": 90e6, "p99_9_latency": 120e6, "uncorrected_p99_latency": 3000, "p100_latency": None}),
    "vllm serve": (sample("vllm/serve"), {
        "output_throughput": 300.5, "total_throughput": 900, "mean_ttft": 80, "p99_9_ttft": 150, "failed_requests": 1}),
    "vllm sweep": (serving() + serving(16), {"mean_ttft 4": 80, "successful_requests 16": 20}),
    "vllm serve json": (sample("vllm/serve-json"), {
        "output_throughput": 300.5, "mean_ttft": 80, "p99_9_ttft": 150, "std_ttft": None}),
    "vllm throughput": (sample("vllm/throughput"), {
        "request_throughput": 2.5, "total_throughput": 640, "output_throughput": 320}),
    "vllm old throughput": (sample("vllm/old-throughput"), {"total_throughput": 640}),
    "vllm throughput json": (sample("vllm/throughput-json"), {"request_throughput": 2.5, "total_throughput": 640}),
    "vllm latency": (sample("vllm/latency"), {"latency": 1.25, "p99_latency": 1.5}),
    "vllm latency json": (sample("vllm/latency-json"), {"latency": 1.25, "p99_latency": 1.5}),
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
