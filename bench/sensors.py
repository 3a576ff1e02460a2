"""What polling costs: the sensors of a large machine, a service's processes, and a machine that has neither."""
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Sequence

from common import FURLONG, timed

SECONDS = 30
GPUS = 8
CPUS = 128
# It prints what furlong reads at the real program's pace, and takes no time of its own to speak of.
NVIDIA_SMI = """
#include <stdio.h>
#include <unistd.h>
int main(void) {
  for (;; fflush(stdout), usleep(200000))
    for (int gpu = 0; gpu < 8; ++gpu) printf("GPU-%d, 500, 40, 0x0, 700, 100.5\\n", gpu);
}
"""
SERVER = """
import os, threading, time
for _ in range(3):
    os.fork()
for _ in range(16):
    threading.Thread(target=time.sleep, args=[600]).start()
open("up", "w")
"""


def write(files: dict[str, Any]) -> None:
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content if isinstance(content, bytes) else f"{content}\n".encode())


def sysfs(name: str, gpus: int, packages: int, cpus: int) -> list[str]:
    """The words that start a command on a machine with so many of each."""
    write({f"{name}/class/none": "", f"{name}/cpu/none": ""})
    for gpu in range(gpus):
        card = f"{name}/class/drm/card{gpu}/device"
        write({f"{card}/mem_info_vram_used": 1 << 33, f"{card}/mem_info_gtt_used": 1 << 24,
               f"{card}/gpu_metrics": b"\x08\x01\x03\x00" + bytes(260),
               f"{card}/hwmon/hwmon1/power1_average": 85000000, f"{card}/hwmon/hwmon1/temp1_input": 45000})
    for package in range(packages):
        zone = f"{name}/class/powercap/intel-rapl:{package}"
        write({f"{zone}/name": f"package-{package}", f"{zone}/energy_uj": 1 << 34,
               f"{zone}/max_energy_range_uj": 1 << 38})
    for cpu in range(cpus):
        write({f"{name}/cpu/cpu{cpu}/thermal_throttle/{part}_throttle_count": 0 for part in ["core", "package"]})
    mounts = 'mount --bind "$0/class" /sys/class; mount --bind "$0/cpu" /sys/devices/system/cpu; exec "$@"'
    return ["unshare", "-rm", "sh", "-ec", mounts, name]


def cpu_seconds_below(pid: int) -> float:
    """Of a process and all below it, with the children that they have reaped."""
    try:
        own = sum(int(file.read_text().split()[0]) for file in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        children = " ".join(file.read_text() for file in Path(f"/proc/{pid}/task").glob("*/children")).split()
    except OSError:
        return 0
    reaped = (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")
    return own + reaped + sum(cpu_seconds_below(int(child)) for child in children)


def share_of_a_core(prefix: Sequence[str], metric: str, **settings: Any) -> float:
    """Of furlong and all that it starts, while the command sleeps."""
    Path("furlong.yaml").write_text(json.dumps({"run": f"touch begun; sleep {SECONDS + 3}", **settings}))
    for name in ["begun", "up"]:
        Path(name).unlink(missing_ok=True)
    with subprocess.Popen([*prefix, FURLONG, "run", "--fresh"], stdout=subprocess.DEVNULL,
                          stderr=subprocess.DEVNULL) as furlong:
        while not Path("begun").exists() and furlong.poll() is None:
            time.sleep(0.1)
        time.sleep(1)
        before = cpu_seconds_below(furlong.pid)
        time.sleep(SECONDS)
        used = cpu_seconds_below(furlong.pid) - before
    if metric not in timed([FURLONG, "export"])[1]:
        raise SystemExit(f"the run has no {metric}")
    return used / SECONDS


def calls_for_each_run(prefix: Sequence[str]) -> float:
    """Those of furlong's own process that name a file below /sys, start a process or use a counter."""
    counts = []
    for runs in [100, 1100]:
        timed([*prefix, "strace", "-o", "calls", FURLONG, "time", "-N", "--runs", str(runs), "true"])
        lines = Path("calls").read_text().splitlines()
        counts.append(sum(any(word in line for word in ['"/sys', "clone", "fork", "perf_event"]) for line in lines))
    return (counts[1] - counts[0]) / 1000


def short_runs(prefix: Sequence[str]) -> float:
    return timed([*prefix, FURLONG, "time", "-N", "--runs", "2000", "true"])[0]


def main() -> int:
    Path("bin").mkdir()
    subprocess.run(["cc", "-O2", "-xc", "-o", "bin/nvidia-smi", "-"], input=NVIDIA_SMI, text=True, check=True)
    Path("server.py").write_text(SERVER)
    bare, apu = sysfs("bare", 0, 0, 0), sysfs("apu", 1, 1, 0)
    nvidia = ["env", f"PATH={Path.cwd()}/bin:{os.environ['PATH']}", *sysfs("nvidia", 0, 2, CPUS)]
    service = {"run": "/usr/bin/python3 server.py", "ready": "test -e up"}
    shares = {
        "no sensors": share_of_a_core(bare, "wall_time"),
        "an APU and RAPL": share_of_a_core(apu, "gpu_energy"),
        f"{GPUS} AMD GPUs and 2 packages": share_of_a_core(sysfs("amd", GPUS, 2, 0), "gpu_energy"),
        f"{GPUS} NVIDIA GPUs, 2 packages and {CPUS} Intel CPUs": share_of_a_core(nvidia, "gpu_energy"),
        "a service of 8 processes with 17 threads each": share_of_a_core(bare, "service_peak_rss", service=service),
        "that service on the APU": share_of_a_core(apu, "service_peak_rss", service=service)}
    for name, share in shares.items():
        print(f"{name}: {share:.2%} of a core (target: under 1%)")
    calls = calls_for_each_run(bare)
    print(f"without sensors, system calls for them in each run: {calls:.2f} (target: none)")
    ratios = [short_runs(apu) / short_runs(bare) for _ in range(15)]
    print(f"2,000 runs of true with an APU, against none: {statistics.median(ratios):.2f}")
    return int(max(shares.values()) >= 0.01 or calls >= 0.05)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        sys.exit(main())
