"""How often --explain names a planted regression in Python, Node and Java, and how long it takes after the verdict."""
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, cast

from common import FURLONG, ROOT

sys.path.insert(0, str(ROOT / "tests/support"))
import harness  # noqa: E402
import repository as git  # noqa: E402
from planted import PLANTED, is_right, side_of  # noqa: E402

LONGEST = 30  # seconds
Project, Repository, value = cast(Any, harness).Project, cast(Any, git).Repository, cast(Any, harness).value


def explained(files: dict[str, str], settings: dict[str, str], is_changed: bool) -> tuple[Any, float]:
    """The comparison, and the seconds from its verdict to its explanation."""
    with tempfile.TemporaryDirectory() as folder:
        project: Any = Project(Path(folder, "project"))
        project.folder.mkdir()
        repository: Any = Repository(project)
        if not is_changed:  # only a number that it prints gives equal sides a verdict
            settings = {**settings, "run": settings["run"] + "; echo rate=$(cat speed)"}
        (project if is_changed else repository).campaign(**{"build": "true", **settings})
        repeats = 10
        for _ in range(2):  # until the head takes about a second
            for name, text in side_of(files, is_changed, repeats).items():
                project.write(name, text)
            project.write("speed", "1")
            project("run", "--rounds", "1", "-o", "../trial")
            repeats = round(repeats / value(project.runs("../trial")[-1], "wall_time"))
        repository.commit(speed=100, **side_of(files, False, repeats))
        repository.commit(speed=50, **side_of(files, is_changed, repeats))
        with subprocess.Popen([FURLONG, "diff", "--explain", "--format", "json"], cwd=project.folder, env=project.env,
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as furlong:
            assert furlong.stdout and furlong.stderr
            if not any(line.startswith("Failed: 1 worse") for line in furlong.stderr):
                raise SystemExit(f"no regression was found:\n{furlong.stdout.read()}")
            start = time.perf_counter()
            (comparison,) = json.load(furlong.stdout)["comparisons"]
            return comparison, time.perf_counter() - start


def main() -> bool:
    is_met = True
    for language in sys.argv[1:] or PLANTED:
        misses = 0
        for name, (culprit, make) in PLANTED[language].items():
            files, settings = make()
            comparison, seconds = explained(files, settings, True)
            first = comparison["causes"][:1]
            misses += not (first and is_right(first[0], culprit, files))
            is_met &= seconds <= LONGEST
            print(f"{language}, {name}: {comparison['baseline_value']:.2f} s to {comparison['variant_value']:.2f} s, "
                  f"explained in {seconds:.1f} s. {comparison['explanation']['lines'][1]}", flush=True)
        comparison, seconds = explained(files, settings, False)
        is_met &= misses <= 1 and seconds <= LONGEST and not comparison["causes"]
        print(f"{language}: {misses} of {len(PLANTED[language])} missed; equal sides take {seconds:.1f} s. "
              f"{comparison['explanation']['lines'][1]}", flush=True)
    return is_met


if __name__ == "__main__":
    sys.exit(0 if main() else "A target was missed.")
