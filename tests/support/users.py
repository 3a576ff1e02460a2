"""Tracing works otherwise for root than for other users, who must give up new privileges for it."""
import os
import shutil
import tempfile
from pathlib import Path

import pytest
from harness import FURLONG, Project

NOBODY = 65534


class ProjectOfNobody(Project):
    """What a test writes is handed over before each command."""

    def __init__(self, folder, program):
        super().__init__(folder, program)
        self.env.update(HOME=str(folder.parent), PATH=f"{program.parent}:/usr/bin:/bin:/usr/sbin")
        self.identity = {"user": NOBODY, "group": NOBODY, "extra_groups": []}

    def write(self, name, content):
        path = super().write(name, content)
        self.hand_over()
        return path

    def hand_over(self):
        for path in [self.folder.parent, *self.folder.parent.rglob("*")]:
            if os.path.lexists(path) and path.lstat().st_uid != NOBODY:
                os.lchown(path, NOBODY, NOBODY)

    def execute(self, words, status=0, **options):
        self.hand_over()
        return super().execute(words, status, **options)


@pytest.fixture(scope="session")
def program_for_all():
    """The project may lie where only root can go."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Path(shutil.copy(FURLONG, Path(folder) / "furlong"))


@pytest.fixture
def nobody(program_for_all):
    if os.geteuid() != 0:
        pytest.skip("only root can act as another user")
    with tempfile.TemporaryDirectory() as folder:
        project = ProjectOfNobody(Path(folder).resolve() / "project", program_for_all)
        project.folder.mkdir()
        yield project
        project.close()


@pytest.fixture(params=["furlong", "nobody"], ids=["this user", "another user"])
def anyone(request):
    return request.getfixturevalue(request.param)
