"""Every stage of a pipeline counts, and all else in a script means what it meant."""
import random
import subprocess

import pytest
from harness import RATE

SHELLS = [None, "bash -e"]


def ran(furlong, script, shell=None):
    """The exit status and the output."""
    furlong.campaign(run=script, shell=shell)
    furlong("run", "--fresh", status=None)
    (run,) = furlong.runs()
    logs = sorted((furlong / "furlong.results/logs").rglob("stdout*"), key=lambda path: path.stat().st_mtime_ns)
    return run["exit_code"], logs[-1].read_text() if logs else ""


@pytest.mark.parametrize("shell", SHELLS)
@pytest.mark.parametrize("script, status, output", [
    ("false | cat", 1, ""),
    ("echo a | sh -c 'cat; exit 7' | cat", 7, "a\n"),
    ("sh -c 'kill -SEGV $$' | cat; echo later", 139, ""),
    ("exec false | cat", 1, ""),
    ("{ false; echo b; } | cat", 1, ""),
    ("for i in 1 2; do echo $i; exit 3; done | cat", 3, "1\n"),
    ("f() { false | cat; }\nf", 1, ""),
    ('x="$(false | cat)"', 1, ""),
    ("false | # why\n\n cat", 1, ""),
    ("case b in a|b) false | cat ;; esac", 1, ""),
    ("false <<E | cat\nit's | not ) code\nE\n", 1, ""),
    ("exec 9> nine 8> eight; false | cat", 1, ""),
    ("false | cat || echo caught $?", 0, "caught 1\n"),
    ("if false | cat; then echo yes; else echo no; fi", 0, "no\n"),
    ("! false | cat && echo turned", 0, "turned\n"),
    ("{ grep x /dev/null || true; } | wc -l", 0, "0\n"),
    ("yes | head -n 1 && echo on", 0, "y\non\n"),
    ("while :; do echo y; done | head -n 1", 0, "y\n"),
    ("true | sh -c 'kill -PIPE $$'", 141, ""),
])
def test_the_status_of_a_pipeline(furlong, shell, script, status, output):
    assert ran(furlong, script, shell) == (status, output)


PIECES = [
    "echo 'a | b' \"c | $(echo d | tr d e)\" f\\|g | cat",
    "cat <<-'E' | tr a b\n\ta $( | '\n\tE",
    "cat <<A <<B | sort\n1\nA\n2\nB",
    "x=$(case a in (a|b) echo c | cat;; esac); echo ${x:-|} $((1 | 2)) ${#x}",
    "echo a >| f; cat < f | while read w; do echo $w | cat; done 2>&1 | cat >&1",
    "(exit 4) || echo $? | cat",
    "set -- p q; echo \"$@\" | { cat; echo $2; }",
    "true | sleep 30 & kill $!",
    "echo `echo a | cat` # | not a stage",
    "(IFS=0; echo a \\\n | (cat))",
    "g()\n{\n  echo done | cat\n}\ng | cat",
    "if true | true; then echo fi | cat; elif :; then :; fi | cat",
    "for w in do a; do echo $w; done | sort -r",
    "exec 8> g; echo h | cat >&8; cat g",
]
OF_BASH = ["a=(1 2); [[ b =~ (a|b) ]] && echo ${a[1]} $'|' | cat", "cat <(echo a | cat) - <<< b | cat",
           "for ((i = 0; i < 2; i++)); do echo $i; done | cat", "function h { echo h | cat; }; h &> o; cat o",
           "echo a |& cat", "true | true; echo ${PIPESTATUS[1]}"]


@pytest.mark.parametrize("shell", SHELLS)
@pytest.mark.parametrize("seed", range(6))
def test_a_script_that_works_prints_what_it_would_have(furlong, shell, seed):
    pieces = PIECES + (OF_BASH[:4] if shell else [])
    script = "\n".join(random.Random(seed).sample(pieces, len(pieces)) if seed else pieces)
    script += "\n" + (OF_BASH[seed] if shell else "")
    wanted = subprocess.run([*(shell or "sh -e").split(), "-c", script], cwd=furlong.folder, capture_output=True,
                            text=True, check=True).stdout
    assert ran(furlong, script, shell) == (0, wanted)
    if seed < 4:  # so the script was understood, and not passed over
        assert ran(furlong, script + "\nfalse | cat", shell) == (1, wanted)


@pytest.mark.parametrize("setting, status", [("build", "build_error"), ("setup", "setup_error"),
                                             ("prepare", "setup_error"), ("conclude", "setup_error")])
def test_it_holds_for_builds_and_hooks(furlong, setting, status):
    run = furlong.one_run(status=1, run="echo rate=1", read=RATE, **{setting: "false | tee log"})
    assert run["status"] == status and "every stage of a pipeline counts" in run["evidence"]


def test_it_holds_for_time(furlong):
    furlong.write("data", "1\n")
    assert "runtime_error" in furlong("time", "-r", "2", "sort data | wc -l", "sort dta | wc -l", status=1).out
    furlong("time", "-r", "2", "false; yes | head -n 1000")
