"""Stand-ins for Slurm and for the wrappers' clients. They go on the PATH, and really run the work on this machine.

Each keeps its state in plain files below one folder, where a test also leaves the files that make it misbehave. The
head of each script says which it heeds. tests/integration has the real programs.
"""
import contextlib
import json
import os
import shutil
import socket
import subprocess
import tempfile
import threading
from pathlib import Path

from harness import wait_until

HERE = Path(__file__).resolve().parent


class StandIns:
    def __init__(self, furlong, kind):
        # Not below the test's own folder, whose path can be too long for a socket.
        self.folder = Path(tempfile.mkdtemp(prefix=f"{kind}-", dir="/tmp"))
        furlong.env[f"STAND_IN_{kind.upper()}"] = str(self.folder)
        furlong.env["PATH"] = f"{HERE / kind}:{furlong.env['PATH']}"

    def set(self, name, text=""):
        (self.folder / "new").write_text(str(text))
        (self.folder / "new").rename(self.folder / name)

    def unset(self, name):
        (self.folder / name).unlink()

    def calls(self, program):
        """The arguments of each call so far."""
        log = self.folder / "calls"
        lines = [line.split("\t") for line in log.read_text().splitlines()] if log.exists() else []
        return [words[1:] for words in lines if words[0] == program]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)


class Slurm(StandIns):
    """A task is named JOB_INDEX, as Slurm does, and jobs count from 101."""

    def __init__(self, furlong):
        super().__init__(furlong, "slurm")
        (self.folder / "tasks").mkdir()
        for name in [name for name in furlong.env if name.startswith(("SLURM", "SBATCH_"))]:
            del furlong.env[name]

    def states(self):
        return {path.parent.name: path.read_text().strip() for path in sorted(self.folder.glob("tasks/*/state"))}

    def queue(self):
        return [task for task, state in self.states().items() if state in ("PENDING", "RUNNING")]

    def end(self, task, state):
        """As Slurm would for CANCELLED, TIMEOUT or REQUEUED, and without warning for NODE_FAIL."""
        self.set(f"tasks/{task}/order", state)

    def wait_until_idle(self):
        wait_until(lambda: not self.queue())

    def stop(self):
        for task in self.queue():
            self.end(task, "NODE_FAIL")
        self.wait_until_idle()


class Places(StandIns):
    """Hosts and containers.

    The test's process starts the work, as sshd or a container engine does. So it is no descendant of furlong, and no
    signal to the client reaches it.
    """

    def __init__(self, furlong):
        super().__init__(furlong, "wrappers")
        self.project = furlong.folder
        self.shared = {}
        (self.folder / "places").mkdir()
        self.server = socket.create_server(str(self.folder / "socket"), family=socket.AF_UNIX)
        self.thread = threading.Thread(target=self.serve)
        self.thread.start()

    def add(self, name, shares_folder=True, image="sha256:1"):
        """Returns its home folder, whose bin/ is on its PATH."""
        home = self.folder / "places" / name
        (home / "bin").mkdir(parents=True)
        self.set(f"places/{name}/image", image)
        self.shared[name] = shares_folder
        return home

    def clients(self):
        """A prefix with which a place finds the stand-ins, so that it can enter another."""
        return f"env STAND_IN_WRAPPERS={self.folder} PATH={HERE}/wrappers:/usr/bin:/bin"

    def remove(self, name):
        shutil.rmtree(self.folder / "places" / name)

    def serve(self):
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=self.execute, args=[self.server.accept()[0]], daemon=True).start()

    def execute(self, connection):
        with connection, contextlib.suppress(ConnectionError):
            request, streams, *_ = socket.recv_fds(connection, 1 << 16, 3)
            name, *words = json.loads(request)
            home = self.folder / "places" / name
            if not self.shared[name]:
                hide = 'mount -t tmpfs none "$0"; exec "$@"'
                words = ["unshare", "-rm", "sh", "-ec", hide, self.project.parent, *words]
            process = subprocess.Popen(words, stdin=streams[0], stdout=streams[1], stderr=streams[2], cwd=home,
                                       env={"HOME": str(home), "PATH": f"{home}/bin:/usr/bin:/bin"},
                                       start_new_session=True)
            for stream in streams:
                os.close(stream)
            connection.sendall(bytes([process.wait() % 256]))

    def stop(self):
        self.server.shutdown(socket.SHUT_RDWR)
        self.thread.join()
        self.server.close()
