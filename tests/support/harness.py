"""Drives the real program in a folder of its own."""
import csv
import io
import json
import os
import subprocess
import textwrap
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FURLONG = Path(os.environ.get("FURLONG", ROOT / "build/furlong")).resolve()
EXAMPLES = ROOT / "examples"
# Real logs with right answers. They have no licence, so they lie beside the project.
DATA = Path(os.environ.get("FURLONG_DATA", ROOT.parent / "shared/data"))
RATE = {"regex": r"rate=(?P<rate>\S+)"}
SPREAD = {"regex": r"rate=(?P<rate>.+)"}
PATIENCE = int(os.environ.get("FURLONG_TEST_PATIENCE", 240))  # seconds
AWKWARD = ["bob's $HOME model.gguf", 'a "b" \\ `id` $(id); *', "two\nlines", "", "-n", "模型 ü", "{x}"]


class Answer:
    def __init__(self, done):
        self.status = done.returncode
        self.out = done.stdout.decode()
        self.err = done.stderr.decode()

    @property
    def json(self):
        return json.loads(self.out, parse_constant=refuse)

    @property
    def csv(self):
        return list(csv.DictReader(io.StringIO(self.out, newline="")))


def refuse(word):
    raise AssertionError(f"{word} is not JSON")


class Background(subprocess.Popen):
    def wait(self, timeout=PATIENCE):
        return super().wait(timeout)


class Project:
    def __init__(self, folder, program=FURLONG):
        self.folder = folder
        self.program = program
        self.env = {name: value for name, value in os.environ.items() if name not in ("COLUMNS", "NO_COLOR")}
        self.env["PATH"] = f"{program.parent}:{os.environ['PATH']}"
        self.prefix = []
        self.started = []
        self.identity = {}
        self.env["FURLONG_CACHE"] = str(folder.parent / "cache")

    def __truediv__(self, name):
        return self.folder / name

    def write(self, name, content):
        path = self / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode())
        if path.read_bytes().startswith(b"#!"):
            path.chmod(0o755)
        return path

    def lines(self, name):
        return (self / name).read_text().splitlines() if (self / name).exists() else []

    def campaign(self, file="furlong.yaml", **settings):
        """JSON is YAML, and needs no thought about quotes."""
        named = {name.replace("_", "-"): value for name, value in settings.items() if value is not None}
        return self.write(file, json.dumps(named, indent=1, ensure_ascii=False))

    def execute(self, words, status=0, **options):
        options = {"cwd": self.folder, "env": self.env, **self.identity, **options}
        answer = Answer(subprocess.run([str(word) for word in words], capture_output=True, timeout=PATIENCE, **options))
        assert status is None or answer.status == status, f"exit {answer.status}\n{answer.out}\n{answer.err}"
        return answer

    def __call__(self, *words, **options):
        return self.execute([*self.prefix, self.program, *words], **options)

    def sh(self, script, **options):
        return self.execute(["bash", "-ec", script], **options)

    def refusal(self, *words):
        return self(*words, status=2).err

    def start(self, *words, prefix=(), program=None):
        with open(self / "background.log", "ab") as log:
            self.started.append(Background([*prefix, program or self.program, *map(str, words)], cwd=self.folder,
                                           env=self.env, stdout=log, stderr=log, start_new_session=True,
                                           **self.identity))
        return self.started[-1]

    def runs(self, *words):
        return self("export", "--format", "json", *words).json["runs"]

    def statuses(self, *words):
        return [run["status"] for run in self.runs(*words)]

    def one_run(self, status=0, **settings):
        self.campaign(**settings)
        self("run", status=status)
        (run,) = self.runs()
        return run

    def read(self, log, read=None, status=0, **settings):
        """The result of a reader on one log; without one, the format is detected."""
        self.write("sample.log", log)
        if read is not None:
            self.campaign("reader.yaml", read=read, **settings)
        reader = [] if read is None else ["--read", "reader.yaml"]
        return self("read", "sample.log", *reader, "--format", "json", status=status).json

    def pid_in(self, name):
        wait_until(lambda: self.lines(name))
        return int(self.lines(name)[-1])

    def close(self):
        for process in self.started:
            process.kill()
            process.wait()


def imported(furlong, logs, better="higher"):
    for name, text in logs.items():
        furlong.write(f"logs/{name}.log", f"rate={text}\n" if text[0].isdigit() else text)
    furlong.campaign("r.yaml", read=SPREAD, metrics={"rate": {"better": better}},
                     failures=[{"name": "gpu_hang", "match": "GPU Hang"}])
    return furlong("import", "logs", "--read", "r.yaml", "--name", "{model}_{env}.log")


def value(run, metric="rate", **keys):
    (found,) = [m for m in run["measurements"] if m["metric"] == metric and keys.items() <= m["keys"].items()]
    return found["value"]


def values(run):
    """{(metric, key's value, ...): value}"""
    return {(m["metric"], *m["keys"].values()): m["value"] for m in run["measurements"]}


def expected_values(folder):
    """The right answers for the real logs of one format."""
    with open(DATA / "formats/expected.csv", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["file"].startswith(folder + "/")]
    assert rows
    return rows


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE / 2
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def conda(name, spec):
    return Path(subprocess.check_output([ROOT / "scripts/install-conda", name, spec], text=True).strip()) / "bin"


def from_debian(kind, name):
    return Path(subprocess.check_output([ROOT / "scripts/fetch-debian", kind, name], text=True).strip())
