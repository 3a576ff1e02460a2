"""A log that is read in blocks, and only near a pattern's literal text, gives what a small one gives."""
import pytest

FILLER = "".join(f"[{number:06}] rate limit=3 in queue\n" for number in range(200_000))  # 6 MB
LINES = FILLER.count("\n")


def test_a_match_is_found_and_numbered_wherever_it_stands(furlong):
    log = f"a rate=1\n{FILLER}b rate=2\n{FILLER}c rate=3"
    result = furlong.read(log, {"regex": r"(?P<test>\w) rate=(?P<rate>\S+)", "keys": "test"})
    assert [(each["keys"]["test"], each["value"]) for each in result["measurements"]] == [("a", 1), ("b", 2), ("c", 3)]
    assert f"line {2 * LINES + 3}: c rate=3" in furlong("read", "sample.log", "--read", "reader.yaml").out


@pytest.mark.parametrize("encoding, line_end", [("utf-8-sig", "\n"), ("utf-8", "\r\n"), ("utf-16", "\r\n")])
def test_it_is_cleaned_before_it_is_searched(furlong, encoding, line_end):
    log = f"{FILLER}µ\t\x1b[1mra\x1b[0mte=7\n{FILLER}".replace("\n", line_end).encode(encoding)
    assert [each["value"] for each in furlong.read(log, {"regex": r"rate=(?P<rate>\S+)"})["measurements"]] == [7]


@pytest.mark.parametrize("pattern, good, lookalike", [
    (r"rate=(?P<rate>\d+)", "rate=1", "rate = 2"),
    (r"^rate=(?P<rate>\d+)", "rate=1", "[rank 0] rate=2"),
    (r"done in (?P<t>\d+) ms", "done in 1 ms", "done in 2 s"),
    (r"all done in (?P<t>\d+) ms", "all done in 1 ms", "all warning: hot\ndone in 2 ms")])
@pytest.mark.parametrize("comes_first", [True, False])
def test_a_line_that_only_looks_like_a_result_is_found(furlong, pattern, good, lookalike, comes_first):
    first, second = (lookalike, good) if comes_first else (good, lookalike)
    result = furlong.read(f"{FILLER}{first}\n{FILLER}{second}\n{FILLER}", {"regex": pattern}, status=1)
    line = LINES + 1 if comes_first else 2 * LINES + 2
    assert f"line {line}: this looks like a result but was not read" in result["evidence"]


def test_a_second_run_in_the_log_is_noticed(furlong):
    run = f"bench version 1\n{FILLER}warm\nrate=1\n"
    assert "starts anew" in furlong.read(run * 2, {"regex": r"rate=(?P<rate>\d+)"}, status=1)["evidence"]


def test_repeats_stay_repeats_across_blocks(furlong):
    record = "waiting for the device\nrate=5" + " " * 2000 + "\n"  # so a block starts with a row, below its heading
    result = furlong.read("start\n" + record * 5000, {"regex": r"rate=(?P<rate>\d+)"})
    assert [(each["value"], each["n"]) for each in result["measurements"]] == [(5, 5000)]


def test_a_heading_at_the_end_of_a_block_still_tells_two_tests_apart(furlong):
    def log(heading):
        # The last row is so long that the first block has to end just above it.
        earlier = f"testing the cache\nrate=5{' ' * 100_000}\n" * 35
        return f"start\n{earlier}{heading}\nrate=9{' ' * 400_000}\n{FILLER}"

    read = {"regex": r"rate=(?P<rate>\d+)"}
    assert [each["n"] for each in furlong.read(log("testing the cache"), read)["measurements"]] == [36]
    assert furlong.read(log("testing the disk"), read, status=1)["status"] == "incomplete"
