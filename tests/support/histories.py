"""Helpers for the tests of 'furlong history'."""


def series(furlong, *flags):
    return furlong("history", "show", "--format", "json", *flags).json["series"]


def changes(answer):
    """(commit, state, ratio) of each step and creep that was not dismissed."""
    return [(each["commit"], each["state"], round(each["ratio"], 2)) for one in answer.json["series"]
            for each in one["steps"] + one["creep"] if each["state"] != "dismissed"]


def check(furlong, *flags, status=0):
    return changes(furlong("history", "check", "--format", "json", *flags, status=status))


def import_values(furlong, **lists):
    rows = [f"{name},{index},{value},ms\n" for name, values in lists.items() for index, value in enumerate(values)]
    furlong.write("old.csv", "test,index,value,unit\n" + "".join(rows))
    return furlong("history", "import", "old.csv")


def commits_of(repository, *speeds):
    return [repository.commit(f"Change {i}", speed=speed, note=i) for i, speed in enumerate(speeds)]


def record(furlong, *commits):
    for commit in commits:
        furlong("history", "record", "--commit", commit)
