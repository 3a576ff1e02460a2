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


@pytest.mark.parametrize("kind, top, row", [
    ("csv", "# bench 1\ntest,rate,99th (ms)\nold,N/A,N/A\nsort,999,9\n", "sort,{n},1"),
    ("table", "# Results 2026\n\n| test | rate |\n|---|---|\n| sort | 999 |\n", "| sort | {n} |")])
def test_the_header_is_what_stands_above_the_first_row(furlong, kind, top, row):
    furlong.write("all", top)
    furlong.campaign(matrix=CELLS, run=f"echo '{row}' >> all", read={kind: "all", "keys": "test"})
    furlong("run")
    assert rates(furlong) == [(1, None), (2, None), (3, None)] and '"old"' not in furlong("export").out


@pytest.mark.parametrize("write", ["> all", "> new; mv new all"])
def test_a_file_that_is_written_anew_is_read_whole(furlong, write):
    furlong.campaign(matrix={"n": [1, 12, 112]}, rounds=2, run="echo rate={n} " + write, read={**RATE, "from": "all"})
    furlong("run")
    assert sorted(rate for rate, _ in rates(furlong)) == [1, 1, 12, 12, 112, 112]


@pytest.mark.parametrize("old, run", [
    ("rate=999\n", "(cat all; echo rate=1) > new; mv new all"),
    ("rate=999\n", "(echo rate=1; cat all) > new; cat new > all"),
    ('[\n "rate=999"\n]\n', """printf '[\\n "rate=999",\\n "rate=1"\\n]\\n' > all"""),
    ("rate=999\n", "touch all")])
def test_a_file_that_carries_old_results_along_is_refused(furlong, old, run):
    furlong.write("all", old)
    result = furlong.one_run(status=1, run=run, read={"regex": r"rate=(?P<rate>\d+)", "from": "all"})
    assert result["status"] == "incomplete" and "remove it in 'prepare'" in result["evidence"]


@pytest.mark.parametrize("flags, settings", [(["-j", "2"], {}), ([], {"measure": "duet", "baseline": {"n": 1}})],
                         ids=["jobs", "duet"])
def test_runs_that_are_made_at_once_cannot_share_a_file(furlong, flags, settings):
    furlong.campaign(matrix=CELLS, run="echo rate={n} > result", read={**RATE, "from": "result"}, **settings)
    assert "{out}" in furlong.refusal("run", *flags) and not (furlong / "result").exists()
    furlong.campaign(matrix=CELLS, run="echo rate={n} > result-{n}", read={**RATE, "from": "result-{n}"}, **settings)
    furlong("run", *flags)
    assert sorted(map(value, furlong.runs())) == [1, 2, 3]
