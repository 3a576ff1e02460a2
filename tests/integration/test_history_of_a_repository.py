"""Nightly jobs on real repositories with a local bare remote."""
import random
import signal
import time

from histories import check, series
from repository import Repository

STORE = ["--store", "git:benchmarks"]
# Counts its own work, and adds noise that is its own in each run. MACHINE slows everything.
PROGRAM = """
    #include <stdio.h>
    #include <stdlib.h>
    #include <unistd.h>
    #include "work.h"
    int main(void) {
      srand48(getpid());
      for (size_t i = 0; i < sizeof tests / sizeof *tests; ++i)
        printf("%s %f\\n", tests[i].name, tests[i].work * atof(getenv("MACHINE")) * (1 + drand48() / 200));
    }
"""


def test_one_planted_regression_is_found_whatever_else_happens(furlong):
    repository = Repository(furlong)
    settings = dict(
        build="cc -o program main.c $FLAGS",
        run="./program",
        rounds=8,
        metrics={"cost": {"better": "lower"}},
        read={"regex": r"(?P<test>\w+) (?P<cost>\S+)", "keys": "test"},
    )
    repository.campaign(**settings)
    furlong.write("main.c", PROGRAM)
    furlong.env.update(MACHINE="1", FLAGS="")

    def commit(day, hour):
        old = "#ifdef NEW_COMPILER\n#error\n#endif\n" if day < 3 else ""
        tests = f'{{"parse", {110 if (day, hour) >= (11, 1) else 100}}}, {{"{"sort" if day < 14 else "order"}", 50}}'
        work = f"{old}struct {{ const char* name; double work; }} tests[] = {{{tests}}};"
        return repository.commit(f"Day {day}, change {hour}", note=(day, hour), **{"work.h": work})

    for day in range(18):
        for hour in range(3):
            commit(day, hour)
        if day == 5:
            furlong.env.update(FLAGS="-DNEW_COMPILER", FURLONG_CACHE=str(furlong / "../cache-of-a-new-runner"))
        if day == 8:
            furlong.env["MACHINE"] = "1.4"
        if day == 9:
            repository.git("rebase", "--force-rebase", "--ignore-date", "HEAD~9")
        if day == 14:
            repository.campaign(**settings, accept=[{"match": {"test": "sort"}, "reason": "renamed"}])
        said = furlong("history", "record", *STORE).err
        assert ("no longer builds" in said) == (day == 5) and ("the anchor lacks" in said) == (day == 14)
        assert len(check(furlong, "--prove", *STORE, status=int(day >= 11))) == int(day >= 11)

    culprit = repository.git("rev-parse", ":/Day 11, change 1")
    assert check(furlong, *STORE, status=1) == [(culprit, "proven", 1.1)]
    points = {each["keys"]["test"]: each["points"] for each in series(furlong, *STORE)}
    assert {name: len(own) for name, own in points.items()} == {"parse": 18, "sort": 14, "order": 4}
    assert not any(point["detached"] for point in points["parse"])
    assert round(points["sort"][-1]["value"]) == 70 and round(points["sort"][-1]["level"]) == 50


def test_twenty_jobs_at_once_lose_nothing_though_some_are_killed(furlong):
    repository = Repository(furlong)
    repository.campaign(rounds=2)
    commits = [repository.commit(speed=100 + i) for i in range(21)]
    repository.git("push", "origin", "main")
    before = repository.state()
    cache = furlong.env["FURLONG_CACHE"]
    furlong("history", "record", "--commit", commits[0], *STORE)

    def start(i):
        furlong.env["FURLONG_CACHE"] = f"{cache}-{i}"
        return furlong.start("history", "record", "--commit", commits[i], *STORE)

    jobs = {i: start(i) for i in range(1, 21)}
    for i in random.Random(1).sample(sorted(jobs), 6):
        time.sleep(0.7)
        jobs[i].kill()
    statuses = {i: job.wait() for i, job in jobs.items()}
    assert set(statuses.values()) == {0, -signal.SIGKILL}

    def stored():
        furlong.env["FURLONG_CACHE"] = cache
        return {(point["commit"], point["value"]) for point in series(furlong, *STORE)[0]["points"]}

    assert stored() >= {(commits[i], 100 + i) for i, status in statuses.items() if status == 0}
    assert [start(i).wait() for i, status in statuses.items() if status != 0].count(0) == list(statuses.values()).count(
        -signal.SIGKILL
    )
    assert stored() == {(commit, 100 + i) for i, commit in enumerate(commits)}
    assert repository.state() == before
    repository.git("-C", repository.outside / "remote.git", "fsck", "--strict")
