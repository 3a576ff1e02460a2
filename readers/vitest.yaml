about: '"vitest bench", as its console tables or JSON'
detect:
  - '^\s*name +hz +min +max +mean +p75 +p99 '
  - '^\s*Benchmarking is an experimental feature\.'
  - '"groups"\s*:\s*\[\s*\{\s*"fullName"\s*:'
  - '"benchmarks"\s*:\s*\[\s*\{\s*"name"\s*:\s*".*",\s*"tasks"\s*:'

# A benchmark's name is that of its file, its groups and itself. Times are printed to 100 ns, so the rate is judged.
read:
  # --outputJson, before version 5. A benchmark that threw has no numbers.
  - <<: &result
      optional: true
      keys: [test]
      same_keys: numbered
      decimal: .
      values: [throughput, mean, median, min, max, p75, p99, p995, p999]
      facts: []
    date: '"startTime": *(?P<date>\d{13})'
    json: output
    rows: files.groups.benchmarks
    rename: {sd: mean_stddev, sampleCount: mean_n}
    fields: {test: '{fullName} > {name}', throughput: '{hz}'}
  # --reporter=json, from version 5. A file's path is absolute, so its folder only counts where two files share a name.
  - <<: *result
    json: output
    rows: testResults.assertionResults.benchmarks.tasks
    rename: {latency.sd: mean_stddev, latency.samplesCount: mean_n, latency.p50: median, 'latency.*': '*'}
    facts: [file]
    fields:
      file: '{^^name}'
      base: &base {text: '{file}', replace: {'.*/': ''}}
      test: '{base} > {^name} > {name}'
      throughput: '{throughput.mean}'
  - <<: *result
    json: output
    rows: testResults.assertionResults
    only: {status: [skipped, pending]}
    fields: {file: '{name}', base: *base, test: '{base} > {fullName}', throughput: ''}
  # Before version 5, a table's title has the whole name of its group. From then on the names are a tree.
  - <<: *result
    tree: '^(?: *[✓❯×↓]  ?(?P<file>(?:\S+  ?)?\S+\.[cm]?[jt]sx?(?: > .*?)?)|(?P<indent> *)[✓❯×↓]  ?(?P<name>\S.*?))(?: \(\d+(?: tests?(?: \| \d+ \w+)*)?\))?(?: \d+m?s)?$'
    regex: '^ *(?P<header>name) +hz +min .*|^ +(?:· )?(?P<name>\S+(?: \S+)*) {2,}(?P<throughput>[\d,]+\.\d+) +(?P<min>[\d,]+\.\d+) +(?P<max>[\d,]+\.\d+) +(?P<mean>[\d,]+\.\d+) +(?P<p75>[\d,]+\.\d+) +(?P<p99>[\d,]+\.\d+) +(?P<p995>[\d,]+\.\d+) +(?P<p999>[\d,]+\.\d+) +\S+% +(?P<mean_n>\d+)(?: +(?:fastest|slowest|\[\S+x\](?: [⇑⇓])?|(?P<saved>\(baseline\))))* *$|^ *↓ .*$'
    # --compare prints the saved result below each row.
    except: [{header: name}, {saved: '?*'}]
    # A table is printed at once, so a line between its rows may be the start of a name.
    result_line: ['\d\.\d{4} +[\d,]+\.\d+ |±[\d.]+% +\d', '^.*\S.*\n.*±[\d.]+% +\d']
    # Versions 3 and 4 print the table of a file's own benchmarks twice.
    same_keys: reprinted
    ignore: [path]
    fields:
      # A project's label has bars, or else colours and a space on each side. Version 5 gives the default one a name.
      test: {text: '{path} > {name}', replace: {'^([^|>]+?)  ': '|\1| ', '^\|bench\| ': '', '( \[skipped\])? > $': ''}}
      throughput: '{throughput}'
  # The summary names each group's fastest. If it has no row, it was alone in its group and threw.
  - <<: *result
    regex: '^  (?P<name>[^|\s].*) - (?P<group>\S+\.[cm]?[jt]sx?(?: > .*\S)?)(?: > )?$'
    same_keys: repeats
    fields: {test: '{group} > {name}', throughput: ''}

metrics:
  throughput: {unit: ops/s, better: higher}
  mean: &time {unit: ms, better: lower, judge: false}
  median: *time
  min: *time
  max: *time
  p75: *time
  p99: *time
  p995: *time
  p999: *time

failures:
  # Before version 5 a benchmark that throws takes its group's table with it, and leaves only this trace.
  - name: benchmark_error
    match: '^\s*NaNx faster than '
  - name: test_failed
    match: '^\s*FAIL  .*\.[cm]?[jt]sx?\b|⎯ (Failed (Suites|Tests) \d+|Unhandled Errors) ⎯|^\s*Test Files +\d+ failed|"numFailedTest(Suite)?s"\s*:\s*[1-9]'
  - name: no_benchmarks
    match: '^\s*No (benchmark|test) files found'
  # Version 5 counts them on the console, and does not name them.
  - {name: skipped_tests, match: '^\s*Tests .*\| \d+ skipped', warn: true}
  # Other output has split a title or stands before it.
  - name: incomplete
    match: '^ *[✓❯]\S|^ *[✓❯] .*\n *([^\sn✓❯×↓→]|n[^a]).*\n.*(name +hz |[✓❯] )|^.*[^ \n].*[✓❯] .*\n.*(name +hz |[✓❯] )'
