"""Starts the real components of tests/testbeds, each in a short folder of its own."""
import contextlib
import shlex
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

from harness import ROOT


def free_ports(count: int) -> int:
    """The first of that many in a row."""
    for first in range(26817, 30000, 7):
        with contextlib.ExitStack() as sockets, contextlib.suppress(OSError):
            for port in range(first, first + count):
                sockets.enter_context(socket.socket()).bind(("127.0.0.1", port))
            return first
    raise AssertionError("no port is free")


@contextlib.contextmanager
def testbed(name, *arguments, prefix=()):
    """Yields its folder, and the variables that its users need."""
    folder = Path(tempfile.mkdtemp(prefix="bed-", dir="/tmp"))
    script = [*prefix, ROOT / f"tests/testbeds/{name}-up.sh", folder]
    try:
        subprocess.run([*script, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL, timeout=240)
        words = shlex.split((folder / "env.sh").read_text()) if (folder / "env.sh").exists() else []
        yield folder, dict(word.split("=", 1) for word in words if "=" in word)
    finally:
        subprocess.run([*script, "down"], timeout=240)
        shutil.rmtree(folder, ignore_errors=True)


@contextlib.contextmanager
def namespaces(*flags, setup):
    """Yields the words that run a command in them."""
    holder = subprocess.Popen(["unshare", *flags, "sh", "-ec", f"{setup}; echo; read x"], stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE)
    with holder:
        assert holder.stdout.readline()
        yield ["nsenter", "-t", str(holder.pid), *flags]


def processes_with(word):
    """Also those in containers, whose process ids mean nothing here."""
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with contextlib.suppress(OSError):
            if word.encode() in path.read_bytes().split(b"\0"):
                found.append(int(path.parent.name))
    return found
