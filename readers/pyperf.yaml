about: pyperf and pyperformance, as console output or JSON
aliases: [pyperformance]
detect:
  - 'Mean \+- std dev: [\d.]+ \w+ \+- '
  - '"perf_version"\s*:'
  - 'pyperf[/\\]_\w+\.py", line \d+'

read:
  date:
    - '"date": *"(?P<date>[^"]+)"'
    - '^Start date: (?P<date>.+)'
  either:
    # Warm-ups and calibration are not among a run's values. What all benchmarks share is in the file's own metadata.
    - json: output
      rows: benchmarks.runs
      keys: [test]
      rename: {values: value}
      only: {value: '?*'}
      fields:
        test: '{metadata.name}'
        samples: '{value}'  # the first of each process
        metric: {text: '{metadata.unit}', replace: {'^(second)?$': time, '^byte$': memory, '^integer$': count}}
      facts: []
    # pyperformance repeats each result under a title.
    - <<: &console
        keys: [test]
        same_keys: numbered
        decimal: .
        facts: []
        ignore: [title]
        fields:
          test: {text: "{name}\n{title}", replace: {'\A(.+)\n.*': '\1'}}
          metric: {text: '{value}', replace: {'.* ([num]s|sec)$': time, '.* (\w+B|bytes?)$': memory, '^[\d.]+$': count}}
          # Its kilobyte has 1024 bytes, which only newer versions show.
          value: &binary {replace: {'kB$': KiB, 'MB$': MiB}}
          stddev: *binary
      regex: '^ *### (?P<name>\S+) ###\n *Mean \+- std dev: (?P<value>[\d.]+ \w+) \+- (?P<stddev>[\d.]+ \w+)$'
    # "pyperf stats" and "show --metadata" underline the name. "pyperf timeit" prints none.
    - <<: *console
      result_line: 'Mean \+- |std dev: '
      section: '^ *(?P<title>\S.*)\n *-+\n\n'
      regex: '^ *(?:(?P<name>\d*[^\d\s].*): )?Mean \+- std dev: (?P<value>[\d.]+(?: (?:[num]s|sec|bytes?|[kKM]i?B))?) \+- (?P<stddev>[\d.]+(?: (?:[num]s|sec|bytes?|[kKM]i?B))?)$'

metrics:
  time: {unit: s, better: lower}
  memory: {unit: B, better: lower}
  count: {better: neither}

failures:
  - name: timeout
    match: '^\s*ERROR: Benchmark \S+ timed out|^\s*(TimeoutError: )?Timed out after \d+ seconds'
  - name: benchmark_error
    match: '^\s*ERROR: Benchmark \S+ failed|^\s*RuntimeError: .* failed with exit code |^\s*Error when running timeit benchmark:'
  - name: no_benchmarks
    match: '^\s*ERROR: No benchmark was run'
