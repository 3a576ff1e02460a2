"""A direction is guessed only where neither the name nor the unit speaks against it."""
import pytest


@pytest.mark.parametrize("name, unit, better", [
    ("rate", "GB/S", "higher"), ("rate", "OPS/SEC", "higher"), ("rate", "GB PER SECOND", "higher"),
    ("rate", "GB/H", "higher"), ("rate", "GB/s/GPU", "higher"), ("time", "S", "lower"), ("time", "MS/OP", "lower"),
    ("speed", "ms", "lower"), ("free_time", "ns", "lower"), ("allocated", "B/op", "lower"),
    ("count", "errors/s", "lower"), ("FailedRequests", "req/s", None), ("CACHE_MISSES", "1/s", "lower"),
    ("error_free", "req/s", None), ("alloc_rate", "MB/s", None), ("latency", "ops/s", None),
    ("drop_table", "ops/s", None), ("train_loss", "it/s", None), ("http_5xx", "1/s", None), ("power", "J/s", None),
    ("malloc_free", "ns", "lower"), ("compare_and_swap", "Mops/s", "higher"), ("wait_free", "ops/s", "higher"),
    ("time_series_insert", "rows/s", "higher"), ("transfer_rate", "MB", None),
    ("bandwidth", "GB", None), ("rate", "B/cycle", None), ("time_saved", "s", None), ("FreeMemory", "MiB", None)])
def test_direction(furlong, name, unit, better):
    furlong.campaign(run="echo 5", read={"regex": rf"(?P<{name}>\d)"}, metrics={name: {"unit": unit}})
    furlong("run")
    (line,) = [line for line in furlong("export", "--format", "gobench", "--only", f"metric={name}").out.splitlines()
               if line.startswith("Unit")] or [""]
    assert (line.partition("better=")[2] or None) == better


def test_half_the_bandwidth_in_capitals_fails_the_gate(furlong):
    furlong.campaign(matrix={"rate": [80, 40]}, baseline={"rate": 80}, rounds=8,
                     read={"csv": "output", "keys": "kernel"}, run="printf 'KERNEL,SPEED (GB/S)\\nblur,{rate}\\n'")
    furlong("run")
    furlong("check", status=1)
