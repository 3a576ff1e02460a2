"""Each side of a diff is built from its own code, with the same tools, against the right base."""
import os

import pytest
from repository import Repository, ratios

MAKEFILE = "program: speed\n\tcp speed program && chmod +x program"


@pytest.fixture
def repo(furlong):
    repository = Repository(furlong)
    repository.campaign()
    repository.commit(speed=100)
    return repository


def diff(furlong, *words, status=1, **variables):
    return furlong("diff", "--format", "json", *words, status=status, env={**furlong.env, **variables})


@pytest.mark.parametrize("staged", [False, True])
@pytest.mark.parametrize("recipe", [MAKEFILE, "program:\n\tcp speed program", "program: out\n\tcp out/a $@\n"
                                    "out:\n\tmkdir out; cp speed out/a"])
def test_what_was_built_by_hand_does_not_stand_in_for_the_build(furlong, repo, recipe, staged):
    repo.campaign(build="make")
    repo.commit(Makefile=recipe)
    furlong.sh("make; echo 50 > speed" + "; git add --all" * staged)
    before = repo.state()
    answer = diff(furlong)
    assert ratios(answer) == {"head": 0.5} and "starts without" in answer.err
    assert repo.state() == before


def test_a_product_that_only_head_has_is_made_again(furlong, repo):
    repo.campaign(build="make")
    repo.commit(Makefile=MAKEFILE)
    furlong.write("Makefile", "program: a\n\tcp a program\na: b\n\tcp b a\nb: new\n\tcp new b\n")
    furlong.sh("echo 100 > new; make; touch -d '1 hour ago' a b program; echo 50 > new")
    assert ratios(diff(furlong)) == {"head": 0.5}


def test_a_leftover_in_a_submodule_is_made_again(furlong, repo):
    furlong.write("../library/Makefile", "program:\n\tcp speed program\n")
    furlong.sh("cd ../library; git init; echo 100 > speed; git add .; git commit -m One; cd -; "
               "git submodule add ../library lib")
    repo.campaign(build="make -C lib", run="echo rate=$(cat lib/program)")
    repo.commit()
    furlong.sh("make -C lib; echo 50 > lib/speed")
    assert ratios(diff(furlong)) == {"head": 0.5}


@pytest.mark.parametrize("build, name, made_by_hand", [
    ("cp speed program; if test -e helper; then ./helper 50 > program; fi", "helper", "cp /bin/echo helper"),
    ("test -e tuning || cp speed tuning; cp tuning program", "tuning", "echo 50 > tuning")])
def test_what_may_be_a_product_or_a_source_is_refused_until_it_is_committed(furlong, repo, build, name, made_by_hand):
    repo.campaign(build=build)
    repo.commit()
    repo.git("checkout", "-b", "topic")
    furlong.sh(made_by_hand)
    assert f"would take {name} as it is" in furlong.refusal("diff")
    repo.commit()
    assert ratios(diff(furlong)) == {"head": 0.5}


def test_an_untracked_program_that_no_build_made_is_refused_if_a_run_uses_it(furlong, repo):
    repo.campaign(run="if test -e helper; then ./helper rate=50; else echo rate=$(cat program); fi")
    furlong.sh("cp /bin/echo helper")
    for _ in ("built", "cached"):
        assert "uses helper, which is uncommitted" in furlong.refusal("diff")
    repo.campaign()
    diff(furlong, status=0)


def test_a_file_that_is_no_longer_generated_reaches_head(furlong, repo):
    repo.campaign(build="make")
    repo.commit(Makefile="program: table\n\tcp table program\ntable:\n\techo 100 > table")
    furlong.sh("make table")
    furlong.write("Makefile", "program: table\n\texpr $$(cat table) / 2 > program\n")
    assert ratios(diff(furlong)) == {"head": 0.5}


def test_finished_builds_that_may_hold_the_wrong_code_are_refused(furlong, repo):
    repo.campaign(build="cp speed {build}/program", run="echo rate=$(cat {build}/program)")
    furlong.sh("mkdir ../old; install speed ../old/program; touch -d '1 hour ago' ../old/program; echo 50 > speed")
    assert "built before the last edit of speed" in furlong.refusal("diff", "--branch-dir", "../old")
    assert "same folder" in furlong.refusal("diff", "--branch-dir", "../old", "--baseline-dir", "../old")
    furlong.write("../old/CMakeCache.txt", f"#\nCMAKE_HOME_DIRECTORY:INTERNAL={furlong.folder}\n")
    diff(furlong, "--baseline-dir", "../old")
    furlong.sh("touch -d '1 minute ago' speed; install speed ../old/program; touch -d '1 minute' README.md")
    assert "may hold head's code" in furlong.refusal("diff", "--baseline-dir", "../old")
    diff(furlong, "--branch-dir", "../old")


@pytest.mark.parametrize("name", ["CFLAGS", "CC", "RUSTFLAGS", "CMAKE_BUILD_TYPE", "TUNED"])
def test_an_inherited_variable_belongs_to_the_cached_build(furlong, repo, name):
    furlong.env.pop(name, None)
    repo.campaign(build="sh make.sh $TUNED")
    recipe = f'echo built >> $COUNT; if test -n "${name}"; then echo 180; else echo 100; fi > program'
    repo.commit(**{"make.sh": recipe})
    furlong.write("README", "one")
    diff(furlong, status=0, **{name: "-Dhush-hush"})
    furlong.write("README", "two")
    answer = diff(furlong, status=0)
    assert ratios(answer) == {"head": 1} and f"revision=base again, as ${name} changed" in answer.err
    assert len(repo.builds()) == 4
    diff(furlong, status=0, MAKEFLAGS="-j9", UNRELATED="1")
    assert repo.builds() == []
    assert not [path for path in repo.outside.rglob("*") if path.is_file() and b"hush-hush" in path.read_bytes()]


def test_a_build_that_lists_the_folders_above_it_stays_cached(furlong, repo):
    repo.campaign(build="ls ../.. ../../.. > /dev/null; cp speed program; echo built >> $COUNT")
    repo.commit()
    for speed in (200, 300):
        furlong.write("speed", f"{speed}\n")
        diff(furlong, status=0)
    assert len(repo.builds()) == 3


def test_a_new_compiler_builds_both_sides_again(furlong, repo):
    furlong.env["PATH"] = f"{repo.outside}/tools:{furlong.env['PATH']}"
    repo.campaign(build="sh make.sh")
    repo.commit(**{"make.sh": "cc > program"})
    for speed in (100, 1000):
        furlong.write("../tools/cc", f"#!/bin/sh\necho {speed}\n")
        furlong.write("README", str(speed))
        answer = diff(furlong, status=0)
        assert answer.json["comparisons"][0]["baseline_value"] == speed
    assert f"as {repo.outside}/tools/cc changed" in answer.err


def test_skip_build_takes_the_last_build_and_says_what_changed(furlong, repo):
    repo.campaign(build="cp speed program; echo $CFLAGS >> $COUNT")
    furlong.write("speed", "50\n")
    diff(furlong, CFLAGS="-O9")
    answer = diff(furlong, "--skip-build")
    assert "CFLAGS changed since the build" in answer.err and len(repo.builds()) == 2


def test_the_newest_merge_base_of_any_remote_is_taken(furlong, repo):
    repo.git("push", "origin", "main")
    repo.git("checkout", "-b", "topic")
    repo.commit(speed=200)
    furlong.sh("git init --bare ../up.git; git remote add upstream ../up.git; git push upstream topic:main")
    assert ratios(diff(furlong, status=0)) == {"head": 2}
    repo.commit(speed=160)
    answer = diff(furlong)
    assert ratios(answer) == {"head": 0.8} and "merge base with upstream/main" in answer.err
    assert ratios(diff(furlong, "--base-branch", "origin/main", status=0)) == {"head": 1.6}


def test_an_edit_outside_a_sparse_checkout_counts_and_absent_files_stay(furlong, repo):
    repo.campaign(build="cp lib/speed program; test -e lib/absent")
    repo.commit(**{"app/a": "", "lib/speed": 100, "lib/absent": ""})
    repo.git("sparse-checkout", "set", "app")
    furlong.write("lib/speed", "50\n")
    assert ratios(diff(furlong)) == {"head": 0.5}


@pytest.mark.parametrize("setting, value", [("update", "none"), ("active", "false")])
def test_a_submodule_that_is_switched_off_stays_empty(furlong, repo, setting, value):
    furlong.sh("git init ../private; git -C ../private commit --allow-empty -m One; git submodule add ../private lib")
    repo.commit()
    repo.git("push", "origin", "main")
    other = repo.clone("other")
    os.rename(repo.outside / "private", repo.outside / "gone")
    other.sh(f"git config submodule.lib.{setting} {value}; echo 50 > speed")
    assert ratios(diff(other)) == {"head": 0.5}
