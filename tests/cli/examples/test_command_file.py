"""examples/command-file.yaml, which runs each line of a file."""
from harness import EXAMPLES

FBGEMM = """#!/bin/sh
echo "$#:$3" >> arguments
echo "Forward, B: 512, T: 32, BW:  $1 GB/s, T: $2us" >&2
[ "$3" = half ] || echo "ForwardBackward, B: 512, T: 32, BW: $(($1 / 2)) GB/s, T: $2us" >&2
[ "$3" != fail ]
"""


def command_file(furlong, lines, status):
    furlong.write("bench", FBGEMM)
    furlong.write("lines.txt", lines)
    furlong.write("furlong.yaml", (EXAMPLES / "command-file.yaml").read_bytes())
    return furlong("run", "--set", "base=sh ./bench", "--set", "file=lines.txt", "--format", "md", status=status).out


def test_time_weighted_means_leave_out_failed_commands(furlong):
    report = command_file(furlong, '100 1000 "4 4"\n400 3000\n900 9000 fail\n900 9000 half\n', 1)
    assert "| weighted mean (2 of 4 rows) | 325 | 162.50 |" in report and "Failed runs: 2 of 4" in report
    assert "900 9000 fail: runtime_error" in report and "900 9000 half: incomplete" in report
    assert "| forward_bandwidth (GB/s) | forward_backward_bandwidth (GB/s) |" in report
    assert furlong.lines("arguments")[0] == "3:4 4"
    rows = furlong("report", "--format", "csv").csv
    assert [row["forward_bandwidth weighted mean"] for row in rows] == ["325"] * 4


def test_every_command_fails(furlong):
    report = command_file(furlong, "1 1 fail\n2 2 half\n", 1)
    assert "Every run failed" in report and "mean" not in report
