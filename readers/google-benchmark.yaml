about: Google Benchmark, as a console table, JSON or CSV
aliases: [gbench]
detect:
  - '^\s*Benchmark +Time(\(\w+\))? +CPU(\(\w+\))? +Iterations\b'
  - '^Run on \(\d+ X [\d.]+ MHz CPU ?s?\)'
  - '"mhz_per_cpu"\s*:'
  - '"cpu_time"\s*:[^{}]*"time_unit"\s*:'
  - '^name,iterations,real_time,cpu_time,time_unit'
  - '^Failed to match any benchmarks against regex'

# Of the aggregates only the mean is read. It carries its count, so it stands in only where the repetitions are hidden.
read:
  date:
    - '"context": *\{\s*"date": *"(?P<date>[^"]+)"'
    - '^(?P<date>\d{4}.\d\d.\d\d[ T][\d:]{8}(?:[+-][\d:]{5}|Z)?)\n(?:Running|Run on) '
  either:
    - json: output
      rows: benchmarks
      keys: [test]
      decimal: .
      fields:
        # Before 1.5 there is no run_type, and only the name tells.
        statistic:
          text: '{run_type}:{name}'
          replace: {'^iteration:.*|^aggregate:.*_(\w+)$|^:.*_(mean|median|stddev|cv|BigO|RMS)$|^:.*': '\1\2'}
        test: &without-suffix {text: '{statistic}:{name}', replace: {'^mean:(.*)_mean$|^\w*:(.*)': '\1\2'}}
        '*_n': &count {text: '{statistic}:{iterations}', replace: {'^mean:(\d+)$|.+': '\1'}}
        real_time_samples: '{real_time}'
        real_time_unit: '{time_unit}'
        cpu_time_unit: '{time_unit}'
      only: {real_time: '?*', statistic: ['', mean]}
      except: [{error_occurred: 'true'}, {skipped: 'true'}]
      ignore: &bookkeeping [name, run_name, run_type, statistic, '*_index', repetitions, threads, iterations,
                            time_unit, 'aggregate_*', label, 'error_*', total_allocated_bytes, net_heap_growth]
      facts: []
    - csv: output
      header: '^name,iterations,real_time,cpu_time'
      keys: [test]
      decimal: .
      fields:
        statistic: {text: '{name}', replace: {'^.*_(mean|median|stddev|cv|BigO|RMS)$|.+': '\1'}}
        test: *without-suffix
        '*_n': *count
        real_time_samples: '{real_time}'
        real_time_unit: '{time_unit}'
        cpu_time_unit: '{time_unit}'
      only: {real_time: '?*', statistic: ['', mean]}
      ignore: *bookkeeping
      facts: []
    # A mean is known by the aggregates below it, since a benchmark of one's own may be called BM_mean.
    - &console
      regex: '^[ \t]*(?P<name>\S.*?) +(?P<real_time>\d[\d.e+]* [num]?s) +(?P<cpu_time>\d[\d.e+]* [num]?s) +(?P<iterations>\d+)\b(?P<rest>.*)(?P<aggregates>(?:(?:\n(?:\S+ )*\S+$)*?\n.*_median +\d.*)?(?:\n(?:\S+ )*\S+$)*?\n.*_stddev +\d.*(?:(?:\n(?:\S+ )*\S+$)*?\n.*_(?:cv|min|max|p\d+) +\S+ \S+ +\S+ \S+ +\d{1,3}\b.*)*)?'
      result_line: ['\d \pL{0,2}s +\d[\d.e+]* \pL{0,2}s\b', '^ +\d[\d.e+]* [num]?s +\d+\b']
      section: '^\s*Benchmark +Time +CPU +Iterations(?: UserCounters\.\.\.)?(?P<columns>.*)'
      same_keys: repeats  # as with --benchmark_repetitions
      keys: [test]
      decimal: .
      fields:
        statistic: {text: "{name}\n{aggregates}", replace: {'\A.*_(mean)\n(?s:.+)|(?s:.+)': '\1'}}
        test: *without-suffix
        '*_n': *count
        # Counters are NAME=VALUE, or bare below their headings. A label may follow. Before 1.5 the rates had no names.
        counters:
          text: '{rest}'
          replace:
            '(?:^| )([\d.]+[kMGT]?)i?B/s': ' bytes_per_second=\1/s'
            '(?:^| )([\d.]+[kMGT]) items/s': ' items_per_second=\1i/s'
            '(?:^| )([\d.]+) items/s': ' items_per_second=\1/s'
            '^(.*=-?\d[\d.e+-]*(?:[kKMGTPmunpf]i?)?(?:/?s)?(?: |$)|(?: *(?:-?\d[\d.e+-]*(?:[kKMGTPmunpf]i?)?(?:/?s)?|-?nan\S*|-?inf\S*)(?: |$))*).*': '\1'
        names: {text: '{counters}', replace: {' *([^=]+)=-?\d[\d.e+-]*(?:[kKMGTPmunpf]i?)?(?:/?s)?(?: |$)|[^=]*=\S*|.+': '\1  '}}
        columns: {replace: {' +': '  '}}
        headings: '{columns}  {names}'
        cells:
          text: '{counters}'
          replace:
            ' *[^=]+=(-?\d[\d.e+-]*(?:[kKMGTPmunpf]i?)?(?:/?s)?)(?: |$)|[^=]*=\S*': ' \1'
            ' +': '  '
            # Here "m" is a thousandth, not a minute.
            '(\d)f': '\1e-15'
            '(\d)p': '\1e-12'
            '(\d)n': '\1e-9'
            '(\d)u': '\1e-6'
            '(\d)m': '\1e-3'
        # Its prefixes are powers of 1024, which only newer versions show.
        bytes_per_second: {replace: {'([kKMGTP])i?/s': '\1iB/s', '(\d)/s': '\1B/s'}}
      ignore: [name, iterations, rest, aggregates, columns, statistic, counters, names]
    # The first versions put the unit in the heading.
    - <<: *console
      regex: '^[ \t]*(?P<name>\S.*?) +(?P<real_time>\d+) +(?P<cpu_time>\d+) +(?P<iterations>\d+)(?P<rest> .*)?$(?P<aggregates>\n.*_stddev +\d.*)?'
      section: '^\s*Benchmark +Time\((?P<real_time_unit>\w+)\) +CPU\((?P<cpu_time_unit>\w+)\) +Iterations'
      only: {real_time_unit: '?*'}

metrics:
  real_time: {unit: ns, better: lower}
  cpu_time: {unit: ns, better: lower, judge: false}
  bytes_per_second: {unit: B/s, better: higher, judge: false}
  items_per_second: {unit: items/s, better: higher, judge: false}
  allocs_per_iter: {better: lower, judge: false}
  max_bytes_used: {unit: B, better: lower, judge: false}

failures:
  - name: benchmark_error
    match: 'ERROR OCCURRED: ''|"error_occurred"\s*:\s*true|^".*",{8}true,"'
  - name: no_benchmarks
    match: '^Failed to match any benchmarks against regex|^Could not compile benchmark re'
  - name: runtime_error
    match: 'error: unrecognized command-line flag|^terminate called|Assertion .* failed|^Aborted\b|Segmentation fault|\(core dumped\)'
