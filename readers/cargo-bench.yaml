about: Rust's built-in "cargo bench" (libtest), and other harnesses in its "bencher" format
aliases: [libtest]
detect:
  - '^\s*test .+ \.\.\. bench: '
  - '^\{ ?"type": ?"bench", ?"name"'

# The time is a median, and "+/-" is the range of the samples, not their standard deviation.
read:
  either:
    - json: output
      rows: .
      only: {type: bench}
      keys: [test]
      rename: {name: test, median: time, deviation: spread, mib_per_second: throughput}
      values: &values [time, spread, cycles, cycles_spread, throughput]
      facts: []
    # With --nocapture, what a benchmark prints comes between its name and its result: any lines but those that start
    # with "test ". A test that has ended otherwise is passed over first, so that it lends its name to no result.
    - regex: "^[ \\t]*test .* \\.\\.\\. (?:ignored(?:, .*)?|ok|FAILED)$|\
        ^[ \\t]*test (?P<test>.+?) +\\.\\.\\. (?:.|\\n\\s*(?:[^t\\s]|t[^e]|te[^s]|tes[^t]|test[^ ]))*?\\s*\\bbench: +\
        (?:(?P<cycles>[\\d,.]+) cycles/iter \\(\\+/- (?P<cycles_spread>[\\d,.]+)\\)|\
        (?P<time>[\\d,.]+) (?P<time_unit>[^\\s/]+/iter) \\(\\+/- (?P<spread>[\\d,.]+)\\))(?: = (?P<throughput>\\d+) MB/s)? *$"
      result_line: ['\bbench: +\d', '/iter \(\+/- ']
      section: '^\s*Running .*deps[/\\](?P<running>\w+)-[0-9a-f]+'
      keys: [test]
      decimal: .
      only: {test: '?*'}
      fields:
        spread_unit: '{time_unit}'
        # It becomes a key if two programs use one name.
        target: '{running}'
      facts: [target]
      values: *values
      ignore: [running]

metrics:
  time: {unit: ns/iter, better: lower}
  spread: {unit: ns/iter, better: neither}
  cycles: {unit: cycles/iter, better: lower}
  cycles_spread: {unit: cycles/iter, better: neither}
  throughput: {unit: MB/s, better: higher, judge: false}

failures:
  - name: build_error
    match: '^error: could not compile'
  - name: benchmark_error
    match: '^test result: FAILED|^test .+ \.\.\. FAILED|"event": ?"failed"'
  - name: runtime_error
    match: '^error: (bench failed|\d+ targets? failed)|process didn''t exit successfully'
  # Other harnesses print neither "running" nor "test result", so the latter cannot be asked for in general.
  - name: incomplete
    match: '^running \d+ tests?\n(test .* \.\.\..*\n?)*\z'
