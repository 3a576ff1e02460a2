# Did this branch of rocSHMEM change a test's latency or bandwidth? Put this file in the project's root and run
#   furlong diff [--pr N] [--variant 'NAME:K=V:-DFLAG=ON']
vars:
  suite: heatmap
  build_config: all_backends
env:
  PATH: "${OMPI_HOME:-$HOME/ompi}/bin:${PATH}"
  LD_LIBRARY_PATH: "${OMPI_HOME:-$HOME/ompi}/lib:${LD_LIBRARY_PATH:-/usr/lib}"

# Each side is built by its own script, and all are driven by the working tree's. A build starts in this file's folder
# within its checkout, so the project may be a part of a larger repository.
build: 'project=$PWD; cd {build} && "$project"/scripts/build_configs/{build_config} {build_args...}'
run: "{here}/scripts/functional_tests/driver.sh {build}/tests/functional_tests/rocshmem_functional_tests {suite} {out}"
read:
  use: rocshmem
  from: "{out}/{test}_n{ranks}_w{groups}_z{threads}[_{max}B].log"
diff:
  base-branch: origin/develop
