"""GPUs and energy, through a stand-in for nvidia-smi and a folder in the shape of sysfs."""
import os
import signal
import subprocess

import pytest
from harness import RATE, SPREAD, is_alive, value, values, wait_until
from stand_ins import Places
from stand_ins.sensors import MIB, PUT, Nvidia, Sysfs, gpu_metrics

SENSED = {"peak_gpu_memory", "gpu_power", "gpu_energy", "gpu_temperature", "cpu_energy"}


@pytest.fixture
def sysfs(furlong):
    return Sysfs(furlong)


@pytest.fixture(autouse=True)
def nvidia(furlong, sysfs):
    """Both also hide the sensors of the machine that runs the tests."""
    with Nvidia(furlong) as stand_in:
        yield stand_in


def sensed(run):
    return {name: number for (name, *_), number in values(run).items() if name in SENSED}


def only_once(command):
    """Settings under which it is not also run to be traced."""
    return {"run": f"{PUT} test {{round}} = 0 || {{ {command}; }}", "warmup": 1}


def using(gpu, mib):
    """A command that holds so much more memory for a while."""
    return f"{PUT} put {gpu}/memory.used $((500 + {mib})); sleep 2; put {gpu}/memory.used 500"


def test_of_two_gpus_the_one_that_the_run_fills_is_measured(furlong, nvidia):
    nvidia.add("other", memory_used=70000, power_draw_average=650, temperature_gpu=88)
    gpu = nvidia.add("own", temperature_gpu=61)
    furlong.campaign(matrix={"mib": [4096, 1024]}, run=using(gpu, "{mib}"), metrics={"gpu_energy": {"max": "2.5Wh"}})
    furlong("run")
    for run in furlong.runs():
        assert sensed(run) == {"peak_gpu_memory": int(run["cell"]["mib"]) * MIB, "gpu_power": 100,
                               "gpu_energy": pytest.approx(100 * value(run, "wall_time"), 0.1), "gpu_temperature": 61}
        assert run["throttled"] is None, "the power cap is normal"
    assert run["measurements"][-1]["facts"] == {"sensor": "nvidia-smi temperature.gpu of GPU-own"}
    (pid,) = nvidia.pids()
    assert not is_alive(pid) and "gpu_power_cap 700 W + 700 W" in " ".join(furlong("status").out.split())
    assert "4 GiB" in furlong("report", "--only", "metric=peak_gpu_memory").out
    assert "peak_gpu_memory" not in furlong("report").out
    furlong("check")


def test_two_gpus_that_a_run_fills_add_up_and_a_limit_holds_them(furlong, nvidia):
    one, two = nvidia.add("a"), nvidia.add("b", power_draw_average=250.5, temperature_gpu=70)
    run = furlong.one_run(run=f"({using(one, 3072)}) & {using(two, 2048)}; wait",
                          metrics={"peak_gpu_memory": {"max": "4GiB"}, "gpu_temperature": {"max": "80C"}})
    assert sensed(run).items() >= {"peak_gpu_memory": 5120 * MIB, "gpu_power": 350.5, "gpu_temperature": 70}.items()
    assert "peak_gpu_memory is 5 GiB" in furlong("check", status=1).out


def test_a_field_that_is_missing_is_absent_and_keeps_a_gate_on_it_from_passing(furlong, nvidia):
    nvidia.add("spark", memory_used=None, temperature_gpu="[Not Supported]")
    run = furlong.one_run(run="sleep 2", metrics={"peak_gpu_memory": {"max": "1GiB"}, "gpu_power": {}})
    assert sensed(run).keys() == {"gpu_power", "gpu_energy"} and value(run, "gpu_power") == 100
    assert "Not measured: peak_gpu_memory" in furlong("check", status=3).out


@pytest.mark.parametrize("lacking", ["one card", "the driver"])
def test_single_readings_of_nvidia_give_no_power_and_no_energy(furlong, nvidia, lacking):
    nvidia.add("new")
    nvidia.add("old", power_draw_average=None)
    if lacking == "the driver":
        nvidia.set("unknown", "power.draw.average")
    run = furlong.one_run(run="sleep 2", metrics={"gpu_energy": {"max": "1Wh"}})
    assert sensed(run) == {"peak_gpu_memory": 0, "gpu_temperature": 40}
    assert "an A100 or older has none" in " ".join(furlong("check", status=3).out.split())


def test_a_short_run_and_runs_side_by_side_get_nothing(furlong, nvidia):
    nvidia.add("a")
    assert sensed(furlong.one_run(run="true")) == {}
    if len(os.sched_getaffinity(0)) > 1:
        furlong.campaign(matrix={"n": [1, 2]}, run="sleep 2")
        furlong("run", "-j", 2)
        assert [sensed(run) for run in furlong.runs()] == [{}, {}]


def test_a_gate_does_not_pass_on_a_sensor_that_measured_nothing(furlong, sysfs):
    furlong.campaign(matrix={"v": ["a", "b"]}, baseline={"v": "a"}, run="echo rate=1", read=RATE, rounds=8,
                     metrics={"rate": {"better": "higher"}})
    furlong("run")
    furlong("check")
    answer = furlong("check", "--judge", "gpu_energy", "--format", "json", status=3).out
    assert '"not_measured"' in answer and "It needs a run of 2 s or more" in answer


@pytest.mark.parametrize("fault", ["hangs at once", "hangs in the run", "has no driver"])
def test_an_nvidia_smi_that_hangs_or_fails_harms_no_run(furlong, nvidia, fault):
    if fault != "has no driver":
        nvidia.add("a")
    if fault == "hangs at once":
        nvidia.set("hang")
    run = furlong.one_run(**only_once(f"sleep 1; touch {nvidia.folder}/hang; sleep 1"))
    assert (run["status"], sensed(run)) == ("ok", {})
    wait_until(lambda: not any(map(is_alive, nvidia.pids())))


def test_a_file_that_hangs_harms_no_run(furlong, sysfs):
    card = sysfs.add_amd("card0", power1_average=50_000_000)
    file = card / "hwmon/hwmon3/power1_cap"
    furlong.campaign(matrix={"n": [1, 2]}, **only_once(f"test {{n}} = 2 || (mkfifo fifo; mv fifo {file}; sleep 2)"))
    furlong("run")
    assert [(run["status"], sensed(run)) for run in furlong.runs()] == [("ok", {})] * 2


def test_nvidia_smi_ends_with_furlong_and_leaves_the_gpu_to_a_hook_that_resets_it(furlong, nvidia):
    nvidia.add("a")
    first = f"$(head -n 1 {nvidia.folder}/calls | cut -f 2)"
    furlong.campaign(matrix={"n": [1, 2]}, run="test {n} = 2 && echo $$ > pid && sleep 400",
                     on_failure=f"while grep -qs '^State:.[^Z]' /proc/{first}/status; do sleep 0.1; done")
    process = furlong.start("run")
    furlong.pid_in("pid")
    process.send_signal(signal.SIGKILL)
    wait_until(lambda: len(nvidia.pids()) == 2 and not any(map(is_alive, nvidia.pids())))


def test_an_apu_holds_its_model_in_gtt_and_its_power_is_not_added_to_that_of_the_cpu(furlong, sysfs):
    card = sysfs.add_amd("card1", power1_average=85_000_000, power1_input=99_000_000)
    sysfs.set("drm/card1-DP-1/device", mem_info_vram_used=1)
    package = sysfs.add_zone(0, "package-0")
    gtt = card / "mem_info_gtt_used"
    run = furlong.one_run(**only_once(
        f"put {gtt} {60020 * MIB}; put {package} 170000000; sleep 2; put {gtt} {20 * MIB}"))
    assert sensed(run).items() >= {"peak_gpu_memory": 60000 * MIB, "gpu_power": 85, "gpu_temperature": 45}.items()
    assert 85 < value(run, "cpu_energy") <= 170
    assert furlong("export").json["machines"][run["machine"]]["gpu_power_cap"] == "120 W"


def test_the_energy_of_all_packages_counts_on_when_a_counter_wraps(furlong, sysfs):
    first, second = sysfs.add_zone(0, "package-0", 900, wraps_at=1000), sysfs.add_zone(1, "package-1", 5)
    others = [sysfs.add_zone("0:0", "core"), sysfs.add_zone(2, "psys")]
    steps = "".join(f"put {first} {joules}000000; sleep 0.6; " for joules in [300, 700, 100, 500])  # 400 J each
    run = furlong.one_run(**only_once("".join(f"put {zone} 9000000000; " for zone in others) + steps +
                                      f"put {second} 305000000"))
    assert sensed(run).keys() == {"cpu_energy"} and 1300 < value(run, "cpu_energy") <= 1900


def test_sensors_are_read_on_the_host_behind_ssh_and_here_for_a_container(furlong, nvidia):
    gpu = nvidia.add("here")
    with Places(furlong) as places:
        places.add("box")
        smi = places.add("host") / "bin/nvidia-smi"
        smi.write_text("#!/bin/sh\nwhile echo 'GPU-far, 9, 50, 0x0, 400, 333'; do sleep 0.2; done\n")
        smi.chmod(0o755)
        furlong.campaign(run=using(gpu, 1024), benchmarks={
            "near": {"inside": {"podman": "box"}},
            "far": {"inside": [{"ssh": "host"}, places.clients(), {"podman": "box"}]}})
        furlong("run")
    near, far = furlong.runs()
    assert (value(near, "peak_gpu_memory"), value(far, "peak_gpu_memory")) == (1024 * MIB, 0)
    assert (value(near, "gpu_power"), value(far, "gpu_power")) == (100, 333)


def test_the_memory_of_a_model_that_a_service_has_loaded_counts(furlong, nvidia):
    gpu = nvidia.add("a")
    service = {"run": f"{PUT} put {gpu}/memory.used 8692; touch up; sleep 400", "ready": "test -e up"}
    assert value(furlong.one_run(service=service, run="sleep 2"), "peak_gpu_memory") == 8192 * MIB


def test_the_memory_of_a_service_does_not_count_from_that_of_the_last(furlong, nvidia):
    used = nvidia.add("a") / "memory.used"
    furlong.campaign(matrix={"mib": [8000, 9000]}, run="sleep 2", service={
        "run": f"{PUT} trap 'rm up; put {used} 500; exit' TERM; put {used} $((500 + {{mib}})); sleep 1.2; touch up; "
               "sleep 400 & wait", "ready": "test -e up"}, depends=f"!{nvidia.folder}/**")
    furlong("run")
    assert [value(run, "peak_gpu_memory") / MIB for run in furlong.runs()] == [8000, 9000]


def test_what_a_hook_has_freed_again_is_not_the_runs(furlong, nvidia):
    gpu = nvidia.add("a")
    run = furlong.one_run(prepare=f"{PUT} put {gpu}/memory.used 9500; sleep 0.6; put {gpu}/memory.used 500",
                          **only_once(using(gpu, 1000)))
    assert value(run, "peak_gpu_memory") == 1000 * MIB


@pytest.mark.parametrize("hook", ["setup", "prepare"])
def test_the_memory_that_a_daemon_of_a_hook_holds_counts(furlong, nvidia, hook):
    used = nvidia.add("a") / "memory.used"
    run = furlong.one_run(**{hook: f"{PUT} put {used} 4596; sleep 0.5"}, conclude=f"{PUT} put {used} 500",
                          run="sleep 2")
    assert value(run, "peak_gpu_memory") == 4096 * MIB


def test_memory_that_is_freed_late_is_not_the_next_runs(furlong, nvidia):
    used = nvidia.add("a") / "memory.used"
    lingers = f"put {used} 40000; sleep 1; put {used} '40000\n40000\n40000\n500'"
    furlong.campaign(matrix={"n": [1, 2]},
                     **only_once(f"case {{n}} in 1) {lingers};; 2) {using(used.parent, 700)};; esac"))
    furlong("run")
    assert value(furlong.runs()[1], "peak_gpu_memory") == 700 * MIB


def test_memory_that_another_user_frees_is_not_the_runs(furlong, nvidia):
    used = nvidia.add("a", memory_used=30000) / "memory.used"
    assert value(furlong.one_run(**only_once(f"sleep 1; put {used} 500; sleep 1")), "peak_gpu_memory") == 0


def test_a_throttled_baseline_passes_nothing_and_is_made_again_with_its_variant(furlong, sysfs):
    count = sysfs.set("cpus/cpu0/thermal_throttle", package_throttle_count=0) / "package_throttle_count"
    heat = f"if test {{v}} = base && test -e /sys/class/hot; then put {count} {{round}}; sleep 1; fi"
    furlong.campaign(matrix={"v": ["base", "head"]}, baseline={"v": "base"}, rounds=2, read=RATE,
                     metrics={"rate": {"better": "higher"}}, **only_once(f"{heat}; echo rate=1"))
    sysfs.set("", hot=1)
    furlong("run")
    assert '"throttled"' in furlong("check", "--format", "json", status=3).out
    (sysfs.folder / "hot").unlink()
    furlong("run", "--fresh", "--only", "mark=*")
    assert [(run["throttled"], run["round_id"] is None) for run in furlong.runs()] == [(None, False)] * 4
    assert '"throttled"' not in furlong("check", "--format", "json", status=None).out


def test_a_limit_is_not_kept_by_the_few_runs_that_were_long_enough(furlong, nvidia):
    nvidia.add("a")
    furlong.campaign(run="test {round} != 1 || sleep 2", rounds=3, warmup=1, metrics={"gpu_power": {"max": "200W"}})
    furlong("run")
    assert "Not measured: gpu_power" in furlong("check", status=3).out


def test_cooldown_gives_up_on_a_sensor_that_hangs(furlong, nvidia):
    nvidia.add("a")
    nvidia.set("hang")
    furlong.campaign(matrix={"n": [1, 2]}, cooldown={"below": 55, "timeout": "1s"}, run="true")
    assert furlong("run").err.count("the sensors do not answer") == 1 and furlong.statuses() == ["ok"] * 2


def test_a_metric_that_the_program_prints_under_a_sensors_name_stays_its_own(furlong, nvidia):
    nvidia.add("a")
    run = furlong.one_run(run="sleep 2; echo 7", read={"regex": r"(?P<gpu_power>\d+)"})
    assert value(run, "gpu_power") == 7 and "gpu_power" in furlong("report").out


def test_a_throttled_run_is_marked_gets_no_trophy_against_it_and_is_made_again_alone(furlong, nvidia):
    reasons = nvidia.add("a") / "clocks_throttle_reasons.active"
    heat = f"if test {{v}} = 5 && mkdir was-hot; then put {reasons} 0x0000000000000024; sleep 2; put {reasons} 0x0; fi"
    furlong.campaign(matrix={"v": [5, 9]}, compare="v", read=SPREAD, metrics={"rate": {"better": "higher"}},
                     **only_once(f"{heat}; echo 'rate={{v}} ± 0.1'"))
    report = furlong("run").out
    hot, cool = sorted(furlong.runs(), key=value)
    assert (hot["throttled"], cool["throttled"]) == ("gpu", None) and "⚠ throttled" in report and "🏆" not in report
    furlong("run", "--fresh", "--only", "mark=throttled").out
    assert {run["id"] for run in furlong.runs()} & {hot["id"], cool["id"]} == {cool["id"]}
    assert "🏆" in furlong("report").out


@pytest.mark.parametrize("version, size, layout, cool, hot, mark", [
    ((3, 0), 264, "<I", {"at_232": 1, "at_248": 7}, {"at_232": 1, "at_248": 8}, "gpu"),
    ((3, 0), 264, "<I", {"at_232": 1, "at_248": 7}, {"at_232": 900, "at_248": 7}, None),  # a limit of power
    ((1, 3), 120, "<Q", {"at_112": 0}, {"at_112": 1 << 35}, "gpu"),
    ((1, 3), 120, "<Q", {"at_112": 0}, {"at_112": 1 << 36 | 1}, None),
])
def test_amd_tells_of_heat_in_a_table(furlong, sysfs, version, size, layout, cool, hot, mark):
    card = sysfs.add_amd("card0")
    sysfs.set(card, gpu_metrics=gpu_metrics(version, size, layout, **cool),
              hot=gpu_metrics(version, size, layout, **hot))
    run = furlong.one_run(**only_once(f"mv {card}/hot {card}/gpu_metrics; sleep {2 if layout == '<Q' else 1}"))
    assert run["throttled"] == mark


def test_intel_counts_its_throttling(furlong, sysfs):
    count = sysfs.set("cpus/cpu1/thermal_throttle", core_throttle_count=3, package_throttle_count=8)
    furlong.campaign(matrix={"n": [8, 9]}, **only_once(f"put {count}/package_throttle_count {{n}}; sleep 1"))
    furlong("run")
    assert [run["throttled"] for run in furlong.runs()] == [None, "cpu"]


def test_cooldown_waits_for_the_hottest_chip(furlong, nvidia, sysfs):
    nvidia.add("a")
    chip = sysfs.set("hwmon/hwmon2", name="k10temp", temp1_input=81000)
    sysfs.set("hwmon/hwmon1", name="nvme", temp1_input=99000)
    furlong.campaign(cooldown={"below": "55C", "timeout": "1h"}, run=f"cat {chip}/temp1_input",
                     read={"regex": r"(?P<rate>\d+)"})
    process = furlong.start("run", prefix=furlong.prefix)
    wait_until(nvidia.pids)
    with pytest.raises(subprocess.TimeoutExpired):
        process.wait(1.5)
    furlong.sh(f"{PUT} put {chip}/temp1_input 54000")
    assert process.wait() == 0 and [value(run) for run in furlong.runs()] == [54000]


def test_cooldown_has_a_longest_wait_and_needs_a_thermometer(furlong, sysfs):
    furlong.campaign(cooldown={"below": 55, "timeout": "0.5s"}, run="true")
    assert "the machine tells no temperature" in furlong.refusal("run")
    sysfs.add_amd("card0", temp1_input=70000)
    assert "did not cool below 55 °C" in furlong("run").err and furlong.statuses() == ["ok"]
    for cooldown, message in [("55C", "write 'cooldown: {below: 55C}'"), ({"below": "130F"}, "degrees Celsius")]:
        furlong.campaign(cooldown=cooldown, run="true")
        assert message in furlong.refusal("run")


def test_a_change_in_the_state_of_the_machine_is_recorded_and_told(furlong, sysfs):
    supply = sysfs.set("power_supply/AC", type="Mains", online=1)
    furlong.campaign(matrix={"plug": [1, 0]}, compare="plug", prepare=f"echo {{plug}} > {supply}/online", run="true")
    assert "differ in mains_power" in " ".join(furlong("run").out.split())
    machines = furlong("export").json["machines"]
    assert {run["cell"]["plug"]: machines[run["machine"]]["mains_power"] for run in furlong.runs()} == {
        "1": "on", "0": "off"}
