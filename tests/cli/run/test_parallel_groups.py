"""run -j: groups side by side, each on its own cores."""
import os
import signal

import pytest
from harness import RATE, is_alive, value

two_cpus = pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two CPUs")


@two_cpus
def test_groups_run_side_by_side_on_their_own_cores(furlong):
    furlong.campaign(matrix={"g": [1, 2, 3, 4], "v": [10, 20]}, baseline={"v": 10}, rounds="auto",
                     setup="touch {g}.begun; until test -e 1.begun -a -e 2.begun; do sleep 0.01; done",
                     run="grep Cpus_allowed_list /proc/self/status >> {g}.cpus; echo rate={v}", read=RATE,
                     metrics={"rate": {"better": "lower"}})
    assert "shared the caches" in furlong("run", "-j", "2").out
    cpus = [set(furlong.lines(f"{g}.cpus")) for g in [1, 2]]
    assert len(cpus[0]) == len(cpus[1]) == 1 and cpus[0] != cpus[1]
    assert [c["verdict"] for c in furlong("check", "--format", "json", status=1).json["comparisons"]] == ["worse"] * 4
    assert all(value(run) == int(run["cell"]["v"]) for run in furlong.runs())
    assert furlong("status").out.count("cpus ") == 2
    assert "a CPU of its own" in furlong.refusal("run", "-j", "100000")


@two_cpus
def test_ctrl_c_ends_every_job(furlong):
    furlong.campaign(matrix={"g": [1, 2, 3]}, run="test -e go || { echo $$ > {g}.pid; exec sleep 400; }")
    process = furlong.start("run", "-j", "2")
    pids = [furlong.pid_in("1.pid"), furlong.pid_in("2.pid")]
    process.send_signal(signal.SIGINT)
    assert process.wait() == 130 and not any(map(is_alive, pids))
    furlong.write("go", "")
    furlong("run", "-j", "2")
    assert furlong.statuses() == ["ok"] * 3
