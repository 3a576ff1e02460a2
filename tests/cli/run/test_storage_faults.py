"""A full, read-only or damaged results folder gets a clear message, and what was stored stays as it was."""
import shutil
import sqlite3
from contextlib import closing

import pytest
from harness import RATE, value

DATABASE = "furlong.results/furlong.db"
COMMANDS = ["run", "plan", "report", "check", "export", "status", "logs"]


@pytest.fixture
def runs(furlong):
    furlong.campaign(matrix={"n": [1, 2]}, baseline={"n": 1}, run="echo rate={n}", read=RATE)
    furlong("run")
    return furlong.runs()


def on_mount(furlong, mount, script, status):
    return furlong.execute(["unshare", "-rm", "bash", "-ec", f"{mount}; {script}"], status=status)


def test_a_read_only_folder_can_be_read_and_not_written(furlong, runs):
    mount = "mount --bind furlong.results furlong.results; mount -o remount,bind,ro furlong.results"
    assert on_mount(furlong, mount, "furlong export", 0).json["runs"] == runs
    assert "Read-only file system" in on_mount(furlong, mount, "furlong run --fresh", 2).err
    assert furlong.runs() == runs


def test_a_disk_that_fills_during_an_import(furlong, runs):
    for n in range(3000):
        furlong.write(f"logs/{n}.log", f"rate={n}")
    answer = on_mount(furlong, "mkdir disk; mount -t tmpfs -o size=400k none disk", """cp -r furlong.results disk/r
        furlong import logs --read furlong.yaml -o disk/r || test $? = 2; furlong export disk/r""", 0)
    assert "disk is full" in answer.err and answer.json["runs"] == runs


def test_a_deleted_log(furlong, runs):
    shutil.rmtree(furlong / "furlong.results" / runs[0]["logs"])
    assert "have been deleted" in furlong("logs").err
    furlong.campaign(matrix={"n": [1, 2]}, run="echo rate={n}", read={"regex": r"e=(?P<rate>\d)"})
    assert "1 stored run is out of date: they are read otherwise, and their logs were deleted" in furlong("run").err
    assert {(run["id"] == runs[1]["id"], value(run)) for run in furlong.runs()} == {(False, 1), (True, 2)}


@pytest.mark.parametrize("damage", [lambda whole: b"not a database" * 99, lambda whole: whole[:len(whole) // 2],
                                    lambda whole: whole[:4096] + b"\xff" * (len(whole) - 4096)],
                         ids=["replaced", "cut", "overwritten"])
def test_a_damaged_database(furlong, runs, damage):
    damaged = damage((furlong / DATABASE).read_bytes())
    furlong.write(DATABASE, damaged)
    for command in COMMANDS:
        assert "furlong.db is damaged" in furlong.refusal(command)
    assert (furlong / DATABASE).read_bytes() == damaged


def test_a_database_from_a_newer_furlong(furlong, runs):
    with closing(sqlite3.connect(furlong / DATABASE)) as database:
        database.execute("PRAGMA user_version = 999")
    before = (furlong / DATABASE).read_bytes()
    for command in COMMANDS:
        assert "newer furlong" in furlong.refusal(command)
    assert (furlong / DATABASE).read_bytes() == before


def test_a_report_replaces_an_older_file_only_when_it_is_whole(furlong, runs):
    answer = on_mount(furlong, "mkdir disk; mount -t tmpfs -o size=2m none disk", """furlong report --outdir disk/set
        cp -r disk/set older; cat /dev/zero > disk/ballast || true
        furlong report --outdir disk/set --only n=1 || test $? = 2
        diff -r -x '.furlong-report' older disk/set""", 0)
    assert "cannot write disk/set/" in answer.err
