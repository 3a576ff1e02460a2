"""furlong diff and the axis of revisions, on real repositories."""
import signal
import xml.etree.ElementTree as xml

import pytest
from harness import is_alive, value
from repository import Repository, ratios


@pytest.fixture
def repo(furlong):
    """main, which is pushed, runs at 100. The branch that is checked out runs at 80."""
    repository = Repository(furlong)
    repository.campaign()
    repository.base = repository.commit(speed=100)
    repository.git("push", "origin", "main")
    repository.git("checkout", "-b", "topic")
    repository.head = repository.commit(speed=80)
    return repository


def diff(furlong, *words, status=1, **options):
    return furlong("diff", "--format", "json", *words, status=status, **options)


def checkouts(repo):
    return sorted((repo.outside / "cache").glob("*/*/src"))


def test_a_slower_branch_fails_the_gate_and_gets_its_pictures(furlong, repo):
    before = repo.state()
    answer = diff(furlong)
    (comparison,) = answer.json["comparisons"]
    assert (comparison["baseline"], comparison["variant"]) == ({"revision": "base"}, {"revision": "head"})
    assert (comparison["verdict"], comparison["ratio"]) == ("worse", pytest.approx(0.8))
    assert {run["cell"]["revision"]: run["commit"] for run in furlong.runs()} == {"base": repo.base, "head": repo.head}
    for name in ["heatmap_summary.png", "heatmap_summary.txt", "heatmap_data.csv", "index.html"]:
        assert (furlong / "furlong.results/report" / name).stat().st_size > 0
    assert repo.state() == before and repo.git("status", "--porcelain") == ""
    assert len({len(str(path)) for path in checkouts(repo)}) == 1 and len(checkouts(repo)) == 2
    assert furlong("check", "--format", "json", status=1).json["comparisons"] == [comparison]


def test_a_second_diff_builds_nothing_and_an_edit_builds_only_the_head(furlong, repo):
    diff(furlong, "--max-rounds", "3", status=3)
    assert repo.builds() == ["100", "80"]
    diff(furlong, "--max-rounds", "3", status=3)
    assert len(furlong.runs()) == 6
    rounds = diff(furlong).json["comparisons"][0]["rounds"]
    diff(furlong)
    old = {run["id"] for run in furlong.runs()}
    assert repo.builds() == [] and len(old) == 2 * rounds > 6

    furlong.write("speed", "120\n")
    assert ratios(diff(furlong, status=0)) == {"head": 1.2}
    assert repo.builds() == ["120"]
    fresh = [run["cell"]["revision"] for run in furlong.runs() if run["id"] not in old]
    assert fresh.count("base") == fresh.count("head") >= 7


def test_a_file_that_was_only_touched_leaves_the_index_as_it_is(furlong, repo):
    furlong.sh("touch -d yesterday furlong.yaml")
    before = repo.state()
    diff(furlong)
    furlong("check", status=1)
    assert repo.state() == before


def test_the_base_is_shown_as_it_ran_beside_the_present_head(furlong, repo):
    repo.campaign(run="echo rate=$(($(cat program) * $(cat $COUNT.drift)))")
    for drift, speed in [(1, 80), (1, 70), (2, 60)]:
        (repo.outside / "builds.txt.drift").write_text(str(drift))
        furlong.write("speed", str(speed))
        (comparison,) = diff(furlong).json["comparisons"]
    assert comparison["variant_value"] == 120 and comparison["baseline_value"] == 200


def test_uncommitted_edits_are_measured_and_labelled_and_left_alone(furlong, repo):
    repo.campaign(run="echo rate=$(($(cat program) + $(cat extra ignored staged 2>/dev/null | wc -l)))")
    repo.commit(**{".gitignore": "ignored"})
    furlong.write("speed", "1\n")
    repo.git("stash")
    for name, text in [("speed", "48"), ("extra", "x"), ("ignored", "x"), ("staged", "x")]:
        furlong.write(name, text + "\n")
    repo.git("add", "staged")
    before = repo.state()
    answer = furlong("diff", status=1)
    assert "-50.0%" in answer.out and "with uncommitted changes" in answer.out
    assert "1 untracked file: extra" in answer.err
    assert "with uncommitted changes" in furlong("report").out
    assert repo.git("rev-parse", "HEAD") + "-dirty" in {run["commit"] for run in furlong.runs()}
    assert repo.state() == before


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_was_told_to_overlook_and_a_deleted_file_count(furlong, repo, flag):
    repo.campaign(run="test ! -e doomed; echo rate=$(cat program)")
    repo.commit(doomed="x")
    repo.git("update-index", flag, "speed")
    furlong.write("speed", "50\n")
    (furlong / "doomed").unlink()
    assert ratios(diff(furlong)) == {"head": 0.5}


def test_the_campaign_file_and_furlongs_own_output_are_no_part_of_the_head(furlong, repo):
    furlong.sh("furlong diff --outdir pictures > out.txt 2> err.txt", status=1)
    repo.builds()
    repo.campaign(threshold="3%")
    furlong.sh("furlong diff --outdir pictures > out.txt 2> err.txt", status=1)
    assert repo.builds() == [] and "uncommitted" not in (furlong / "out.txt").read_text()
    assert (furlong / "pictures/heatmap_summary.png").exists()


def test_the_same_tree_passes_without_a_build(furlong, repo):
    repo.commit(speed=100)
    assert "same tree" in furlong("diff").out
    assert diff(furlong, status=0).json["passed"]
    assert xml.fromstring(furlong("diff", "--format", "junit").out).get("failures") == "0"
    assert repo.builds() == []
    assert ratios(diff(furlong, "--variant", "again", status=0)) == {"head": 1, "again": 1}
    assert repo.builds() == ["100"]


def test_flags_stand_in_for_a_campaign_file(furlong, repo):
    repo.git("rm", "furlong.yaml")
    assert "--run" in furlong.refusal("diff")
    furlong.write("../rate.yaml", "read: {regex: '(?P<speed>.+)'}")
    answer = diff(furlong, "--build", "cp speed program", "--run", "echo $(cat program) t/s", "--read", "../rate.yaml")
    assert ratios(answer) == {"head": 0.8}


def test_a_head_that_does_not_build_fails_the_gate_and_a_base_is_an_error(furlong, repo):
    repo.campaign(build="grep -q 100 speed || { echo 'speed:1: error: too slow'; seq 9; exit 2; }; cp speed program")
    before = repo.state()
    (failure,) = diff(furlong).json["failures"]
    assert failure["status"] == "build_error" and "error: too slow" in failure["evidence"]
    assert len(checkouts(repo)) == 1
    message = furlong.refusal("diff", "--base", "topic", "--head", "main")
    assert "revision=base does not build" in message and "error: too slow" in message
    assert repo.state() == before


@pytest.mark.parametrize("sign", [signal.SIGINT, signal.SIGKILL])
def test_a_half_done_build_is_never_taken_for_finished(furlong, repo, sign):
    repo.commit(**{".gitignore": "background.log"})
    repo.campaign(build="test ! -e program; echo 1 > program; test -e $COUNT.go || { echo $$ > $COUNT; sleep 300; }; "
                        "cp speed program")
    before = repo.state()
    process = furlong.start("diff")
    builder = furlong.pid_in("../builds.txt")
    process.send_signal(sign)
    assert process.wait() == (130 if sign == signal.SIGINT else -9)
    assert sign == signal.SIGKILL or not is_alive(builder)
    assert repo.state() == before
    furlong.write("../builds.txt.go", "")
    assert ratios(diff(furlong)) == {"head": 0.8}


def test_the_base_is_the_merge_base_unless_it_is_named(furlong, repo):
    repo.git("checkout", "main")
    repo.commit(speed=160)
    repo.git("push", "origin", "main")
    repo.git("checkout", "topic")
    assert ratios(diff(furlong)) == ratios(diff(furlong, "--base-branch", "main")) == {"head": 0.8}
    assert ratios(diff(furlong, "--base", "main")) == {"head": 0.5}
    assert ratios(diff(furlong, "--base", "topic", "--head", "main", status=0)) == {"head": 2}
    assert "no commit 'mian'" in furlong.refusal("diff", "--base-branch", "mian")


def test_the_default_branch_is_the_remotes_and_then_develop(furlong, repo):
    repo.git("branch", "develop")
    repo.commit(speed=40)
    assert ratios(diff(furlong)) == {"head": 0.4}
    repo.git("remote", "remove", "origin")
    assert ratios(diff(furlong)) == {"head": 0.5}


@pytest.mark.parametrize("ref", ["refs/pull/7/head", "refs/merge-requests/7/head"])
def test_a_pull_request_meets_its_merge_base_and_is_fetched_again_when_amended(furlong, repo, ref):
    other = repo.clone("other")
    other.sh(f"""echo 200 > speed; git commit -am Faster; git push origin main
                 git checkout -b request; echo 100 > speed; git commit -am Request; git push origin HEAD:{ref}
                 git checkout main; echo 400 > speed; git commit -am Later; git push origin main""")
    before = repo.state()
    assert ratios(diff(furlong, "--pr", "7", "--variant", "again")) == {"head": 0.5, "again": 0.5}
    other.sh(f"git checkout request; echo 50 > speed; git commit -a --amend -m Again; git push -f origin HEAD:{ref}")
    assert ratios(diff(furlong, "--pr", "7")) == {"head": 0.25}
    assert "neither refs/pull/8/head" in furlong.refusal("diff", "--pr", "8")
    assert repo.state() == before


def test_a_shallow_clone_is_told_how_to_deepen_and_is_not_compared_with_the_tip(furlong, repo):
    repo.git("checkout", "main")
    repo.commit(speed=160)
    repo.git("push", "origin", "main", "topic")
    shallow = repo.clone("shallow", "--depth=1", "--no-single-branch", "--branch=topic")
    message = shallow.refusal("diff")
    assert "no merge base" in message and "git fetch --unshallow" in message
    assert ratios(diff(shallow, "--base", "main")) == {"head": 0.5}
    shallow.sh("git fetch --unshallow")
    assert ratios(diff(shallow)) == {"head": 0.8}


def test_it_works_from_a_subfolder_of_a_linked_worktree_and_from_a_hook(furlong, repo):
    linked = repo.outside / "linked: tree"
    repo.git("worktree", "add", "-b", "linked", linked)
    repo.git("tag", "v1", "main")
    (linked / "new/bench").mkdir(parents=True)
    (linked / "new/bench/input.txt").write_text("1")
    furlong.campaign(linked / "new/bench/furlong.yaml", matrix={"input": {"files": "*.txt"}},
                     build="git describe --tags > {source}/version; cp ../../speed program",
                     run="grep -q ^v1 ../../version; test $PWD = {source}/new/bench; echo $(cat program) t/s {input}",
                     read={"regex": r"(?P<speed>\d+ t/s) .*/linked: tree/new/bench/input.txt"})
    hook = {**furlong.env, "GIT_DIR": str(furlong / ".git"), "GIT_INDEX_FILE": ".git/index"}
    assert ratios(diff(furlong, cwd=linked / "new/bench", env=hook)) == {"head": 0.8}
    assert len(repo.git("worktree", "list").splitlines()) == 2


def test_each_build_sees_its_own_submodule_commit(furlong, repo):
    furlong.sh("""git init ../library; cd ../library; echo 100 > speed; git add .; git commit -m One; cd -
                  git submodule add ../library lib""")
    repo.campaign(build="cp lib/speed program")
    first = repo.commit()
    furlong.sh("cd ../library; echo 25 > speed; git commit -am Two; cd -; git -C lib pull")
    repo.commit()
    repo.git("push", "origin", "topic")
    before = repo.state()
    assert ratios(diff(furlong, "--base", first)) == {"head": 0.25}
    assert repo.state() == before
    furlong.write("lib/speed", "10\n")
    assert ratios(diff(furlong, "--base", first)) == {"head": 0.1}
    without_submodules = repo.clone("plain", "--branch=topic")
    assert ratios(diff(without_submodules, "--base", first)) == {"head": 0.25}


def test_build_arguments_go_to_the_right_builds(furlong, repo):
    diff(furlong, "--cmake-args", "-DA=1 -DB='x y'", "--branch-args=-DHEAD", "--variant-args", "other::-DOTHER=a:b")
    assert repo.builds() == ["100 -DA=1 -DB=x y", "80 -DA=1 -DB=x y -DHEAD", "80 -DA=1 -DB=x y -DOTHER=a:b"]
    for flag in ("--build-args=-O3", "--branch-args=-O3", "--variant=fast::-O3"):
        assert "no command uses them" in furlong.refusal("diff", flag, "--build", "cp speed program")


def test_a_variants_environment_arrives_whole_and_only_at_run_time(furlong, repo):
    repo.campaign(env={"C": "plain"}, build='test -z "$A"; cp speed program',
                  run='echo "rate=$(cat program) [$A][$B][$C][$D]"')
    diff(furlong, "--variant", r"v:A=0,1,B=x y {here} $HOME,C=a\:b\,D=c")
    assert "[0,1][x y {here} $HOME][a:b,D=c][]" in furlong("logs", "--only", "revision=v").out
    assert "[][][plain][]" in furlong("logs", "--only", "revision=head").out
    assert "second colon" in furlong.refusal("diff", "--variant", "v:-DX")
    assert "is taken" in furlong.refusal("diff", "--variant", "head:A=1")


def test_iterations_suite_and_build_config_and_their_defaults_in_the_file(furlong, repo):
    repo.campaign(vars={"suite": "all", "build_config": "plain"}, build="echo {build_config} >> $COUNT",
                  run="echo {suite} rate=$(cat speed)", diff={"iterations": 8, "suite": "some", "outdir": "../seen"})
    assert diff(furlong).json["comparisons"][0]["rounds"] == 8 and "some rate" in furlong("logs").out
    assert (repo.outside / "seen/heatmap_data.csv").exists()
    repo.builds()
    answer = diff(furlong, "--iterations", "9", "--suite", "few", "--build-config", "fast")
    assert answer.json["comparisons"][0]["rounds"] == 9
    assert "few rate" in furlong("logs").out and repo.builds() == ["fast", "fast"]


def test_finished_builds_stand_for_the_build_folder(furlong, repo):
    repo.campaign(build="cp speed {build}/program; cat speed >> $COUNT", run="echo rate=$(cat {build}/program)")
    furlong.write("../old/program", "400")
    furlong.write("../new/program", "#!\n").write_text("40")
    assert ratios(diff(furlong, "--baseline-dir", "../old")) == {"head": 0.2} and repo.builds() == ["80"]
    both = ["--baseline-dir", "../old", "--branch-dir", "../new"]
    assert ratios(diff(furlong, *both)) == {"head": 0.1} and repo.builds() == []
    furlong.write("../new/program", "200")
    assert ratios(diff(furlong, *both)) == {"head": 0.5}
    assert "no folder" in furlong.refusal("diff", "--branch-dir", "nowhere")


def test_skip_build_rebuild_and_clean(furlong, repo):
    assert "no cached build" in furlong.refusal("diff", "--skip-build")
    diff(furlong)
    repo.builds()
    diff(furlong, "--skip-build")
    assert repo.builds() == []
    diff(furlong, "--rebuild")
    assert repo.builds() == ["100", "80"]
    runs = furlong.runs()
    furlong("clean")
    assert checkouts(repo) == [] and furlong.runs() == runs
    assert "no cached build" in furlong.refusal("diff", "--skip-build")


def test_a_rebuild_that_gives_other_programs_is_measured_again(furlong, repo):
    repo.campaign(build="cat speed $COUNT.compiler > program; chmod +x program", run="echo rate=$(head -1 program)")
    seen = []
    for compiler in ["old", "old", "new"]:
        furlong.write("../builds.txt.compiler", compiler)
        diff(furlong, "--rebuild")
        seen.append({run["id"] for run in furlong.runs()})
    assert seen[0] == seen[1] and not seen[1] & seen[2]


def test_a_build_script_in_the_working_tree_belongs_to_the_cached_build(furlong, repo):
    repo.campaign(build="sh {here}/../build.sh")
    furlong.write("../build.sh", "cp speed program")
    assert ratios(diff(furlong)) == {"head": 0.8}
    furlong.write("../build.sh", "echo 5 > program")
    assert ratios(diff(furlong, status=0)) == {"head": 1}


@pytest.mark.parametrize("flag, side, ratio", [
    ("--skip-baseline", "base", 0.5), ("--skip-develop", "base", 0.5), ("--skip-branch", "head", 0.4)])
def test_a_skipped_side_keeps_its_stored_runs(furlong, repo, flag, side, ratio):
    assert f"holds no run of {side}" in furlong.refusal("diff", flag)
    diff(furlong)
    stored = furlong.runs("--only", f"revision={side}")
    moved = repo.commit(speed=200)
    repo.commit(speed=50)
    repo.builds()
    answer = diff(furlong, flag, *(["--base", moved] if side == "head" else []))
    assert ratios(answer) == {"head": ratio} and not answer.json["comparisons"][0]["paired"]
    assert furlong.runs("--only", f"revision={side}") == stored and len(repo.builds()) == 1


def test_the_campaigns_own_axes_are_each_compared_across_revisions(furlong, repo):
    repo.campaign(matrix={"factor": [1, 2]}, include=[{"factor": 3}], compare="factor", setup="test $PWD = {here}",
                  run="echo rate=$(($(cat program) * {factor}))")
    comparisons = diff(furlong).json["comparisons"]
    assert sorted(c["variant_value"] for c in comparisons) == [80, 160, 240] and len(repo.builds()) == 2


def test_an_axis_of_revisions_builds_each_once_before_anything_runs(furlong, repo):
    repo.campaign(matrix={"version": {"revisions": ["main", {"name": "new", "value": "topic"}]}, "n": [1, 2]},
                  run="echo {version.commit} >> $COUNT; echo rate=$(cat program)")
    furlong.write("speed", "1\n")
    furlong("run")
    assert repo.builds() == ["100", "80", repo.base, repo.base, repo.head, repo.head]
    assert {run["cell"]["version"]: value(run) for run in furlong.runs()} == {"main": 100, "new": 80}
    assert "4 done" in furlong("plan").out
    repo.commit(speed=60)
    assert furlong("plan").out.count("the revision changed") == 2
    repo.campaign(matrix={"version": {"revisions": ["main", "nowhere"]}})
    assert "furlong.yaml:" in furlong.refusal("plan")


def test_outside_a_repository_it_says_so(furlong):
    furlong.env["GIT_CEILING_DIRECTORIES"] = str(furlong.folder.parent)
    assert "not in a git working tree" in furlong.refusal("diff", "--run", "true")


def test_stored_runs_of_another_command_are_refused(furlong, repo):
    diff(furlong)
    diff(furlong, "--skip-baseline")
    repo.campaign(run="echo rate=$(cat program) again")
    assert "stored runs of base were made, the command changed" in furlong.refusal("diff", "--skip-baseline")


def test_an_undone_change_leaves_no_verdict_behind(furlong, repo):
    diff(furlong)
    furlong.write("speed", "100\n")
    diff(furlong, status=0)
    assert furlong.runs() == [] and not (furlong / "furlong.results/report/index.html").exists()
    furlong.write("speed", "80\n")
    assert "nothing to run" in diff(furlong).err


def test_a_skipped_base_is_one_commit(furlong, repo):
    repo.campaign(matrix={"n": [1, 2]})
    repo.commit(speed=80, other="file")
    diff(furlong)
    diff(furlong, "--base", repo.head, "--only", "n=1", status=0)
    assert "the last stored runs of that side" in furlong.refusal("diff", "--skip-baseline", "--base", repo.base)
    answer = diff(furlong, "--skip-baseline", status=3)
    assert [(c["keys"]["n"], c["ratio"]) for c in answer.json["comparisons"]] == [("1", 1)]


def test_a_selected_side_is_still_compared_with_the_base(furlong, repo):
    assert ratios(diff(furlong, "--variant", "again", "--only", "revision=again")) == {"again": 0.8}


def test_a_skipped_side_is_that_of_the_last_diff(furlong, repo):
    for speed, status in [(100.5, 0), (50, 1), (100.5, 0), ("broken", 1)]:
        furlong.write("speed", f"{speed}\n")
        diff(furlong, status=status)
        diff(furlong, "--skip-branch", status=status)


@pytest.mark.parametrize("file, told", [("driver.sh", "script"), ("inputs/a", "input file")])
def test_a_skipped_side_is_refused_if_anything_else_has_changed(furlong, repo, file, told):
    furlong.write("driver.sh", "echo rate=$(cat program)\n")
    furlong.write("inputs/a", "")
    repo.campaign(matrix={"input": {"files": "inputs/*"}}, run="sh {here}/driver.sh {input}")
    diff(furlong)
    diff(furlong, "--skip-baseline")
    furlong.sh(f"echo >> {file}")
    assert f"the {told} changed, so they cannot" in furlong.refusal("diff", "--skip-baseline")


def test_a_deleted_file_does_not_keep_the_verdict_of_an_older_head(furlong, repo):
    repo.campaign(matrix={"input": {"files": "inputs/*"}})
    repo.commit(**{"inputs/a": "", "inputs/b": ""})
    diff(furlong)
    furlong.sh("rm inputs/b; echo 100 > speed")
    assert [c["keys"]["input"] for c in diff(furlong, status=0).json["comparisons"]] == ["a"]
