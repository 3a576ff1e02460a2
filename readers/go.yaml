about: Go's "go test -bench", as text or with -json, with -benchmem and custom metrics
aliases: [go-test]
detect:
  - '^Benchmark\S*\s+\d+\s+[\d.]+ ns/op'
  - '^goos: \w+\ngoarch: \w+'
  - '^\s*--- FAIL: Benchmark'
  - '^FAIL\s+\S+ \[(build|setup) failed\]'
  - '"Action":"output","Package":"[^"]*",("Test":"[^"]*",)?"Output":"(goos: |Benchmark|FAIL\\t\S+ \[(build|setup) failed)'

read:
  # With -json the same text comes in pieces.
  - unwrap: Output
    date: '^\{"Time":"(?P<date>[^"]+)"'
    # What a benchmark prints comes between its name and its numbers, so the name is taken as a title.
    section:
      - '^pkg: (?P<package>\S+)'
      - '^(?P<test>Benchmark(?:[^a-z\s]\S*)?)(?: *\t| +\d+ +\d| *$)'
    within: '^(?:Benchmark(?:[^a-z\s]\S*)?[ \t]+\d+[ \t]|(?:.* )?\d+\t)[ \t]*-?\d[\d.e+-]* \S.*'
    regex: '[ \t](?P<value>-?\d[\d.e+-]*) (?P<unit>\S*[^\s\d.]\S*)'
    result_line: ['\d\t *[\d.]+ \S+/op\b', '\bBenchmark\S*[ \t]+\d+[ \t]+[\d.]+ \S+/\S']
    same_keys: repeats  # as with -count
    decimal: .
    only: {test: '?*'}
    fields:
      # A custom metric has only its unit for a name.
      metric:
        text: '{unit}'
        replace:
          '^ns/op$': time
          '^MB/s$': throughput
          '^B/op$': allocated_bytes
          '^allocs/op$': allocations
          '/': _per_
          '%': _percent_
          '[[:punct:]]+': _
          '^_|_$': ''
    # Each package closes with a verdict, so no benchmark's line may follow the last.
    end: '^(PASS|ok\s.*)(\n([^B\n].*|B[^\t\n]*)?)*\z'
  # A benchmark that skips itself says so only with -v or -json.
  - unwrap: Output
    optional: true
    section: '^pkg: (?P<package>\S+)'
    regex: '^[ \t]*--- SKIP: (?P<test>Benchmark\S*)$'
    keys: [test]
    fields: {time: ''}

metrics:
  time: {unit: ns/op, better: lower}
  throughput: {unit: MB/s, better: higher, judge: false}
  allocated_bytes: {unit: B/op, better: lower}
  allocations: {unit: allocs/op, better: lower}

failures:
  - name: build_error
    match: '(^FAIL\s+|"Output":"FAIL\\t)\S+ \[(build|setup) failed\]'
  - name: timeout
    match: '(^|"Output":")panic: test timed out after|(^|"Output":")\*\*\* Test killed.*ran too long'
  - name: panic
    match: '(^|\t|"Output":")(panic|fatal error): .*\n(.*\n){0,8}(.*"Output":")?(goroutine \d+ .*\[|runtime stack:)'
  - name: benchmark_error
    match: '--- FAIL: Benchmark'
  - name: test_failed
    match: '^\s*--- FAIL: |^FAIL(\s+\S+\s+[\d.]+s)?$|"Action":"fail"'
