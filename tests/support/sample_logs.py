"""The logs in tests/samples: a folder for each built-in reader, and in it a whole, clean log for each format."""
from pathlib import Path

SAMPLES = Path(__file__).resolve().parent.parent / "samples"


def sample(name):
    """The text of "READER/NAME"."""
    return (SAMPLES / f"{name}.log").read_text(encoding="utf-8")


def changed(name, old, new):
    assert old in sample(name)
    return sample(name).replace(old, new, 1)


def cut(name, before):
    return sample(name)[:sample(name).index(before)]
