about: High-Performance Linpack, also NVIDIA's, AMD's and Intel's builds
detect:
  - '^ *HPLinpack \d\S* +-- +High-Performance Linpack'
  - '^ *(\S+: *)?T/V +N +NB +P +Q +Time +Gflops'
  - '^ *HPL-NVIDIA \d|^HPL ERROR from process'
  - '^Intel\(R\) Optimized LINPACK Benchmark data'

read:
  date:
    - 'HPL_pdgesv\(\) start time (?P<date>\w{3} \w{3} +\d+ [\d:]{8} \d{4})'
    - '^Current date/time: (?P<date>\w{3} \w{3} +\d+ [\d:]{8} \d{4})'
  result_line: ['\bW[RC\d]\w* +\d+ +\d+ ', '\de[+-]\d+ +\S+e[+-]\d+ +(pass|FAIL)']
  either:
    # The variant encodes the process mapping, look-ahead, broadcast and factorisation.
    - regex: '^ *(?:\S+: *)?(?P<variant>W[RC\d]\w*) +(?P<n>\d+) +(?P<nb>\d+) +(?P<p>\d+) +(?P<q>\d+) +(?P<time>[\d.]+) +(?P<gflops>[^\s(]+)(?: *\( *(?P<gflops_per_gpu>[^\s)]+)\))?'
      keys: [variant, n, nb, p, q]
      same_keys: repeats
      end: 'Finished +\d+ tests with|End of Tests'
    # Intel's shared-memory build. Its trials are repeats, and its summary of them has fewer columns.
    - regex: '^(?P<n>\d+) +(?P<lda>\d+) +(?P<alignment>\d+) +(?P<time>[\d.]+) +(?P<gflops>[\d.]+) +\S+e[+-]\d+ +\S+e[+-]\d+'
      keys: [n, lda, alignment]
      same_keys: repeats
      end: '^Performance Summary'

metrics:
  gflops: {unit: Gflop/s, better: higher}
  # For one N these say the same as gflops.
  time: {unit: s, judge: false}
  gflops_per_gpu: {unit: Gflop/s, judge: false}

failures:
  - name: validation_failed
    match: '\|\|Ax-b\|\|.*\.\.\. *FAILED|\b[1-9]\d* tests completed and failed residual checks|^\d+ +\d+ +\d+ .* FAIL'
  - name: out_of_memory
    match: '(?i)>>>.*memory allocation failed'
  - name: runtime_error
    match: 'HPL ERROR|\b[1-9]\d* tests skipped because of illegal input'
  - name: runtime_error
    match: 'MPI_ABORT was invoked|An error occurred in MPI_|Fatal error in P?MPI_|BAD TERMINATION OF ONE|exited on signal \d+|processes exited with non-zero status|Segmentation fault|^srun: error: .*task'
