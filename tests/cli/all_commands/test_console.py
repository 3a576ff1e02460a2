"""Help, progress and colour."""
import os
import re
import signal

from harness import RATE


def on_terminal(furlong, command):
    return furlong.execute(["script", "-qec", command, "/dev/null"], env={**furlong.env, "TERM": "xterm"}).out


def test_every_command_has_help_with_an_example(furlong):
    commands = re.findall(r"^  (\w+)  +[A-Z]", furlong("--help").out, re.M)
    assert {"init", "plan", "run", "status", "logs", "import", "export", "report"} <= set(commands)
    for command in commands:
        assert re.search(rf"Examples?:\n  furlong {command}", furlong(command, "--help").out)


def test_long_help_starts_with_a_few_options_and_groups_the_rest(furlong):
    for command in re.findall(r"^  (\w+)  +[A-Z]", furlong("--help").out, re.M):
        shown = furlong(command, "--help").out
        groups = shown[shown.index("Options:\n"):].split("\n\n")
        assert "Other options" not in shown and all(len(line) <= 80 for line in "\n".join(groups).splitlines())
        assert all(len(re.findall(r"^  (?:-\w, |    )--", group, re.M)) <= 12 for group in groups), command
    first = furlong("diff", "--help").out.split("Options:\n")[1].split("\n\n")[0]
    assert "--build COMMAND" in first and "--skip-build" not in first


def test_slips_get_a_suggestion(furlong):
    assert "did you mean 'report'?" in furlong.refusal("reprot")
    assert "did you mean '--fresh'?" in furlong.refusal("run", "--frsh")
    assert "furlong init" in furlong.refusal("run")
    assert "no results in furlong.results" in furlong.refusal("report")


def test_init_runs_and_never_overwrites(furlong):
    furlong("init")
    assert "Winner" in furlong("run", "--rounds", "1").out
    furlong.write("furlong.yaml", "mine")
    assert "exists already" in furlong.refusal("init") and furlong.lines("furlong.yaml") == ["mine"]


def test_progress_is_lines_in_a_pipe_and_a_bar_on_a_terminal(furlong):
    furlong.campaign(matrix={"n": [1, 2]}, run="sleep 0.15 # {n}")
    answer = furlong("run")
    assert re.search(r"^\[1/2\] ok furlong n=1 \(.* left\)$", answer.err, re.M)
    assert "\x1b" not in answer.out + answer.err and "[1/2]" not in answer.out
    screen = on_terminal(furlong, "furlong run --fresh")
    assert re.search(r"\r.*█.*░.* 1/2 · .* left · furlong n=2", screen) and "\x1b[1m" in screen
    assert not re.search(r"\x1b\[[\d;]*m", on_terminal(furlong, "NO_COLOR=1 furlong run --fresh"))


def test_progress_counts_the_comparisons_that_are_undecided(furlong):
    # One variant is twice as good in each round, and two swing to both sides of the baseline.
    furlong.write("rate.sh", """
        case $1 in base) echo rate=100;; double) echo rate=200;; *) echo rate=$((50 + $2 % 2 * 150));; esac
    """)
    furlong.campaign(matrix={"v": ["base", "double", "swing", "sway"]}, baseline={"v": "base"}, rounds=20,
                     run="sh rate.sh {v} {round}", read=RATE, metrics={"rate": {"better": "higher"}})
    assert re.search(r": 20 rounds, .*, 2 of 3 undecided$", furlong("run").err, re.M)


def test_import_counts_its_files_on_a_terminal(furlong):
    furlong.write("a.log", "BenchmarkSort-8 \t 100\t 5.5 ns/op\nPASS\n")
    assert "\rread 1 of 1 file\x1b[K\r\x1b[Kimported 1 log" in on_terminal(furlong, "furlong import a.log --read go")


def test_each_action_of_history_has_its_own_help(furlong):
    shown = furlong("history", "accept", "--help").out
    assert "Usage: furlong history accept [OPTIONS] COMMIT" in shown and "--reason" in shown and "--prove" not in shown
    assert "--prove does not go with 'history show'" in furlong.refusal("history", "show", "--prove")


def test_ctrl_c_ends_a_step_that_never_looks_for_it(furlong):
    os.mkfifo(furlong / "slow.yaml")
    furlong.env["TMPDIR"] = str(furlong.folder)
    process = furlong.start("time", "--read", "slow.yaml", "true")
    with open(furlong / "slow.yaml", "w"):  # which returns once furlong is reading it
        assert list(furlong.folder.glob("furlong-*"))
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    assert "interrupted" in furlong.lines("background.log")[-1] and not list(furlong.folder.glob("furlong-*"))
