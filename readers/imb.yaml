about: Intel MPI Benchmarks (IMB-MPI1, -NBC, -RMA, -EXT, -IO and -P2P)
detect:
  - '^#\s+Intel ?\(R\) MPI Benchmark'
  - '^\s*(#bytes )?\s*#repetitions\s+(t\w*\[usec\]|Mbytes/sec)'

read:
  - table: output
    date: '^# Date +: (?P<date>\w{3} \w{3} +\d+ [\d:]{8} \d{4})'
    header: '#rep(etitions|\.s) .*(\[usec\]|Mbytes/sec)'
    result_line: '\d {2,}\d+\.\d\d {2,}\d+\.\d\d\b'
    section: &titles
      - '^# Benchmarking (?P<test>\S+)'
      - '^# #processes = (?P<processes>\d+)|^# \( *(?P<groups>\d+) groups of +(?P<processes>\d+) process|^# Benchmarking .*\(processes: (?P<processes>\d+), threads: (?P<threads>\d+)'
      # One-sided and file benchmarks print a table for each mode.
      - '^# Benchmarking |^# +MODE: (?P<mode>\S+)'
    keys: [size, group]
    rename:
      '#bytes': size
      t: time
      t_avg: time
      t_min: min_time
      t_max: max_time
      t_ovrl: overall_time
      t_pure: pure_time
      t_cpu: compute_time
      mbytes/sec: bandwidth
      msg/sec: message_rate
    values: ['*time', bandwidth, message_rate, overlap, defects]
    facts: []
    end: '^# All processes entering MPI_Finalize'
  # A size that was given up becomes an empty row, and the others count.
  - regex: '^ *(?P<size>\d+) +(?:time-out|out-of-mem|int-overflow)\.'
    section: *titles
    keys: [size]
    fields: {time: N/A}
    optional: true

metrics:
  time: {unit: us, better: lower}
  bandwidth: {unit: MB/s, better: higher}
  overall_time: {unit: us, better: lower}
  pure_time: {unit: us, better: lower}
  overlap: {unit: '%', better: higher}
  message_rate: {unit: msg/s, better: higher, judge: false}
  min_time: {unit: us, judge: false}
  max_time: {unit: us, judge: false}
  compute_time: {unit: us, judge: false}
  defects: {better: neither}

failures:
  - name: validation_failed
    match: '!!!! +\d+ +BENCHMARKS? FAILED|^\d+: Error \S+, ?size = \d+'
  - name: out_of_memory
    match: '^Memory allocation failed'
  - name: runtime_error
    match: 'Invalid benchmark name|MPI_ABORT was invoked|An error occurred in MPI_|Fatal error in P?MPI_|BAD TERMINATION OF ONE|exited on signal \d+|processes exited with non-zero status|Segmentation fault|^srun: error: .*task'
