"""Campaigns whose variants print given numbers, round by round."""
from harness import RATE

# Prints the word for this round from a list that repeats; a word may also be a way to fail.
PLAYER = """#!/bin/sh
round=$1; shift
echo "$round $SIDE" >> order
[ "$round" = 0 ] || shift $(((round - 1) % $#))
case $1 in
  crash) kill -SEGV $$ ;;
  hang) exec sleep 400 ;;
  once) [ -e failed ] || { touch failed; exit 1; }; echo rate=100 ;;
  wait) [ -e pid ] || { echo $$ > pid; exec sleep 400; }; echo rate=100 ;;
  *) echo "rate=$1" ;;
esac
"""


def sides(furlong, better="lower", metric=None, baseline=True, axes=None, settings=None, **lists):
    furlong.write("play", PLAYER)
    furlong.campaign(**{
        "matrix": {**(axes or {}), "side": [{"name": name, "value": text} for name, text in lists.items()]},
        "run": "./play {round} {side...}", "env": {"SIDE": "{side.name}"}, "read": RATE, "compare": "side",
        "metrics": {"rate": {"better": better, **(metric or {})}}, "rounds": "auto",
        "baseline": {"side": "base"} if baseline else None, **(settings or {})})


def judged(furlong, status, *flags):
    (comparison,) = furlong("check", "--format", "json", *flags, status=status).json["comparisons"]
    return comparison


def assert_undecided_narrows(furlong, *flags):
    """Of a suite's two tests, the last round repeats only the one that stays open."""
    furlong.write("suite.sh", """
        echo "$2 $3" >> asked
        [ "$3" = open ] || echo settled $((10 + $1 * 10)) ms
        echo open $((100 + $1 * ($2 % 2 * 20 - 10))) ms""")
    furlong.campaign(matrix={"side": [0, 1]}, baseline={"side": 0}, rounds="auto", max_rounds=20,
                     run="sh suite.sh {side} {round} {undecided...}",
                     read={"regex": r"^(?P<test>\S+) (?P<time>\S+ ms)$", "keys": "test"})
    furlong("run", *flags)
    assert {"1 ", "20 open"} <= set(furlong.lines("asked"))
    judged = furlong("check", "--format", "json", status=1).json["comparisons"]
    assert {c["keys"]["test"]: c["verdict"] for c in judged} == {"settled": "worse", "open": "inconclusive"}
