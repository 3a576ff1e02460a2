import signal

import pytest

pytest.register_assert_rewrite("harness", "sides")
from harness import Project  # noqa: E402
from users import anyone, nobody, program_for_all  # noqa: E402, F401

# nohup and a script's '&' ignore some of these, and every process that a test signals would inherit that.
for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM):
    if signal.getsignal(number) == signal.SIG_IGN:
        signal.signal(number, signal.SIG_DFL)


@pytest.fixture
def furlong(tmp_path):
    project = Project(tmp_path / "project")
    project.folder.mkdir()
    yield project
    project.close()


def pytest_addoption(parser):
    parser.addoption("--one-in", type=int, default=1, metavar="N", help="run every Nth test, for a slow binary")


def pytest_collection_modifyitems(config, items):
    items[:] = items[::config.getoption("--one-in")]
