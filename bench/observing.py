"""How much each way of observing a command's files adds to the time that is stored for its first run."""
import json
import os
import random
import statistics
import subprocess
import tempfile
from pathlib import Path

from common import FURLONG

TRIALS = 60
WAYS = ["plain", "plain again", "furlong", "LD_DEBUG", "ptrace"]
MODULES = 200
COMMANDS = {
    "a script that does nothing": "sh empty.sh",
    "a script that starts 50 programs": "sh many.sh",
    f"Python importing {MODULES} modules": "/usr/bin/python3 main.py",
}


def make_project(folder: Path) -> None:
    (folder / "empty.sh").write_text("")
    (folder / "many.sh").write_text("/bin/true\n" * 50)
    (folder / "main.py").write_text("".join(f"import module{i}\n" for i in range(MODULES)))
    for i in range(MODULES):
        (folder / f"module{i}.py").write_text(f"value = {i}\n")


def stored_time(folder: Path, command: str, way: str) -> float:
    """'furlong time' observes only if its results are kept."""
    words = [FURLONG, "time", "-N", "--warmup", "0", "--runs", "1", "--export-json", "time.json", command]
    variables = dict(os.environ)
    if way == "furlong":
        words += ["-o", "kept.results", "--fresh"]
    elif way == "LD_DEBUG":
        variables.update(LD_DEBUG="files", LD_DEBUG_OUTPUT=str(folder / "traces/trace"))
    elif way == "ptrace":
        words = ["strace", "-f", "--seccomp-bpf", "-e", "trace=execve", "-o", os.devnull, *words]
    subprocess.run(words, cwd=folder, env=variables, check=True, capture_output=True)
    return float(json.loads((folder / "time.json").read_text())["results"][0]["mean"])


def main() -> None:
    chance = random.Random(1)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        make_project(folder)
        (folder / "traces").mkdir()
        for label, command in COMMANDS.items():
            times: dict[str, list[float]] = {way: [] for way in WAYS}
            for _ in range(TRIALS):
                for way in chance.sample(list(times), len(times)):
                    times[way].append(stored_time(folder, command, way))
            plain = times.pop("plain")
            print(f"{label}: {statistics.median(plain) * 1000:.2f} ms")
            for way, own in times.items():
                ratio = statistics.median(a / b for a, b in zip(own, plain))
                print(f"  {way:<12} {ratio - 1:+.1%}")


if __name__ == "__main__":
    main()
