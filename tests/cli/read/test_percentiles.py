"""`take: p95` and the like."""
import random
import statistics

import pytest
from harness import RATE, value


def taken(furlong, numbers, **settings):
    return value(furlong.read("".join(f"rate={number}\n" for number in numbers), RATE, metrics={"rate": settings}))


@pytest.mark.parametrize("take, expected", [
    ("p0", 10), ("p25", 17.5), ("p50", 25), ("P95", 38.5), ("p99.9", 39.97), ("p100", 40)])
def test_a_percentile_is_interpolated(furlong, take, expected):
    assert taken(furlong, [999, 30, 10, 40, 20], take=take, skip=1) == pytest.approx(expected)


@pytest.mark.parametrize("count", [2, 101, 1500])
def test_percentiles_agree_with_pythons(furlong, count):
    numbers = random.Random(count).choices(range(1, 1000), k=count)
    expected = statistics.quantiles(numbers, n=100, method="inclusive")[98]
    assert taken(furlong, numbers, take="p99") == pytest.approx(expected)


def test_a_single_value_is_every_percentile(furlong):
    assert taken(furlong, [7], take="p99") == 7


def test_a_percentile_of_a_curve(furlong):
    run = furlong.read("1 30\n2 10\n4 20\n", {"regex": r"(?P<size>\d) (?P<rate>\d+)", "keys": "size"},
                       metrics={"high": {"of": "rate", "over": "size", "take": "p75"}})
    assert value(run, "high") == 25


@pytest.mark.parametrize("take", ["p999", "p", "p-1", "p1e1", "percentile"])
def test_what_is_no_percentile_is_refused(furlong, take):
    furlong.write("x.log", "rate=1\n")
    furlong.campaign("reader.yaml", read=RATE, metrics={"rate": {"take": take}})
    assert "such as p95 or p99.9" in furlong("read", "x.log", "--read", "reader.yaml", status=2).err
