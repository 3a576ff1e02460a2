"""furlong's own stdout and stderr, when they are closed, full or no longer read."""
import pytest
from harness import RATE


@pytest.mark.parametrize("redirection, message", [(">&-", "stdout is closed"), ("> /dev/full", "No space left")])
def test_a_stdout_that_cannot_be_written(furlong, redirection, message):
    furlong.campaign(run="echo rate=1", read=RATE)
    assert message in furlong.sh(f"furlong run {redirection}", status=2).err
    assert furlong.statuses() == ["ok"]


def test_a_closed_stderr_and_a_reader_that_leaves(furlong):
    furlong.campaign(matrix={"n": {"range": {"from": 1, "to": 3000}}}, run="true")
    assert furlong.sh("furlong plan | head -1").err == ""
    furlong.sh("furlong run --only n=1 2>&-")
    assert furlong.statuses() == ["ok"]
