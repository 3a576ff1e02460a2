about: NVIDIA's nccl-tests and AMD's rccl-tests, as text or as the JSON of -J
aliases: [rccl-tests]
detect:
  - '# nThreads? \d+ nGpus \d+ '
  - '#\s+(size\s+count|bytes\s+N)\s+type\s.*\balgbw\s+busbw\b'
  - '# [nr]ccl-tests version '
  - ': Test (NCCL|CUDA|HIP) failure '
  - '"minimum_bytes"\s*:\s*\d+,\s*"maximum_bytes"'

read:
  # The left half of each row. Older versions print redop and root only where the collective has them. With NCCL_DEBUG
  # the library's messages land in the middle of rows, and a launcher may label each line with its rank.
  - &half
    regex: '^ *(?:\S+:)? *(?P<size>\d+) +\d+ +(?P<type>[a-z]\w*)(?: +(?P<redop>sum|prod|max|min|avg|mulsum|none))?(?: +(?P<root>-?\d+))?(?:(?:\n?(?:\[[^\]\n]*\] )?\S*:\d+:\d+ \[\d+\] (?:\S+ )?NCCL (?:INFO|WARN) .*\n+)+(?:\S+:)?)?? +(?P<time>\d[\d.e+]*) +(?P<algbw>\d+\.\d+|\d{4,}) +(?P<busbw>\d+\.\d+|\d{4,})(?: +(?P<wrong>\d[\d.e+-]*|N/A))?'
    section:
      - &title '# Collective test starting: (?P<_collective>\S+)'
      - &devices '# +Rank +(?P<_last_rank>\d+) '
      - '# +(?P<placement>out-of-place|in-place)'
      - '# +(?P<_size>size|bytes) +(?:count|N) +type .*?(?P<_check>#wrong|error|res)'
    keys: [placement, size]
    same_keys: repeats  # as with --run_cycles
    ignore: ['_*']
    fields:
      placement: {replace: {'^$': out-of-place}}
      collective: '{_collective}'
      last_rank: '{_last_rank}'
      # The first versions, whose first column is "bytes", give times in ms.
      time_unit: {text: '{_size}', replace: {bytes: ms, size: us}}
      # Older versions print the largest deviation in place of a count.
      max_error: {text: '{_check} {wrong}', replace: {'^(#wrong)? .*': '', '^\w+ ': ''}}
      wrong: {text: '{_check} {wrong}', replace: {'^\w+ .*': '', '^#wrong ': ''}}
    values: [time, algbw, busbw, wrong, max_error]
    end: 'Avg bus bandwidth +:'
    result_line: '\d +\d+ +(?:u?int\d*|half|b?float\d*|double|f8\w+) +(?:sum|prod|max|min|avg|mulsum|none|-?\d)'
    optional: true
  # The right half, behind the four columns of per-iteration statistics if there are any.
  - <<: *half
    regex: '^ *(?:\S+:)? *(?P<size>\d+) +\d+ +(?P<type>[a-z]\w*)(?: +(?P<redop>sum|prod|max|min|avg|mulsum|none))?(?: +(?P<root>-?\d+))?(?:(?:\n?(?:\[[^\]\n]*\] )?\S*:\d+:\d+ \[\d+\] (?:\S+ )?NCCL (?:INFO|WARN) .*\n+)+(?:\S+:)?)?? +\d[\d.e+]*(?: +(?:\d+\.\d+|\d{4,})){2} +(?:\d+(?:\.\d+)?e[+-]\d+|\d+|N/A)\*?(?:(?: +\d[\d.e+]*){4})?(?:(?:\n?(?:\[[^\]\n]*\] )?\S*:\d+:\d+ \[\d+\] (?:\S+ )?NCCL (?:INFO|WARN) .*\n+)+(?:\S+:)?)?? +(?P<time>\d[\d.e+]*) +(?P<algbw>\d+\.\d+|\d{4,}) +(?P<busbw>\d+\.\d+|\d{4,}) +(?P<wrong>\d[\d.e+-]*|N/A)'
    section:
      - *title
      - *devices
      - '# +out-of-place.* (?P<placement>in-place)'
      - '# +(?P<_size>size|bytes) +(?:count|N) +type .*?(?P<_check>#wrong|error|res)'
    fields:
      placement: in-place
      collective: '{_collective}'
      last_rank: '{_last_rank}'
      time_unit: {text: '{_size}', replace: {bytes: ms, size: us}}
      max_error: {text: '{_check} {wrong}', replace: {'^(#wrong)? .*': '', '^\w+ ': ''}}
      wrong: {text: '{_check} {wrong}', replace: {'^\w+ .*': '', '^#wrong ': ''}}
  - regex: 'Avg bus bandwidth +: (?P<avg_busbw>\d[\d.e+-]*)'
    section: [*title, *devices]
    ignore: ['_*']
    fields: {collective: '{_collective}', last_rank: '{_last_rank}'}
    values: [avg_busbw]
    optional: true

  - &json-half
    json: output
    rows: results
    keys: [placement, size]
    rename: {out_of_place.time: time, out_of_place.cpu_time: time, out_of_place.alg_bw: algbw, out_of_place.bus_bw: busbw, out_of_place.nwrong: wrong}
    fields: {placement: out-of-place}
    only: {busbw: '?*'}
    values: [time, algbw, busbw, wrong]
    facts: [type, redop, root]
    end: '"out_of_bounds"'
    optional: true
  - <<: *json-half
    rename: {in_place.time: time, in_place.cpu_time: time, in_place.alg_bw: algbw, in_place.bus_bw: busbw, in_place.nwrong: wrong}
    fields: {placement: in-place}
  # Some versions spell it "bandwidith".
  - regex: '"average_bus_bandwidi?th"\s*:\s*\{\s*"bandwidi?th"\s*:\s*(?P<avg_busbw>\d[\d.e+-]*)'
    optional: true

metrics:
  busbw: {unit: GB/s, better: higher}
  time: {unit: us, better: lower}
  avg_busbw: {unit: GB/s, better: higher}
  algbw: {unit: GB/s, better: higher, judge: false}
  wrong: {better: neither}
  max_error: {better: neither}

failures:
  - name: validation_failed
    match: 'Out of bounds values +: [1-9]|"nwrong"\s*:\s*[1-9]'
  # A row that ends in a count of wrong values, in a run that did not reach its summary.
  - name: validation_failed
    match: '^ *\d+ +\d+ +[a-z]\w* +[a-z]+ +-?\d+(?: +[\d.]+){3} +(?:[1-9]\d*|\d+(?: +[\d.]+){3} +[1-9]\d*)(?: |$)'
    unless: 'Out of bounds values|busbw +(error|res)'
  - name: below_min_bandwidth
    match: 'Avg bus bandwidth +: \S+ FAILED'
  - name: gpu_hang
    match: 'GPU Hang|HW Exception'
  - name: out_of_memory
    match: 'Test (CUDA|HIP) failure .*out of memory'
  - name: runtime_error
    match: 'Test (NCCL|CUDA|HIP) failure|Test failure \S+:\d+|Test timeout \(|Invalid number of GPUs|Memory access fault'
  - name: runtime_error
    match: 'MPI_ABORT was invoked|BAD TERMINATION OF ONE|exited on signal \d+|processes exited with non-zero status|Segmentation fault|^srun: error: .*task'
