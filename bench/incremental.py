"""`diff --incremental` after an edit of one file among fifty, against the same build by hand."""
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import FURLONG, timed

FILES = 50
TRIALS = 9
MOST = 1.5
CMAKE = "cmake -S . -B {build} -DCMAKE_BUILD_TYPE=Release && cmake --build {build} -j 2"


def write_part(number: int, factor: int) -> None:
    Path(f"part{number}.cpp").write_text(
        "#include <algorithm>\n#include <map>\n#include <string>\n#include <vector>\n"
        f"long part{number}(int count) {{\n  std::map<std::string, std::vector<long>> all;\n"
        f"  for (int i = 0; i < count; ++i) all[std::to_string(i % 7)].push_back(i * {factor}L);\n"
        "  for (auto& [name, each] : all) std::sort(each.begin(), each.end());\n  return all.size();\n}\n")


def make_project(build: str, run: str) -> None:
    for number in range(FILES):
        write_part(number, 1)
    Path("main.cpp").write_text(
        "#include <cstdio>\n" + "".join(f"long part{number}(int);\n" for number in range(FILES))
        + 'int main() { std::printf("parts=%ld\\n", ' + " + ".join(f"part{n}(9)" for n in range(FILES)) + "); }\n")
    Path("Makefile").write_text("CXXFLAGS = -std=c++17 -O2\nprogram: $(patsubst %.cpp,%.o,$(wildcard *.cpp))\n"
                                "\t$(CXX) -o $@ $^\n")
    Path("CMakeLists.txt").write_text("cmake_minimum_required(VERSION 3.16)\nproject(parts CXX)\n"
                                      "set(CMAKE_CXX_STANDARD 17)\nfile(GLOB all *.cpp)\n"
                                      "add_executable(program ${all})\n")
    Path(".gitignore").write_text("*.o\nprogram\nbuild\n")
    # An exact metric takes the fewest rounds, so nearly all of the time is the build's and furlong's own.
    Path("furlong.yaml").write_text(f"build: {build}\nrun: '{run}'\nread: {{regex: 'parts=(?P<parts>.+)'}}\n"
                                    "metrics: {parts: {better: lower, exact: true}}\n")
    subprocess.run("git init -q -b main && git add -A && git -c user.name=B -c user.email=b@localhost commit -qm Parts",
                   shell=True, check=True)


def incremental_seconds() -> float:
    """Without the time between the lines that announce the runs and that count their rounds."""
    start = time.perf_counter()
    with subprocess.Popen([FURLONG, "diff", "--incremental"], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
                          text=True) as furlong:
        first, last = (time.perf_counter() for line in furlong.stderr or []
                       if line.endswith((" to make\n", " round\n")))
    if furlong.returncode != 0:
        raise SystemExit("diff --incremental failed")
    return time.perf_counter() - start - (last - first)


def ratio_for(name: str, build: str, run: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["FURLONG_CACHE"] = f"{folder}/cache"
        os.mkdir(f"{folder}/project")
        os.chdir(f"{folder}/project")
        make_project(build, run)
        first_time = ["sh", "-c", build.replace("{build}", "build")]
        by_hand = ["sh", "-c", build.replace("{build}", "build").split("&&")[-1]]
        timed(first_time)
        write_part(0, 2)
        timed(by_hand)
        whole = timed([FURLONG, "diff"])[0]
        pairs = []
        for trial in range(1, TRIALS + 1):
            write_part(trial, 2)
            pairs.append((timed(by_hand)[0], incremental_seconds()))
        ratio = statistics.median(own / hand for hand, own in pairs)
        hand, own = map(statistics.median, zip(*pairs))
        print(f"{name}: by hand {hand:.2f} s, diff --incremental {own:.2f} s, {ratio:.2f} times as long; "
              f"building both sides takes {whole:.0f} s", flush=True)
        return ratio


if __name__ == "__main__":
    ratios = [ratio_for("make", "make -j 2", "./program"), ratio_for("CMake", CMAKE, "{build}/program")]
    sys.exit(0 if max(ratios) <= MOST else f"The target of {MOST} was missed.")
