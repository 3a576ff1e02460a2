"""How the measures and hyperfine fare on a real command of about 20 ms that is made 0%, 1% or 2% slower."""
import json
import os
import statistics
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from common import FURLONG, timed
from scipy.stats import mannwhitneyu

TRIALS = int(os.environ.get("TRIALS", 30))
THRESHOLD = 0.005
MOST_ROUNDS = 160
PROGRAM = """
#include <stdlib.h>
int main(int count, char **words) {
  unsigned long x = 1;
  for (long i = atol(words[1]); i > 0; i--) x = x * 6364136223846793005UL + (x >> 33);
  return x == 42;
}
"""


def steps_for_20_ms(program: Path) -> int:
    steps = 50_000_000
    return int(steps * 0.020 / min(timed([str(program), str(steps)])[0] for _ in range(5)))


def by_furlong(measure: str, old: str, new: str) -> tuple[str, int]:
    """The verdict, and the rounds that it took."""
    with tempfile.TemporaryDirectory() as folder:
        timed([FURLONG, "time", "-N", "--measure", measure, "--threshold", f"{THRESHOLD:.1%}", "-M", str(MOST_ROUNDS),
               "-o", folder, "--reference", old, "-n", "new", new])
        gate = subprocess.run([FURLONG, "check", folder, "--format", "json"], capture_output=True, check=False)
    (comparison,) = json.loads(gate.stdout)["comparisons"]
    return comparison["verdict"], comparison["rounds"]


def by_hyperfine(old: str, new: str) -> tuple[str, int]:
    """It gives no verdict, so a rank test at p < 0.05 and the same threshold stand in."""
    with tempfile.NamedTemporaryFile() as file:
        timed(["hyperfine", "-N", "--runs", "50", "--export-json", file.name, old, new])
        first, second = (result["times"] for result in json.load(file)["results"])
    change = statistics.median(second) / statistics.median(first) - 1
    if mannwhitneyu(first, second).pvalue >= 0.05 or abs(change) < THRESHOLD:
        return "inconclusive", len(first)
    return "worse" if change > 0 else "better", len(first)


def compare(program: Path, steps: int, tool: str, change: float) -> str:
    old, new = f"{program} {steps}", f"{program} {round(steps * (1 + change))}"
    start = time.perf_counter()
    answers = [by_hyperfine(old, new) if tool == "hyperfine" else by_furlong(tool, old, new) for _ in range(TRIALS)]
    seconds = (time.perf_counter() - start) / TRIALS
    flagged = sum(verdict == "worse" or (verdict == "better" and not change) for verdict, _ in answers)
    rounds = statistics.median(rounds for _, rounds in answers)
    return f"{'found' if change else 'false alarms'} {flagged} of {TRIALS}, {rounds:.0f} rounds, {seconds:.1f} s"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "work"
        subprocess.run(["cc", "-O1", "-x", "c", "-o", program, "-"], input=PROGRAM, text=True, check=True)
        steps = steps_for_20_ms(program)
        for machine in os.environ.get("MACHINES", "idle loaded").split():
            with ExitStack() as load:
                for _ in os.sched_getaffinity(0) if machine == "loaded" else []:
                    busy = load.enter_context(subprocess.Popen([program, str(10**15)]))
                    load.callback(busy.kill)
                for tool in os.environ.get("TOOLS", "duet cpu wall hyperfine").split():
                    for change in (0, 0.01, 0.02):
                        print(f"{machine:<7} {tool:<10} {change:+.0%}  {compare(program, steps, tool, change)}", flush=True)


if __name__ == "__main__":
    main()
