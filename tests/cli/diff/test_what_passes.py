"""What `diff` makes of failures, new benchmarks and sides that are alike, and what its comment says."""
import hashlib

import pytest
from repository import Repository

SPEED = {"regex": "(?P<speed>.+)"}
OLD = {"run": "cat speed"}


@pytest.fixture
def repo(furlong):
    repository = Repository(furlong)
    furlong.campaign(benchmarks={"old": OLD}, read=SPEED)
    repository.commit(speed="50 t/s")
    return repository


def comment(furlong, *flags, status=0):
    return furlong("diff", "--format", "github", *flags, status=status).out


def judged(furlong, *flags, status=0):
    (comparison,) = furlong("diff", "--format", "json", *flags, status=status).json["comparisons"]
    return comparison["verdict"], comparison["basis"], comparison["rounds"]


@pytest.mark.parametrize("in_base, base, head, status", [
    (True, "exit 1", "exit 2", 1), (True, "exit 1", "echo 5 t/s", 3),
    (False, None, "kill -SEGV $$", 1), (False, None, "echo 5 t/s", 0)])
def test_a_benchmark_that_the_base_cannot_run(furlong, repo, in_base, base, head, status):
    furlong.campaign(benchmarks={"old": OLD, "other": {"run": "sh other.sh"}}, read=SPEED)
    if in_base:
        repo.commit(**{"other.sh": base})
    furlong.write("other.sh", head)
    assert ("1 new" in furlong("diff", status=status).out) != in_base
    furlong("check", status=status)


def test_a_renamed_script_is_no_new_benchmark_but_a_new_value_is(furlong, repo):
    repo.git("mv", "speed", "pace")
    furlong.campaign(benchmarks={"old": {"run": "cat pace"}}, read=SPEED)
    assert "The base lacks pace" in furlong("diff", status=3).out
    furlong.campaign(matrix={"file": ["pace"]}, run="cat {file}", read=SPEED)
    repo.commit()
    furlong.write("more", "9 t/s")
    furlong.campaign(matrix={"file": ["pace", "more"]}, run="cat {file}", read=SPEED)
    assert "1 same, 1 new" in furlong("diff").out


def test_the_first_benchmark(furlong):
    repo = Repository(furlong)
    repo.commit(**{"lib.sh": "true", "source.c": "", "README.md": "", ".gitignore": ""})
    repo.git("checkout", "-b", "topic")
    furlong.campaign(run="sh bench.sh")
    repo.commit(**{"bench.sh": ". ./lib.sh", "README.md": "How to measure", ".gitignore": "*.results"})
    text = comment(furlong, "--max-rounds", "3")
    assert "Passed: 1 new" in text and "adds furlong.yaml" in text
    repo.commit(**{"source.c": "int slow;"})
    assert "also edits source.c, and nothing judged that" in comment(furlong, "--max-rounds", "3", status=3)


@pytest.mark.parametrize("on_both, retries, status", [(False, 0, 1), (True, 0, 0), (False, 1, 0)])
def test_a_crash_in_the_warm_up(furlong, repo, on_both, retries, status):
    cold = "[ -e warm ] || { touch warm; kill -SEGV $$; }; cat speed"
    furlong.campaign(run="exec sh bench.sh", read=SPEED, retries=retries)
    repo.commit(**{"bench.sh": cold if on_both else "cat speed"})
    furlong.write("bench.sh", cold + " # edited")
    for command in ("diff", "diff", "check"):
        assert ("in its warm-up: killed by SIGSEGV" in furlong(command, status=status).out) == (status == 1)


def test_a_failed_side_is_tried_again(furlong, repo):
    furlong.campaign(run="sh bench.sh", read=SPEED, depends=["!../mended"])
    repo.commit(**{"bench.sh": "cat speed"})
    furlong.write("bench.sh", f"test -e {repo.outside}/mended && cat speed")
    furlong("diff", status=1)
    furlong.write("../mended", "")
    furlong("diff")


def test_a_clean_default_branch_is_compared_with_its_parent(furlong, repo):
    assert "same tree" in furlong("diff").out
    repo.commit(speed="10 t/s")
    assert "the parent" in furlong("diff", status=1).out
    repo.git("push", "origin", "main")
    assert "shallow" in repo.clone("shallow", "--depth", "1").refusal("diff")
    repo.git("checkout", "--detach")
    furlong("diff", status=1)
    repo.git("checkout", "-b", "topic")
    assert "same tree" in furlong("diff").out
    repo.git("push", "origin", "main:refs/pull/7/head")
    assert "already holds all its commits" in furlong.refusal("diff", "--pr", "7")


def test_a_nested_repository_is_refused_unless_it_is_ignored(furlong, repo):
    furlong.sh("git init -q plugin; git -C plugin commit -q --allow-empty -m First")
    assert "would lack plugin/" in furlong.refusal("diff")
    furlong.write(".git/info/exclude", "plugin\n")
    furlong("diff")


@pytest.mark.parametrize("settings, status", [({"run": "cat speed large.bin"}, 2), ({"run": "cat speed"}, 0),
                                              ({"build": "cat large.bin", "run": "cat speed"}, 2)])
def test_a_pointer_in_place_of_a_large_file_is_refused_if_it_is_used(furlong, repo, settings, status):
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{hashlib.sha256(b'x').hexdigest()}\nsize 1"
    furlong.campaign(**settings, read=SPEED)
    repo.commit(**{"large.bin": pointer, ".gitattributes": "*.bin filter=lfs"})
    furlong.write("large.bin", "x")
    assert ("only a Git LFS pointer" in furlong("diff", status=status).err) == (status == 2)


def test_the_same_bytes_are_the_same_at_once(furlong, repo):
    furlong.campaign(build="cc -g -Wl,-rpath,$PWD -o program program.c", run=f"./program; echo >> {repo.outside}/ran")
    repo.commit(**{"program.c": "int main(void) { return 0; }"})
    furlong.write("program.c", "int main(void) { return 0; }  /* a comment */")
    assert judged(furlong, "--strict", "--threshold", "0.01%") == ("same", "same_bytes", 1)
    assert len(furlong.lines("../ran")) == 4
    assert "the same bytes on the same inputs" in furlong("check", "--strict").out


@pytest.mark.parametrize("run", [
    "echo $(ls data | wc -l) ms", "test -d data/more && echo 2 ms || echo 1 ms",
    "test {round} != 0 && test -d data/more && echo 2 ms || echo 1 ms",
    "test -e warm && test -d data/more && echo 2 ms || echo 1 ms; touch warm", "echo $(git ls-files data | wc -l) ms"])
def test_what_else_a_run_can_see_of_its_checkout_is_measured(furlong, repo, run):
    furlong.campaign(run=f"cat speed > /dev/null; {run}", read=SPEED)
    repo.commit(**{"data/one": ""})
    furlong.write("data/more/two", "")
    assert judged(furlong, status=1)[0] == "worse"


def test_the_comment_names_changes_to_the_campaign_and_its_script(furlong, repo):
    furlong.campaign(run="sh bench.sh", read=SPEED, env={"THREADS": 8, "API_TOKEN": "first-secret-value"})
    repo.commit(**{"bench.sh": "cat speed"})
    repo.git("checkout", "-b", "topic")
    furlong.campaign(run="sh bench.sh", read=SPEED, env={"THREADS": 1, "API_TOKEN": "other-secret-value"},
                     threshold="50%")
    assert "changes 'env.THREADS' from 8 to 1" in comment(furlong)
    furlong.write("speed", "40 t/s")
    furlong.write("bench.sh", "cat ./speed")
    assert "edits bench.sh" in furlong("diff").out
    for text in (comment(furlong), furlong("check", "--format", "github").out):
        assert text.startswith("### ⚠️ Passed: 1 same, but the campaign changed")
        assert "adds 'threshold' as 50%" in text and "edits bench.sh" in text and "secret-value" not in text


def test_the_headline_agrees_with_an_accepted_regression(furlong, repo):
    furlong.campaign(benchmarks={"old": OLD, "steady": {"run": "sh steady.sh"}}, read=SPEED)
    repo.commit(**{"steady.sh": "echo 9 t/s"})
    repo.git("checkout", "-b", "topic")
    repo.commit("Check\n\nFurlong-Accept: benchmark=old up-to=35% more checks", speed="40 t/s",
                **{"steady.sh": "echo 9 t/s # edited"})
    assert "Passed: 1 worse and accepted, 1 same. In the others, a regression" in comment(furlong)


def test_an_error_fills_the_comment_and_leaves_no_old_page(furlong, repo):
    furlong.write("README", "New")
    furlong("diff")
    assert (furlong / "furlong.results/report/index.html").exists()
    text = comment(furlong, "--build", "echo '::error::no compiler'; false", status=2)
    assert text.startswith("### ❌ No verdict") and "no compiler" in text and "\n::error" not in text
    assert not (furlong / "furlong.results/report/index.html").exists()
    assert "No verdict" in furlong("check", "nowhere", "--format", "github", status=2).out


@pytest.mark.parametrize("build", ["cp speed program", "cp speed program; cat * > /dev/null"])
def test_an_untracked_file_does_not_hide_the_last_commit_of_the_default_branch(furlong, repo, build):
    repo.campaign(build=f"{build}; echo >> $COUNT")
    repo.commit(speed=100)
    repo.commit(speed=50)
    furlong.write("notes.txt", "An idea")
    assert "the parent" in furlong("diff", status=1).out
    assert len(repo.builds()) == 3
    runs = len(furlong.runs("--all"))
    assert furlong("diff", "--format", "json", status=1).json["comparisons"][0]["verdict"] == "worse"
    assert repo.builds() == [] and len(furlong.runs("--all")) == runs
    furlong("check", status=1)
    furlong("diff", "--base", "HEAD")


@pytest.mark.parametrize("step", ["build", "run"])
def test_the_last_commit_stays_the_base_if_its_parent_cannot_be_measured(furlong, repo, step):
    furlong.campaign(**{"benchmarks": {"old": {**OLD, step: "sh step.sh"}}, "read": SPEED})
    repo.commit(**{"step.sh": "exit 1"})
    repo.commit(**{"step.sh": "cat speed"})
    furlong.write("notes.txt", "An idea")
    answer = furlong("diff")
    assert "the parent cannot be measured" in answer.err and "the merge base" in answer.out
    furlong("check")


def test_one_that_is_used_is_the_change(furlong, repo):
    repo.campaign(build="cp speed program; test ! -e faster || cp faster program")
    repo.commit(speed=100)
    repo.commit(speed=50)
    furlong.write("faster", "75\n")
    assert furlong("diff", "--format", "json").json["comparisons"][0]["ratio"] == pytest.approx(1.5)


@pytest.mark.parametrize("edit", ["echo 1 > part", "rm part", "rm speed"])
def test_check_sees_an_edit_of_an_untracked_source_and_a_deletion(furlong, repo, edit):
    repo.campaign(build="cat speed > program; test ! -e part || cp part program")
    repo.commit(speed=100)
    furlong.write("part", "200\n")
    furlong("diff")
    furlong("check")
    furlong.sh(edit)
    assert f"out of date: {edit.split()[-1]} changed" in furlong("check", status=3).out
