"""Each side runs its own code: by a folder of its own, or else the gate does not pass."""
import pytest
from repository import Repository

SPEED = {"regex": "(?P<speed>.+)"}
REPORT = "from pkg import core\nprint(core.SPEED, 't/s')"
FAST, SLOW = "#!/bin/sh\necho 50 t/s", "#!/bin/sh\necho 10 t/s\n"


@pytest.fixture
def repo(furlong):
    furlong.env["HOME"] = str(furlong.folder.parent / "home")
    furlong.env.pop("XDG_CACHE_HOME", None)
    return Repository(furlong)


@pytest.fixture
def packages(furlong, repo):
    furlong.sh("/usr/bin/python3 -m venv --without-pip ../venv")
    furlong.env["PATH"] = f"{repo.outside}/venv/bin:{furlong.env['PATH']}"
    furlong.campaign(run="python3 bench.py", read=SPEED)
    furlong.write(".gitignore", "__pycache__\n")
    return next(repo.outside.glob("venv/lib/*/site-packages"))


def shared(furlong):
    gaps = furlong("diff", "--format", "json", status=3).json["coverage"]["gaps"]
    return " ".join(gap["message"] for gap in gaps if gap["kind"] in ("shared_code", "same_code"))


@pytest.mark.parametrize("copy", [None, "SPEED = 50\n", "SPEED = 10\n", "SPEED = 30  # a third version\n"])
def test_a_package_that_is_installed_once(furlong, repo, packages, copy):
    repo.commit(**{"src/pkg/__init__.py": "", "src/pkg/core.py": "SPEED = 50", "bench.py": REPORT})
    furlong.write("src/pkg/core.py", "SPEED = 10\n")
    if copy:
        furlong.write(packages / "pkg/__init__.py", "")
        furlong.write(packages / "pkg/core.py", copy)
    else:
        furlong.write(packages / "editable.pth", f"{furlong / 'src'}\n")
    assert "pkg/core.py" in shared(furlong)
    furlong("check", status=3)
    furlong.campaign(run="python3 bench.py", read=SPEED, depends="src")
    assert "pkg/core.py" in shared(furlong)
    furlong.campaign(run="python3 bench.py", read=SPEED, depends="src", env={"PYTHONPATH": "{source}/src"})
    assert "1 worse" in furlong("diff", status=1).out


@pytest.mark.parametrize("changed, is_refused", [("setup.py", True), ("src/pkg/scan.h", True), ("native/a.c", True),
                                                 ("tests/test_a.py", False), ("src/pkg/README.md", False)])
def test_so_it_is_if_only_its_compiled_part_changes(furlong, repo, packages, changed, is_refused):
    repo.commit(**{"src/pkg/__init__.py": "", "src/pkg/core.py": "SPEED = 50", "bench.py": REPORT, changed: "#"})
    furlong.sh(f"cp -r src/pkg {packages}; echo pass >> {changed}")
    assert ("pkg/__init__.py, an installed copy" in furlong("diff", status=3 * is_refused).out) == is_refused
    furlong.sh(f"mkdir ../target; mv {packages}/pkg ../target")
    furlong.campaign(run="python3 bench.py", read=SPEED, env={"PYTHONPATH": "{here}/../target"})
    furlong("diff", status=3 * is_refused)
    furlong.campaign(run="python3 bench.py", read=SPEED, env={"PYTHONPATH": "{source}/src"})
    furlong("diff")


def test_a_library_that_was_built_by_hand_is_no_missing_extension(furlong, repo):
    furlong.campaign(run="cat speed", read=SPEED)
    repo.commit(**{".gitignore": "*.so", "speed": "50 t/s", "test.c": ""})
    furlong.sh("echo test.c > libq.so; echo // > test.c")
    furlong("diff")


def test_an_extension_that_only_the_working_tree_has(furlong, repo):
    furlong.campaign(run="sh pkg/bench.sh", read=SPEED)
    repo.commit(**{".gitignore": "*.so", "setup.py": "", "test_pkg.py": "", "pkg/fast.c": "50 t/s",
                   "pkg/bench.sh": "cat pkg/*.so 2>&- || echo 1 t/s"})
    furlong.write("pkg/fast.abi3.so", "50 t/s")
    furlong.write("other.c", "")
    furlong.write("test_pkg.py", "pass")
    furlong("diff")
    furlong.write("setup.py", "flags = '-O0'")
    assert "(pkg/fast.abi3.so" in shared(furlong)
    repo.git("checkout", "setup.py")
    furlong.write("pkg/fast.c", "10 t/s")
    assert "extension that the change concerns (pkg/fast.abi3.so)" in shared(furlong)
    furlong.sh("mkdir build; mv pkg/*.so build")
    assert "(build/fast.abi3.so" in shared(furlong)
    furlong.campaign(build="cp pkg/fast.c elsewhere.so", run="sh pkg/bench.sh", read=SPEED)
    assert "where the runs look for it" in shared(furlong)
    furlong.campaign(build="cp pkg/fast.c pkg/fast.abi3.so", run="sh pkg/bench.sh", read=SPEED)
    furlong("diff", status=1)


@pytest.mark.parametrize("source, build", [
    ("pkg/fast.c", None), ("pkg/scan.h", None), ("pkg/fast.c", "cp pkg/fast.c {build}/fast.abi3.so"),
    ("native/module.c", "cp native/module.c {build}/fast.abi3.so")])
def test_an_extension_that_is_imported_in_vain(furlong, repo, packages, source, build):
    core = "try:\n    from .fast import SPEED\nexcept ImportError:\n    SPEED = 1"
    furlong.campaign(build=build, run="python3 bench.py", read=SPEED)
    repo.commit(**{"pkg/__init__.py": "", "pkg/core.py": core, "pkg/fast.c": "", source: "50", "bench.py": REPORT,
                   "pkg/rare.c": "1", "pkg/seldom.py": "from . import rare"})
    furlong.write("pkg/rare.c", "2")
    furlong("diff")
    repo.git("checkout", "pkg/rare.c")
    furlong.write(source, "10")
    assert "Both sides ran without a compiled extension" in shared(furlong)
    furlong.campaign(build=build, run="python3 bench.py", read=SPEED, depends=[f"!{source}"])
    furlong("diff")


@pytest.mark.parametrize("edit", ["s/.fast/.fastt/", "s/= quick/= quick * 2/"])
def test_so_is_one_that_a_changed_package_has_in_the_working_tree(furlong, repo, packages, edit):
    core = "try:\n    from .fast import quick\n    SPEED = quick\nexcept ImportError:\n    SPEED = 1"
    repo.commit(**{".gitignore": "*.so\n__pycache__", "pkg/__init__.py": "", "pkg/core.py": core, "bench.py": REPORT})
    furlong.write("pkg/unused.abi3.so", "")
    furlong.execute(["sed", "-i", edit, "pkg/core.py"])
    furlong("diff")
    furlong.write("build/lib/pkg/fast.abi3.so", "")
    assert "(build/lib/pkg/fast.abi3.so)" in shared(furlong)
    furlong.sh("mv build/lib/pkg/fast.abi3.so pkg")
    assert "(pkg/fast.abi3.so)" in shared(furlong)
    furlong.campaign(run="python3 bench.py", read=SPEED, depends=["!pkg/fast.abi3.so"])
    furlong("diff")


def test_an_editable_install_in_the_build_matters_only_if_a_side_follows_it(furlong, repo, packages):
    build = f"echo $PWD > {packages}/__editable__.pkg.pth"
    furlong.campaign(build=build, run="python3 bench.py", read=SPEED)
    repo.commit(**{"pkg/__init__.py": "", "pkg/core.py": "SPEED = 50", "bench.py": REPORT, "sub/bench.py": REPORT})
    for edit in ("# one", "# two"):
        furlong.write("pkg/core.py", f"SPEED = 50  {edit}\n")
        furlong("diff")
    furlong.campaign(build=build, run="python3 sub/bench.py", read=SPEED)
    furlong.write("pkg/core.py", "SPEED = 50  # one\n")
    assert "of the other's checkout" in shared(furlong)


@pytest.mark.parametrize("changed, status", [("price.c", 3), ("Makefile", 3), ("compat.c", 0), ("tool.c", 0)])
def test_a_stripped_library_is_known_by_its_functions(furlong, repo, changed, status):
    furlong.campaign(build="cc -o bench bench.c -L{here}/.. -Wl,-rpath,{here}/.. -lq", run="./bench")
    repo.commit(**{"price.c": "int\ncost (void)\n{ return 0; }\nstatic int half(void) { return 0; }\nint tax(void) {}",
                   "Makefile": "", "compat.c": "int abs(int n) { return n; }",
                   "tool.c": "int cost(void);\nint main(void) {}",
                   "bench.c": "int cost(void); int main(void) { return cost(); }"})
    furlong.sh(f"cc -shared -s -o ../libq.so price.c; echo // >> {changed}")
    assert ("libq.so, an installed copy" in furlong("diff", status=status).out) == (status == 3)


@pytest.mark.parametrize("folder, status", [("{here}/..", 3), (".", 0)])
def test_so_is_an_archive_that_the_build_links(furlong, repo, folder, status):
    furlong.campaign(build=f"cc -c cost.c; ar r libq.a cost.o; cc -o bench bench.c -L{folder} -lq", run="./bench")
    repo.commit(**{"cost.c": "int cost(void) { return 0; }",
                   "bench.c": "int cost(void); int main(void) { return cost(); }"})
    furlong.sh("cc -c -o ../x.o cost.c; strip -g ../x.o; ar r ../libq.a ../x.o; echo // >> cost.c")
    assert ("libq.a, an installed copy" in furlong("diff", status=status).out) == (status == 3)


@pytest.mark.parametrize("target", ["../target", "target"])
def test_one_target_folder_of_cargo_that_is_built_already(furlong, repo, target):
    furlong.campaign(run=f"sh cargo.sh {{here}}/{target}/release", read=SPEED)
    repo.commit(**{".gitignore": "target", "Cargo.toml": "", "lib.rs": "50 t/s",
                   "cargo.sh": "cat Cargo.toml $1/.fingerprint/a/dep >&2; test lib.rs -nt $1/a; cat $1/a"})
    furlong.write(f"{target}/release/.fingerprint/a/dep", "")
    furlong.write(f"{target}/release/a", "50 t/s\n")
    furlong.write("README.md", "New")
    furlong("diff")
    furlong.write("lib.rs", "10 t/s\n")
    assert "target as Cargo's target folder" in shared(furlong)


@pytest.mark.parametrize("linked, status", [("cost.c", 0), ("-L. -Wl,-rpath,$PWD -lq", 0), ("{outside} -lq", 3)])
def test_a_driver_may_load_an_installed_version_of_the_library(furlong, repo, linked, status):
    outside = f"-L{repo.outside} -Wl,-rpath,{repo.outside}"
    furlong.campaign(build=f"cc -shared -o libq.so cost.c; cc -o bench bench.c {linked.format(outside=outside)}",
                     run="{here}/../driver && ./bench")
    repo.commit(**{"cost.c": "int cost(void) { return 0; }",
                   "bench.c": "int cost(void); int main(void) { return cost(); }"})
    furlong.sh(f"cc -shared -s -o ../libq.so cost.c; cc -s -o ../driver bench.c {outside} -lq; echo // >> cost.c")
    furlong("diff", status=status)


@pytest.mark.parametrize("changed, used, build, status", [
    ("lib/a.js", "dist/all.js", None, 3), ("lib/a.js", "dist/all.js", "cat package.json", 3),
    ("src/b.ts", "lib/b.js", None, 3), ("lib/a.js", "dist/all.js", "cp lib/b.js dist/all.js", 0),
    ("lib/a.js", "lib/b.js", None, 0), ("lib/a.test.js", "dist/all.js", None, 0), ("test/a.js", "dist/all.js", None, 0),
    ("lib/a.js", "vendor/dist/all.js", None, 0)])
def test_a_bundle_that_is_committed(furlong, repo, changed, used, build, status):
    furlong.campaign(build=build, run=f"cat {used}")
    repo.commit(**{changed: "1", used: "1", "lib/b.js": "1", "package.json": "{}"})
    furlong.write(changed, "2")
    assert (f"the committed {used}" in furlong("diff", status=status).out) == (status == 3)


@pytest.mark.parametrize("build", ["cc -c cost.c; cc -o bench bench.c {here}/out/q.a",
                                   "cp -r {here}/out .; cc -o bench bench.c out/q.a",
                                   "cc -o bench bench.c {here}/out/q.o"])
def test_an_archive_that_was_built_by_hand(furlong, repo, build):
    furlong.campaign(build=build, run="./bench")
    repo.commit(**{"cost.c": "int cost(void) { return 0; }", ".gitignore": "out",
                   "bench.c": "int cost(void); int main(void) { return cost(); }"})
    furlong.sh("mkdir out; cc -c -o out/q.o cost.c; ar r out/q.a out/q.o; echo // >> cost.c")
    assert "uncommitted out/q." in shared(furlong)


def test_an_extension_of_the_working_tree_that_both_sides_load(furlong, repo):
    furlong.campaign(run="sh bench.sh {here}", read=SPEED)
    repo.commit(**{".gitignore": "*.so\n_version.py", "bench.sh": "cat $1/fast.abi3.so $1/_version.py",
                   "test.py": "", "fast.py": "", "a.c": ""})
    furlong.write("_version.py", "")
    furlong.write("fast.abi3.so", "50 t/s\n")
    furlong.write("test.py", "pass")
    furlong("diff")
    for source in ("fast.py", "a.c"):
        furlong.write(source, "edited")
        assert "uncommitted fast.abi3.so" in shared(furlong)
        repo.git("checkout", source)


@pytest.mark.parametrize("place, content, status", [("{here}", 40, 3), ("{here}/..", 50, 3), ("{here}/..", 60, 0)])
def test_a_file_that_one_side_lacks_and_finds_elsewhere(furlong, repo, place, content, status):
    furlong.campaign(build="grep t/s fast.c > fast.so || rm fast.so", read=SPEED,
                     run=f"test -e fast.so || cd {place}; cat fast.so")
    repo.commit(**{".gitignore": "*.so", "fast.c": "50 t/s"})
    furlong.write(place.format(here=".") + "/fast.so", f"{content} t/s\n")
    furlong.write("fast.c", "a typo")
    gaps = furlong("diff", "--format", "json", "--threshold", "30%", status=status).json["coverage"]["gaps"]
    assert any("One side lacks its own" in gap["message"] for gap in gaps) == (status == 3)


def test_a_namesake_in_another_package_is_no_copy(furlong, repo, packages):
    furlong.write(packages / "pkg/__init__.py", "")
    furlong.write(packages / "pkg/core.py", "SPEED = 50\n")
    repo.commit(**{"mine/core.py": "A = 1", "bench.py": REPORT})
    furlong.write("mine/core.py", "A = 2\n")
    furlong.write("mine/__init__.py", "")
    furlong("diff")


def test_neither_is_a_module_that_another_package_has_taken_over(furlong, repo, packages):
    furlong.write(packages / "fork/__init__.py", "from . import types")
    furlong.write(packages / "fork/types.py", "Key = str\n")
    repo.commit(**{"pkg/__init__.py": "", "pkg/core.py": "SPEED = 50", "pkg/types.py": "Key = str",
                   "bench.py": f"import fork\n{REPORT}"})
    furlong.write("pkg/types.py", "Key = str  # of a table\n")
    furlong("diff")


@pytest.mark.parametrize("before, after, passes", [
    ("pkg==1.0", "pkg==2.0", False), ("Py-Pkg>=1", "Py-Pkg>=2", False),
    ("pkg==1.0\nlinter==1", "pkg==1.0\nlinter==2  # for pkg", True)])
def test_one_environment_under_two_lists_of_packages(furlong, repo, packages, before, after, passes):
    furlong.write(packages / "pkg/core.py", "SPEED = 50\n")
    furlong.write(packages / "py_pkg-1.0.dist-info/RECORD", "pkg/core.py,,\n")
    repo.commit(**{"requirements.txt": before, "bench.py": REPORT})
    furlong.write("requirements.txt", after)
    if not passes:
        assert "whose entry in requirements.txt differs" in shared(furlong)
        furlong.campaign(run="python3 bench.py", read=SPEED, depends=["!requirements.txt"])
    furlong("diff")


def test_one_node_modules_under_two_lock_files(furlong, repo):
    furlong.campaign(build="ln -s {here}/node_modules .", run="sh bench.sh", read=SPEED)
    furlong.write("node_modules/@scope/dep/index.js", "50 t/s\n")
    furlong.write("../lib/node_modules/npm/node_modules/other/index.js", "")
    lock = '"node_modules/@scope/dep": {{\n  "version": "{}"\n}},\n"node_modules/other": {{\n  "version": "{}"\n}}'
    repo.commit(**{".gitignore": "node_modules", "package-lock.json": lock.format(1, 2),
                   "bench.sh": f"cat node_modules/@scope/dep/* {repo.outside}/lib/node_modules/npm/*/other/*"})
    furlong.write("package-lock.json", lock.format(1, 3))
    furlong("diff")
    furlong.write("package-lock.json", lock.format(2, 1))
    assert "dep, whose entry in package-lock.json differs" in shared(furlong)


def test_a_release_of_the_project_in_node_modules(furlong, repo):
    furlong.write("../node_modules/mine/dist/all.js", "50 t/s\n")
    furlong.campaign(run="sh bench.sh {here}/..", read=SPEED)
    repo.commit(**{"package.json": '{"name": "mine"}', "src/a.ts": "1", "bench.sh": "cat $1/node_modules/mine/*/*"})
    furlong.write("src/a.ts", "2")
    assert "mine/dist/all.js, an installed copy" in shared(furlong)
    furlong.sh("echo 'cat package.json > /dev/null' >> bench.sh; echo >> package.json")
    assert "mine/dist/all.js, an installed copy" in shared(furlong)


@pytest.mark.parametrize("library", ["cc -shared -o ../libcost.so cost.c", "cc -c cost.c; ar r ../libcost.a cost.o"])
def test_a_library_that_was_installed_by_hand(furlong, repo, library):
    furlong.campaign(build="cc -o bench bench.c -L{here}/.. -Wl,-rpath,{here}/.. -lcost", run="./bench")
    repo.commit(**{"cost.c": "int cost(void) { return 0; }", ".gitignore": "*.o",
                   "bench.c": "int cost(void); int main(void) { return cost(); }"})
    furlong.sh(library)
    furlong.write("cost.c", "int cost(void) { return 1; }")
    assert "/libcost." in shared(furlong)
    furlong.sh("echo 'int unused = 1;' >> bench.c")
    assert "/libcost." in furlong("diff", status=None).out


@pytest.mark.parametrize("by_hand, status", [
    ("cc -o ../tool main.c cost.c", 3), ("mkdir out; cc -s -o out/tool main.c cost.c; cp out/tool ..", 3),
    ("for n in a b c; do echo int $n\\; > ../$n.c; done; cc -o ../tool main.c cost.c ../?.c", 0)])
def test_a_program_that_was_installed_by_hand(furlong, repo, by_hand, status):
    furlong.campaign(run="{here}/../tool < data")
    repo.commit(**{"cost.c": "int cost(void) { return 0; }", ".gitignore": "out", "data": "",
                   "main.c": "int cost(void); int main(void) { return cost(); }"})
    furlong.sh(by_hand)
    furlong.write("cost.c", "int cost(void) { return 1; }")
    assert ("tool, an installed copy" in furlong("diff", status=status).out) == (status == 3)


@pytest.mark.parametrize("linked, status", [("cost.c", 3), ("", 0)])
def test_so_is_a_stripped_one_that_has_the_strings_of_the_sources(furlong, repo, linked, status):
    furlong.campaign(run="{here}/../tool < data")
    texts = "".join(f'const char *text{n} = "the message with the number {n}";\n' for n in range(4))
    repo.commit(**{"cost.c": texts + "int cost(void) { return 0; }", "data": "", "main.c": "int main(void) {}"})
    furlong.sh(f"cc -s -o ../tool main.c {linked}; echo // >> cost.c")
    assert ("tool, an installed copy" in furlong("diff", status=status).out) == (status == 3)


def test_an_environment_that_git_does_not_ignore_is_no_part_of_the_change(furlong, repo):
    furlong.campaign(run="{here}/env/bin/python bench.py", read=SPEED)
    repo.commit(**{"bench.py": "print('50 t/s')"})
    furlong.sh("/usr/bin/python3 -m venv --without-pip env; echo >> bench.py")
    assert "untracked" not in furlong("diff").err


def test_neither_is_a_copy_in_node_modules(furlong, repo):
    furlong.campaign(run="test -e node_modules || cd {here}; cat node_modules/mine/a.js", read=SPEED)
    repo.commit(**{"a.js": "50 t/s"})
    furlong.write("node_modules/mine/a.js", "50 t/s\n")
    furlong.write("a.js", "10 t/s\n")
    assert "node_modules/mine/a.js, an installed copy" in shared(furlong)


@pytest.mark.parametrize("build", ["cp -r {here}/node_modules .", "cat {here}/node_modules/mine/lib/*.js"])
def test_a_release_of_the_project_that_only_the_build_reads(furlong, repo, build):
    furlong.campaign(build=build, run="cat lib/a.js", read=SPEED)
    repo.commit(**{".gitignore": "node_modules", "lib/a.js": "50 t/s", "lib/b.js": "one"})
    furlong.sh("mkdir -p node_modules/mine; cp -r lib node_modules/mine")
    furlong.write("lib/b.js", "two")
    furlong("diff")
    furlong.write("lib/a.js", "10 t/s\n")
    assert "1 worse" in furlong("diff", status=1).out


@pytest.mark.parametrize("build, run", [
    ("cp -r {here}/node_modules .", "cat node_modules/mine/lib/a.js"),
    ("mkdir -p node_modules/mine/lib; echo 30 t/s > node_modules/mine/lib/a.js", "cat node_modules/mine/lib/a.js"),
    ("cat {here}/node_modules/mine/lib/a.js > bundle.js", "cat bundle.js")])
def test_a_release_of_the_project_that_each_build_installs(furlong, repo, build, run):
    furlong.campaign(build=build, run=run, read=SPEED)
    repo.commit(**{".gitignore": "node_modules", "package.json": '{"name": "mine"}', "lib/a.js": "50 t/s"})
    furlong.sh("mkdir -p node_modules/mine; cp -r lib node_modules/mine")
    furlong.write("lib/a.js", "10 t/s\n")
    assert "node_modules/mine/lib/a.js, an installed copy" in shared(furlong)


def test_a_bundle_that_was_built_by_hand(furlong, repo):
    furlong.campaign(run="sh bench.sh {here}", read=SPEED)
    repo.commit(**{".gitignore": "dist", "a.ts": "50 t/s", "bench.sh": "cat $1/dist/all.js"})
    furlong.write("dist/all.js", "50 t/s\n")
    furlong.write("a.ts", "10 t/s\n")
    assert "uncommitted dist/all.js" in shared(furlong)
    furlong.sh("echo : >> bench.sh")
    assert "uncommitted dist/all.js" in shared(furlong)
    repo.git("checkout", "a.ts")
    furlong("diff")


@pytest.mark.parametrize("ignored", ["bench.sh", ""])
def test_an_uncommitted_script_that_runs_each_side_s_code_is_no_product(furlong, repo, ignored):
    furlong.campaign(run="{here}/bench.sh", read=SPEED)
    repo.commit(**{".gitignore": ignored, "lib.py": "print('50 t/s')", "test_lib.py": ""})
    furlong.write("bench.sh", "#!/bin/sh\n/usr/bin/python3 lib.py\n")
    furlong.sh("chmod +x bench.sh; echo pass > test_lib.py")
    furlong("diff")


def test_a_program_that_differs_only_by_its_place_has_not_met_the_change(furlong, repo):
    furlong.campaign(build="cc -o bench bench.c -Wl,-rpath,$PWD -L{here}/.. -Wl,-rpath,{here}/.. -lcost",
                     run="./bench")
    repo.commit(**{"cost.c": "int cost(void) { return 0; }", ".gitignore": "*.so",
                   "bench.c": "int cost(void); int main(void) { return cost(); }"})
    furlong.sh("cc -shared -s -o libcost.so cost.c; cp libcost.so ..")
    furlong.write("cost.c", "int cost(void) { return 1; }")
    assert "libcost.so, an installed copy" in shared(furlong)


def test_a_fixed_prefix_matters_only_if_the_builds_disagree(furlong, repo):
    furlong.campaign(build="install -Dm644 data {here}/../prefix/data", run="sh bench.sh {here}", read=SPEED)
    repo.commit(**{"data": "50 t/s", "bench.sh": "cat $1/../prefix/data"})
    furlong.write("../prefix/CACHEDIR.TAG", "")
    furlong.write("other", "")
    furlong("diff")
    furlong.write("data", "10 t/s\n")
    assert "prefix/data, which one build wrote over" in shared(furlong)


def test_a_link_in_a_fixed_place_leads_one_side_to_the_other(furlong, repo):
    furlong.campaign(build="ln -sfn $PWD {here}/../linked", run="sh bench.sh {here}", read=SPEED)
    repo.commit(**{"data": "50 t/s", "bench.sh": "cat $1/../linked/data"})
    furlong.write("data", "10 t/s\n")
    assert "One side used data of the other's checkout" in shared(furlong)


def test_builds_of_the_working_tree_s_sources(furlong, repo):
    furlong.campaign(build="install {here}/tool.sh tool", run="./tool", read=SPEED)
    repo.commit(**{"tool.sh": FAST})
    furlong.write("tool.sh", SLOW)
    assert "In the builds: Both sides used the working tree's tool.sh" in shared(furlong)


@pytest.mark.parametrize("place, build, told", [("../bin", "install tool.sh tool", "an installed copy"),
                                                ("out", None, "uncommitted out/tool")])
def test_a_program_that_was_built_by_hand(furlong, repo, place, build, told):
    furlong.write(f"{place}/tool", FAST + " # long ago")
    furlong.env["PATH"] = f"{(furlong / place).resolve()}:{furlong.env['PATH']}"
    furlong.campaign(build=build, run="sh bench.sh", read=SPEED)
    repo.commit(**{".gitignore": "out", "tool.sh": FAST, "bench.sh": "tool"})
    furlong.write("README.md", "New")
    furlong("diff")
    furlong.write("tool.sh", SLOW)
    assert told in shared(furlong)


def test_one_script_for_every_revision(furlong, repo):
    furlong.campaign(run="sh {here}/suite/bench.sh", read=SPEED)
    repo.commit(speed="50 t/s")
    furlong.write("suite/bench.sh", "cat speed\n")
    furlong("diff")
    repo.commit()
    furlong.write("suite/bench.sh", "cat ./speed\n")
    assert "working tree's suite/bench.sh" in shared(furlong)
    furlong.campaign(run="sh {here}/suite/bench.sh", read=SPEED, depends="{here}/suite")
    assert "edits suite/bench.sh, and both sides used the working tree's" in furlong("diff").out


@pytest.mark.parametrize("run, status", [("sh {file} speed", 3), ("cat speed; test -s {file}", 0)])
def test_a_files_value_is_shared_unless_it_is_what_runs(furlong, repo, run, status):
    furlong.campaign(matrix={"file": {"files": "*.sh"}}, run=run, read=SPEED)
    repo.commit(**{"speed": "50 t/s", "a.sh": "cat $1"})
    furlong.write("a.sh", "sed s/5/1/ $1")
    assert "a.sh" in furlong("diff", status=status).out


def test_another_campaign_in_the_folder_does_not_lift_the_doubt(furlong, repo):
    furlong.campaign(run="sh bench.sh {here}/tool", read=SPEED)
    furlong.campaign("other.yaml", run="sh bench.sh ./tool", read=SPEED, depends=["!tool"])
    repo.commit(**{"tool": FAST, "bench.sh": "$1"})
    furlong.write("tool", FAST + " # edited")
    shared(furlong)
    furlong("diff", "other.yaml", "-o", "furlong.results", "--only", "benchmark=other")
    assert "working tree's tool" in furlong("check", status=3).out


def test_bisect_and_history_refuse_what_the_gate_does(furlong, repo):
    furlong.campaign(run="sh bench.sh {here}/tool", read=SPEED)
    repo.commit(**{"tool": FAST, "bench.sh": "echo $($1 | cut -c1-2) t/s"})
    furlong("history", "record")
    repo.commit(tool=SLOW)
    repo.commit(**{"bench.sh": "echo $(($($1 | cut -c1-2) - 1)) t/s"})
    assert "working tree's tool" in furlong.refusal("bisect", "HEAD~2", "HEAD")
    assert "nothing was recorded" in furlong.refusal("history", "record")


def test_results_that_are_out_of_date_give_no_point(furlong, repo):
    furlong.campaign(run="cat speed", read=SPEED)
    repo.commit(speed="50 t/s")
    furlong("run")
    repo.commit(speed="10 t/s")
    assert "out of date" in furlong.refusal("history", "record", "--from", "furlong.results")


def test_each_side_has_its_own_cache_but_shares_downloads(furlong, repo):
    furlong.write("../home/.cache/app/kernel", "70 t/s\n")
    furlong.write("../home/.cache/huggingface/model", "")
    furlong.sh("mkdir ../home/.cache/sets; truncate -s 40M ../home/.cache/sets/large")
    furlong.campaign(run="sh bench.sh", read=SPEED)
    repo.commit(**{"kernel.src": "50 t/s", "bench.sh": """
        set -e; cd "${XDG_CACHE_HOME:-$HOME/.cache}"; test -e huggingface/model -a -e sets/large; mkdir -p app
        test -e app/kernel || cp $OLDPWD/kernel.src app/kernel; cat app/kernel"""})
    furlong.write("kernel.src", "10 t/s\n")
    for flags in ([], ["--fresh"]):
        assert "-80.0%" in furlong("diff", *flags, status=1).out
    furlong("clean")
    assert furlong.lines("../home/.cache/app/kernel") == ["70 t/s"]
    assert (repo.outside / "home/.cache/sets/large").exists()


@pytest.mark.parametrize("script", ["test -e $k || cp kernel.src $k", "test $k -nt kernel.src || cp kernel.src $k"])
def test_a_cache_in_a_fixed_place(furlong, repo, script):
    furlong.campaign(run="sh bench.sh", read=SPEED)
    repo.commit(**{"kernel.src": "50 t/s", "bench.sh": f"k=$HOME/kernel.bin; mkdir -p $HOME; {script}; cat $k"})
    furlong.write("kernel.src", "10 t/s\n")
    assert "kernel.bin" in shared(furlong)
    assert "kernel.bin" in shared(furlong)


@pytest.mark.parametrize("steps", [{"run": "sh fill.sh; sh bench.sh"}, {"prepare": "sh fill.sh", "run": "sh bench.sh"}])
def test_such_a_cache_is_still_known_when_no_run_writes_it_any_more(furlong, repo, steps):
    furlong.campaign(**steps, read=SPEED)
    repo.commit(**{"kernel.src": "50 t/s", "bench.sh": "cat $HOME/kernel.bin", "other.src": "1",
                   "fill.sh": "mkdir -p $HOME; test -e $HOME/kernel.bin || cp kernel.src $HOME/kernel.bin"})
    furlong.write("kernel.src", "10 t/s\n")
    furlong("diff", status=3)
    furlong("diff", "--fresh", status=3)
    furlong.write("kernel.src", "11 t/s\n")
    assert "kernel.bin" in shared(furlong)
    furlong.sh("git checkout kernel.src; echo 2 > other.src")
    furlong("diff")


def test_data_that_a_hook_made_once_is_no_such_cache(furlong, repo):
    furlong.campaign(setup="test -e ../data || echo 1 > ../data", run="cat {here}/../data > /dev/null; cat speed",
                     read=SPEED)
    repo.commit(speed="50 t/s")
    for speed in (60, 70):
        furlong.write("speed", f"{speed} t/s\n")
        assert "1 better" in furlong("diff").out


def test_code_that_did_not_run_gets_no_verdict_and_no_table(furlong, repo, packages):
    old = repo.commit(**{"src/pkg/__init__.py": "", "src/pkg/core.py": "SPEED = 50", "bench.py": REPORT})
    repo.commit(**{"src/pkg/core.py": "SPEED = 10"})
    furlong.sh(f"cp -r src/pkg {packages}")
    answer = furlong("diff", "--format", "json", status=3)
    assert answer.json["comparisons"] == [] and "1 round\n" in answer.err
    campaign = {"run": "python3 bench.py", "read": SPEED, "matrix": {"version": {"revisions": [old, "main"]}}}
    furlong.campaign(**campaign)
    for command in (["run"], ["report"], ["report", "--format", "json"], ["summary"]):
        answer = furlong(*command, status=3)
        assert answer.out == "" and "an installed copy" in answer.err
    assert len(furlong.runs()) >= 2
    furlong.campaign(**campaign, env={"PYTHONPATH": "{source}/src"})
    assert furlong("run").out.split().count("10") == 1


def test_a_rival_that_is_alike_in_all_revisions_stays_in_the_table(furlong, repo):
    old = repo.commit(speed="50 t/s")
    repo.commit(speed="10 t/s")
    furlong.campaign(benchmarks={"ours": {"run": "cat speed"}, "theirs": {"run": "echo 30 t/s"}}, read=SPEED,
                     matrix={"version": {"revisions": [old, "main"]}}, compare="version")
    assert "theirs" in furlong("run").out
    assert "Neither" in furlong("report", "--only", "benchmark=theirs", status=3).err


def test_packages_that_only_the_working_tree_has_are_named_when_both_sides_fail(furlong, repo):
    furlong.campaign(run="sh bench.sh", read=SPEED)
    stack = "; ".join(f"echo '    at frame {depth}'" for depth in range(12))
    repo.commit(**{".gitignore": "node_modules", "speed": "1",
                   "bench.sh": f"cat node_modules/a/speed && exit; (echo 'Error: no module a'; {stack}) >&2; exit 1"})
    furlong.write("node_modules/a/speed", "50 t/s\n")
    furlong.write("speed", "2")
    text = " ".join(furlong("diff", status=1).out.split())
    assert "Error: no module a" in text and "lack the working tree's node_modules" in text


def test_a_target_folder_in_cargo_s_configuration_is_replaced(furlong, repo):
    furlong.write("../home/.cargo/config.toml", '[build]\ntarget-dir = "/shared"\n')
    for name in ("CARGO_HOME", "CARGO_TARGET_DIR"):
        furlong.env.pop(name, None)
    furlong.campaign(build="install -D speed $CARGO_TARGET_DIR/speed", run="cat $CARGO_TARGET_DIR/speed", read=SPEED)
    repo.commit(speed="50 t/s")
    furlong.write("speed", "10 t/s\n")
    assert "1 worse" in furlong("diff", status=1).out
