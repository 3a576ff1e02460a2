about: hyperfine's console output, or its JSON, CSV or Markdown export
detect:
  - '^\s*Time \((mean \S+ \S+|abs \S+)\):'
  - '"results"\s*:\s*\[\s*\{\s*"command"\s*:.*\s*"mean"\s*:'
  - '"primary_metric"\s*:\s*"time_wall_clock"|"hyperfine_version"\s*:|"time_wall_clock"\s*:\s*\{'
  - '^command,mean,stddev,(median,)?user,system,min,max'
  - '^\|\s*Command\s*\|\s*Mean \[\S+\]\s*\|\s*Min'
  - '^Benchmark #?1: .*\n(.*\n)?Error: '
  - '^Error: .*''--ignore-failure'''

read:
  either:
    # Parameters are in the command as a rule. They become keys where they are not. A command that is given twice,
    # as with two values of --prepare, is two results.
    - json: output
      rows: results
      keys: [command]
      rename: {stddev: mean_stddev, memory_usage_byte: memory}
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
      fields:
        command: {text: "{name}\n{command}", replace: {'\A(.+)\n(?s:.*)': '\1'}}
      only: {mean: '?*'}
      values: [mean, median, min, max, user, system, memory]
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
    - section: '^\s*Benchmark #?(?P<entry>\d+): (?P<command>.*)'
      ignore: [entry]
      apart: [entry]
      result_line: ['Benchmark #?\d+: ', 'Time \((mean|abs)']
      regex: 'Time \((?:mean|abs)[^)\n]*\): +(?P<mean>[\d.]+ \S+)(?: \S+ +(?P<mean_stddev>[\d.]+ \S+))?(?: +\[User: (?P<user>[\d.]+ \S+), System: (?P<system>[\d.]+ [^\s\]]+)\])?(?:\s+Range \([^)\n]*\): +(?P<min>[\d.]+ \S+) \S+ +(?P<max>[\d.]+ \S+)(?: +(?P<mean_n>\d+) runs)?)?'
      decimal: .
      # No further "Benchmark N:" may follow the last result.
      end: '(Range \(min|Time \(abs).*(\n([^B\n].*|B[^:\n]*)?)*\z'
    - table: output
      header: '\|\s*Command\s*\|\s*Mean \['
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

failures:
  - name: setup_error
    match: '^Error: The (preparation|setup|cleanup|conclusion) command terminated'
  - name: command_failed
    match: '^Error: (Command terminated with non-zero exit|Failed to run command|The process has been terminated by a signal)'
