"""The built-in readers on their programs' rarer modes, and on lines that are not the program's own measurement."""
import pytest
from harness import value, values
from sample_logs import sample

# All that a sample gives of the metrics that are mentioned.
VARIANTS = {
    "cargo-bench/cycles": {("cycles", "copy"): 2800, ("cycles", "move"): 1500, ("cycles_spread", "copy"): 14,
                           ("cycles_spread", "move"): 17},
    "cargo-bench/other-time-units": {("time", "a"): 300, ("time", "b"): 4000, ("time", "c"): 25e6,
                                     ("spread", "a"): 9, ("spread", "b"): 1000, ("spread", "c"): 2e6},
    "criterion/two-throughputs": {
        ("items_per_second", "parse/small"): 9090900, ("bytes_per_second", "parse/small"): 887.78 * 2**20,
        ("bytes_per_second", "bits"): 1e6, ("bytes_per_second", "dec"): 8000},
    "google-benchmark/unit-in-heading": {
        ("real_time", "BM_Parse/64"): 1200, ("real_time", "BM_Parse/512"): 9100, ("cpu_time", "BM_Parse/64"): 1210,
        ("cpu_time", "BM_Parse/512"): 9150, ("bytes_per_second", "BM_Parse/64"): 50.4423 * 2**20,
        ("bytes_per_second", "BM_Parse/512"): 53.3641 * 2**20},
    "fio/syncfs": {("latency", "wal", "write"): 10.5, ("latency", "wal", "sync"): 1980,
                   ("p99_latency", "wal", "sync"): 4000},
    "fio/priorities": {("clat", "wal", "write"): 10, ("p99_clat", "wal", "write"): 20},
    "fio/priority-percentiles": {("clat", "a", "read"): 38.9792, ("p99_clat", "a", "read"): 230.4},
    "fbgemm/cache": {("forward_backward_bandwidth", "UVM"): 30, ("forward_backward_bandwidth", "LXU"): 90,
                     ("forward_backward_time", "UVM"): 17000, ("forward_backward_time", "LXU"): 5600},
    "fbgemm/from-files": {("forward_bandwidth",): 900, ("backward_bandwidth",): 500, ("backward_time",): 720},
    "fbgemm/nbit-uvm": {("forward_bandwidth", "UVM"): 5, ("forward_bandwidth", "GPU"): 700,
                        ("forward_bandwidth", "Mixed"): 500},
    "fbgemm/nbit-prefetch": {("forward_bandwidth", "LXU"): 50, ("forward_time", "LXU"): 400},
    "fbgemm/vbe": {("vbe_forward_time",): 120, ("vbe_backward_time",): 480},
    "fbgemm/kineto": {("forward_bandwidth", "0"): 800, ("forward_bandwidth", "1"): 800,
                      ("profiled_forward_bandwidth",): 1600},
    "fbgemm/reference": {("forward_bandwidth", "0"): 800, ("forward_bandwidth", "1"): 800,
                         ("average_forward_bandwidth",): 800, ("reference_average_forward_bandwidth",): 20,
                         ("reference_forward_bandwidth", "0"): 20, ("reference_forward_bandwidth", "1"): 20},
    "jmh/pause-profilers": {("time", "sample", "A.b"): 2, ("p99", "sample", "A.b"): 9},
    "pytest-benchmark/compare": {("mean", "test_a"): 2e-6, ("mean", "test_b"): 5e-6},
}


@pytest.mark.parametrize("name", VARIANTS)
def test_variant(furlong, name):
    expected = VARIANTS[name]
    metrics = {metric for metric, *_ in expected}
    found = values(furlong.read(sample(name)))
    assert {key: number for key, number in found.items() if key[0] in metrics} == pytest.approx(expected)


@pytest.mark.parametrize("name", ["fbgemm/kineto", "fbgemm/reference"])
def test_references_and_profilers_are_not_judged(furlong, name):
    furlong.write("x.log", sample(name))
    rows = [row for row in furlong("read", "x.log").out.splitlines() if row.startswith(("reference_", "profiled_"))]
    assert rows and all("not judged" in row for row in rows)


def test_fbgemm_keeps_compared_devices_apart(furlong):
    log = sample("fbgemm/from-files")
    run = furlong.read(log.replace("CUDA", "CPU").replace("900.00", "9.00") + log)
    assert [value(run, "forward_bandwidth", device=device) for device in ["CPU", "CUDA"]] == [9, 900]


def test_saved_pytest_runs_are_read_where_they_stand_alone(furlong):
    run = furlong.read(sample("pytest-benchmark/compare").replace("(NOW)     ", "(0002_def)"))
    assert value(run, "mean", test="test_a (0001_abc)") == pytest.approx(1e-6)


@pytest.mark.parametrize("above, named", [
    ("running 1 test\ntest util::parses ... ignored\n\ntest result: ok. 0 passed; 0 failed; 1 ignored\n\n", {}),
    ("test a ... bench: 5 ns/iter (+/- 1)\ntest slow ... ignored, slow\n", {("time", "a"): 5, ("spread", "a"): 1}),
    ("test a ... bench: 5 ns/iter (+/- 1)\n", {("time", "a"): 5, ("spread", "a"): 1})])
def test_a_result_without_a_name_takes_no_other_tests(furlong, above, named):
    log = above + "bench:          12 ns/iter (+/- 0)\nbench:         700 ns/iter (+/- 3)\n"
    run = furlong.read(log, "cargo-bench", status=1)
    assert (run["status"], values(run)) == ("incomplete", named)
