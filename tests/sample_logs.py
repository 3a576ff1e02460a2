"""The logs in tests/samples: a folder for each built-in reader, and in it a whole, clean log for each format."""
from pathlib import Path

SAMPLES = Path(__file__).resolve().parent / "samples"


def sample(name):
    """The text of "READER/NAME"."""
    return (SAMPLES / f"{name}.log").read_text(encoding="utf-8")
