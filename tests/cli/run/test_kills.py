"""KILL at random moments. FURLONG_KILLS says how many in all; the moments are seeded."""
import os
import random
import shutil
import sqlite3
import subprocess
import time
from collections import Counter
from contextlib import closing

from harness import RATE, value
from histories import series
from repository import Repository

KILLS = -(-int(os.environ.get("FURLONG_KILLS", 35)) // 7)  # of each command


def stored(furlong):
    if not (furlong / "furlong.results/furlong.db").exists():
        return {}
    # The first run of a broken round leaves the results once that round is made again, and is kept.
    runs = [run for run in furlong.runs("--all") if run["status"] != "interrupted"]
    with closing(sqlite3.connect(furlong / "furlong.results/furlong.db")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert all(run["status"] == "ok" and value(run) > 0 for run in runs)
    return {run["id"]: run for run in runs}


def kill_until_done(furlong, words, status, check, begin=lambda: None):
    """Starts the command again after each kill. Once it ends by itself, checks the results and begins anew."""
    chance, total, longest = random.Random(1), 0, None
    while total < KILLS:
        for folder in [furlong / "furlong.results", furlong / "furlong.history", furlong.folder.parent / "cache"]:
            shutil.rmtree(folder, ignore_errors=True)
        begin()
        (furlong / "../finished").write_text("")
        kills, known, start = 0, {}, time.monotonic()
        while True:
            process = furlong.start(*words)
            try:
                ended = process.wait(chance.uniform(0, longest) if longest and total + kills < KILLS else None)
            except subprocess.TimeoutExpired:
                process.kill()
                ended = process.wait()
            now = stored(furlong)
            assert all(now[id]["measurements"] == run["measurements"] for id, run in known.items())
            known = now
            if ended != -9:
                break
            kills += 1
        assert ended == status, (furlong / "background.log").read_text()[-2000:]
        longest = longest or (time.monotonic() - start) * 0.6
        check(list(known.values()), len(furlong.lines("../finished")), kills)
        total += kills


def check_rounds(cells, rounds):
    def check(runs, finished, kills):
        paired = Counter((str(run["cell"]), run["round"]) for run in runs if run["round_id"])
        assert len(paired) == cells * rounds and set(paired.values()) == {1}
        assert len(runs) <= finished <= len(runs) + kills, "only the run in hand may be unstored"
        assert finished <= cells * rounds + 2 * kills, "only the round in hand is repeated"
    return check


def test_run(furlong):
    furlong.campaign(matrix={"g": list(range(6)), "v": [1, 2]}, compare="v", rounds=5, read=RATE,
                     run="echo rate={v}; echo >> ../finished")
    kill_until_done(furlong, ["run"], 0, check_rounds(12, 5))


def test_diff(furlong):
    repo = Repository(furlong)
    repo.campaign(build="echo 0 > program; cp speed program", rounds=12,
                  run="echo rate=$(cat program); echo >> {here}/../finished")
    repo.commit(speed=100, **{".gitignore": "background.log"})
    furlong.write("speed", "80")
    furlong.env["TMPDIR"] = str(repo.outside)
    before = repo.state()
    kill_until_done(furlong, ["diff"], 1, check_rounds(2, 12))
    assert repo.state() == before


def test_import(furlong):
    furlong.campaign("reader.yaml", read=RATE)
    for n in range(1, 301):
        furlong.write(f"logs/{n}.log", f"rate={n}")

    def check(runs, _finished, _kills):
        assert sorted(map(value, runs)) == list(range(1, 301))
    kill_until_done(furlong, ["import", "logs", "--read", "reader.yaml"], 0, check)


def test_adopt(furlong):
    furlong.campaign(matrix={"n": list(range(1, 201))}, run="echo rate=0{n}", read=RATE)
    for n in range(1, 201):
        furlong.write(f"logs/{n}.log", f"rate={n}")

    def check(_runs, _finished, _kills):
        assert sorted(map(value, furlong.runs())) == list(range(1, 201))
        assert furlong("plan").out.endswith("200 done, 0 to run\n")
    kill_until_done(furlong, ["import", "logs", "--adopt", "furlong.yaml", "--name", "{n}.log"], 0, check)


def test_keep(furlong):
    furlong.campaign(matrix={"n": list(range(1, 101))}, run="sh bench.sh {n}", read=RATE)

    def run_and_edit():
        furlong.write("bench.sh", "echo rate=$1")
        furlong("run")
        furlong.write("bench.sh", "echo rate=$1  # edited")

    def check(runs, _finished, _kills):
        assert len(runs) == 100 and furlong("plan").out.endswith("100 done, 0 to run\n")
    kill_until_done(furlong, ["keep"], 0, check, run_and_edit)


def test_tune(furlong):
    furlong.campaign(matrix={"n": list(range(1, 41))}, read=RATE, metrics={"rate": {"better": "lower"}},
                     run="echo rate=$((9 + ({n} - 24) * ({n} - 24))); echo >> ../finished")

    def check(runs, finished, kills):
        assert len(runs) <= finished <= len(runs) + kills, "only the run in hand may be unstored"
        assert furlong("tune", "--over", "n", "--format", "json").json["results"][0]["best"] == {"n": "24"}
    kill_until_done(furlong, ["tune", "--over", "n"], 0, check)


def test_history(furlong):
    repo = Repository(furlong)
    repo.campaign(rounds=7)
    for speed in [100, 100, 100, 80, 80]:
        repo.commit(speed=speed, **{".gitignore": "background.log\nfurlong.history"})
    furlong.env["TMPDIR"] = str(repo.outside)

    def check(_runs, _finished, _kills):
        assert "warning" not in furlong("history", "show").err
        assert [round(point["value"]) for point in series(furlong)[0]["points"]] == [100, 100, 80, 80]
    kill_until_done(furlong, ["history", "backfill", "HEAD~4..HEAD"], 0, check)
