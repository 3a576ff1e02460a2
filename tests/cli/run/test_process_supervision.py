"""Supervision of real processes, directly and through a command prefix."""
import ctypes
import json
import os
import re
import signal
import sys

import pytest
from harness import FURLONG, RATE, is_alive, value, wait_until


@pytest.fixture(params=[None, "nice -n 1"], ids=["direct", "prefix"])
def inside(request):
    return request.param


def three_cells(furlong, inside):
    """The second one hangs while the file 'hang' exists."""
    furlong.write("hang", "")
    furlong.campaign(matrix={"n": [1, 2, 3]}, inside=inside, read=RATE, run="""
        echo {n} >> started
        if [ {n} = 2 ] && [ -e hang ]; then echo half way; echo $$ > pid; exec sleep 400; fi
        echo rate={n}""")
    process = furlong.start("run")
    return process, furlong.pid_in("pid")


def test_much_on_stderr_and_no_final_newline(furlong, inside):
    run = furlong.one_run(run="head -c 1000000 /dev/zero | tr '\\0' x >&2; printf rate=4", read=RATE, inside=inside)
    assert value(run) == 4


def test_leftover_is_killed_before_the_next_run(furlong, inside):
    furlong.campaign(matrix={"n": [1, 2]}, inside=inside, read=RATE, run="""
        if [ -e pid ] && kill -0 $(cat pid); then exit 9; fi
        sleep 400 & echo $! > pid; echo rate=4""")
    furlong("run")
    assert [value(run) for run in furlong.runs()] == [4, 4]
    assert not is_alive(furlong.pid_in("pid"))


def test_timeout_ends_what_ignores_term_and_left_the_session(furlong, inside):
    run = furlong.one_run(1, run="trap '' TERM; setsid sleep 400 & echo $! > pid; wait", timeout="2s", inside=inside)
    assert run["status"] == "timeout"
    assert not is_alive(furlong.pid_in("pid"))


def test_timeout_sends_term_first(furlong, inside):
    furlong.one_run(1, run="trap 'echo term > got; exit' TERM; sleep 400 & wait", timeout="2s", inside=inside)
    assert furlong.lines("got") == ["term"]


def test_no_stdin_and_no_terminal(furlong, inside):
    furlong.campaign(run="cat; if (read x < /dev/tty); then exit 9; fi; echo rate=1", read=RATE, inside=inside)
    furlong.execute(["script", "-qec", "furlong run", "/dev/null"], input=b"typed\ntyped\n")
    assert "typed" not in furlong("logs").out
    assert furlong.statuses() == ["ok"]


def test_numbers_of_a_crash_are_stored_and_not_counted(furlong, inside):
    run = furlong.one_run(1, run="echo rate=999; kill -SEGV $$", read=RATE, inside=inside)
    assert (run["status"], run["signal"], run["exit_code"], value(run)) == ("crash", 11, None, 999)
    assert furlong("report", "--format", "json").json["tables"] == []


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_interrupt_keeps_finished_runs_and_resumes(furlong, inside, number):
    process, pid = three_cells(furlong, inside)
    os.killpg(process.pid, number)
    assert process.wait() == 128 + number
    assert not is_alive(pid)
    assert furlong.statuses("--all") == ["ok", "interrupted"]
    (furlong / "hang").unlink()
    furlong("run")
    assert furlong.lines("started") == ["1", "2", "2", "3"]
    assert [value(run) for run in furlong.runs()] == [1, 2, 3]


def test_interrupt_during_a_build(furlong, inside):
    furlong.campaign(build="[ -e pid ] || { echo $$ > pid; exec sleep 400; }", run="true", inside=inside)
    process = furlong.start("run")
    pid = furlong.pid_in("pid")
    process.send_signal(signal.SIGINT)
    assert (process.wait(), is_alive(pid)) == (130, False)
    furlong("run")
    assert furlong.statuses() == ["ok"]


def test_kill_ends_the_command_and_leaves_no_lock(furlong, inside):
    process, pid = three_cells(furlong, inside)
    process.kill()
    process.wait()
    wait_until(lambda: not is_alive(pid))
    assert furlong.statuses() == ["ok"]
    (furlong / "hang").unlink()
    furlong("run")
    assert furlong.lines("started") == ["1", "2", "2", "3"]


def test_status_and_logs_during_a_run(furlong):
    process, _ = three_cells(furlong, None)
    status = furlong("status", "--format", "json").json
    assert (status["cells"], status["done"], status["running"][0]["cell"]) == (3, 1, {"n": "2"})
    assert furlong.lines("furlong.results/running/stdout.log") == ["half way"]
    assert "half way" in furlong("logs", "--only", "n=2").out
    assert f"in use by another furlong (process {process.pid}" in furlong.refusal("run")


def test_a_campaign_under_nohup_outlives_its_terminal(furlong):
    furlong.campaign(run="echo $$ > pid; until test -e go; do sleep 0.05; done")
    process = furlong.start("run", prefix=["nohup"])
    furlong.pid_in("pid")
    os.killpg(process.pid, signal.SIGHUP)
    furlong.write("go", "")
    assert process.wait() == 0 and furlong.statuses() == ["ok"]


def test_child_that_kill_does_not_end(furlong, inside):
    process, pid = three_cells(furlong, inside)
    # A tracer that never collects it keeps a killed process from being reaped, as a hung driver does.
    ptrace_seize = 0x4206
    assert ctypes.CDLL(None).ptrace(ptrace_seize, pid, None, None) == 0
    process.send_signal(signal.SIGINT)
    process.wait()
    os.waitpid(pid, 0)
    log = (furlong / "background.log").read_text()
    assert f"process {pid} does not end even on KILL" in log
    assert "rate" in log.partition("even on KILL")[2], "the report follows"
    assert furlong.lines("started") == ["1", "2"]


def test_cell_that_takes_the_machine_down_twice(furlong, inside):
    for _ in range(2):
        (furlong / "pid").unlink(missing_ok=True)
        process, pid = three_cells(furlong, inside)
        process.kill()
        wait_until(lambda: not is_alive(pid))
        note = furlong / "furlong.results/running/run.json"
        note.write_text(json.dumps({**json.JSONDecoder().raw_decode(note.read_text())[0], "boot_id": "another"}))
    furlong("run", status=1)
    assert furlong.lines("started") == ["1", "2", "2", "3"]
    assert furlong.statuses() == ["ok", "lost", "ok"]


def test_peak_memory_is_each_runs_own(furlong, inside):
    furlong.campaign(matrix={"command": ["dd if=/dev/zero of=/dev/null bs=300M count=1", "true"]},
                     run="{command...}", inside=inside)
    furlong("run")
    large, small = [value(run, "peak_rss") for run in furlong.runs()]
    assert large > 300e6 and 0.3e6 < small < 3e6


def test_times_are_the_commands(furlong):
    furlong.write("spin.py", "import time\nwhile time.process_time() < 0.5: pass\n")
    furlong.campaign(matrix={"command": ["sleep 0.3", f"{sys.executable} spin.py"]}, run="{command...}")
    furlong("run")
    asleep, busy = furlong.runs()
    assert value(asleep, "wall_time") >= 0.3 and value(asleep, "user_time") < 0.2
    assert value(busy, "user_time") + value(busy, "system_time") > 0.49


def test_endless_output_is_stopped(furlong, inside):
    run = furlong.one_run(1, run="yes", output_limit="5MB", inside=inside)
    assert run["status"] == "output_limit" and "5000000 bytes" in run["evidence"]


def test_full_disk(furlong, inside):
    furlong.campaign(matrix={"size": [10, 9000000]}, run="echo rate=1; head -c {size} /dev/zero", read=RATE,
                     inside=inside)
    answer = furlong.execute(["unshare", "-rm", "sh", "-c", f"""
        mkdir disk && mount -t tmpfs -o size=2m none disk
        {FURLONG} run -o disk/r > /dev/null; status=$?
        {FURLONG} export disk/r; exit $status"""], status=2)
    assert "disk is full" in answer.err
    assert [(run["cell"], value(run)) for run in answer.json["runs"]] == [({"size": "10"}, 1)]


def test_order_of_build_hooks_and_runs(furlong, inside):
    hooks = {name: f"echo {name} >> order" for name in ["build", "setup", "prepare", "conclude", "cleanup"]}
    furlong.campaign(matrix={"g": [1, 2], "v": ["a", "b"]}, compare="v", run="echo {g}{v} >> order; echo rate=1",
                     read=RATE, inside=inside, **hooks)
    furlong("run")
    group = "setup prepare {0} conclude prepare {0} conclude cleanup "
    order = furlong.lines("order")
    assert [re.sub(r"^(\d)[ab]$", r"\1", step) for step in order] == (
        "build " + group.format(1) + group.format(2)
    ).split()
    assert {"1a", "1b", "2a", "2b"} <= set(order)


@pytest.mark.parametrize("settings, status, evidence", [
    ({"build": "echo no compiler; exit 2"}, "build_error", "no compiler"),
    ({"setup": "echo no data; exit 2"}, "setup_error", "no data"),
    ({"prepare": "false"}, "setup_error", "prepare failed"),
    ({"inside": "no-such-wrapper"}, "setup_error", "no-such-wrapper"),
    ({"run": "no-such-program"}, "runtime_error", "not found"),
    ({"run": "echo oops >&2; exit 3"}, "runtime_error", "exit status 3\noops"),
    ({"run": "echo GPU Hang; kill -ABRT $$", "failures": [{"name": "hang", "match": "Hang"}]}, "hang", "GPU Hang"),
    ({"run": "echo nothing", "read": RATE}, "incomplete", "found nothing"),
])
def test_statuses_keep_their_evidence(furlong, settings, status, evidence):
    run = furlong.one_run(1, **{"run": "true", **settings})
    assert run["status"] == status and evidence in run["evidence"]
    assert evidence.split("\n")[-1] in furlong("status").out


def test_retries_by_setting_and_by_rule(furlong):
    flaky = "echo x >> tries; [ $(wc -l < tries) -ge 3 ] || { echo Hang; exit 1; }"
    assert furlong.one_run(run=flaky, retries=2, cooldown="1ms")["attempt"] == 3
    assert furlong.statuses("--all") == ["runtime_error", "runtime_error", "ok"]
    (furlong / "tries").unlink()
    run = furlong.one_run(1, run=flaky + " ", env={"A": "1"}, retries=5,
                          failures=[{"name": "hang", "match": "Hang", "retries": 1}])
    assert (run["status"], run["attempt"]) == ("hang", 2)


def test_cooldown_separates_runs(furlong):
    furlong.campaign(matrix={"n": [1, 2]}, run="date +%s.%N >> times; echo rate={n}", read=RATE, cooldown="300ms")
    furlong("run")
    first, second = map(float, furlong.lines("times"))
    assert second - first >= 0.3
