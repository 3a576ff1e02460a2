about: Divan's tree of results, with its counters and allocations
detect:
  - '^\s*\S+ +fastest +│ slowest +│ median +│ mean +│'

read:
  # A benchmark that is ignored has no numbers.
  - <<: &leaf
      tree: '^ *(?P<root>\w+) +fastest +│ slowest +│ median +│ mean +│.*|^(?P<indent>[ │]*[├╰]─ )(?P<name>\S.*?) {2,}(?:│|[\d.]+ \S+ +│|\(ignored\)).*'
      rename: {path: test}
      keys: [test]
      same_keys: numbered
      decimal: .
      facts: []
    regex: '^[ │]*[├╰]─ \S.*? {2,}(?:(?P<min>[\d.]+ \S+) +│ (?P<max>[\d.]+ \S+) +│ (?P<median>[\d.]+ \S+) +│ (?P<mean>[\d.]+ \S+) +│ \d+ +│ \d+|\(ignored\)[ │]*)$'
    fields:
      test: &path {replace: {' > ': '::'}}
      median: '{median}'
    result_line: '\d \S?s +│ +\d|│ \d+ +│ \d+$'
    values: [median, mean, min, max]
    # Only the last leaf of a tree has no line down to a later one.
    end: '^ *╰─ .*(│ \d+|\(ignored\).*)$'
  # Of the counters and allocations below a benchmark, the median is read.
  - <<: *leaf
    optional: true
    regex: '^[ │]*(?:[\d.]+ \S+ +│ ){2}(?P<rate>[\d.]+ [KMGTP]?i?)(?P<counted>B/s|item/s|char/s|Hz) +│ [\d.]+ \S+ +│ +│$'
    fields:
      test: *path
      metric: {text: '{counted}', replace: {'^B/s': bytes_per_second, '^(item|char)/s': '\1s_per_second', '^Hz': cycles_per_second}}
      value: {text: '{rate}{counted}', replace: {'char/s|Hz': /s}}
  - <<: *leaf
    optional: true
    regex: '^[ │]*alloc: [ │]*\n[ │]*(?:[\d.]+ +│ ){2}(?P<allocations>[\d.]+) +│ [\d.]+ +│ +│\n[ │]*(?:[\d.]+ \w*B +│ ){2}(?P<allocated_bytes>[\d.]+ \w*B) +│ [\d.]+ \w*B +│ +│$'
    fields: {test: *path}
  - <<: *leaf
    optional: true
    regex: '^[ │]*max alloc: [ │]*\n[ │]*(?:[\d.]+ +│ ){4} +│\n[ │]*(?:[\d.]+ \w*B +│ ){2}(?P<peak_bytes>[\d.]+ \w*B) +│ [\d.]+ \w*B +│ +│$'
    fields: {test: *path}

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
    match: '^\s*(fastest|│ slowest|slowest|│ median|median|│ mean|mean) +│|[^\w \n].* fastest +│| fastest +│?[^│\n]*$|\w +\w+ +fastest +│|│ mean *[^│ \n]'
