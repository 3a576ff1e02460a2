"""A twofold slowdown in many kinds of project, each built by hand, edited, and then given to the README's diff.

Every program prints a fixed time, which the edit doubles. In files and commands, @TREE@ is the working tree and @OUT@ a
folder beside it.
"""
import os
import re
import shutil
from dataclasses import dataclass, field

import pytest
from harness import conda
from repository import Repository


@dataclass
class Kind:
    files: dict
    edit: str  # the file in which 100 becomes 200
    build: str = "make"
    run: str = "./benchmark"
    by_hand: str = ""  # what the user ran before the edit, if not the build
    after_edit: str = ":"
    before_commit: str = ":"
    env: dict = field(default_factory=dict)
    reason: str = ""  # what diff must say, where it cannot measure the slowdown


def script(line):
    return f"#!/bin/sh\n{line}\n"


def make(*rules):
    return "".join(f"{head}\n\t{recipe}\n" for head, recipe in rules)


MAIN = 'int printf(const char*, ...);\nint cost(void);\nint main(void) { printf("took %d ms\\n", cost()); }\n'
COST = "int cost(void) { return 100; }\n"
C = {"main.c": MAIN, "cost.c": COST}
OBJECTS = ("benchmark: main.o cost.o", "$(CC) -o $@ $^")
LIBRARY = ("libcost.so: cost.c", "$(CC) -shared -fPIC -o $@ $<")
MAKE = {**C, "Makefile": make(OBJECTS)}
HEADER = {"main.c": MAIN, "cost.c": '#include "cost.h"\nint cost(void) { return COST; }\n'}
# The trial builds that CMake makes of a compiler would take most of this file's time.
CMAKE = {**C, "CMakeLists.txt": "cmake_minimum_required(VERSION 3.16)\nset(CMAKE_C_COMPILER_FORCED ON)\n"
                                "project(p C)\nadd_executable(benchmark main.c cost.c)\n"}
CARGO = {"Cargo.toml": '[package]\nname = "benchmark"\nversion = "0.1.0"\nedition = "2021"\n',
         "src/main.rs": 'fn main() { println!("took {} ms", 100); }\n'}
REPORT = "from pack import COST\nprint('took', COST, 'ms')\n"
PYTHON = {"pack/__init__.py": "COST = 100\n", "pack/__main__.py": REPORT, "bench.py": REPORT}
PYTHON_IN_SRC = {"src/pack/__init__.py": "COST = 100\n", "bench.py": REPORT}
PLUG_IN = ('#include <dlfcn.h>\n#include <stdio.h>\nint main(void) {\n'
           '  int (*cost)(void) = dlsym(dlopen("%s/libcost.so", RTLD_NOW), "cost");\n'
           '  printf("took %%d ms\\n", cost());\n}\n')
PLUG_IN_RULES = make(("benchmark: main.c libcost.so", "$(CC) -o $@ main.c -ldl"), LIBRARY)
WORKING_TREE = "own checkout|same code|working tree"


def linked(folder):
    rule = ("benchmark: main.c libcost.so", f"$(CC) -o $@ main.c -L. -lcost -Wl,-rpath,'{folder}'")
    return {**C, "Makefile": make(rule, LIBRARY)}


KINDS = {
    "make": Kind(MAKE, "cost.c"),
    "make, products ignored": Kind({**MAKE, ".gitignore": "*.o\nbenchmark\n"}, "cost.c"),
    "make, products staged": Kind(MAKE, "cost.c", after_edit="git add --all"),
    "make, products committed": Kind(MAKE, "cost.c", before_commit="make"),
    "make, edit committed": Kind(MAKE, "cost.c", after_edit="git commit -am Edit"),
    "make, header not listed": Kind({**HEADER, "cost.h": "#define COST 100\n", "Makefile": make(OBJECTS)}, "cost.h"),
    "make, static library": Kind({**C, "Makefile": make(("benchmark: main.o libcost.a", "$(CC) -o $@ $^"),
                                                        ("libcost.a: cost.o", "ar rcs $@ $^"))}, "cost.c"),
    "generated header": Kind({**HEADER, "cost.txt": "100\n", "Makefile": make(
        OBJECTS, ("cost.h: cost.txt", "echo \\#define COST $$(cat $<) > $@")) + "cost.o: cost.h\n"}, "cost.txt"),
    "configure": Kind({**C, "configure": script('sed "s,%,$PWD,g" Makefile.in > Makefile'),
                       "Makefile.in": make(("benchmark: %/main.c %/cost.c", "$(CC) -o $@ $^"))}, "cost.c",
                      build="test -e Makefile || ./configure; make"),
    "script that builds once": Kind({**C, "build.sh": script("test -e benchmark || cc -o benchmark *.c")}, "cost.c",
                                    build="./build.sh"),
    "make in the run": Kind(MAKE, "cost.c", build="", by_hand="make", run="make -s && ./benchmark"),
    "cmake": Kind(CMAKE, "cost.c", build="cmake -B build && cmake --build build", run="build/benchmark"),
    "cmake, ninja, configured once": Kind(CMAKE, "cost.c", run="build/benchmark",
                                          build="test -d build || cmake -B build -G Ninja; ninja -C build"),
    "cmake in the source": Kind(CMAKE, "cost.c", build="cmake . && make"),
    "cargo": Kind(CARGO, "src/main.rs", build="cargo build --offline", run="target/debug/benchmark"),
    "python script": Kind(PYTHON, "pack/__init__.py", build="", by_hand="python3 bench.py", run="python3 bench.py"),
    "python -m": Kind(PYTHON, "pack/__init__.py", build="python3 -m compileall .", run="python3 -m pack"),
    "python, PYTHONPATH": Kind(PYTHON_IN_SRC, "src/pack/__init__.py", build="", run="python3 bench.py",
                               env={"PYTHONPATH": "@TREE@/src"}, reason=WORKING_TREE),
    "python, editable install": Kind(
        PYTHON_IN_SRC, "src/pack/__init__.py", build="", run="python3 bench.py", env={"PYTHONUSERBASE": "@OUT@"},
        by_hand="site=$(python3 -m site --user-site); mkdir -p $site; echo @TREE@/src > $site/pack.pth",
        reason=WORKING_TREE),
    "shared library": Kind(linked("$$ORIGIN"), "cost.c"),
    "shared library, LD_LIBRARY_PATH": Kind(linked("/nowhere"), "cost.c", env={"LD_LIBRARY_PATH": "@TREE@"},
                                            reason=WORKING_TREE),
    "plug-in": Kind({"main.c": PLUG_IN % ".", "cost.c": COST, "Makefile": PLUG_IN_RULES}, "cost.c"),
    "plug-in, whole path": Kind({"main.c": PLUG_IN % "@TREE@", "cost.c": COST, "Makefile": PLUG_IN_RULES}, "cost.c",
                                reason=WORKING_TREE),
    "wrapper": Kind({**MAKE, "run.sh": script('exec "$(dirname "$0")/benchmark"')}, "cost.c", run="./run.sh"),
    "wrapper, whole path": Kind({**MAKE, "run.sh": script("cd @TREE@ && ./benchmark")}, "cost.c", run="./run.sh",
                                reason=WORKING_TREE),
    "install in the tree": Kind(MAKE, "cost.c", build="make && install -D benchmark stage/bin/benchmark",
                                run="stage/bin/benchmark"),
    "install to a fixed prefix": Kind(MAKE, "cost.c", build="make && install -D benchmark @OUT@/bin/benchmark",
                                      run="@OUT@/bin/benchmark", reason="one build wrote over|own checkout"),
    "library installed to a fixed prefix": Kind(linked("@OUT@"), "cost.c", build="make && install -Dt @OUT@ libcost.so",
                                                reason=r"libcost\.so, which one build wrote over"),
    "whole path": Kind(MAKE, "cost.c", run="@TREE@/benchmark", reason=WORKING_TREE),
    "on the PATH": Kind(MAKE, "cost.c", run="benchmark", env={"PATH": "@TREE@:@PATH@"}, reason=WORKING_TREE),
    "submodule": Kind({"main.c": MAIN, "../library/cost.c": COST,
                       "Makefile": make(("benchmark: main.o lib/cost.o", "$(CC) -o $@ $^"))}, "lib/cost.c",
                      before_commit="(cd ../library; git init; git add .; git commit -m One); "
                                    "git submodule add ../library lib"),
    "pipelines": Kind(MAKE, "cost.c", build="make 2>&1 | tee build.log", run="./benchmark | tail -1"),
    "pipeline that hides a failed build": Kind(MAKE, "cost.c", build="make 2>&1 | tail", run="./benchmark | cat",
                                               after_edit="echo oops >> cost.c", reason="build_error"),
}


@pytest.mark.parametrize("name", KINDS)
def test_a_slowdown_never_passes_and_a_readme_never_fails(furlong, name):
    kind = KINDS[name]
    repo = Repository(furlong)
    if "Cargo.toml" in kind.files and not shutil.which("cargo"):
        furlong.env["PATH"] += f":{conda('rust', 'rust')}"
    furlong.env["PATH"] = "/usr/bin:" + furlong.env["PATH"]  # a virtual environment's Python has no user site

    def placed(text):
        for mark, meaning in [("TREE", furlong.folder), ("OUT", repo.outside / "out"), ("PATH", furlong.env["PATH"])]:
            text = text.replace(f"@{mark}@", str(meaning))
        return text

    def diff():
        build = ["--build", placed(kind.build)] if kind.build else []
        answer = furlong("diff", *build, "--run", placed(kind.run), "--read", "../reader.yaml", status=None)
        return answer.status, answer.out + answer.err

    furlong.env.update({variable: placed(value) for variable, value in kind.env.items()})
    furlong.campaign("../reader.yaml", read={"regex": "took (?P<time>.+)"})
    for file, text in kind.files.items():
        furlong.write(file, placed(text))
    furlong.sh(kind.before_commit)
    repo.commit(README="One")
    repo.git("checkout", "-b", "topic")
    furlong.sh(placed(kind.by_hand or kind.build))
    assert "took 100 ms" in furlong.sh(placed(kind.run)).out

    furlong.write("README", "Two")
    status, told = diff()
    assert status == 0 or (status == 3 and kind.reason and re.search(kind.reason, told)), told

    source = furlong / kind.edit
    source.write_text(source.read_text().replace("100", "200"))
    os.utime(source, (source.stat().st_mtime + 1,) * 2)  # Python's cache goes by whole seconds
    furlong.sh(kind.after_edit)
    status, told = diff()
    if kind.reason:
        assert status == 1 or (status == 3 and re.search(kind.reason, told)), told
    else:
        assert status == 1 and "+100.0%" in told, told
