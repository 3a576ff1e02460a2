"""Real sudo and podman beside the tracer."""
import os
import shutil

import components
import pytest
from components import namespaces
from harness import RATE, value
from users import NOBODY

AS_NOBODY = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]


def run_with_files(nobody, files, script):
    """Only this script sees these files of /etc."""
    binds = []
    for name, text in files.items():
        own = nobody.program.parent / f"{name}-{os.getpid()}"
        own.write_text(text)
        own.chmod(0o444 if name != "sudoers" else 0o440)
        binds.append(f"mount --bind {own} /etc/{name}")
    with namespaces("-m", setup="; ".join(binds)) as enter:
        return nobody.execute([*enter, *AS_NOBODY, "env", "-C", nobody.folder, "sh", "-ec", script], user=0, group=0)


@pytest.mark.parametrize("prepare", ["sudo id -u > user", "sh hook.sh"])
def test_sudo_in_a_hook(nobody, prepare):
    nobody.write("hook.sh", "sudo id -u > user")
    nobody.campaign(prepare=prepare, run="echo rate=$(cat user)", read=RATE, rounds=2)
    answer = run_with_files(nobody, {"sudoers": "Defaults !fqdn\nnobody ALL=(root) NOPASSWD: /usr/bin/id\n"},
                            "furlong run; furlong run")
    assert [value(run) for run in nobody.runs()] == [0, 0] and "nothing to run" in answer.err


@pytest.mark.parametrize("run", ["podman unshare cat /proc/self/uid_map", "sh b.sh"])
def test_rootless_podman(nobody, run):
    nobody.write("b.sh", "podman unshare cat /proc/self/uid_map")
    nobody.write("../storage.conf", '[storage]\ndriver = "vfs"\n')
    (nobody.folder.parent / "run").mkdir(0o700)
    nobody.env.update(XDG_RUNTIME_DIR=str(nobody.folder.parent / "run"),
                      CONTAINERS_STORAGE_CONF=str(nobody.folder.parent / "storage.conf"))
    nobody.campaign(run=run, read={"regex": r"1 +200000 +(?P<rate>\d+)"})
    ranges = "nobody:200000:65536\n"
    answer = run_with_files(nobody, {"subuid": ranges, "subgid": ranges},
                            "trap 'podman system migrate' EXIT; furlong run; furlong run")
    assert [value(run) for run in nobody.runs()] == [65536] and "nothing to run" in answer.err


@pytest.fixture(scope="module")
def engine():
    with components.testbed("podman") as (folder, env):
        yield folder, env


@pytest.mark.parametrize("settings", [
    {"run": "podman run --rm -v /tmp:/mnt localhost/bench cat /rate"},
    {"run": "cat /rate", "inside": "podman run --rm localhost/bench"},
    {"run": "sh b.sh"},
], ids=["in the command", "as a prefix", "in a script"])
def test_an_image_that_the_command_starts_has_an_identity(furlong, engine, settings):
    folder, env = engine
    furlong.env.update(env)
    furlong.write("b.sh", "podman run --rm localhost/bench cat /rate")
    shutil.copytree(folder / "rootfs", furlong / "../root", symlinks=True)
    for rate in (1, 2):
        furlong.sh(f"echo rate={rate} > ../root/rate; tar -C ../root -c . | podman import - localhost/bench")
        assert value(furlong.one_run(read=RATE, **settings)) == rate
        furlong.sh("podman run --rm localhost/tiny true")
        assert "nothing to run" in furlong("run").err
