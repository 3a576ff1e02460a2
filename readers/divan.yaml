about: Divan's tree of results, with its counters and allocations
detect:
  - '^\s*\S+ +fastest +│ slowest +│ median +│ mean +│'

read:
  - <<: &leaf
      tree: '^ *(?P<root>\w+) +fastest +│ slowest +│ median +│ mean +│.*|^(?P<indent>[ │]*[├╰]─ )(?P<name>\S.*?) {2,}(?:│|[\d.]+ \S+ +│|\(ignored\)).*'
      rename: {path: test}
      keys: [test]
      same_keys: numbered
      decimal: .
      facts: []
      optional: true
      # Only the last leaf of a tree has no line down to a later one.
      end: '^ *╰─ .*(│ \d+|\(ignored\).*)$'
    # Of the counters and allocations below the times, the median is read.
    regex: "^[ │]*[├╰]─ \\S.*? {2,}\
      (?P<min>[\\d.]+ \\S+) +│ (?P<max>[\\d.]+ \\S+) +│ (?P<median>[\\d.]+ \\S+) +│ (?P<mean>[\\d.]+ \\S+) +│ \\d+ +│ \\d+\
      (?:\\n[ │]*(?:\\S+ \\S+ +│ ){2}(?:(?P<bytes_per_second>[\\d.]+ \\w*B/s)|(?P<chars_per_second>[\\d.]+ \\w?char/s)|\
      (?P<cycles_per_second>[\\d.]+ \\w?Hz)|(?P<items_per_second>[\\d.]+ \\w?item/s)|inf \\S+) +│ \\S+ \\S+ +│ +│)*\
      (?:\\n[ │]*max alloc: [ │]*\\n[ │]*(?:[\\d.]+ +│ ){4} +│\
      \\n[ │]*(?:[\\d.]+ \\w*B +│ ){2}(?P<peak_bytes>[\\d.]+ \\w*B) +│ [\\d.]+ \\w*B +│ +│)?\
      (?:\\n[ │]*alloc: [ │]*\\n[ │]*(?:[\\d.]+ +│ ){2}(?P<allocations>[\\d.]+) +│ [\\d.]+ +│ +│\
      \\n[ │]*(?:[\\d.]+ \\w*B +│ ){2}(?P<allocated_bytes>[\\d.]+ \\w*B) +│ [\\d.]+ \\w*B +│ +│)?$"
    result_line: ['\d \S?s +│ +\d|│ \d+ +│ \d+$', '\balloc: +│|^[ │]*(max )?alloc:', '(/s|Hz) +│']
    fields:
      test: &path {replace: {' > ': '::'}}
      chars_per_second: &plain-rate {replace: {'char/s|Hz': /s}}
      cycles_per_second: *plain-rate
      # Their blocks are left out when they are zero. Unlike 'zero_beside', a zero in the row is counted as an
      # occurrence, so the allocations stay with their benchmark where two share a name.
      allocations: &or-zero {replace: {'^$': '0'}}
      allocated_bytes: *or-zero
      peak_bytes: *or-zero
    values: [median, mean, min, max, '*_per_second', allocations, allocated_bytes, peak_bytes]
  # A benchmark that is ignored has no numbers.
  - <<: *leaf
    regex: '^[ │]*[├╰]─ \S.*? {2,}\(ignored\)[ │]*$'
    fields: {test: *path, median: ''}
    values: [median]

metrics:
  median: {unit: ns, better: lower}
  mean: &time {unit: ns, better: lower, judge: false}
  min: *time
  max: *time
  bytes_per_second: {unit: B/s, better: higher, judge: false}
  items_per_second: {unit: items/s, better: higher, judge: false}
  chars_per_second: {unit: 1/s, better: higher, judge: false}
  cycles_per_second: {unit: 1/s, better: higher, judge: false}
  allocations: {better: lower}
  allocated_bytes: {unit: B, better: lower}
  peak_bytes: {unit: B, better: lower, judge: false}

failures:
  - name: build_error
    match: '^error: could not compile'
  - name: panic
    match: 'thread ''(main|divan-\d+)''( \(\d+\))? panicked at'
  - name: runtime_error
    match: '^error: (bench failed|\d+ targets? failed)|process didn''t exit successfully'
  # Other output has split a line of the tree or moved it, so the names below it are not known.
  - name: incomplete
    match: '[├╰]─[^│\n]*$|^│[ │]*[^ │├╰\n][^│\n]*$|^([│ ]  )*(.{1,2}|([^│ \n]|.[^ \n]|..[^ \n]).*)[├╰]─'
  - name: incomplete
    match: '^\s*(fastest|│ slowest|slowest|│ median|median|│ mean|mean) +│|[^\w \n].* fastest +│| fastest +│[^│\n]*$|\w +\w+ +fastest +│|│ mean *[^│ \n]'
