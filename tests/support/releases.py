"""The programs of earlier releases, built from this repository's history."""
import fcntl
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from harness import ROOT

# Oldest first, by full hash, since a remote gives out nothing by a short one. Add each release; never remove one.
RELEASES = ["5e6638c97ee5e59f219364bf3ceb2e4e12d428dd", "9ae462756913666b57672c729d8aa3551eff93ad"]
# The first one has no history, tune, keep or summary.
LATER_RELEASES = RELEASES[1:]
CACHE = ROOT / "build/releases"


def short(commit):
    return commit[:7]


def program_of(commit):
    """FURLONG_RELEASE_ and the short hash, as a variable, may name a program that is built already."""
    given = os.environ.get(f"FURLONG_RELEASE_{short(commit)}")
    if given:
        return Path(given).resolve()
    program = CACHE / short(commit) / "furlong"
    program.parent.mkdir(parents=True, exist_ok=True)
    with open(program.with_name("lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # pytest's workers would each build it
        if not program.exists():
            fetch(commit)
            build(commit, program)
    return program


def git(*words):
    return subprocess.run(["git", "-C", ROOT, *words], capture_output=True, text=True, stdin=subprocess.DEVNULL,
                          env={**os.environ, "GIT_TERMINAL_PROMPT": "0"})


def fetch(commit):
    def is_here():
        return git("cat-file", "-e", f"{commit}^{{commit}}").returncode == 0

    complaint = "" if is_here() else git("fetch", "--no-tags", "origin", commit).stderr
    if not is_here():
        raise RuntimeError(
            f"the release {short(commit)} is not in {ROOT}, and origin did not give it; use a full clone "
            f"('git fetch --unshallow'), or name its program in FURLONG_RELEASE_{short(commit)}\n{complaint}")


def build(commit, program):
    """Unoptimised and in unity files, which compiles quickest. Only a whole program enters the cache."""
    with tempfile.TemporaryDirectory(dir=program.parent) as folder:
        steps = [["git", "-C", ROOT, "archive", "--prefix=source/", f"--output={folder}/source.tar", commit],
                 ["tar", "-xf", "source.tar"],
                 ["cmake", "-S", "source", "-B", "build", "-G", "Ninja", "-DFURLONG_TESTS=OFF",
                  "-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_CXX_FLAGS_RELEASE=-O0", "-DCMAKE_EXE_LINKER_FLAGS=-s",
                  "-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0"],
                 ["cmake", "--build", "build", "--target", "furlong", "--parallel", str(len(os.sched_getaffinity(0)))]]
        for words in steps:
            done = subprocess.run(words, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
            if done.returncode != 0:
                raise RuntimeError(f"the release {short(commit)} does not build:\n{done.stdout[-4000:]}")
        shutil.move(Path(folder) / "build/furlong", program)
