"""Text in each encoding that furlong reads, whole and damaged."""
import pytest
from harness import RATE, value, values

CSV = {"csv": "output", "keys": "名前"}
TEXT = "名前,speed\r\nfirst μ 😀,1.5\r\nsecond 上,2\r\n"
READ = {("speed", "first μ 😀"): 1.5, ("speed", "second 上"): 2}
WIDE = ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


def assert_needs_a_mark(run):
    assert run["status"] != "ok" and "UTF-16" in run["evidence"] and "UTF-8" in run["evidence"]


@pytest.mark.parametrize("encoding", WIDE)
def test_a_damaged_character_and_a_cut_end_cost_nothing_else(furlong, encoding):
    text = "\ufeff" + TEXT + "a\ud800b\udc00c,3\r\n😀"
    saved = text.encode(encoding, "surrogatepass")[:-1]
    assert values(furlong.read(saved, CSV)) == {**READ, ("speed", "a\ufffdb\ufffdc"): 3}


@pytest.mark.parametrize("encoding", WIDE[:2])
@pytest.mark.parametrize("text", [TEXT, TEXT.rstrip()], ids=["ended", "unended"])
def test_utf16_without_a_mark_is_named_as_the_cause(furlong, encoding, text):
    assert values(furlong.read(("\ufeff" + text).encode(encoding), CSV)) == READ
    assert_needs_a_mark(furlong.read(text.encode(encoding), CSV, status=1))


@pytest.mark.parametrize("encoding", WIDE)
def test_latin_text_needs_no_mark(furlong, encoding):
    assert value(furlong.read("a heading\r\nrate=42\r\n".encode(encoding), RATE)) == 42


@pytest.mark.parametrize("encoding", WIDE[:2])
@pytest.mark.parametrize("text, name", [
    ("k=1前;a\n", "前;a"), ("k=1名\nk=1名\n", "名"), ("上 is the way\nk=1 name 前\n", "name 前"),
    ("海上 is the way\nk=1 name 前\n", "name 前"), ("a heading\nk=1 name 上", "name 上"),
    ("a heading\nk=1 name 海上前", "name 海上前")])
def test_unmarked_utf16_with_short_words_or_the_byte_of_a_line_feed(furlong, encoding, text, name):
    reader = {"regex": r"k=(?P<k>\d)(?P<name>.*)", "keys": "name"}
    assert values(furlong.read(("\ufeff" + text).encode(encoding), reader)) == {("k", name): 1}
    assert_needs_a_mark(furlong.read(text.encode(encoding), reader, status=1))


@pytest.mark.parametrize("log", [
    "banner\n".encode("utf-16-le") + b"rate=42\n", b"rate=42\n" + "footers\n".encode("utf-16-le"),
    b"a\0b\0 rate=42\n\0", "banner\n".encode("utf-16-le") * 99 + b"rate=42 \xb5s\nend"],
    ids=["before", "after", "stray", "long"])
def test_some_nuls_do_not_make_a_log_utf16(furlong, log):
    assert value(furlong.read(log, RATE)) == 42


def test_a_pair_of_surrogates_may_span_two_blocks(furlong):
    padding = "\ufeff" + "x" * (2 ** 21 - 4) + "\n<"
    log = (padding + "😀> 42\n").encode("utf-16-le")
    assert value(furlong.read(log, {"regex": r"<😀> (?P<rate>\d+)"})) == 42
