"""pgbench, redis-benchmark, valkey-benchmark and perf stat, run for real. The servers listen on Unix sockets only."""
import contextlib
import re
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest
from harness import conda, value, wait_until

POSTGRES = Path("/usr/lib/postgresql/15/bin")


def read(furlong, command):
    """What the command printed, and what is read from that without being told the format."""
    log = furlong.sh(f"{command} 2>&1", status=None).out
    return log, furlong.read(log.encode(), status=None)


@contextlib.contextmanager
def server(command, is_ready, **options):
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options)
    try:
        wait_until(is_ready)
        yield
    finally:
        process.send_signal(signal.SIGINT)
        process.wait()


@pytest.fixture(scope="module")
def postgres():
    """The options that reach it. It refuses to run as root."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.chown(folder, "nobody")
        unprivileged = {"user": "nobody", "cwd": folder}
        subprocess.run([POSTGRES / "initdb", "--no-sync", "--no-locale", "-U", "postgres", "data"], check=True,
                       capture_output=True, **unprivileged)
        options = ["-h", folder, "-U", "postgres"]
        with server([POSTGRES / "postgres", "-D", "data", "-F", "-h", "", "-k", folder],
                    lambda: subprocess.call([POSTGRES / "pg_isready", "-q", *options]) == 0, **unprivileged):
            subprocess.run([POSTGRES / "pgbench", *options, "-i", "postgres"], check=True, capture_output=True)
            yield " ".join(options)


@pytest.fixture(scope="module", params=["15", "18"])
def pgbench(request, postgres):
    folder = POSTGRES if request.param == "15" else conda("postgresql", "postgresql=18.6")
    return f"{folder}/pgbench {postgres}"


@pytest.mark.parametrize("options", ["", "-C -r", "-M prepared -R 999 -L 9999 --max-tries 2 --failures-detailed"])
def test_pgbench(furlong, pgbench, options):
    log, run = read(furlong, f"{pgbench} -c 2 -t 5 {options} postgres")
    assert (run["status"], run["evidence"], value(run, "transactions")) == ("ok", None, 10)
    assert value(run, "tps") == float(re.search(r"tps = (\S+)", log)[1])
    assert value(run, "latency") == float(re.search(r"latency average = (\S+) ms", log)[1])


def test_pgbench_with_two_scripts(furlong, pgbench):
    _, run = read(furlong, f"{pgbench} -t 60 -b select-only -b simple-update postgres")
    total, *scripts = [m["value"] for m in run["measurements"] if m["metric"] == "tps"]
    assert (run["status"], len(scripts), sum(scripts)) == ("ok", 2, pytest.approx(total))


def test_pgbench_failures(furlong, pgbench):
    furlong.write("divide.sql", "SELECT 1 / 0;")
    furlong.write("conflict.sql", "DO $$ BEGIN IF random() < 0.5 THEN RAISE serialization_failure; END IF; END $$;")
    for options, status in [("-f divide.sql postgres", "aborted"), ("template1", "not_initialized"),
                            ("-t 60 -f conflict.sql postgres", "transactions_failed"), ("missing", "connect_error")]:
        assert read(furlong, f"{pgbench} {options}")[1]["status"] == status


@pytest.fixture(scope="module", params=[("redis", "8.8.0"), ("valkey", "9.1.0")], ids=lambda pair: pair[0])
def redis_benchmark(request):
    name, version = request.param
    programs = conda(name, f"{name}-server={version}")
    with tempfile.TemporaryDirectory() as folder:
        socket = Path(folder) / "socket"
        with server([programs / f"{name}-server", "--port", "0", "--unixsocket", socket, "--save", ""], socket.exists,
                    cwd=folder):
            yield f"{programs}/{name}-benchmark -s {socket} -n 2000 -c 2"


@pytest.mark.parametrize("form", ["", "-q", "--csv"])
def test_redis_benchmark(furlong, redis_benchmark, form):
    log, run = read(furlong, f"{redis_benchmark} {form} -t set,mset")
    printed = re.findall(r'(\d+\.\d\d)(?: requests per second|",)', log)
    assert (run["status"], run["evidence"]) == ("ok", None)
    assert [value(run, "requests_per_second", test=test) for test in ("SET", "MSET (10 keys)")] == list(
        map(float, printed)
    )
    assert value(run, "p50_latency", test="SET") > 0
    assert value(read(furlong, f"{redis_benchmark} {form} incr counter")[1], "p50_latency", test="incr counter") > 0


@pytest.mark.parametrize("options, status", [("nonsense", "requests_failed"), ("-s missing -t set", "connect_error")])
def test_redis_benchmark_failures(furlong, redis_benchmark, options, status):
    assert furlong.one_run(status=1, run=f"{redis_benchmark} {options}", read="redis-benchmark")["status"] == status


@pytest.mark.parametrize("options", ["", "-r 2", "-x,", "-x';' -r 2", "-j", "-d"])
def test_perf_stat(furlong, options):
    log, run = read(furlong, f"perf stat {options} true")
    assert run["status"] == "ok"
    assert value(run, "task_clock") == float(re.search(r'([\d.]+)\W+(?:unit\W+)?msec', log)[1])
    assert value(run, "page_faults") == float(re.search(r'([\d.]+)\W+(?:unit\W+event\W+)?page-faults', log)[1])
    assert bool(run["evidence"]) == ("<not " in log)


@pytest.mark.parametrize("options", ["-e nonsense true", "-e task-clock ./missing"])
def test_perf_stat_failures(furlong, options):
    assert furlong.one_run(status=1, run=f"perf stat {options}", read="perf-stat")["status"] == "runtime_error"
