"""Compares a real 10 ms command with itself, and with one that does 10% more work: furlong against hyperfine.

hyperfine gives no verdict, so its times go through a Mann-Whitney test at p < 0.05, as benchstat would do it.
Usage: live.py [TRIALS]
"""
import json
import statistics
import sys
import tempfile
from pathlib import Path

from common import FURLONG, timed
from scipy.stats import mannwhitneyu

SPIN = """#include <stdlib.h>
int main(int count, char** words) {
  volatile unsigned long state = 1;
  for (long left = atol(words[count - 1]); left > 0; --left) state = state * 6364136223846793005UL + 1;
}
"""


def with_furlong(base: str, head: str) -> tuple[float, str]:
    seconds, text = timed([FURLONG, "time", "--reference", base, head, "--format", "json"])
    return seconds, json.loads(text)["tables"][0]["rows"][0]["cells"][1]["change"]["verdict"]


def with_hyperfine(base: str, head: str) -> tuple[float, str]:
    with tempfile.NamedTemporaryFile("r") as export:
        seconds, _ = timed(["hyperfine", "--style", "none", "--export-json", export.name, base, head])
        first, second = json.loads(Path(export.name).read_text())["results"]
    if mannwhitneyu(first["times"], second["times"]).pvalue >= 0.05:
        return seconds, "inconclusive"
    return seconds, "worse" if second["median"] > first["median"] else "better"


def build_spin(folder: Path) -> tuple[Path, int]:
    """A program, and the argument that keeps it busy for about 10 ms."""
    (folder / "spin.c").write_text(SPIN)
    timed(["cc", "-O1", "-static", "-o", str(folder / "spin"), str(folder / "spin.c")])
    steps = 100_000_000
    return folder / "spin", int(steps * 0.010 / min(timed([str(folder / "spin"), str(steps)])[0] for _ in range(5)))


def main() -> None:
    trials = int(sys.argv[1]) if len(sys.argv) > 1 else 20
    with tempfile.TemporaryDirectory() as folder:
        spin, steps = build_spin(Path(folder))
        for pair, factor in [("+10% work", 1.1), ("itself", 1.0)]:
            answers: dict[str, list[tuple[float, str]]] = {"furlong": [], "hyperfine": []}
            for _ in range(trials):
                for tool, ask in [("furlong", with_furlong), ("hyperfine", with_hyperfine)]:
                    answers[tool].append(ask(f"{spin} {steps}", f"{spin} {int(steps * factor)}"))
            for tool, results in answers.items():
                verdicts = [verdict for _, verdict in results]
                counts = ", ".join(f"{verdicts.count(v)} {v}" for v in ["worse", "better", "same", "inconclusive"])
                print(f"{pair:<10} {tool:<10} {counts}; median {statistics.median(s for s, _ in results):.2f} s",
                      flush=True)


if __name__ == "__main__":
    main()
