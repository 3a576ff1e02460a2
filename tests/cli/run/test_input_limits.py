"""Campaigns and logs past a limit get a clear message, in bounded time and memory."""
import resource

import pytest
from harness import FURLONG

SANITIZED = b"__asan_init" in FURLONG.read_bytes()


def capped():
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
    if not SANITIZED:  # which reserves terabytes
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


def numbers(count):
    return f"{{range: {{from: 1, to: {count}}}}}"


@pytest.mark.parametrize("text, message", [
    ("run: a\n#" + "x" * (17 << 20), "16 MiB"),
    ("run: " + "[" * 100_000, "nested"),
    (f"run: a\nmatrix: {{a: {numbers(10**12)}}}", "more than 1000000 values"),
    (f"run: a\nmatrix: {{a: {numbers(9999)}, b: {numbers(9999)}, c: {numbers(9999)}}}", "more than 5000000 cells"),
    ("run: a\nmatrix: {a: {lines: huge}}", "64 MiB"),
    ("run: a\nmetrics: {a: {formula: " + "(" * 100_000 + "}}", "1000 characters"),
], ids=["size", "nesting", "range", "cells", "list", "formula"])
def test_a_campaign_past_a_limit_is_refused(furlong, text, message):
    furlong.write("furlong.yaml", text.encode())
    furlong.sh("truncate -s 10G huge")
    assert message in furlong("plan", status=2, preexec_fn=capped).err


@pytest.mark.parametrize("make, read, message", [
    ("truncate -s 300M log", {"csv": "output"}, "256 MiB"),
    ("seq -f 'a%.0f=1' 3000000 > log", {"regex": r"(?P<name>\w+)=(?P<rate>1)", "keys": "name"}, "1000000 measurements"),
    ("yes '[' | head -1000000 > log", {"json": "output"}, "incomplete"),
], ids=["size", "measurements", "nesting"])
def test_a_log_past_a_limit_is_incomplete(furlong, make, read, message):
    if SANITIZED and "measurements" in message:
        pytest.skip("a million measurements take minutes under the sanitizers")
    furlong.sh(make)
    furlong.campaign(read=read)
    answer = furlong("read", "log", "--read", "furlong.yaml", "--format", "json", status=1, preexec_fn=capped)
    assert message in answer.out and len(answer.out) < 10_000
