"""`diff --incremental`, one suite for every revision, and folders that a checkout lacks."""
import pytest
from repository import Repository, ratios

# The speed is the sum of the parts. Each step of the build leaves a line in builds.txt.
MAKEFILE = """program: $(patsubst %.part,%.made,$(wildcard *.part))
\tcat $^ | awk '{ sum += $$1 } END { print sum }' > $@
%.made: %.part
\t! grep -q broken $<
\tcp $< $@; echo $< >> $$COUNT
"""
ALL = ["a.part", "b.part", "c.part"]


@pytest.fixture
def repository(furlong):
    repository = Repository(furlong)
    repository.campaign(build="make")
    furlong.write("Makefile", MAKEFILE)
    repository.commit(**dict(zip(ALL, [50, 30, 20])), **{".gitignore": "*.results"})
    return repository


def edited(furlong, *flags, status=0, **parts):
    for name, value in parts.items():
        furlong.write(f"{name}.part", f"{value}\n")
    return ratios(furlong("diff", *flags, "--format", "json", status=status)).get("head")


def test_only_what_was_edited_is_built_again(furlong, repository):
    assert edited(furlong, a=60) == 1.1 and repository.builds() == ALL * 2
    assert edited(furlong, "--incremental", b=40) == 1.2 and repository.builds() == ["b.part"]
    assert edited(furlong, "--incremental", d=10) == 1.3 and repository.builds() == ["d.part"]
    assert edited(furlong, "--incremental", d=20) == 1.4 and repository.builds() == ["d.part"]
    assert edited(furlong, "--incremental") == 1.4 and repository.builds() == []
    (furlong / "c.part").unlink()
    assert edited(furlong, "--incremental", a=0, status=1) == 0.6 and repository.builds() == ["a.part"]
    assert repository.git("status", "--short").split() == ["M", "a.part", "M", "b.part", "D", "c.part", "??", "d.part"]


def test_no_other_comparison_uses_such_a_build(furlong, repository):
    edited(furlong, a=60)
    (furlong / "c.part").unlink()  # make sees nothing newer, so the program stays as it was
    assert edited(furlong, "--incremental") == 1.1
    assert "The head was built incrementally" in furlong("check", "--format", "github").out
    assert "incremental" in furlong.refusal("diff", "--skip-branch")
    assert "no cached build" in furlong.refusal("diff", "--skip-build")
    repository.commit()
    assert edited(furlong, "--incremental", "--fresh") == 1.1
    assert "incremental" in furlong.refusal("history", "record", "--from", "furlong.results")
    assert furlong("bisect", "HEAD~1", "HEAD", "--format", "json").json["ratio"] == pytest.approx(0.9)
    assert edited(furlong, status=1) == 0.9
    assert edited(furlong, "--base", "HEAD~1", c=20) == 1.1  # the files whose checkout was taken over


def test_a_mistake_costs_no_build_and_a_new_variable_starts_afresh(furlong, repository):
    edited(furlong, "--incremental", a=60)
    repository.builds()
    assert edited(furlong, "--incremental", a=70, b="broken", status=1) is None
    assert edited(furlong, "--incremental", b=40) == 1.3 and repository.builds() == ["a.part", "b.part"]
    furlong.env["CFLAGS"] = "-O3"
    assert edited(furlong, "--incremental", b=50) == 1.4 and repository.builds() == ALL * 2
    assert edited(furlong, "--incremental", "--rebuild") == 1.4 and repository.builds() == ALL * 2
    assert "incrementally" not in furlong("check").out


def test_the_base_keeps_its_checkout_and_what_was_built_by_hand_is_no_edit(furlong, repository):
    edited(furlong, a=60)
    repository.commit()
    assert edited(furlong, "--incremental", a=71) == 1.1
    furlong.write("a.part", "500\n")
    furlong.sh("make")
    assert edited(furlong, "--incremental", a=82) == 1.2


def test_a_killed_build_is_not_built_upon(furlong, repository):
    repository.campaign(build="make; if grep -q 66 a.part; then echo 9 > program; echo $$ > $COUNT.pid; sleep 200; fi")
    edited(furlong, a=60)
    furlong.write("a.part", "66\n")
    process = furlong.start("diff", "--incremental")
    furlong.pid_in("../builds.txt.pid")
    process.kill()
    process.wait()
    repository.builds()
    assert edited(furlong, "--incremental", a=70) == 1.2 and repository.builds() == ALL


def test_one_suite_measures_revisions_that_are_older_than_it(furlong):
    repository = Repository(furlong)
    for speed in [100, 100, 50]:
        repository.commit(f"Run at {speed}", speed=speed, **{"bench/old.sh": "exit 1"})
    (furlong / "bench/old.sh").unlink()
    furlong.write("bench/it's new.sh", "echo rate=$(cat program)")
    repository.campaign(run='for script in bench/*; do sh "$script"; done')
    assert "overlay" in furlong("diff", "--base", "HEAD~1", status=3).out
    assert edited(furlong, "--base", "HEAD~1", "--overlay", "bench", status=1) == 0.5
    repository.campaign(run='for script in bench/*; do sh "$script"; done', overlay="bench/*.sh")
    assert "Run at 50" in furlong("bisect", "HEAD~2", "HEAD").out
    furlong("diff", "--base", "HEAD~2", "--head", "HEAD", status=1)
    furlong.write("bench/it's new.sh", "echo rate=1$(cat program)")
    assert "out of date" in furlong("check", status=1).out


def test_an_edit_of_the_suite_is_no_regression_and_is_told(furlong):
    repository = Repository(furlong)
    repository.campaign(run="sh bench.sh", overlay=["bench.sh"])
    repository.commit(speed=100, **{"bench.sh": "echo rate=$(cat program)"})
    furlong.write("bench.sh", "echo rate=$(( $(cat program) / 2 ))")
    assert "The change edits bench.sh, and both sides used the working tree's" in furlong("diff").out
    furlong.write("bench.sh", "echo rate=1")
    assert "may not be of today's 'overlay'" in furlong.refusal("diff", "--skip-baseline")
    assert "names bench.py, but the working tree has no such file" in furlong.refusal("diff", "--overlay", "bench.py")
    assert "within the repository" in furlong.refusal("diff", "--overlay", "../bench.sh")


@pytest.mark.parametrize("settings, status", [
    ({"run": "sh deps/tool.sh"}, 1), ({"run": "deps/tool.sh"}, 1), ({"build": "cat deps/tool.sh"}, 2),
    ({"run": "echo rate=1; grep -q 100 speed || sh deps/tool.sh"}, 1)])
def test_a_side_that_fails_for_want_of_an_ignored_folder_names_it(furlong, settings, status):
    repository = Repository(furlong)
    repository.campaign(**settings)
    furlong.write("deps/tool.sh", "#!/bin/sh\necho rate=1")
    repository.commit(speed=100, **{".gitignore": "deps\nunused", "unused/file": ""})
    repository.commit(speed=90)
    answer = furlong("diff", status=status)
    assert "lack the working tree's deps, as git does not track it. Make it with 'build'" in answer.out + answer.err
    for words in [["bisect", "HEAD~1", "HEAD"], ["history", "record"]]:
        assert "lack the working tree's deps" in furlong(*words, status=None).err
