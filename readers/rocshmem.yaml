about: rocSHMEM's functional tests, a table by message size
detect:
  - '^### Creating Test:.*###'
  - '^# (Volume|Size) \(B\) .*# of timed Msgs'
  - '^# Size( \(B\))? +Latency \(us\) +Bandwidth \(GB/s\) +(Avg )?(Msg|Message) [Rr]ate'

read:
  # Older builds lack the volume, or the number of messages too.
  table: output
  header: '^#.*\bSize\b.* Latency \(us\) +Bandwidth \(GB/s\)'
  result_line: '\d {2,}\d+\.\d\d {2,}\d+\.\d\d {2,}\d+\.\d\d\b'
  section: '^### Creating Test:(?P<_title>.*?)#*$'
  keys: [size]
  rename: {msg size: size, '*rate': message_rate, '*rate (messages/s)': message_rate}
  ignore: ['_*']
  fields:
    # The program divides by 2^30, whatever its header says.
    bandwidth_unit: GiB/s
    title: {text: '{_title}', replace: {'\s+': ' '}}
    # The tests of atomics print a table for each data type, and do not name it.
    table: {text: '{table_number}', replace: {'^1$': ''}}
  values: [latency, bandwidth, message_rate]
  facts: [title, table]
  # There is no closing line, so only a log that stops within a row is known to be cut off.
  end: '(\n|[^\d\s.]|\.\d\d)\z'

metrics:
  small_latency: {of: latency, over: size, take: first}
  peak_bandwidth: {of: bandwidth, over: size, take: max}
  bandwidth_area: {of: bandwidth, over: size, take: area}
  latency: {unit: us, better: lower}
  bandwidth: {unit: GiB/s, better: higher}
  message_rate: {unit: msg/s, better: higher, judge: false}

failures:
  - name: validation_failed
    match: '(?i)data validation error'
  - name: gpu_hang
    match: 'GPU Hang|HW Exception'
  # After "error = N", from a kernel that failed, the program goes on and prints a row.
  - name: runtime_error
    match: '^error = \d+|Memory access fault|HSA_STATUS_ERROR|terminate called|Assertion .* failed'
  - name: runtime_error
    match: 'MPI_ABORT was invoked|An error occurred in MPI_|BAD TERMINATION OF ONE|exited on signal \d+|processes exited with non-zero status|Segmentation fault|time limit for job execution has been reached'
