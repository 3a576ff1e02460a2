about: Linux's perf stat, as text, with -x or with -j
aliases: [perf]
wraps: true
detect:
  - '^\s*Performance counter stats for '
  - '^(?:[^,;|\t\n]*[,;|\t]){0,4}(?:[\d.]+|<not \w+>)[,;|\t](?:msec|ns)?[,;|\t][A-Za-z][^\s;|]*[,;|\t](?:[\d.,]+%[,;|\t])?\d+[,;|\t]\d+[.,]\d\d(?:[,;|\t]|$)'
  - '"counter-value" ?: '

# An event's metric has its name with _ for -. The rows of -I show progress, and have a time in front.
read:
  date: '^# started on (?P<date>\w{3} \w{3} +\d+ [\d:]{8} \d{4})'
  either:
    - <<: &events
        keys: [cpu, pmu, modifiers, cgroup]
        ignore: ['_*']
        decimal: .
        facts: [command]
      # The program's own output may look like a count, so only lines below the title are taken.
      section:
        - '^ *Performance counter stats for (?:''(?P<_command>.*)''|(?P<_target>(?:process|thread) id ''[\d,]+''))(?: \(\d+ runs\))?:$|^# +time +'
        - '^ *Performance counter stats for |^ *[\d.,]+(?: \+- [\d.,]+)? seconds time (?P<_after>elapsed)'
      regex: '^(?: *(?P<_seconds>\d+[.,]\d+)(?: \+- [\d.,]+)? seconds (?P<_clock>time elapsed|user|sys)|(?:(?P<_cpu>CPU\d+| *\S+-\d+)|(?P<_cpus>[SN]\d+(?:-[A-Z]+\d+)*) +\d+)? *(?P<_count>\d+(?:[.,''’\x{A0}\x{202F} ]\d{2,6})*)(?: (?P<_unit>[A-Za-z]+) +| {2,})(?P<_event>[A-Za-z][\w.:=/,@-]*)(?: \((?P<_old_unit>msec)\))?(?: {2,}(?P<_cgroup>[\w/][\w/.@-]*))?(?: +# +[^\n(]*(?:\([a-z ]+\))?)?)(?: +\( *\+- *[\d.,]+% *\))?(?: +[(\[] *[\d.,]+%[)\]])? *$'
      result_line: ['\d seconds (time elapsed|user|sys)\b', '\d +(msec +)?[\w:/.-]+(?: \(msec\))? +#  +\d',
                    'Performance counter stats|counter stats for |^ ?stats for ''']
      only: {_inside: '?*'}
      except: {_after: '?*', _event: '?*'}
      fields:
        <<: &names
          cpu: '{_cpu}{_cpus}'
          cgroup: '{_cgroup}'
          pmu: {text: '{_event}', replace: {'^(?:(\w+)/[\w.-]+(?::[a-zA-Z]+)?/[a-zA-Z]*|.*)$': '\1'}}
          modifiers: {text: '{_event}', replace: {'^(?:.*[:/]([ukhHGpPSDIWeb]+)/?|.*)$': '\1'}}
          metric:
            text: '{_event}{_clock}'
            replace:
              ':[ukhHGpPSDIWeb]+(/?)$': '\1'
              '/[ukhHGpPSDIWeb]+$': /
              '^\w+/([\w.-]+)/$': '\1'
              '^time elapsed$': elapsed
              '^cpu-cycles$': cycles
              '-': _
        _inside: '{_command}{_target}{_clock}'
        command: '{_command}'
        # Whatever the locale, a count has no decimals, two or six, and its groups have three digits. Seconds have no groups.
        value:
          text: '{_count}|{_seconds}'
          replace: {'[.,](\d\d|\d{6})\|$': 'd\1', '^\|(\d+)[.,]': '\1d', '[^\dd]': '', 'd': .}
        # Some versions print the clocks in whole nanoseconds, without a unit.
        unit: &unit
          text: '{_unit}{_old_unit}|{metric}|{value}'
          replace: {'^\|(task|cpu)_clock\|\d+(\.0{6})?$': ns, '\|.*': ''}
      end: ' seconds (time elapsed|user|sys)'
    # With a decimal comma, -x, gives a number two cells.
    - <<: *events
      regex: '^(?: *summary[,;|\t]| *(?P<_interval>\d+\.\d{9})[,;|\t])?(?:(?P<_cpu>CPU\d+|[^\s,;|]+-\d+)[,;|\t]|(?P<_cpus>[SN]\d+(?:-[A-Z]+\d+)*)[,;|\t]\d+[,;|\t])?(?P<value>\d+(?:[.,]\d+)?)[,;|\t](?P<_unit>[A-Za-z]*)[,;|\t](?P<_event>\w+/[^\s/]*/[a-zA-Z]*|[A-Za-z][\w.:@-]*)(?: \((?P<_old_unit>msec)\))?(?:[,;|\t](?P<_cgroup>[A-Za-z/][\w/.@-]*))?(?:[,;|\t]\d+[.,]\d\d%)?[,;|\t]\d+[,;|\t]\d+[.,]\d\d(?:[,;|\t][^\n]*)?$'
      # Lines without a count, or without an event, hold only a derived figure.
      result_line: '(^|[^>])[,;|\t]\w*[,;|\t][A-Za-z][^\s,;|]*([,;|\t][\d.,]+%)?[,;|\t]\d+[,;|\t]\d+[.,]\d\d([,;|\t]|$)'
      except: {_interval: '?*'}
      fields:
        <<: *names
        value: {replace: {',': .}}
        unit: *unit
    # A pattern, because perf's JSON is not valid in some versions and with a decimal comma.
    - <<: *events
      regex: '^\{(?:"interval" ?: (?P<_interval>[\d.]+), )?(?:"(?:cpu|core|die|socket|node|cache|cluster|thread)" ?: "(?P<_cpu>[^"\n]+)", (?:"(?:aggregate-number|counters)" ?: \d+, )?)?"counter-value" ?: "(?P<value>\d+(?:[.,]\d+)?)", "unit" ?: "(?P<_unit>\w*)", "event" ?: "(?P<_event>[^"\s]+)"(?:, "cgroup" ?: "(?P<_cgroup>[^"\n]*)")?, "(?:variance|event-runtime)" ?: [^\n]*$'
      result_line: '"counter-value" ?: "\d|"event-runtime" ?: [1-9]'
      except: {_interval: '?*'}
      fields:
        <<: *names
        cpu: {text: '{_cpu}', replace: {'^\d+$': 'CPU\0'}}
        value: {replace: {',': .}}
        unit: *unit

metrics:
  elapsed: {unit: s, better: lower}
  task_clock: {unit: ms, better: lower}
  cpu_clock: {unit: ms, better: lower}
  cycles: {better: lower}
  instructions: {better: lower}
  user: &time {unit: s, better: lower, judge: false}
  sys: *time
  duration_time: {unit: ns, better: lower, judge: false}
  branches: &count {better: lower, judge: false}
  branch_misses: *count
  cache_references: *count
  cache_misses: *count
  context_switches: *count
  cpu_migrations: *count
  page_faults: *count

failures:
  - name: no_permission
    match: 'Access to performance monitoring and observability operations is limited|You may not have permission to collect|No permission to enable '
  - name: runtime_error
    match: '^Workload failed: |event syntax error: |The sys_perf_event_open\(\) syscall returned|^WARNING: perf not found for kernel'
  - name: not_counted
    match: &uncounted '<not (counted|supported)>'
    unless: '^ *(?:[A-Za-z]\S* +)?(?:\d+ +)?\d[\d.,''’\x{A0}\x{202F} ]* (?:msec +|ns +| +)[A-Za-z][\w.:=/,@-]*(?: *$| +[#(\[]|  )|\d[,;|\t]\w*[,;|\t][A-Za-z].*\d[.,]\d\d|"counter-value" ?: "\d'
  # Virtual machines lack most hardware events, and a program may never run on one of two kinds of core.
  - {name: not_counted, match: *uncounted, warn: true}
