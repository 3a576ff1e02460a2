"""diff with Git LFS, and with the hooks that newer versions of git take from their configuration."""
import pytest
from harness import conda
from repository import Repository, ratios


@pytest.fixture
def repo(furlong):
    furlong.env["PATH"] = f"{conda('git', 'git=2.56')}:{conda('git-lfs', 'git-lfs')}:{furlong.env['PATH']}"
    return Repository(furlong)


def with_large_file(furlong, repo, *options):
    repo.git("lfs", "install", "--skip-repo", *options)
    repo.git("lfs", "track", "*.bin")
    repo.campaign(build="git diff --quiet", run="echo rate=$(wc -c < data.bin)")
    furlong.write("data.bin", bytes(4000))
    repo.commit()
    furlong.write("data.bin", bytes(2000))


@pytest.mark.parametrize("options, setting", [
    ([], None), (["--skip-smudge"], None), ([], ("lfs.fetchexclude", "*")), ([], ("lfs.storage", "elsewhere"))])
def test_each_side_has_its_large_files_and_the_repository_gains_none(furlong, repo, options, setting):
    if setting:
        repo.git("config", *setting)
    with_large_file(furlong, repo, *options)
    furlong.write("untracked.bin", bytes(3000))
    before = repo.state()
    assert ratios(furlong("diff", "--format", "json", status=1)) == {"head": 0.5}
    assert repo.state() == before


def test_an_edit_of_the_same_size_is_not_stored_in_the_repository(furlong, repo):
    with_large_file(furlong, repo)
    furlong.write("data.bin", b"x" * 4000)
    before = repo.state()
    furlong("diff")
    assert repo.state() == before


def test_a_large_file_that_is_not_here_is_refused(furlong, repo):
    with_large_file(furlong, repo, "--skip-smudge")
    furlong.sh("rm -r .git/lfs/objects")
    assert "revision=base uses data.bin, which is only a Git LFS pointer" in furlong.refusal("diff")


def test_configured_hooks_do_not_run(furlong, repo):
    repo.campaign()
    repo.commit(speed=100)
    for scope, name in [("--local", "note"), ("--global", "a=b.c")]:
        repo.git("config", scope, f"hook.{name}.command", f"echo ran >> {repo.outside}/hooks.txt; :")
        for event in ("post-index-change", "reference-transaction"):
            repo.git("config", scope, "--add", f"hook.{name}.event", event)
    furlong.write("speed", "50\n")
    furlong("diff", status=1)
    assert furlong.lines("../hooks.txt") == []
    repo.git("add", "speed")
    assert furlong.lines("../hooks.txt")
