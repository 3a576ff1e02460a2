"""Whatever other output does to a built-in reader's sample, each value read is a true one under its true keys, or else
the status is not ok. FURLONG_SEEDS sets how many corruptions of each kind a sample gets."""

import os
import random
import re

import pytest

from harness import ROOT
from sample_logs import SAMPLES

READERS = sorted(path.stem for path in (ROOT / "readers").glob("*.yaml"))
SEEDS = int(os.environ.get("FURLONG_SEEDS", 3))
MESSAGES = ["node1:101:101 [0] NCCL INFO 1048576 Bytes -> Algo 0 proto 0 time 26.5",
            "WARNING: core 3 was throttled for 250 ms",
            "[W0301 10:15:01.123 socket.cpp:464] retrying in 17 s",
            "2026-03-01 10:15:01,123 INFO monitor: load 7.25 of 64"]
PREFIXES = [
    "2026-03-01T10:15:01.123456789-07:00 ",
    "2026-03-01T10:15:01.1234567Z ",
    "[10:15:01] ",
    "Mar  1 10:15:01 ",
    "3: ",
    "[1,0]<stdout>:",
]
INDENTS = ["  ", "    ", "\t"]


def between_lines(lines, rng):
    for _ in range(rng.randint(1, 3)):
        lines.insert(rng.randrange(len(lines) + 1), rng.choice(MESSAGES))


def put_inside(lines, rng, places):
    spots = [(number, found.start()) for number, line in enumerate(lines) for found in re.finditer(places, line)]
    if spots:
        number, at = rng.choice(spots)
        lines[number] = f"{lines[number][:at]}{rng.choice(MESSAGES)}\n{lines[number][at:]}"


def between_cells(lines, rng):
    """Where a program that prints a row piece by piece can be interrupted."""
    put_inside(lines, rng, r"(?<=\S) |(?<=\S )|(?<=,)")


def inside_a_number(lines, rng):
    """Where a full buffer is written out."""
    put_inside(lines, rng, r"(?<=[\d.])(?=\d)|(?<=\d)(?=\.\d)")


def before_all(choices):
    def corrupt(lines, rng):
        prefix = rng.choice(choices)
        lines[:] = [prefix + line for line in lines]
    return corrupt


def before_some(lines, rng):
    prefix = rng.choice(PREFIXES + INDENTS)
    first = rng.randrange(len(lines))
    for number in range(first, rng.choice([first + 1, len(lines)])):
        lines[number] = prefix + lines[number]


CORRUPTIONS = {
    "between": between_lines,
    "cells": between_cells,
    "number": inside_a_number,
    "prefix": before_all(PREFIXES),
    "indent": before_all(INDENTS),
    "some": before_some,
}


def samples_of(reader):
    return sorted((SAMPLES / reader).glob("*.log"))


def is_true(found, truth):
    return any((found["metric"], found["keys"], found["value"], found["unit"]) ==
               (true["metric"], true["keys"], true["value"], true["unit"]) for true in truth)


@pytest.mark.parametrize("reader", READERS)
def test_each_sample_is_detected_and_read_without_doubt(furlong, reader):
    assert samples_of(reader), f"tests/samples/{reader} needs a log"
    furlong("import", SAMPLES / reader)
    found = {run["cell"]["file"]: (run["benchmark"], run["status"], run["evidence"]) for run in furlong.runs()}
    assert found == {path.name: (reader, "ok", None) for path in samples_of(reader)}


@pytest.mark.parametrize("reader", READERS)
def test_a_corrupted_sample_gives_true_values_or_is_not_ok(furlong, reader):
    logs = {}
    for path in samples_of(reader):
        text = path.read_text(encoding="utf-8")
        logs[f"{path.stem}/clean"] = text
        for kind, corrupt in CORRUPTIONS.items():
            for seed in range(SEEDS):
                lines = text.removesuffix("\n").split("\n")
                corrupt(lines, random.Random(f"{path.stem} {kind} {seed}"))
                logs[f"{path.stem}/{kind}-{seed}"] = "\n".join(lines) + "\n"
    for name, text in logs.items():
        furlong.write(f"logs/{name}", text.encode())
    furlong("import", "logs", "--read", reader, "--name", "{benchmark}/{case}")
    runs = {f"{run['benchmark']}/{run['cell']['case']}": run for run in furlong.runs()}
    assert runs.keys() == logs.keys()
    faults = []
    for name, run in runs.items():
        truth = runs[name.split("/")[0] + "/clean"]["measurements"]
        untrue = [found for found in run["measurements"] if not is_true(found, truth)]
        if run["status"] == "ok" and untrue:
            clean = logs[name.split("/")[0] + "/clean"].split("\n")
            changed = [line for line in logs[name].split("\n") if line not in clean][:2]
            faults.append(f"{name}: {changed} gives {untrue[0]['metric']} {untrue[0]['keys']} {untrue[0]['value']}"
                          f"{' (warned)' if run['evidence'] else ''}")
    assert not faults, "\n".join(faults)
