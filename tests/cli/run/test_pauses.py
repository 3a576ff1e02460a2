"""A run that was suspended is no measurement."""
import contextlib
import ctypes
import os
import signal

import pytest
from harness import RATE, wait_until

# A CONT is all that the launcher, the command's parent, ever sees of a pause.
PAUSE = "kill -CONT $PPID; sleep 400"
# A line for each run, and a traced one may turn out to be the warm-up.
GO = b"go\n" * 10


def wait_for_state(pid, state):
    wait_until(lambda: f") {state} " in open(f"/proc/{pid}/stat").read())


@contextlib.contextmanager
def kept_off_the_cpu(pid):
    """As a busy machine would keep it: with no signal that it could notice."""
    seize, interrupt, detach = 0x4206, 0x4207, 17
    ptrace = ctypes.CDLL(None).ptrace
    wait_for_state(pid, "S")
    assert ptrace(seize, pid, None, None) == 0 and ptrace(interrupt, pid, None, None) == 0
    os.waitpid(pid, 0)
    try:
        yield
    finally:
        ptrace(detach, pid, None, None)


def stop_and_continue(pids):
    for pid in pids:
        os.kill(pid, signal.SIGSTOP)
    for pid in pids:
        wait_for_state(pid, "T")
    for pid in reversed(pids):  # the launcher ends its command as soon as it wakes
        os.kill(pid, signal.SIGCONT)


@pytest.mark.parametrize("who, statuses", [(["furlong", "launcher", "command"], ["lost", "ok"]),
                                           (["command"], ["lost", "ok"]), (["furlong"], ["ok"])])
def test_a_suspended_run_is_lost_and_repeated(furlong, who, statuses):
    furlong.campaign(run="echo $PPID > launcher; echo $$ > command; read line < gate; echo rate=1", read=RATE)
    os.mkfifo(furlong / "gate")
    process = furlong.start("run")
    pids = {"command": furlong.pid_in("command"), "launcher": furlong.pid_in("launcher"), "furlong": process.pid}
    stop_and_continue([pids[name] for name in who])
    with open(furlong / "gate", "r+b", buffering=0) as gate:
        gate.write(GO)
        assert process.wait() == 0
    assert furlong.statuses("--all") == statuses and furlong.statuses() == ["ok"]


def test_a_pause_is_seen_when_the_command_has_ended_before_the_launcher_wakes(furlong):
    furlong.campaign(run="echo $PPID > launcher; echo $$ > command; read line < gate")
    os.mkfifo(furlong / "gate")
    process = furlong.start("run")
    command = furlong.pid_in("command")
    with open(furlong / "gate", "r+b", buffering=0) as gate:
        with kept_off_the_cpu(furlong.pid_in("launcher")):
            stop_and_continue([command])
            gate.write(GO)
            wait_for_state(command, "Z")
        assert process.wait() == 0
    assert furlong.statuses("--all") == ["lost", "ok"]


def test_many_pauses_block_no_cell_and_use_up_no_retry(furlong):
    furlong.campaign(matrix={"v": ["a", "b"]}, compare="v", rounds=4, retries=1, run=f"""
        if test {{v}} = a; then
          if mkdir {{round}}.once || mkdir {{round}}.twice; then {PAUSE}; fi
          if mkdir failed; then exit 1; fi
        fi""")
    furlong("run")
    assert sorted((run["round"], run["status"]) for run in furlong.runs()) == [(n // 2, "ok") for n in range(2, 10)]
    assert furlong.statuses("--all").count("lost") == 8


@pytest.mark.parametrize("rounds", [1, 3])
def test_a_run_that_is_always_paused_is_given_up(furlong, rounds):
    furlong.campaign(run=PAUSE, rounds=rounds)
    assert "suspended" in furlong("run", status=1).out
    assert furlong.statuses("--all") == ["lost"] * 6 and furlong.statuses() == ["lost"]
    assert "nothing to run" in furlong("run", status=1).err


def test_a_pause_in_a_hook_or_a_warm_up_spoils_nothing(furlong):
    furlong.campaign(prepare="kill -CONT $PPID", warmup=1, run="test {round} != 0 || kill -CONT $PPID")
    furlong("run")
    assert furlong.statuses("--all") == ["ok"]
