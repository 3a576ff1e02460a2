about: hyperfine's console output, or any of its exports
detect:
  - '^\s*Time \((mean \S+ \S+|abs \S+)\):'
  - '"results"\s*:\s*\[\s*\{\s*"command"\s*:.*\s*"mean"\s*:'
  - '"primary_metric"\s*:\s*"time_wall_clock"|"hyperfine_version"\s*:|"time_wall_clock"\s*:\s*\{'
  - '^command,mean,stddev,(median,)?user,system,min,max'
  - '^command,\w+_unit,\w+_mean,\w+_stddev,'
  - '^\|\s*Command\s*\|\s*Mean (\[\S+\]\s*\|\s*Min|Wall Time \[)'
  - '^\s*Benchmark \d+: .* \(\d+ runs?\)\n +(mean +± |Value$)'
  - '^Benchmark #?1: .*\n(.*\n)?Error: '
  - '^Error: .*''--ignore-failure'''

read:
  date: '"start_time": *"(?P<date>[^"]+)"'
  either:
    # Parameters are in the command as a rule. They become keys where they are not. A command that is given twice,
    # as with two values of --prepare, is two results.
    - json: output
      rows: results
      keys: [command]
      rename: {stddev: mean_stddev, times: mean_samples, memory_usage_byte: memory}
      only: {mean: '?*'}
      values: [mean, median, min, max, user, system, memory]
      facts: ['parameter*']
      apart: [entry]
    # Version 2 nests its statistics, and gives the --command-name beside the command.
    - json: output
      rows: results
      keys: [command]
      rename:
        summary.time_wall_clock.stddev: mean_stddev
        summary.time_wall_clock.count: mean_n
        summary.time_wall_clock.*: '*'
        summary.time_user.mean: user
        summary.time_system.mean: system
        summary.memory_peak_resident.max: memory
        summary.time_cpu.mean: cpu_time
        summary.cpu_cycles.mean: cycles
        summary.*.mean: '*'
      fields:
        command: {text: "{name}\n{command}", replace: {'\A(.+)\n(?s:.*)': '\1'}}
      only: {mean: '?*'}
      values: &values [mean, median, min, max, user, system, memory, cpu_time, cycles, instructions, cache_references,
                       cache_misses, branch_misses]
      facts: ['parameter*']
      apart: [entry]
    - csv: output
      header: '^command,mean,stddev,'
      keys: [command]
      decimal: .
      rename: {stddev: mean_stddev}
      values: [mean, median, min, max, user, system]
      facts: ['parameter*']
      apart: [entry]
    # Version 2 has six columns for each metric of --metrics. The "B" after a count is a billion.
    - csv: output
      header: '^command,\w+_unit,\w+_mean,'
      keys: [command]
      decimal: .
      rename:
        time_wall_clock_unit: mean_unit
        time_wall_clock_stddev: mean_stddev
        time_wall_clock_*: '*'
      fields:
        median_unit: '{mean_unit}'
        min_unit: '{mean_unit}'
        max_unit: '{mean_unit}'
        user: {text: '{time_user_mean} {time_user_unit}', replace: &unless-blank {'^ .*': ''}}
        system: {text: '{time_system_mean} {time_system_unit}', replace: *unless-blank}
        cpu_time: {text: '{time_cpu_mean} {time_cpu_unit}', replace: *unless-blank}
        memory: {text: '{memory_peak_resident_max} {memory_peak_resident_unit}', replace: *unless-blank}
        cycles: {text: '{cpu_cycles_mean} {cpu_cycles_unit}', replace: &count {'^ .*| count': '', ' k': e3, ' M': e6, ' B': e9}}
        instructions: {text: '{instructions_mean} {instructions_unit}', replace: *count}
        cache_references: {text: '{cache_references_mean} {cache_references_unit}', replace: *count}
        cache_misses: {text: '{cache_misses_mean} {cache_misses_unit}', replace: *count}
        branch_misses: {text: '{branch_misses_mean} {branch_misses_unit}', replace: *count}
      ignore: ['cpu_cycles_*', 'instructions_*', 'cache_references_*', 'cache_misses_*', 'branch_misses_*']
      values: *values
      facts: ['parameter*']
      apart: [entry]
    - section: '^\s*Benchmark #?(?P<entry>\d+): (?P<command>.*)'
      ignore: [entry]
      apart: [entry]
      result_line: ['Benchmark #?\d+: ', 'Time \((mean|abs)']
      regex: 'Time \((?:mean|abs)[^)\n]*\): +(?P<mean>[\d.]+ \S+)(?: \S+ +(?P<mean_stddev>[\d.]+ \S+))?(?: +\[User: (?P<user>[\d.]+ \S+), System: (?P<system>[\d.]+ [^\s\]]+)\])?(?:\s+Range \([^)\n]*\): +(?P<min>[\d.]+ \S+) \S+ +(?P<max>[\d.]+ \S+)(?: +(?P<mean_n>\d+) runs)?)?'
      decimal: .
      # No further "Benchmark N:" may follow the last result.
      end: '(Range \(min|Time \(abs).*(\n([^B\n].*|B[^:\n]*)?)*\z'
    # Version 2 prints a row for each metric. As in its exports, the memory is that of the largest run.
    - section: '^ *Benchmark (?P<entry>\d+): (?P<command>.*) \((?P<_runs>\d+) runs?\)$'
      within: '^ +(?:mean +± +σ +min +… +max|Value) *(?:\n +\w.*)+'
      regex: '^ +(?P<_label>Wall Time|(?:CPU|User|System) time|Memory|CPU cycles|Instructions|Cache references|(?:Cache|Branch) misses) +(?P<_mean>[\d.]+(?: \pL+)?)(?: +± +(?P<_spread>[\d.]+(?: \pL+)?) +(?P<_min>[\d.]+(?: \pL+)?) +… +(?P<_max>[\d.]+(?: \pL+)?))?(?: +(?:[+-]?[\d.]+%|N/A)(?: +\(\S+x \w+\))?)? *$'
      result_line: ['Wall Time +\d', ' ± .*\d.* … ', 'runs?\)\n +(mean +± |Value$)']
      ignore: [entry, '_*']
      apart: [entry]
      decimal: .
      values: [value, min, max]
      fields:
        metric:
          text: '{_label}'
          replace: {Wall Time: mean, CPU time: cpu_time, User time: user, System time: system, Memory: memory,
                    CPU cycles: cycles, '^I': i, '^C': c, '^B': b, ' ': _}
        value:
          text: '{metric}:{_mean}:{_max}'
          replace: {'^memory:.*:(.+)|^memory:(.*):$': '\1\2', ' k:': 'e3:', ' M:': 'e6:', ' B:': 'e9:', '^\w+:(.*):.*': '\1'}
        stddev: {text: '{metric}:{_spread}', replace: &of-wall-time {'^mean:(.*)|.+': '\1'}}
        min: {text: '{metric}:{_min}', replace: *of-wall-time}
        max: {text: '{metric}:{_max}', replace: *of-wall-time}
        n: '{_runs}'
    # Org mode, and AsciiDoc, which has a line for each cell.
    - section: '^[ \t]*\| Command +\n?\| +Mean (?:Wall Time )?\[(?P<_unit>\S+)\] '
      regex: '^[ \t]*\| (?:=(?P<_org>.*)= +|`(?P<_asciidoc>.*)` \n)\| +(?P<mean>[\d.]+(?: ± [\d.]+)?) \n?\|(?: +(?P<min>[\d.]+) \n?\| +(?P<max>[\d.]+) \n?\|)?'
      result_line: '^[ \t]*\| (=.*= +\| +\d|`.*` $)'
      keys: [command]
      only: {_unit: '?*'}
      ignore: ['_*']
      apart: [entry]
      decimal: .
      values: [mean, min, max]
      fields:
        command: {text: '{_org}{_asciidoc}', replace: {'\\\|': '|'}}
        '*_unit': '{_unit}'
    - table: output
      header: '\|\s*Command\s*\|\s*Mean (Wall Time )?\['
      rename: {mean wall time: mean}
      keys: [command]
      decimal: .
      values: [mean, min, max]
      facts: []
      apart: [entry]

metrics:
  mean: {unit: s, better: lower}
  median: {unit: s, better: lower, judge: false}
  min: {unit: s, better: lower, judge: false}
  max: {unit: s, better: lower, judge: false}
  user: {unit: s, better: lower, judge: false}
  system: {unit: s, better: lower, judge: false}
  memory: {unit: B, better: lower, judge: false, take: max}
  cpu_time: {unit: s, better: lower, judge: false}
  cycles: &counter {better: lower, judge: false}
  instructions: *counter
  cache_references: *counter
  cache_misses: *counter
  branch_misses: *counter

failures:
  - name: setup_error
    match: '^Error: The (preparation|setup|cleanup|conclusion) command terminated'
  - name: command_failed
    match: '^Error: (Command terminated with non-zero exit|Failed to run command|The process has been terminated by a signal)'
