"""The gate does not pass on runs of other code than it speaks of."""
import signal

import pytest
from harness import RATE, wait_until
from repository import Repository

SPEED = {"regex": "(?P<speed>.+)"}
SIDES = {"matrix": {"side": ["old", "new"]}, "baseline": {"side": "old"}, "rounds": "auto", "read": SPEED}


def gaps(answer):
    return {gap["kind"]: gap["message"] for gap in answer.json["coverage"]["gaps"] if gap["kind"] != "script_changed"}


@pytest.fixture
def repo(furlong):
    """Head makes the tool five times as slow."""
    repository = Repository(furlong)
    repository.commit(**{"bin/tool": "#!/bin/sh\necho 50 t/s", "speed": "50 t/s", "bench.sh": "tool"})
    furlong.write("bin/tool", "#!/bin/sh\necho 10 t/s\n")
    furlong.env["PATH"] = f"{furlong / 'bin'}:{furlong.env['PATH']}"
    return repository


@pytest.mark.parametrize("settings", [
    {"run": "FOLDER/bin/tool"},
    {"run": "{here}/bin/tool"},
    {"run": "tool"},
    {"run": "sh {t}", "matrix": {"t": {"files": "bin/*"}}},
], ids=str)
def test_sides_that_ran_the_same_program_do_not_pass(furlong, repo, settings):
    furlong.campaign(**{**settings, "run": settings["run"].replace("FOLDER", str(furlong.folder))}, read=SPEED)
    assert "tool" in gaps(furlong("diff", "--format", "json", status=3))["same_code"]
    assert "same_code" in gaps(furlong("check", "--format", "json", status=3))


def test_code_of_the_working_tree_below_an_own_script_is_named(furlong, repo):
    furlong.campaign(run="sh bench.sh", read=SPEED)
    assert "bin/tool" in gaps(furlong("diff", "--format", "json", status=3))["shared_code"]


def test_a_program_that_both_builds_install_to_one_place_is_named(furlong, repo):
    prefix = furlong.folder.parent / "prefix"
    repo.git("stash")
    repo.commit(**{"bench.sh": f"{prefix}/tool"})
    repo.git("stash", "pop")
    furlong.campaign(build=f"install -D bin/tool {prefix}/tool", run="sh bench.sh", read=SPEED)
    assert f"{prefix}/tool" in gaps(furlong("diff", "--format", "json", status=3))["shared_code"]


@pytest.mark.parametrize("command", ["cat speed", "cat spee?"])
def test_reading_a_file_of_the_checkout_is_enough(furlong, repo, command):
    furlong.campaign(run=command, read=SPEED)
    assert gaps(furlong("diff", "--format", "json")) == {}


def test_a_variant_tells_the_sides_apart(furlong, repo):
    furlong.campaign(run="echo ${RATE:-50} t/s", read=SPEED)
    answer = furlong("diff", "--variant", "fast:RATE=90", "--format", "json", status=None)
    assert "revision=fast" not in gaps(answer).get("same_code", "")
    assert "better" in [comparison["verdict"] for comparison in answer.json["comparisons"]]


@pytest.mark.parametrize("file", ["b.sh", "inner.sh", "furlong.yaml"])
def test_check_says_that_its_results_are_out_of_date(furlong, file):
    furlong.write("b.sh", "sh inner.sh\n")
    furlong.write("inner.sh", "echo 10 ms\n")
    furlong.campaign(run="sh b.sh {side}", **SIDES)
    furlong("run")
    assert gaps(furlong("check", "--strict", "--format", "json")) == {}
    furlong.write(file, (furlong / file).read_text().replace("10 ms", "9 ms").replace("sh ", "sh  "))
    assert file in gaps(furlong("check", "--format", "json", status=3))["out_of_date"]
    furlong("run")
    furlong("check", "--strict")


def test_a_library_that_the_build_remakes_is_measured_again(furlong):
    furlong.write("main.c", """
        #include <stdio.h>
        int speed(void);
        int main(int c, char **v) { printf("%d t/s\\n", v[1][0] == 'n' ? speed() : 50); }
    """)
    furlong.campaign(build='cc -shared -fPIC -o libspeed.so lib.c && cc -o bench main.c -L. -lspeed -Wl,-rpath,"$PWD"',
                     run="./bench {side}", **SIDES)
    for speed, status in [(50, 0), (10, 1)]:
        furlong.write("lib.c", f"int speed(void) {{ return {speed}; }}\n")
        furlong("run")
        furlong("check", status=status)


def test_a_second_campaign_does_not_hide_the_first(furlong):
    furlong.campaign("a.yaml", run="test {side} = old && echo 50 t/s || echo 20 t/s", **{**SIDES, "rounds": 10})
    furlong.campaign("b.yaml", run="echo 50 t/s # {side}", **SIDES)
    furlong("run", "a.yaml", "-o", "all")
    assert "also holds a of another campaign" in furlong("run", "b.yaml", "-o", "all").err
    furlong("check", "all", status=1)
    (furlong / "a.yaml").unlink()
    furlong("run", "b.yaml", "-o", "all")
    furlong("check", "all")


def test_another_campaigns_failure_is_not_this_ones(furlong):
    furlong.campaign("a.yaml", run="false")
    furlong.campaign("b.yaml", run="true")
    furlong("run", "a.yaml", "-o", "all", status=1)
    furlong("run", "b.yaml", "-o", "all")


def test_a_fresh_run_lets_go_of_a_variant_whose_file_is_gone(furlong):
    furlong.write("m/old.txt", "50 t/s")
    furlong.write("m/slow.txt", "20 t/s")
    furlong.campaign(matrix={"f": {"files": "m/*.txt"}}, run="cat {f}", read=SPEED, baseline={"f": "old"},
                     rounds="auto")
    furlong("run")
    (furlong / "m/slow.txt").unlink()
    furlong.write("m/fixed.txt", "50 t/s")
    furlong("run", "--fresh")
    assert [c["variant"] for c in furlong("check", "--format", "json").json["comparisons"]] == [{"f": "fixed"}]


def test_a_round_that_was_broken_off_counts_once(furlong):
    furlong.write("b.sh", """
        echo >> count
        if [ $(wc -l < count) = 4 ]; then touch waiting; sleep 100; fi
        echo 10 ms
    """)
    furlong.campaign(run="sh b.sh {side}", **{**SIDES, "rounds": 3})
    process = furlong.start("run")
    wait_until((furlong / "waiting").exists)
    process.send_signal(signal.SIGKILL)
    process.wait()
    furlong("run")
    assert sorted(run["round"] for run in furlong.runs()) == [1, 1, 2, 2, 3, 3]


def test_output_that_nothing_reads_is_cut_and_never_read_later(furlong):
    def kept(run):
        return (furlong / "furlong.results" / run["logs"] / "stdout.log").stat().st_size

    command = "yes | head -c 2500000; echo; echo rate=5; yes | head -c 2500000; exit {status}"
    furlong.campaign(matrix={"status": [0, 1]}, run=command)
    furlong("run", status=1)
    good, failed = furlong.runs()
    assert kept(good) < 270_000 and kept(failed) > 5_000_000
    furlong.campaign(matrix={"status": [0, 1]}, run=command, read=RATE)
    assert "their output was cut short" in furlong("run", status=1).err
    assert sorted(furlong.statuses()) == ["ok", "runtime_error"]


@pytest.mark.parametrize("settings, named", [
    ({"run": "cat {here}/speed; test -e bench.sh"}, "speed"),
    ({"run": "cat {here}/made; test -e bench.sh", "setup": "cp speed made"}, "speed"),
    ({"run": "sh once.sh {here}/../cached"}, "cached"),
], ids=str)
def test_a_changed_file_that_both_sides_share_is_named(furlong, repo, settings, named):
    repo.commit(**{"once.sh": 'test -x "$1" || install bin/tool "$1"; "$1"'})
    furlong.write("speed", "10 t/s\n")
    furlong.write("bin/tool", "#!/bin/sh\necho 5 t/s\n")
    furlong.campaign(**settings, read=SPEED)
    assert named in gaps(furlong("diff", "--format", "json", status=3))["shared_code"]


def test_an_installed_copy_of_a_changed_module_is_named(furlong, repo):
    furlong.sh("/usr/bin/python3 -m venv --without-pip ../venv")
    (packages,) = furlong.folder.parent.glob("venv/lib/*/site-packages")
    repo.commit(**{"b.py": "import lib\nprint(lib.SPEED, 't/s')", "src/lib.py": "SPEED = 50"})
    furlong.write("src/lib.py", "SPEED = 10\n")
    furlong.write(packages / "lib.py", "SPEED = 10\n")
    furlong.env["PATH"] = f"{furlong.folder.parent}/venv/bin:{furlong.env['PATH']}"
    furlong.campaign(run="python3 b.py", read=SPEED)
    assert "site-packages/lib.py" in gaps(furlong("diff", "--format", "json", status=3))["shared_code"]


def test_each_side_has_its_own_target_folder_for_cargo(furlong, repo):
    furlong.env["CARGO_TARGET_DIR"] = str(furlong.folder.parent / "target")
    furlong.campaign(build="install -D bin/tool $CARGO_TARGET_DIR/tool", run="sh -c $CARGO_TARGET_DIR/tool", read=SPEED)
    furlong("diff", status=1)


def test_a_committed_file_is_generated_again_from_an_edited_one(furlong, repo):
    repo.commit(Makefile="z-made: speed\n\tcp speed z-made", **{"z-made": "50 t/s"})
    furlong.write("speed", "10 t/s\n")
    furlong.campaign(build="make", run="cat z-made", read=SPEED)
    furlong("diff", status=1)


def test_check_says_that_the_working_tree_has_moved_on(furlong, repo):
    furlong.campaign(run="cat speed", read=SPEED)
    furlong("diff")
    repo.commit()
    assert gaps(furlong("check", "--format", "json")) == {}
    furlong.write("speed", "10 t/s\n")
    assert "speed changed" in gaps(furlong("check", "--format", "json", status=3))["out_of_date"]


def test_check_says_that_a_branch_has_moved_on(furlong, repo):
    repo.git("checkout", "-b", "work")
    repo.commit()
    furlong.campaign(matrix={"rev": {"revisions": ["main", "work"]}}, baseline={"rev": "main"}, rounds="auto",
                     run="cat speed", read=SPEED)
    furlong("run")
    repo.commit(speed="10 t/s")
    assert "work changed" in gaps(furlong("check", "--format", "json", status=3))["out_of_date"]


def test_a_changed_list_of_entries_is_named(furlong, repo):
    repo.commit(**{"list.yaml": "a: {size: 1}"})
    furlong.write("list.yaml", "a: {size: 5}\n")
    furlong.campaign(matrix={"c": {"entries": "list.yaml"}}, run="cat speed # {c.size}", read=SPEED)
    assert "list.yaml" in gaps(furlong("diff", "--format", "json"))["campaign_changed"]


def test_a_shared_script_that_did_not_change_is_no_gap(furlong, repo):
    repo.commit(**{"setup.sh": "true"})
    furlong.write("README", "new\n")
    furlong.campaign(setup="sh setup.sh", run="cat speed", read=SPEED)
    assert gaps(furlong("diff", "--format", "json")) == {}


def test_a_campaign_may_not_displace_its_namesake(furlong):
    for folder in "ab":
        furlong.campaign(f"{folder}/furlong.yaml", run=f"echo {folder}")
    furlong("run", "a/furlong.yaml", "-o", "all")
    before = furlong.runs("all")
    for command in ("plan", "run"):
        assert "of a/furlong.yaml, whose results these would hide" in furlong.refusal(command, "b/furlong.yaml",
                                                                                      "-o", "all")
    assert furlong.runs("all") == before


def test_check_says_that_a_source_of_the_build_changed(furlong):
    furlong.write("b.c", "")
    furlong.campaign(build="cc -c b.c", run="echo 10 ms # {side}", **SIDES)
    furlong("run")
    furlong.write("b.c", "int slow;\n")
    assert "b.c changed" in gaps(furlong("check", "--format", "json", status=3))["out_of_date"]


def test_a_revision_is_said_to_lack_uncommitted_changes(furlong, repo):
    furlong.campaign(matrix={"rev": {"revisions": ["HEAD"]}}, run="cat speed")
    assert "HEAD is measured as it was committed" in furlong("run").err


def test_diff_says_that_the_tree_changed_under_it(furlong, repo):
    furlong.campaign(run="cat speed", read=SPEED, cleanup="echo 1 t/s > {here}/speed")
    assert "speed changed while this ran" in furlong("diff").err
