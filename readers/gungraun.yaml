about: Gungraun, formerly Iai-Callgrind, as console output or JSON
aliases: [iai-callgrind]
detect:
  - '^\s*\w+::\w+.*\n(.*\n){0,3}[ |]+Instructions: +\d'
  - '^[ |]+[A-Z][\w +-]*: +\d[\d.]*\|(N/A|\d[\d.]*) +\('
  - '^\s*(Gungraun|Iai-Callgrind) result: '
  - '"kind"\s*:\s*"(Library|Binary)Benchmark"'
  - '^\s*(gungraun|iai_callgrind)_runner: Error: '

# Only this run's totals are read: not the baseline's counts, a thread's or a process's part, or a comparison.
read:
  - optional: true
    section:
      # A binary benchmark without an id goes on with its arguments in brackets.
      - '^ *(?P<function>\w+(?:::\w+)+)(?: (?P<id>\w*)(?::.*)?| \(.*)?$'
      - '^ *\w+(?:::\w+)+(?: .*)?$|^[ |]*=+ (?P<titled>[A-Z]+) =+$'
      - '^ *\w+(?:::\w+)+(?: .*)?$|^[ |]*=+ [A-Z]+ =+$|^[ |-]*## (?P<part>\S+)'
      - '^ *\w+(?:::\w+)+(?: .*)?$|^[ |-]*(?P<comparison>Comparison) with '
    regex: '^ *[ |] (?P<event>[A-Z][\w +-]*): +(?P<value>\d[\d.]*)(?:\|(?:\d[\d.]*|N/A) +\(.*[)\]]| \([^()\n]*\))? *$'
    result_line: '\d\|(\d|N/A)|Instructions: +\d'
    keys: [test]
    same_keys: numbered
    decimal: .
    only: {function: '?*', part: ['', Total], comparison: ''}
    ignore: [function, id, titled, part, comparison]
    facts: [tool]
    fields:
      test: '{function} {id}'
      tool: '{titled}'
      metric: &metric
        text: '{event}'
        replace:
          '^(Ir|Instructions)$': instructions
          '^Estimated ?Cycles$': estimated_cycles
          '^L1 ?[Hh]its$': l1_hits
          '^L[2L] ?[Hh]its$': ll_hits
          '^(RAM |Ram)Hits$': ram_hits
          '^Total( read\+write|RW)$': accesses
          '^Total ?[Bb]ytes$': allocated_bytes
          '^Total ?[Bb]locks$': allocations
          '^At( t-g|TG)max ?[Bb]ytes$': peak_bytes
          '^Errors$': errors
          '[ +-]': _
  # The JSON has had seven layouts. This is that of versions 4 to 6, where "Left" is a count without a baseline.
  - &json
    json: output
    rows: 'profiles.summaries.total.summary.*.{event}'
    optional: true
    keys: [test]
    same_keys: numbered
    only: {value: '?*'}
    ignore: [event]
    facts: [tool, package_dir]
    fields: &fields
      test: '{module_path} {id}'
      tool: '{tool}'
      package_dir: '{package_dir}'
      metric: *metric
      value: '{metrics.Left.Int}{metrics.Left.Float}{metrics.Left}{metrics.Both}{values.new}{new}'
  - <<: *json
    rows: 'profiles.summaries.total.summary.*.{event}.metrics.Both.[0]'
    fields: {<<: *fields, value: '{Int}{Float}'}
  # Version 7.
  - <<: *json
    rows: 'profiles.data.total.metrics.{event}'
  # Version 3.
  - <<: *json
    rows: 'callgrind_summary.callgrind_run.total.summary.{event}'
  # Versions 1 and 2.
  - <<: *json
    rows: 'callgrind_summary.summaries.events.{event}'

metrics:
  instructions: &count {better: lower, exact: true}
  estimated_cycles: *count
  allocations: *count
  errors: *count
  allocated_bytes: {unit: B, better: lower, exact: true}
  peak_bytes: {unit: B, better: lower, exact: true, judge: false}
  l1_hits: &detail {better: neither, exact: true}
  ll_hits: *detail
  ram_hits: *detail
  accesses: *detail

failures:
  - name: build_error
    match: '^error: could not compile'
  - name: regression
    match: '^\s*(Gungraun|Iai-Callgrind) result: Regressed|^\s*Performance has regressed: '
  - name: panic
    match: 'thread ''main''( \(\d+\))? panicked at'
  - name: runtime_error
    match: '(gungraun|iai_callgrind)_runner: Error: |^error: (bench failed|\d+ targets? failed)|process didn''t exit successfully'
