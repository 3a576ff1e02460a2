"""Python loads this by itself from the PYTHONPATH. It runs cProfile, and writes the call graph beside this file."""
import _lsprof
import atexit
import os
import sys

FOLDER = os.path.dirname(os.path.abspath(__file__))
START = os.getcwd()
STANDARD_LIBRARY = os.path.dirname(os.path.realpath(os.__file__)) + os.sep
exit_at_once = os._exit
profiles = []  # type: list[_lsprof.Profiler]


def start(*_: object) -> None:
    profiles.append(_lsprof.Profiler())
    profiles[-1].enable()


def described(code: object) -> "dict[str, object]":
    import dis
    import re
    import types

    if not isinstance(code, types.CodeType):  # "<built-in method time.sleep>", "<method 'sort' of 'list' objects>"
        name = re.sub(r"<method '(.*)' of '(.*)' objects>", r"\2.\1", str(code))
        return {"name": re.sub(r"<built-in method (?:builtins\.)?(.*)>", r"\1", name)}
    name = getattr(code, "co_qualname", code.co_name).replace(".<locals>", "")
    file = os.path.realpath(os.path.join(START, code.co_filename))
    if file.startswith(STANDARD_LIBRARY) and "-packages" not in file:
        return {"name": name}
    if code.co_name == "<module>":
        return {"name": name, "file": file, "first": 0}
    last = max(line or 0 for _, line in dis.findlinestarts(code))
    return {"name": name, "file": file, "first": code.co_firstlineno, "last": last, "nameless": name.endswith(">")}


def write() -> None:
    finished = profiles[:]
    del profiles[:]
    for profile in finished:
        profile.disable()
    import json
    import signal

    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
    for number, profile in enumerate(finished):
        entries = profile.getstats()
        # Equal code may stand in several files.
        places = {id(entry.code): place for place, entry in enumerate(entries)}
        graph = {
            "functions": [dict(described(entry.code), cost=entry.inlinetime) for entry in entries],
            "calls": [[places[id(entry.code)], places[id(call.code)], call.totaltime]
                      for entry in entries for call in entry.calls or [] if id(call.code) in places],
        }
        with open(os.path.join(FOLDER, "out", "python-%d-%d.json" % (os.getpid(), number)), "w") as file:
            json.dump(graph, file)


def write_and_exit(status: int) -> None:
    write()
    exit_at_once(status)


def start_in_child() -> None:
    import signal

    for profile in profiles:
        profile.disable()
    del profiles[:]
    if signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:  # which is how a pool ends its workers
        signal.signal(signal.SIGTERM, lambda number, _: write_and_exit(128 + number))
    start()


def load_the_hidden_one() -> None:
    sys.path[:] = [entry for entry in sys.path if entry != FOLDER]
    own = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        pass
    sys.modules[__name__] = own


load_the_hidden_one()
if sys.version_info < (3, 12):  # from then on one profiler sees all threads
    import threading

    threading.setprofile(start)
    # pytest-benchmark would switch a profiler off for the very code that it times.
    setattr(sys, "getprofile", lambda: None)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=start_in_child)
setattr(os, "_exit", write_and_exit)
atexit.register(write)
start()
