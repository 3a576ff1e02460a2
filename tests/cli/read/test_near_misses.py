"""What `furlong read` says of a pattern that matched nothing."""
import pytest
from sample_logs import sample

LOG = "starting\n## Suite alpha\n12:00:01 size=64 took 5 ms at 3 MB/s\nall done in 3 s\n"
TOOK = r"took (?P<time>\d+ ms)"


def said(furlong, log, read, status=1):
    furlong.write("x.log", log)
    furlong.campaign("reader.yaml", read=read)
    return " ".join(furlong("read", "x.log", "--read", "reader.yaml", status=status).out.split())


@pytest.mark.parametrize("pattern, words", [
    (r"size=\d+ took (?P<time>\d+ us)",
     r"as far as 'size=\d+ took (?P<time>\d+ ', and then wants 'us)' but finds 'ms at"),
    (r"^size=\d+ " + TOOK, "before that wants '^' but finds '12:00:01 '"),
    (r"length=\d+ " + TOOK, "before that wants 'length' but finds '12:00:01 size'"),
    (r"at (?P<rate>\d+) MB/s on", "wants ' on' but finds the end of the line"),
    (r"start over (?P<n>\d+)|size=(?P<n>\d+) took \d+ s\b", r"wants 's\b' but finds 'ms at"),
    (r"(?i)SIZE=[]()\d]+(?: bytes|B)? (?P<t>took|needs)\x20\pN{1,3} µs", "wants 'µs' but finds 'ms at")])
def test_the_nearest_line_and_where_the_match_stopped(furlong, pattern, words):
    answer = said(furlong, LOG, {"regex": pattern})
    assert words in answer and "line 3: 12:00:01 size=64" in answer


@pytest.mark.parametrize("read, words", [
    ({"regex": r"Took (?P<time>\d+ ms)"}, "only in another letter case"),
    ({"regex": r"^\s*(?P<name>\S.*) QPZ (?P<x>\w+)"}, "no line comes near the pattern of 'regex'"),
    ({"regex": r"(?P<x>\d)\Q QPZ"}, "no line comes near the pattern of 'regex'"),
    ({"regex": TOOK, "within": "Suite beta(?s:.*)"}, "'within' matches only as far as 'Suite '"),
    ({"regex": TOOK, "within": "## Suite.*"}, "'regex' finds nothing in what 'within' matches, from line 2"),
    ({"regex": r"took (?P<time>\d+ us)", "within": "Suite(?s:.*)"}, "but finds 'ms at 3 MB/s', on line 3"),
    ({"regex": TOOK, "end": "all done after"}, "'end' matches only as far as 'all done '")])
def test_the_setting_that_missed_is_named(furlong, read, words):
    assert words in said(furlong, LOG, read)


@pytest.mark.parametrize("kind, log", [("table", "Size   Latency\n8      1.5\n"), ("csv", "Size,Latency\n8,1.5\n")])
def test_a_header(furlong, kind, log):
    answer = said(furlong, log, {kind: "output", "header": r"Size\W+Time"})
    assert "'header' matches only as far as" in answer and "wants 'Time' but finds 'Latency'" in answer


def test_a_section_without_a_title_is_explained_though_rows_were_read(furlong):
    answer = said(furlong, LOG, {"regex": TOOK, "section": r"^## Suite: (?P<suite>\w+)"}, status=0)
    assert "'section' matches only as far as '^## Suite'" in answer and "line 2" in answer


def test_a_built_in_reader_gives_the_nearest_of_its_formats_as_evidence(furlong):
    run = furlong.read(sample("hpl/console").replace("WR11C2R4 ", "WR11C2R4: "), "hpl", status=1)
    assert "line 3: WR11C2R4:" in run["evidence"]
