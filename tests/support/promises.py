"""What it takes to hold today's answers against those of a release."""
import csv
import io
import re
import shutil
import xml.etree.ElementTree as ElementTree

import pytest
import releases
from harness import Project

JSON = ["--format", "json"]
# Written for people, so they may be reworded.
PROSE = {"summary", "evidence", "reason", "about", "notes", "warnings"}
# No two executions agree on these.
CHANCE = {"id", "round_id", "started", "logs", "machine", "machines", "seconds_left", "seconds", "invocation"}


def kind(value):
    return "number" if type(value) in (int, float) else type(value).__name__


def breaches(then, now, loose=PROSE, path="$"):
    """Where a reader of 'then' would be let down by 'now'. Fields named in 'loose' need only keep their type."""
    # The changelog announces these: what blocked only under --strict always does, and the same bytes are exactly alike.
    if (then, now) == ("blocks_strict", "blocks") or (path.endswith(("low", "high")) and not then and now in (1, "1")):
        return []
    if kind(then) != kind(now):
        return [f"{path}: {then!r} became {now!r}"]
    if isinstance(then, dict):
        found = []
        for name, part in then.items():
            if name not in now:
                found.append(f"{path}.{name} is gone")
            elif name not in loose:
                found += breaches(part, now[name], loose, f"{path}.{name}")
            elif kind(part) != kind(now[name]) or (isinstance(part, list) and not holds_prose(part, now[name])):
                found.append(f"{path}.{name}: {part!r} became {now[name]!r}")
        return found
    if isinstance(then, list):
        if len(then) != len(now):
            return [f"{path}: {len(then)} items became {len(now)}"]
        return [breach for i, part in enumerate(then) for breach in breaches(part, now[i], loose, f"{path}[{i}]")]
    if isinstance(then, str):
        then = now if re.fullmatch(with_any_folders(now), then) else then
    same = now == pytest.approx(then, rel=1e-9, abs=0) if kind(then) == "number" else now == then
    return [] if same else [f"{path}: {then!r} became {now!r}"]


def with_any_folders(published):
    """A pattern for the texts that the changelog lets be published like this."""
    return r"/\S+".join(map(re.escape, re.split(r"\{(?:here|build|source)\}|~(?=/)", published)))


def holds_prose(then, now):
    """The load on the machine is by chance, and the gate tells of it only where it may have mattered."""
    then = [text for text in then if not str(text).startswith("The machine was busy")]
    return len(now) >= len(then) and all(isinstance(text, str) for text in now)


def csv_breaches(then, now):
    """Scripts count columns, so new ones belong at the end."""
    old, new = (list(csv.reader(io.StringIO(text, newline=""))) for text in (then, now))
    if old and (not new or new[0][:len(old[0])] != old[0]):
        return [f"the columns {old[0]} became {new[:1]}"]
    return breaches(*([dict(zip(old[0], row)) for row in rows] for rows in (old, new)))


def junit_cases(text):
    """Without the gaps, of which more block than did in the releases."""
    return [[case.get("classname"), case.get("name"), [child.tag for child in case]]
            for case in ElementTree.fromstring(text).iter("testcase") if case.get("classname") != "coverage"]


def answer_breaches(words, then, now, loose=PROSE):
    """Text and Markdown are for people, so of those only the exit status counts."""
    found = []
    if then.status != now.status:
        found = [f"exit {then.status} became {now.status}\n{now.err}"]
    elif then.out and "json" in words:
        found = breaches(then.json, now.json, loose)
    elif then.out and "csv" in words:
        found = csv_breaches(then.out, now.out)
    elif then.out and "junit" in words:
        found = breaches(junit_cases(then.out), junit_cases(now.out))
    elif "gobench" in words:
        found = breaches(then.out.splitlines(), now.out.splitlines())
    return [f"furlong {' '.join(words)}: {breach}" for breach in found]


def make(program, steps):
    return [program(*words, status=status) for words, status in steps]


def ask(program, questions):
    return [program(*words, status=None) for words in questions]


def all_breaches(questions, then, now, loose=PROSE):
    return [breach for asked in zip(questions, then, now) for breach in answer_breaches(*asked, loose)]


def executions(furlong):
    return furlong.lines("../executions.txt")


def start_over(furlong):
    for path in furlong.folder.parent.iterdir():
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    furlong.folder.mkdir()


def release_beside(furlong, commit):
    """The release, in the same folder and environment as today's program."""
    furlong.env["EXECUTIONS"] = str(furlong.folder.parent / "executions.txt")
    project = Project(furlong.folder, releases.program_of(commit))
    project.env = furlong.env
    return project
