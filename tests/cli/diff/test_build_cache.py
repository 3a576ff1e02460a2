"""A build is cached by what it read, and each comparison starts from what the build left."""
import pytest
from harness import RATE, value
from repository import Repository, ratios


@pytest.fixture
def repo(anyone):
    return Repository(anyone)


def diff(furlong, *words, status=0):
    return furlong("diff", "--rounds", 12, "--format", "json", *words, status=status)


def test_a_file_outside_the_checkout_builds_both_sides_again(anyone, repo):
    repo.campaign(build="sh make.sh")
    repo.commit(**{"make.sh": f"cat {repo.outside}/dep.h > program"})
    for speed in (10, 20):
        anyone.write("../dep.h", str(speed))
        anyone.write("README", str(speed))
        answer = diff(anyone)
        assert ratios(answer) == {"head": 1} and answer.json["comparisons"][0]["baseline_value"] == speed
    assert f"revision=base again, as {repo.outside}/dep.h changed" in answer.err


def test_bisect_blames_no_commit_for_a_file_outside(anyone, repo):
    anyone.write("../dep.h", "20")
    repo.campaign(build=f"cat {repo.outside}/dep.h > program", rounds=12)
    for number in range(4):
        repo.commit(README=number)
    diff(anyone, "--base", "HEAD~3", "--head", "HEAD~2")
    anyone.write("../dep.h", "10")
    anyone.refusal("bisect", "HEAD~3", "HEAD")


def test_a_variable_of_the_makefile_has_a_build_for_each_value(anyone, repo):
    repo.campaign(build="make; echo >> $COUNT")
    repo.commit(speed=50, Makefile="all:\n\techo $$(($$(cat speed) * $(OPT))) > program")
    anyone.write("speed", "40")
    for opt, builds in [("1", 2), ("2", 2), ("1", 0)]:
        anyone.env["OPT"] = opt
        answer = diff(anyone, status=1)
        assert ratios(answer) == {"head": 0.8} and answer.json["comparisons"][0]["baseline_value"] == 50 * int(opt)
        assert len(repo.builds()) == builds


def test_a_build_is_known_by_what_it_made(anyone, repo):
    repo.campaign(build="sh make.sh")
    repo.commit(**{"make.sh": f"date +%N > build.log; : $KNOB; cat {repo.outside}/dep.h > program"})
    anyone.write("../dep.h", "10")
    anyone.write("README", "new")
    diff(anyone)
    anyone.env["KNOB"] = "1"
    answer = diff(anyone)
    assert "again, as $KNOB changed" in answer.err and "nothing to run" in answer.err
    anyone.write("../dep.h", "20")
    assert diff(anyone, "--rebuild").json["comparisons"][0]["baseline_value"] == 20


def test_new_data_outside_measures_both_sides_again(anyone, repo):
    repo.campaign(build=None, run=f"sh b.sh {repo.outside}/data")
    repo.commit(**{"b.sh": "echo rate=50"})
    anyone.write("b.sh", "echo rate=$(cat $1)")
    anyone.write("../data", "50")
    diff(anyone)
    anyone.write("../data", "10")
    assert ratios(diff(anyone, status=1)) == {"head": 0.2}


@pytest.mark.parametrize("is_committed", [False, True])
def test_what_runs_left_in_a_checkout_is_gone_before_the_next_comparison(anyone, repo, is_committed):
    repo.campaign(run="echo row >> rows; echo rate=$((100 + $(wc -l < rows)))")
    repo.commit(speed=1, **({"rows": "row"} if is_committed else {}))
    for text in ["one", "two"]:
        anyone.write("README", text)
        assert ratios(diff(anyone)) == {"head": 1}
    assert len(repo.builds()) == 3 + is_committed


def test_an_object_from_before_an_edit_is_compiled_again(anyone, repo):
    repo.campaign(build="for c in *.c; do [ -e $(basename $c .c).o ] || cc -c $c; done; cc -o bench *.o", run="./bench")
    repo.commit(**{"lib.c": "int speed(void) { return 50; }",
                   "main.c": '#include <stdio.h>\nint speed(void);\nint main(void) { printf("rate=%d\\n", speed()); }'})
    anyone.sh("git mv lib.c speed.c; cc -c speed.c; sed -i s/50/10/ speed.c")
    assert ratios(diff(anyone, status=1)) == {"head": 0.2}


@pytest.mark.parametrize("script", ["[ -e kernel ] || cp speed kernel", "cat speed >> kernel"])
def test_what_a_run_by_hand_left_voids_the_comparison(anyone, repo, script):
    repo.campaign(build=None, run="sh b.sh")
    repo.commit(speed=50, **{"b.sh": script + "; echo rate=$(head -n 1 kernel)"})
    anyone.sh("sh b.sh; echo 10 > speed")
    assert "uncommitted kernel went into the head" in diff(anyone, status=3).err
    anyone.sh("rm kernel")
    assert ratios(diff(anyone, status=1)) == {"head": 0.2}


def test_a_log_from_a_run_by_hand_is_harmless(anyone, repo):
    repo.campaign(build=None, run="sh b.sh")
    repo.commit(**{"b.sh": "date >> log; echo 5 > scratch; echo rate=$(cat scratch)"})
    anyone.sh("sh b.sh")
    assert ratios(diff(anyone)) == {"head": 1}


def test_what_other_builds_put_into_ccache_builds_nothing_again(anyone, repo):
    anyone.env["CCACHE_DIR"] = str(repo.outside / "ccache")
    repo.campaign(build="ccache cc -c b.c; cc -o b b.o; echo >> $COUNT", run="./b")
    repo.commit(**{"b.c": '#include <stdio.h>\n#include "h.h"\nint main(void) { puts("rate=5"); }', "h.h": ""})
    anyone.sh("ccache cc -c b.c -o b.o; rm b.o")
    for text in ["// one", "// two"]:
        anyone.write("h.h", text)
        diff(anyone)
    anyone.sh("ccache --clear")
    diff(anyone)
    assert len(repo.builds()) == 3


def test_asking_git_for_a_version_builds_nothing_again(anyone, repo):
    describe = "git describe --always --dirty > /dev/null; git log -1 > /dev/null"
    repo.campaign(build=f"{describe}; cp speed program; echo >> $COUNT", run=f"{describe}; echo rate=1")
    repo.commit(speed=1)
    for text in ["one", "two"]:
        anyone.write("README", text)
        diff(anyone)
        repo.git("gc")
    assert "nothing to run" in diff(anyone).err and len(repo.builds()) == 3


def test_cmake_gets_an_empty_folder_for_new_flags_but_not_for_an_edit(anyone):
    anyone.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.10)\nproject(b C)\nadd_executable(b b.c)\n")
    anyone.write("b.c", '#include <stdio.h>\nint main(void) { printf("rate=%d\\n", RATE); }\n')
    settings = {"build": "cmake -S . -B {build} && cmake --build {build}", "run": "{build}/b", "read": RATE}
    for rate in (1, 2):
        anyone.env["CFLAGS"] = f"-DRATE={rate}"
        assert value(anyone.one_run(**settings)) == rate
    anyone.sh("sed -i 's/RATE/RATE + 1/' b.c")
    assert "empty folder" not in anyone("run").err and value(anyone.runs()[0]) == 3
