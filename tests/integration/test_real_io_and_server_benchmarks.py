"""Real logs of fio, iperf3, sysbench, wrk and vLLM, and the first four programs themselves, with ab and k6."""
import csv
import http.server
import json
import re
import socket
import subprocess
import threading

import pytest
from harness import DATA, conda, value, wait_until

# (folder, metric, row_key) of expected.csv: (metric, keys)
SPOTS = {
    ("fio", "read.bw", "rand_read_write"): ("bandwidth", {"job": "rand_read_write", "direction": "read"}),
    ("fio", "write.iops", "rand_read_write"): ("iops", {"job": "rand_read_write", "direction": "write"}),
    ("iperf3", "bits_per_second", "end.sum_received"): ("bitrate", {"side": "receiver"}),
    ("iperf3", "bytes", "end.sum_sent"): ("transferred", {"side": "sender"}),
    ("sysbench", "transactions per second", "summary"): ("transactions_per_second", {}),
    ("sysbench", "average latency", "summary"): ("latency", {}),
    ("sysbench", "total time", "summary"): ("total_time", {}),
    ("wrk", "Requests/sec", "summary"): ("requests_per_second", {}),
    ("wrk", "average latency", "summary"): ("latency", {}),
    ("wrk", "max latency", "summary"): ("max_latency", {}),
    ("vllm", "Output token throughput", "summary"): ("output_throughput", {}),
    ("vllm", "P99 TTFT", "summary"): ("p99_ttft", {}),
    ("vllm", "Mean TPOT", "summary"): ("mean_tpot", {}),
}


@pytest.mark.parametrize("folder", sorted({spot[0] for spot in SPOTS}))
def test_spot_values(furlong, folder):
    with open(DATA / "formats/expected.csv", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["file"].startswith(folder + "/")]
    assert rows
    for row in rows:
        metric, keys = SPOTS[folder, row["metric"], row["row_key"]]
        run = furlong("read", DATA / "formats" / row["file"], "--format", "json").json
        (found,) = [m for m in run["measurements"] if m["metric"] == metric and m["keys"] == keys]
        scale = 1 if found["unit"] == row["unit"] else {("ms", "us"): 1000}[row["unit"], found["unit"]]
        assert found["value"] == pytest.approx(float(row["value"]) * scale, rel=1e-9)


def measure(furlong, reader, command, status=0):
    return furlong.one_run(status=status, run=command, read=reader, rounds=1)


@pytest.mark.parametrize("form", ["normal", "json", "json+", "normal,json"])
def test_fio(furlong, form):
    run = measure(furlong, "fio", f"fio --output-format={form} --size=256k --filename=data --runtime=300ms "
                  "--time_based --name=both --rw=randrw --numjobs=2 --name=log --rw=write --fsync=1")
    rows = {(m["keys"]["job"], m["keys"]["direction"]) for m in run["measurements"] if m["keys"]}
    assert rows == {("both", "read"), ("both", "write"), ("log", "write"), ("log", "sync")}
    assert value(run, "p99_clat", job="both", direction="read") > 0
    assert value(run, "latency", direction="sync") > 0
    assert value(run, "bandwidth", job="log") == pytest.approx(4 * value(run, "iops", job="log"), rel=0.05, abs=4)


def test_fio_cannot_open_its_file(furlong):
    furlong.write("plain", "a file")
    assert measure(furlong, "fio", "fio --name=a --size=4k --filename=plain/data", status=1)["status"] == "io_error"


@pytest.mark.parametrize("test, metric", [
    ("cpu", "events_per_second"), ("memory", "bandwidth"), ("threads", "latency"),
    ("mutex --mutex-locks=1000", "total_time"),
    ("fileio --file-num=1 --file-total-size=1M --file-test-mode=seqwr", "write_bandwidth")])
def test_sysbench(furlong, test, metric):
    run = measure(furlong, "sysbench", f"sysbench {test} --time=1 run")
    assert value(run, metric) >= 0 and value(run, "events") > 0


@pytest.fixture
def iperf3_port(tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    log = tmp_path / "server.log"
    with open(log, "wb") as file:
        server = subprocess.Popen(["iperf3", "-s", "-B", "127.0.0.1", "-p", str(port), "--forceflush"], stdout=file)
    try:
        wait_until(lambda: "listening" in log.read_text())
        yield port
    finally:
        server.kill()
        server.wait()


@pytest.mark.parametrize("form", ["", "--json"])
@pytest.mark.parametrize("mode", ["", "-P 2 -R", "-u", "--bidir"])
def test_iperf3(furlong, iperf3_port, mode, form):
    run = measure(furlong, "iperf3", f"iperf3 -c 127.0.0.1 -p {iperf3_port} -t 1 -b 10M {mode} {form}")
    sides = [m["keys"] for m in run["measurements"] if m["metric"] == "bitrate"]
    names = ["sender", "receiver"] + (["reverse_sender", "reverse_receiver"] if mode == "--bidir" else [])
    assert sides == [{"side": name} for name in names]
    assert value(run, "bitrate", side="sender") > 0
    assert any(m["metric"] == "jitter" for m in run["measurements"]) == (mode == "-u")


class Pages(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        self.send_response(200 if self.path == "/" else 404)
        self.send_header("Content-Length", "0")
        self.send_header(
            "Connection", self.headers.get("Connection", "close" if self.close_connection else "keep-alive")
        )
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def site():
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Pages) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("path", ["/", "/missing"])
def test_wrk(furlong, site, path):
    run = measure(furlong, "wrk", f"wrk -t 1 -c 2 -d 1 --latency {site}{path}")
    assert value(run, "requests_per_second") > 0
    assert value(run, "p50_latency") <= value(run, "p99_latency")
    assert value(run, "bad_responses") == (0 if path == "/" else value(run, "requests"))


@pytest.mark.parametrize("options", ["", "-k", "-w"])
def test_ab(furlong, site, options):
    log = furlong.sh(f"ab -n 20 -c 2 {options} {site}/").out
    printed = re.search(r"Requests per second:\D+([\d.]+)", re.sub("<.*?>", " ", log))[1]
    assert value(furlong.read(log), "requests_per_second") == float(printed)
    run = measure(furlong, "ab", f"ab -n 5 {options} {site}/missing", status=1)
    assert (run["status"], value(run, "bad_responses")) == ("requests_failed", 5)


K6_SCRIPT = """
    import http from 'k6/http';
    import {check, group} from 'k6';
    export const options = {vus: 2, iterations: 6, thresholds: {'http_req_duration{kind:a}': [__ENV.LIMIT]}};
    export default function () {
      group('pages', () => check(http.get(__ENV.URL, {tags: {kind: 'a'}}), {right: (r) => r.status != __ENV.WRONG}));
      if (__ENV.THROW) throw new Error('no device');
    }"""


def run_k6(furlong, url, options):
    """What is read from the console, and from the exported summary."""
    furlong.write("script.js", K6_SCRIPT)
    log = furlong.sh(f"{conda('k6', 'k6=1.2.3')}/k6 run --no-usage-report --address '' --summary-export out.json "
                     f"-e URL={url} -e LIMIT='max>0' {options} script.js 2>&1", status=None).out
    return furlong.read(log.encode(), status=None), furlong.read((furlong / "out.json").read_bytes(), status=None)


@pytest.mark.parametrize("mode", ["compact", "full", "legacy"])
def test_k6(furlong, site, mode):
    runs = run_k6(furlong, site, f"--summary-mode {mode}")
    metrics = json.loads((furlong / "out.json").read_text())["metrics"]
    for run in runs:
        totals = {m["metric"]: m["value"] for m in run["measurements"] if not m["keys"]}
        assert (run["status"], totals["http_reqs"], totals["checks"]) == ("ok", 6, 100)
        assert totals["http_reqs_per_second"] == pytest.approx(metrics["http_reqs"]["rate"], abs=1e-6)
        # The console cuts a time to two decimals of its unit.
        assert totals["p95_http_req_duration"] == pytest.approx(metrics["http_req_duration"]["p(95)"], rel=0.011)


@pytest.mark.parametrize("path, options, status", [
    ("/missing", "", "requests_failed"), ("/", "-e WRONG=200", "checks_failed"),
    ("/", "-e LIMIT='max<0'", "threshold_crossed")])
def test_k6_failures(furlong, site, path, options, status):
    assert [run["status"] for run in run_k6(furlong, site + path, options)] == [status, status]


def test_k6_script_throws(furlong, site):
    assert run_k6(furlong, site, "-e THROW=1")[0]["status"] == "script_error"


@pytest.mark.parametrize("reader, command", [
    ("ab", "ab http://127.0.0.1:PORT/"),
    ("wrk", "wrk -d 1 http://127.0.0.1:PORT/"), ("iperf3", "iperf3 -c 127.0.0.1 -p PORT"),
    ("iperf3", "iperf3 -c 127.0.0.1 -p PORT --json")])
def test_nothing_listens(furlong, reader, command):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        run = measure(furlong, reader, command.replace("PORT", str(held.getsockname()[1])), status=1)
    assert run["status"] == "connect_error"
