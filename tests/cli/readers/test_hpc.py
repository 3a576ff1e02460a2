"""The built-in readers of HPC benchmarks, on short logs in each program's format."""
# flake8: noqa: E501
import pytest
from harness import value, values
from sample_logs import sample

NCCL_START = "# nThread 1 nGpus 2 minBytes 8 maxBytes 16 step: 2(factor) warmup iters: 5 iters: 20 validation: 1\n"
NCCL_HEAD = NCCL_START + """\
#                                                   out-of-place                       in-place
#    size      count      type   redop    root     time   algbw   busbw #wrong     time   algbw   busbw #wrong
#     (B) (elements)                               (us)  (GB/s)  (GB/s)            (us)  (GB/s)  (GB/s)
"""
NCCL_ROW = "        8          2     float     sum      -1    20.50    1.00    1.50      0    19.50    1.25    2.00      0\n"
NCCL = sample("nccl-tests/console")
NCCL_VALUES = {("time", "out-of-place", "8"): 20.5, ("busbw", "out-of-place", "8"): 1.5, ("time", "in-place", "8"): 19.5,
               ("algbw", "in-place", "8"): 1.25, ("busbw", "in-place", "8"): 2, ("avg_busbw",): 1.75}
NCCL_JSON = sample("nccl-tests/json")


OSU_LATENCY = "# OSU MPI Latency Test v5.6.3\n# Size          Latency (us)\n0                       1.50\n8                       1.75\n"
OSU_MIXED = sample("osu/console")
IMB_START = "#    Intel(R) MPI Benchmarks 2021.7, MPI-1 part\n"
IMB_END = "\n\n# All processes entering MPI_Finalize\n"
IMB_TABLES = IMB_START + """
# Benchmarking PingPong
# #processes = 2
#---------------------------------------------------
       #bytes #repetitions      t[usec]   Mbytes/sec
            0         1000         1.00         0.00
            8         1000         2.00         4.00

# Benchmarking Barrier
# #processes = 2
# ( 2 additional processes waiting in MPI_Barrier)
#---------------------------------------------------
 #repetitions  t_min[usec]  t_max[usec]  t_avg[usec]
         1000         1.00         3.00         2.50

# Benchmarking Allreduce
# #processes = 2
       #bytes #repetitions  t_min[usec]  t_max[usec]  t_avg[usec]
            8         1000         3.00         5.00         4.00

# Benchmarking Allreduce
# #processes = 4
       #bytes #repetitions  t_min[usec]  t_max[usec]  t_avg[usec]
            8         1000         6.00         8.00         7.00
"""
STREAM = sample("stream/console")
BABEL_START = "BabelStream\nVersion: 5.0\nImplementation: OpenMP\nPrecision: double\n"
BABEL = sample("babelstream/console")
BABEL_CSV = sample("babelstream/csv")
HPL_TESTS = """\
T/V                N    NB     P     Q               Time                 Gflops
--------------------------------------------------------------------------------
WR11C2R4        1000    64     1     2               0.50             1.2500e+00
||Ax-b||_oo/(eps*(||A||_oo*||x||_oo+||b||_oo)*N)=   2.00000000e-03 ...... PASSED
T/V                N    NB     P     Q               Time                 Gflops
WR11C2R4        1000   128     1     2               0.25             2.5000e+00
"""
HPL_END = "Finished      2 tests with the following results:\n   0 tests completed and failed residual checks,\nEnd of Tests.\n"
ROCSHMEM = sample("rocshmem/console")

FORMATS = {
    "nccl": (NCCL, {**NCCL_VALUES, ("wrong", "in-place", "8"): 0}),
    "nccl broadcast": (sample("nccl-tests/broadcast"), NCCL_VALUES),
    "nccl with neither and whole times": (sample("nccl-tests/with-neither-and-whole-times"), {
        ("time", "out-of-place", "8"): 20500, ("time", "in-place", "8"): 19.5}),
    "rccl with algorithms": (sample("nccl-tests/rccl-with-algorithms"), NCCL_VALUES),
    "nccl json": (NCCL_JSON, NCCL_VALUES),
    "nccl with redop only": (sample("nccl-tests/with-redop-only"), {
        **NCCL_VALUES, ("max_error", "out-of-place", "8"): 2e-7}),
    "nccl with root only": (sample("nccl-tests/with-root-only"), NCCL_VALUES),
    "nccl with neither": (sample("nccl-tests/with-neither"), NCCL_VALUES),
    "nccl in milliseconds": (sample("nccl-tests/in-milliseconds"), {("time", "in-place", "8"): 19500}),
    "nccl unchecked": (sample("nccl-tests/unchecked"), NCCL_VALUES),
    "nccl with whole times": (sample("nccl-tests/with-whole-times"), {
        ("time", "out-of-place", "8"): 20500, ("time", "in-place", "8"): 1.2e7}),
    "nccl with labelled lines": ("".join("[1,0]<stdout>:" + line for line in NCCL.splitlines(True)), NCCL_VALUES),
    "nccl with a message in a row": (NCCL.replace("-1 ", "-1node:7:7 [0] NCCL INFO Launch mode Parallel\n "), NCCL_VALUES),
    "nccl with a message between halves": (NCCL.replace("0    19", "0node:7:7 [0] NCCL INFO Connected\n    19"), NCCL_VALUES),
    "nccl with a warning in a row": (NCCL.replace("-1 ", "-1\nnode:7:7 [0] ib.cc:9 NCCL WARN Retry\n "), NCCL_VALUES),
    "nccl per iteration": (sample("nccl-tests/per-iteration"), NCCL_VALUES),
    "nccl with two types": (sample("nccl-tests/with-two-types"), {
        ("time", "out-of-place", "8", "float"): 20.5, ("time", "out-of-place", "8", "int32"): 30.5}),
    "nccl with two collectives": (f"# Collective test starting: a_perf\n{NCCL}# Collective test starting: b_perf\n{NCCL}",
                                  {("time", "in-place", "8", "a_perf"): 19.5, ("avg_busbw", "b_perf"): 1.75}),
    "rccl in place only": (sample("nccl-tests/rccl-in-place-only"), {("time", "in-place", "8"): 20.5}),
    "osu": (OSU_MIXED, {
        ("latency", "0", "Latency"): 1.5, ("bandwidth", "8", "Bandwidth"): 40.25,
        ("overlap", "8", "Non-blocking Allreduce Latency"): 11.11, ("pure_time", "8", "Non-blocking Allreduce Latency"): 4.5,
        ("latency", "8", "Allreduce Latency"): 3, ("max_latency", "8", "Allreduce Latency"): 4,
        ("latency", "Barrier Latency"): 2.25, ("message_rate", "8", "Multiple Bandwidth / Message Rate"): 2e6,
        ("bandwidth", "8", "Multiple Bandwidth / Message Rate"): 16, ("latency", "8", "Put Latency"): 0.5}),
    "osu full barrier": (sample("osu/full-barrier"), {
        ("latency", "Barrier Latency"): 2.25, ("min_latency", "Barrier Latency"): 2}),
    "osu full ibarrier": (sample("osu/full-ibarrier"), {
        ("overall_time", "Non-blocking Barrier Latency"): 9, ("wait_time", "Non-blocking Barrier Latency"): 3}),
    "osu percentiles": (sample("osu/percentiles"), {
        ("latency", "8", "Latency"): 2, ("p99_latency", "8", "Latency"): 4, ("bandwidth", "8", "Bandwidth"): 20,
        ("p90_bandwidth", "8", "Bandwidth"): 22}),
    "osu with two datatypes": (sample("osu/with-two-datatypes"), {
        ("latency", "8", "Latency", "MPI_CHAR"): 1, ("latency", "8", "Latency", "MPI_INT"): 2}),
    "osu init": (sample("osu/init"), {("startup_time", "4", "Init"): 30}),
    "imb": (sample("imb/console"), {
        ("time", "PingPong", "2", "8"): 2, ("bandwidth", "PingPong", "2", "8"): 4, ("time", "Barrier", "2"): 2.5,
        ("time", "Allreduce", "2", "8"): 4, ("max_time", "Allreduce", "4", "8"): 8}),
    "imb modes, groups and overlap": (sample("imb/modes-groups-and-overlap"), {
        ("time", "Unidir_put", "2", "AGGREGATE", "8"): 1, ("time", "Unidir_put", "2", "NON-AGGREGATE", "8"): 2,
        ("overlap", "Ibcast", "2", "8"): 25, ("message_rate", "Multi-Uniband", "3", "2", "1", "8"): 2e6}),
    "stream": (STREAM, {("bandwidth", "Triad"): 13000.5, ("avg_time", "Copy"): 0.017, ("min_time", "Triad"): 0.025}),
    "stream 5.9": (sample("stream/5.9"), {("bandwidth", "Add"): 12000.5}),
    "stream sweep": (STREAM + STREAM.replace("= 4", "= 8").replace("13000", "23000"),
                     {("bandwidth", "Triad", "4"): 13000.5, ("bandwidth", "Triad", "8"): 23000.5}),
    "babelstream": (BABEL, {("bandwidth", "Copy"): 1000, ("avg_time", "Copy"): 0.002, ("bandwidth", "Dot"): 12345678.5,
                            ("min_time", "Dot"): 0.004}),
    "babelstream in MiB": (sample("babelstream/in-mib"), {("bandwidth", "Copy"): 1048.576}),
    "babelstream csv": (BABEL_CSV, {("bandwidth", "Dot"): 1.5e6, ("min_time", "Dot"): 4e-5}),
    "babelstream csv in MiB": (sample("babelstream/csv-in-mib"), {("bandwidth", "Copy"): 1048.576}),
    "babelstream triad": (sample("babelstream/triad"), {("bandwidth", "Triad"): 12500}),
    "babelstream csv triad": (sample("babelstream/csv-triad"), {
        ("bandwidth", "Triad"): 12500, ("total_time", "Triad"): 0.5}),
    "hpl": (sample("hpl/console"), {
        ("gflops", "WR11C2R4", "1000", "64", "1", "2"): 1.25, ("time", "WR11C2R4", "1000", "128", "1", "2"): 0.25}),
    "hpl on GPUs": (sample("hpl/on-gpus"), {
        ("gflops", "WC0", "9000", "1024", "2", "1"): 4e4, ("gflops_per_gpu", "WC0", "9000", "1024", "2", "1"): 2e4}),
    "intel linpack": (sample("hpl/intel-linpack"), {("gflops", "1000", "1008", "4"): 65}),
    "rocshmem": (ROCSHMEM, {("small_latency",): 1.5, ("peak_bandwidth",): 5, ("bandwidth_area",): 7, ("bandwidth", "8"): 3,
                            ("message_rate", "2"): 1e6}),
    "rocshmem without volume": (sample("rocshmem/without-volume"), {("latency", "2"): 1.5, ("peak_bandwidth",): 1}),
    "rocshmem without count": (sample("rocshmem/without-count"), {("small_latency",): 1.5, ("message_rate", "2"): 1e6}),
}

FAILURES = [
    (NCCL.replace("0 OK", "2 FAILED"), "validation_failed"),
    (NCCL_HEAD + NCCL_ROW[:-2] + "3\n", "validation_failed"),
    (NCCL_JSON.replace("null", "3.0"), "validation_failed"),
    (NCCL.replace("1.75 ", "1.75 FAILED"), "below_min_bandwidth"),
    ("node: Test CUDA failure common.cu:100 'out of memory'\n", "out_of_memory"),
    (NCCL_HEAD + "node: Test NCCL failure common.cu:100 'unhandled system error'\n", "runtime_error"),
    (NCCL_HEAD + NCCL_ROW, "incomplete"),
    (NCCL_HEAD, "incomplete"),
    (OSU_MIXED.replace("Pass", "Fail"), "validation_failed"),
    (OSU_LATENCY + "[node:1] Signal: Segmentation fault (11)\n", "runtime_error"),
    (OSU_LATENCY[:-2], "incomplete"),
    (OSU_LATENCY + "16      ", "incomplete"),
    (OSU_LATENCY.replace("1.75", "-nan"), "partial"),
    (IMB_TABLES, "incomplete"),
    (IMB_TABLES + "           16 time-out.; Time limit is over\n" + IMB_END, "partial"),
    (IMB_TABLES + "           16 out-of-mem.; needed X=   2.001 GB; use flag -mem X\n" + IMB_END, "partial"),
    (IMB_TABLES + "!!!!  1  BENCHMARK FAILED     !!!!\n" + IMB_END, "validation_failed"),
    (IMB_TABLES + "=   BAD TERMINATION OF ONE OF YOUR APPLICATION PROCESSES\n", "runtime_error"),
    (STREAM.replace("Solution Validates", "Failed Validation on array a[]"), "validation_failed"),
    (STREAM.partition("Solution")[0], "incomplete"),
    (BABEL + "Validation failed on sum. Error 0.5\n", "validation_failed"),
    (BABEL_START + "  what():  Device does not have enough memory for all 3 buffers\n", "out_of_memory"),
    (BABEL.partition("Dot")[0], "incomplete"),
    (BABEL_CSV.partition("Dot")[0], "incomplete"),
    (HPL_TESTS.replace("PASSED", "FAILED") + HPL_END, "validation_failed"),
    (HPL_TESTS + HPL_END.replace(" 0 ", " 1 "), "validation_failed"),
    ("HPL ERROR from process # 0, on line 1 of function HPL_pdtest:\n>>> [0,0] Memory allocation failed for A, x and b. Skip. <<<\n", "out_of_memory"),
    ("HPL ERROR from process # 0, on line 1 of function HPL_pdinfo:\n>>> Need at least 4 processes for these tests <<<\n", "runtime_error"),
    (HPL_TESTS, "incomplete"),
    (ROCSHMEM + "Data validation error at idx 3\n", "validation_failed"),
    (ROCSHMEM + "error = 719 \n", "runtime_error"),
    (ROCSHMEM[:-6], "incomplete"),
    (ROCSHMEM + "64             16             40\n", "incomplete"),
]


@pytest.mark.parametrize("name", FORMATS)
def test_format(furlong, name):
    log, expected = FORMATS[name]
    run = furlong.read(log.encode())
    assert run["status"] == "ok"
    found = {(metric, *sorted(keys)): number for (metric, *keys), number in values(run).items()}
    for (metric, *keys), number in expected.items():
        assert found[metric, *sorted(keys)] == pytest.approx(number)


@pytest.mark.parametrize("log, status", FAILURES, ids=[f"{i}-{status}" for i, (_, status) in enumerate(FAILURES)])
def test_failure(furlong, log, status):
    assert furlong.read(log.encode(), status=None)["status"] == status


def test_rccl_tests_is_an_alias(furlong):
    assert value(furlong.read(NCCL.encode(), "rccl-tests"), "avg_busbw") == 1.75


def test_osu_rows_stay_with_their_own_test(furlong):
    assert len(furlong.read(OSU_MIXED.encode())["measurements"]) == 14
