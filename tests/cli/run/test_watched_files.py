"""Runs go out of date when code that they used changes, however they came to use it."""
import os
import shutil

import pytest
from harness import RATE, ROOT, value, wait_until
from stand_ins import Places

LIBRARY = "int rate(void) {{ return {}; }}\n"
LINKED = '#include <stdio.h>\nint rate(void);\nint main(void) { printf("rate=%d\\n", rate()); }\n'
LOADING = """
    #include <dlfcn.h>
    #include <stdio.h>
    int main(void) {
      void *plug_in = dlopen("PLUG_IN", RTLD_NOW);
      printf("rate=%d\\n", ((int (*)(void))dlsym(plug_in, "rate"))());
      dlclose(plug_in);
    }
"""


def rates(furlong):
    return [value(run) for run in furlong.runs()]


def is_measured_again(furlong, write, name):
    """`write` makes the code that prints a rate. Undoing the change brings the first run back."""
    write(1)
    furlong("run")
    assert "nothing to run" in furlong("run").err
    write(22)
    assert name in furlong("plan").out
    furlong("run")
    assert rates(furlong) == [22]
    write(1)
    assert "nothing to run" in furlong("run").err
    assert rates(furlong) == [1]


@pytest.mark.parametrize("settings", [
    {"run": "echo start; ./b.sh"},
    {"run": "test -x b.sh && ./b.sh"},
    {"run": "flock l ./b.sh"},
    {"run": "for i in 1; do ./b.sh; done"},
    {"run": "./b.sh", "setup": "chmod +x b.sh"},
    {"run": "for f in b.s?; do sh $f; done"},
    {"run": "./outer.sh"},
    {"run": "sh -c '. ./b.sh'"},
    {"run": "cat made", "prepare": "./b.sh > made"},
    {"run": "cat made", "setup": "./b.sh > made"},
], ids=str)
def test_a_script_is_found_however_it_is_started(furlong, settings):
    furlong.write("outer.sh", '#!/bin/sh\nname=b\n"$(dirname "$0")/$name.sh"\n')
    furlong.campaign(read=RATE, **settings)
    is_measured_again(furlong, lambda rate: furlong.write("b.sh", f"#!/bin/sh\necho rate={rate}\n"), "b.sh changed")


def test_a_script_without_a_telling_name_is_found_by_its_interpreter(furlong):
    furlong.campaign(run="echo start; sh measure", read=RATE)
    is_measured_again(furlong, lambda rate: furlong.write("measure", f"echo rate={rate}\n"), "measure changed")


@pytest.mark.parametrize("folder", ["lib", "../elsewhere/lib"])
@pytest.mark.parametrize("how", ["linked", "dlopen by path", "dlopen by LD_LIBRARY_PATH"])
def test_a_shared_library_is_found(furlong, folder, how):
    def build_library(rate):
        furlong.write(f"{folder}/rate.c", LIBRARY.format(rate))
        furlong.sh(f"cc -shared -fPIC -o {folder}/librate.so {folder}/rate.c")

    place = os.path.normpath(furlong / folder)
    build_library(1)
    if how == "linked":
        furlong.write("main.c", LINKED)
        furlong.sh(f"cc -o bench main.c -L{place} -lrate -Wl,-rpath,{place}")
    else:
        by_path = how == "dlopen by path"
        furlong.write("main.c", LOADING.replace("PLUG_IN", f"{place}/librate.so" if by_path else "librate.so"))
        furlong.sh("cc -o bench main.c -ldl")
        furlong.env["LD_LIBRARY_PATH"] = "" if by_path else place
    furlong.campaign(run="./bench", read=RATE)
    is_measured_again(furlong, build_library, "librate.so changed")


def test_code_that_nothing_names_is_found(furlong):
    far = furlong.folder.parent / "far"
    furlong.write("../far/rate.c", LIBRARY.format(1))
    furlong.sh(f"cc -shared -fPIC -o {far}/librate.so {far}/rate.c")
    furlong.write("where", f"{far}/librate.so")
    furlong.write("b.py", "import ctypes\nctypes.CDLL(open('where').read())\n")
    furlong.one_run(run="/usr/bin/python3 b.py")
    assert f"{far}/librate.so" in furlong("plan", "--verbose", "--format", "json").json["cells"][0]["watched"]


def test_a_python_module_is_found_also_through_its_cache(furlong):
    furlong.env.pop("PYTHONDONTWRITEBYTECODE", None)
    furlong.write("b.py", "from package import inner\nprint(f'rate={inner.RATE}')\n")
    furlong.write("package/unused.py", "")
    furlong.write("package/inner.py", "RATE = 1\n")
    furlong.campaign(matrix={"n": [1, 2]}, run="/usr/bin/python3 b.py {n}", read=RATE)
    furlong("run")
    furlong.write("package/unused.py", "changed = True\n")
    assert "nothing to run" in furlong("run").err
    furlong.write("package/inner.py", "RATE = 22\n")
    furlong("run")
    assert rates(furlong) == [22, 22]


@pytest.mark.parametrize("settings", [
    {"run": "echo 'echo rate={n}' > made.sh; sh made.sh"},
    {"run": "sh made.sh", "prepare": "echo echo rate={n} > made.sh"},
    {"run": "echo; sh made.sh", "setup": "sh make.sh {n}"},
    {"run": "echo x >> count; wc -l count; echo rate={n}"},
], ids=str)
def test_what_the_campaign_writes_itself_repeats_nothing(furlong, settings):
    furlong.write("make.sh", 'echo "echo rate=$1" > made.sh\n')
    furlong.write("made.sh", "echo rate=0\n")
    furlong.campaign(matrix={"n": [1, 2, 3]}, read=RATE, **settings)
    assert "warning" not in furlong("run").err
    assert rates(furlong) == [1, 2, 3]
    assert "nothing to run" in furlong("run").err


def test_a_named_script_that_a_hook_rewrites_counts_as_changed_once(furlong):
    furlong.write("make.sh", 'echo "echo rate=$1" > made.sh\n')
    furlong.write("made.sh", "echo rate=0\n")
    furlong.campaign(matrix={"n": [1, 2, 3]}, read=RATE, run="sh made.sh", prepare="sh make.sh {n}")
    assert "warning" not in furlong("run").err
    assert "3 stored runs are out of date" in furlong("run").err
    assert "nothing to run" in furlong("run").err and rates(furlong) == [1, 2, 3]


def test_the_project_can_be_moved(furlong):
    furlong.write("b.sh", "#!/bin/sh\n")
    furlong.one_run(run="echo start; ./b.sh")
    moved = furlong.folder.rename(furlong.folder.parent / "moved")
    assert "nothing to run" in furlong("run", cwd=moved).err


@pytest.mark.parametrize("command", ["sh b.sh {n}", "echo start; sh b.sh {n}"])
def test_a_change_during_a_sweep_is_noticed_before_the_next_run(furlong, command):
    original = "if [ $1 = 2 ] && mkdir waiting; then until [ -e edited ]; do sleep 0.02; done; fi; echo rate=50\n"
    furlong.write("b.sh", original)
    furlong.campaign(matrix={"n": [1, 2, 3]}, run=command, read=RATE)
    process = furlong.start("run")
    wait_until((furlong / "waiting").exists)
    furlong.write("other", "echo rate=10\n").replace(furlong / "b.sh")
    furlong.write("edited", "")
    assert process.wait() == 0
    assert "b.sh changed while the campaign ran" in (furlong / "background.log").read_text()
    assert rates(furlong) == [10, 10, 10]
    furlong.write("b.sh", original)
    assert "2 runs to make" in furlong("run").err
    assert rates(furlong) == [50, 50, 50]


def test_behind_a_wrapper_the_named_files_are_watched_and_it_is_said(furlong):
    with Places(furlong) as places:
        places.add("box")
        furlong.campaign(inside={"podman": "box"}, run="echo start >> log; sh b.sh", read=RATE)
        is_measured_again(furlong, lambda rate: furlong.write("b.sh", f"echo rate={rate}\n"), "b.sh changed")
        assert "only the files that the command names are watched" in furlong("run", "--fresh").err


def test_runs_of_format_1_stay_current(furlong):
    shutil.copytree(ROOT / "tests/formats/1", furlong.folder, dirs_exist_ok=True)
    (furlong / "results").rename(furlong / "furlong.results")
    assert "nothing to run" in furlong("run", status=1).err


def test_a_verbose_plan_shows_hooks_service_and_watched_files(furlong):
    furlong.write("b.sh", "#!/bin/sh\n")
    furlong.campaign(run="echo start; ./b.sh", prepare="echo before", service={"run": "sleep 100"})
    assert "watched: known once it has run" in furlong("plan", "--verbose").out
    furlong("run")
    shown = furlong("plan", "--verbose").out
    assert all(line in shown for line in ["prepare: echo before", "service: sleep 100", " b.sh\n"])
    assert "watched" not in furlong("plan").out


@pytest.mark.parametrize("settings", [
    {"run": "make -s bench && ./bench"},
    {"run": "./bench", "prepare": "make -s -B bench"},
    {"run": "./bench", "setup": "cc -o bench bench.c"},
    {"run": "sh compile-and-run.sh"},
], ids=str)
def test_sources_are_watched_where_a_run_or_hook_compiles(furlong, settings):
    furlong.write("bench.c", '#include <stdio.h>\n#include "rate.h"\nint main(void) { printf("rate=%d\\n", RATE); }\n')
    furlong.write("Makefile", "bench: bench.c rate.h\n\tcc -o bench bench.c\n")
    furlong.write("compile-and-run.sh", "cc -o bench bench.c\n./bench\n")
    furlong.write("rate.h", "#define RATE 1\n")
    furlong.sh("make -s")
    furlong.campaign(read=RATE, **settings)
    furlong("run")
    assert "nothing to run" in furlong("run").err
    furlong.write("rate.h", "#define RATE 22\n")
    assert "rate.h" in furlong("run").err
    assert rates(furlong) == [22]
