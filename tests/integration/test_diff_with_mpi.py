"""furlong diff on a CMake project with a real MPI ping-pong."""
import shutil

from harness import FURLONG, ROOT
from repository import Repository


def test_a_slowdown_of_small_messages_is_flagged(furlong):
    repo = Repository(furlong)
    shutil.copytree(ROOT / "tests/testbeds/pingpong", furlong.folder, dirs_exist_ok=True)
    furlong.write("furlong.yaml", """
        env: {OMPI_ALLOW_RUN_AS_ROOT: 1, OMPI_ALLOW_RUN_AS_ROOT_CONFIRM: 1, OMPI_MCA_mpi_yield_when_idle: 1}
        build: cmake -S {source} -B {build} {build_args...} && cmake --build {build}
        run: mpirun --oversubscribe --mca pml ob1 --mca btl self,vader -np 2 {build}/pingpong {out}
        read: {use: rocshmem, from: "{out}/{test}_n{ranks}_w{groups}_z{threads}.log"}
    """)
    repo.commit()
    repo.git("push", "origin", "main")
    furlong.sh("sed -i 's/TRIPS 1 CACHE/TRIPS 16 CACHE/' CMakeLists.txt")
    repo.commit("Shake hands before a small message")

    # mpirun listens on every address, so it gets a network of its own.
    gate = furlong.execute(["unshare", "-n", "sh", "-c", 'ip link set lo up && exec "$@"', "-", FURLONG, "diff",
                            "--threshold", "25%", "--max-rounds", "40", "--outdir", "plots", "--format", "json",
                            "--variant-args", "fewer:OMPI_MCA_btl_vader_eager_limit=8192:-DSMALL_MESSAGE_TRIPS=12"],
                           status=1).json
    worse = {(c["variant"]["revision"], c["keys"]["test"]) for c in gate["comparisons"]
             if c["metric"] == "small_latency" and c["verdict"] == "worse"}
    assert worse == {(side, test) for side in ["head", "fewer"] for test in ["send", "ssend"]}
    for name in ["heatmap_summary.png", "heatmap_summary.txt", "heatmap_data.csv"]:
        assert (furlong / "plots" / name).stat().st_size > 0
    for extension in ["png", "txt"]:
        assert len(list((furlong / "plots/per_test").glob(f"*.{extension}"))) == 2
