import pytest
from repository import Repository


@pytest.fixture
def repository(furlong):
    """The program's speed is a number in a file."""
    repository = Repository(furlong)
    repository.campaign(rounds=2)
    furlong.write(".gitignore", "*.history\n*.results\npublic\n")
    return repository
