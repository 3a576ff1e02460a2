"""A run gets only its own numbers from a file that other runs write too."""
import pytest
from harness import RATE, value

CELLS = {"n": [1, 2, 3]}


def rates(furlong):
    return [(value(run), run["measurements"][0]["n"]) for run in furlong.runs()]


def test_only_what_a_run_appended_is_read_also_by_a_later_reader(furlong):
    furlong.write("all", "rate=999\n" * 10_000)
    for read in (RATE, {"regex": r"rate=(?P<rate>\d+)"}):
        furlong.campaign(matrix=CELLS, run="echo rate={n} >> all", conclude="echo done >> all", warmup=1,
                         read={**read, "from": "all"})
        furlong("run")
        assert rates(furlong) == [(1, None), (2, None), (3, None)]
    assert len(furlong.lines("all")) == 10_012


@pytest.mark.parametrize("header", ["test -e all.csv || echo test,rate >> all.csv", "echo test,rate >> all.csv"])
def test_an_appended_table_keeps_its_header(furlong, header):
    furlong.campaign(matrix=CELLS, run=header + "; echo sort,{n} >> all.csv", read={"csv": "all.csv", "keys": "test"})
    furlong("run")
    assert rates(furlong) == [(1, None), (2, None), (3, None)]


@pytest.mark.parametrize("write", ["> all", "> new; mv new all"])
def test_a_file_that_is_written_anew_and_starts_alike_is_read_whole(furlong, write):
    furlong.campaign(matrix=CELLS, run="seq -f rate=%g {n} " + write, read={**RATE, "from": "all"},
                     metrics={"rate": {"take": "sum"}})
    furlong("run")
    assert [rate for rate, _ in rates(furlong)] == [1, 3, 6]


@pytest.mark.parametrize("flags, settings", [(["-j", "2"], {}), ([], {"measure": "duet", "baseline": {"n": 1}})],
                         ids=["jobs", "duet"])
def test_runs_that_are_made_at_once_cannot_share_a_file(furlong, flags, settings):
    furlong.campaign(matrix=CELLS, run="echo rate={n} > result", read={**RATE, "from": "result"}, **settings)
    assert "{out}" in furlong.refusal("run", *flags) and not (furlong / "result").exists()
    furlong.campaign(matrix=CELLS, run="echo rate={n} > result-{n}", read={**RATE, "from": "result-{n}"}, **settings)
    furlong("run", *flags)
    assert sorted(map(value, furlong.runs())) == [1, 2, 3]
