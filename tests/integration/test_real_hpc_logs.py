"""Published logs of HPC benchmarks against their spot values."""

import pytest
from harness import DATA, expected_values

FORMATS = DATA / "formats"
FOLDERS = {"nccl-tests", "osu", "imb", "stream", "babelstream", "hpl", "rocshmem"}
# The names in expected.csv, as a metric and the keys that the name implies.
METRICS = {
    "bandwidth (header says GB/s)": ("bandwidth", {}),
    "out-of-place time": ("time", {"placement": "out-of-place"}),
    "in-place busbw": ("busbw", {"placement": "in-place"}),
    "Avg bus bandwidth": ("avg_busbw", {}),
    "t": ("time", {}),
    "best rate": ("bandwidth", {}),
}
KEYS = {"msg_size": "size", "bytes": "size", "N": "n"}
LABELS = {"imb": "test", "stream": "kernel", "babelstream": "kernel", "hpl": "variant"}


@pytest.mark.parametrize("folder", sorted(FOLDERS))
def test_spot_values(furlong, folder):
    for row in expected_values(folder):
        run = furlong("read", FORMATS / row["file"], "--format", "json").json
        assert run["status"] == "ok"
        metric, keys = METRICS.get(row["metric"], (row["metric"].lower().replace(" ", "_"), {}))
        keys = dict(keys)
        for word in row["row_key"].split():
            name, _, text = word.rpartition("=")
            if word != "summary":
                keys[KEYS.get(name, name) or LABELS[folder]] = text
        (found,) = [m for m in run["measurements"] if m["metric"] == metric and keys.items() <= m["keys"].items()]
        assert (found["value"], found["unit"]) == (float(row["value"]), row["unit"]), row
