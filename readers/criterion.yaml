about: Criterion.rs, as console output or cargo-criterion's JSON messages
detect:
  - '\btime: +\[[\d.]+ +\S+ [\d.]+ +\S+ [\d.]+ +\S+\]'
  - '^Benchmarking .*: Warming up for \d'
  - '"reason"\s*:\s*"benchmark-complete"'

read:
  either:
    - json: output
      rows: .
      only: {reason: benchmark-complete}
      keys: [test]
      rename: {id: test, typical.estimate: time, typical.unit: time_unit}
      values: [time]
      facts: []
    # The middle of the three numbers is the estimate. A long name has a line to itself, and so has each throughput.
    - regex: '^[ \t]*(?P<test>\S.*?)\s+time: +\[[\d.]+ +\S+ +(?:(?P<cycles>[\d.]+) cycles|(?P<time>[\d.]+ +\S+)) +[\d.]+ +\S+\](?:\s+thrpt: +\[[\d.]+ +\S+ +(?:(?P<items_per_second>[\d.]+ +\w?elem/s)|(?P<bytes_per_second>[\d.]+ +\w*[Bb]/s)|[\d.]+ cpb) +[\d.]+ +\S+\])*'
      result_line: '\b(time|thrpt): +\[\d[\d.]* '
      section: '^\s*Running .*deps[/\\](?P<running>\w+)-[0-9a-f]+'
      keys: [test]
      decimal: .
      fields:
        # On a terminal the progress message is overwritten, and in a copy of it, it is not.
        test: {replace: {'^Benchmarking .*: Analyzing(.)': '\1'}}
        # Windows consoles garble the micro sign in several ways.
        time: {replace: {'[^[:ascii:]]+s': us}}
        # It becomes a key if two programs use one name.
        target: '{running}'
      values: [time, cycles, items_per_second, bytes_per_second]
      ignore: [running]

metrics:
  time: {unit: us, better: lower}
  cycles: {better: lower}
  bytes_per_second: {unit: B/s, better: higher, judge: false}
  items_per_second: {unit: items/s, better: higher, judge: false}

failures:
  - name: build_error
    match: '^error: could not compile'
  # Benchmarks run in the main thread. Others may panic and be caught.
  - name: panic
    match: 'thread ''main''( \(\d+\))? panicked at'
  - name: runtime_error
    match: '^error: (bench failed|\d+ targets? failed)|process didn''t exit successfully'
  - name: incomplete
    match: '^Benchmarking .*: (Warming up for|Collecting \d+ samples) .*\s*\z'
