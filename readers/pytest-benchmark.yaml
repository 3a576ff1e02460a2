about: pytest-benchmark's console tables or JSON
detect:
  - '^\s*Name \(time in \S+\) '
  - '^benchmark: \d\S* \(defaults: timer='
  - '"machine_info"\s*:\s*\{[^{}]*"python_implementation"'
  - '"ld15iqr"\s*:'

read:
  date: '"datetime": *"(?P<date>[^"]+)"'
  either:
    # Tests of one name in several files are told apart by `fullname`.
    - json: output
      rows: benchmarks
      keys: [group, test]
      rename: {name: test, stats.stddev: mean_stddev, stats.rounds: mean_n, stats.data: mean_samples, 'stats.*': '*'}
      only: {mean: '?*'}
      values: &values [mean, median, min, max, iqr, ops]
      facts: [fullname]
    # --benchmark-columns picks the columns, and each group has its own units.
    - section:
        - '^\s*-+ benchmark(?: ''(?P<group>.*)'')?: \d+ tests'
        - '^ *Name \(time in .*\n *-+\n(?:(?: *[^-\s].*\n)*?.* \((?P<compared>NOW)\) )?'
      within: '^ *Name \(time in (?P<scale>\S+)\)(?P<columns>.*)\n *-+\n(?:.*\n)*? *-{20}'
      regex: '^ *(?P<test>\S.*?)(?P<numbers>(?: {2,}(?:\d[\d,.;]*|inf)(?: \([^)\n]*\))?)+) *$'
      result_line: '\d\.\d{4} \((\d+\.\d+|>1000\.0)\)|\d\.\d{4} {2,}[\d,]+\.\d{4} '
      keys: [group, test]
      decimal: .
      # With --benchmark-compare, the rows of saved runs stand beside this run's.
      except: {compared: NOW, saved: 'yes'}
      ignore: [compared]
      fields:
        saved: {text: '{test}', replace: {'^.* \(\d{4}[^()]*\)$': 'yes'}}
        test: {replace: {' \(NOW\)$': ''}}
        ops_unit: {text: '{columns}', replace: {'.*OPS \((\S+)\).*|.+': '\1'}}
        '*_unit': '{scale}'
        headings: {text: '{columns}', replace: {' ?\(\S+\)': '', StdDev: mean_stddev, Rounds: mean_n}}
        cells: {text: '{numbers}', replace: {' \([^)]*\)': ''}}
      values: *values
      facts: []
      end: '^\s*(Legend:|\(\*\) Outliers)|\d\)? *\n *-{20,}\s*\z'

metrics:
  mean: {unit: s, better: lower}
  median: {unit: s, better: lower, judge: false}
  min: {unit: s, better: lower, judge: false}
  max: {unit: s, better: lower, judge: false}
  iqr: {unit: s, better: neither}
  ops: {unit: ops/s, better: higher, judge: false}

failures:
  - name: regression
    match: 'Performance has regressed[.:]'
  - name: test_failed
    match: '^(=+ )?(\d+ \w+, )*\d+ (failed|errors?)\b.* in [\d.]+ ?s|^=+ (FAILURES|ERRORS) =+$'
  - name: no_benchmarks
    match: '^(=+ )?no tests ran in '
