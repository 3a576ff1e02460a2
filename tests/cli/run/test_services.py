"""Servers that are kept alive while a client is measured."""
import signal

import pytest
from harness import RATE, is_alive, value

SERVER = {"run": "echo start $SPEED >> order; echo serving; echo $$ > pid; sleep 0.1; echo $SPEED > $$.port; "
                 "exec sleep 400",
          "ready": "test -e pid && kill -0 $(cat pid) && test -s $(cat pid).port", "env": {"SPEED": "5"}}
CLIENT = "echo run {round} >> order; echo rate=$(cat $(cat pid).port)"


def test_one_service_lasts_for_a_group(furlong):
    furlong.campaign(matrix={"v": ["a", "b"]}, compare="v", service=SERVER, run=CLIENT, read=RATE, rounds=2, warmup=1,
                     setup="echo setup >> order", cleanup="! kill -0 $(cat pid) && echo cleanup >> order")
    furlong("run")
    assert furlong.lines("order") == ["setup", "start 5", *[f"run {n}" for n in [0, 0, 1, 1, 2, 2]], "cleanup"]
    assert [value(run) for run in furlong.runs()] == [5] * 4


def test_variants_that_differ_in_it_get_it_afresh_with_a_warm_up(furlong):
    furlong.campaign(matrix={"v": [7, 8]}, compare="v", service={**SERVER, "env": {"SPEED": "{v}"}}, run=CLIENT,
                     read=RATE, rounds=2, warmup=1)
    furlong("run")
    runs = furlong.runs()
    assert [value(run) for run in runs] == [int(run["cell"]["v"]) for run in runs] and len(runs) == 4
    assert furlong.lines("order") == [line for run in runs
                                      for line in [f"start {run['cell']['v']}", "run 0", f"run {run['round']}"]]
    assert not is_alive(furlong.pid_in("pid"))


def test_a_service_that_dies_fails_the_run_with_its_log_and_is_started_again(furlong):
    furlong.campaign(matrix={"n": [1, 2]}, compare="n", service=SERVER,
                     run="test {n} = 2 || { kill -SEGV $(cat pid); sleep 400; }")
    furlong("run", status=1)
    failed, fine = furlong.runs()
    assert (failed["status"], fine["status"]) == ("setup_error", "ok")
    assert "SIGSEGV" in failed["evidence"] and "serving" in failed["evidence"]
    assert "service.log" in furlong("logs", "--failed").out


@pytest.mark.parametrize("service, evidence", [
    ({"run": "sleep 400", "ready": "true"}, "'ready' succeeds before"),
    ({"run": "echo no such model; exit 3", "ready": "false"}, "no such model"),
    ({"run": "sleep 400 &", "ready": "false"}, "must stay in the foreground"),
    ({"run": "sleep 400", "ready": "echo refused; false", "timeout": "1s"}, "not ready after 1"),
])
def test_a_service_that_does_not_come_up(furlong, service, evidence):
    run = furlong.one_run(1, service=service, run="touch ran")
    assert run["status"] == "setup_error" and evidence in run["evidence"] and not (furlong / "ran").exists()


def test_ctrl_c_while_it_starts(furlong):
    furlong.campaign(service={**SERVER, "ready": "false"}, run="true")
    process = furlong.start("run")
    pid = furlong.pid_in("pid")
    process.send_signal(signal.SIGINT)
    assert (process.wait(), is_alive(pid), furlong.runs()) == (130, False, [])


def test_a_changed_server_makes_runs_out_of_date(furlong):
    furlong.write("server", "#!/bin/sh\nexec sleep 400")
    furlong.one_run(service="./server", run="true")
    furlong.write("server", "#!/bin/sh\nexec sleep 500")
    assert "the service's program changed" in furlong("plan").out
