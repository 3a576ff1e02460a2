about: the summary of Grafana k6, as text, from --summary-export or as the data of handleSummary
detect:
  - '^\s*(\S )?(iteration_duration|http_req_duration)\.{3,}: '
  - '^\s*execution: local\s+script: '
  - '"root_group"\s*:\s*\{'

# Metrics keep k6's names, and a trend's have the statistic in front.
read:
  - <<: &text
      section:
        # A line such as "{ status:200 }" belongs to the metric above it.
        - '^ *(?:[✓✗] )?(?P<_name>[A-Za-z_]\w*)\.{3,}: '
        - '^ *(?:█ TOTAL RESULTS|execution: |█ SCENARIO: (?P<_scenario>.+))'
        - '^ *[█↳] GROUP: '
        # These only become keys where one log holds several runs that differ in them.
        - '^ *script: (?P<_script>\S+)$'
        - '^ *scenarios: \(.*\):(?P<_load>(?:\n *\* [\w-]+: .*\)$)+)'
      keys: [tags, scenario, group]
      tree: '^ *(?:█ TOTAL RESULTS|execution: |█ (?P<top>SCENARIO|GROUP: .+))|^(?P<indent> +)↳ (?P<inner>GROUP: .+)'
      ignore: ['_*', path]
      decimal: .
      facts: [script, load]
      optional: true
      fields: &settings
        tags: '{_tags}'
        scenario: '{_scenario}'
        group: {text: '{path}', replace: {' > GROUP: ': '::', '^(SCENARIO|GROUP: )': ''}}
        script: '{_script}'
        load: {text: '{_load}', replace: {' \(.*': '', '^\* ': '', '\n *\*': ';'}}
    within: '^ *(?:[✓✗] +)?(?:[A-Za-z_]\w*|\{ (?P<_tags>[^\n]+) \})\.{3,}:(?: +(?:avg|min|med|max|count|p\([\d.]+\))=-?[\d.]+(?:[nµm]?s|[hm][\dms.]*)?)+ *$'
    regex: '(?P<_stat>avg|min|med|max|count|p\([\d.]+\))=(?P<value>\S+)'
    result_line: '\.{3}: +(\d|[a-z]+=|p\()|\b(med|p\(\d+\))=\S+ +\w.*='
    only: {metric: ['*http_req_duration', 'p9[59]_*', 'avg_*']}
    except: {_stat: count}
    fields:
      <<: *settings
      metric: {text: '{_stat}_{_name}', replace: {'^p\((\d+)\)': 'p\1', '^p\((\d+)\.(\d+)\)': 'p\1_\2'}}
  # Counters. A script's own may count errors, so their rates get no unit, from which a direction would follow.
  - <<: *text
    regex: &counter '^ *(?:[✓✗] +)?(?:[A-Za-z_]\w*|\{ (?P<_tags>[^\n]+) \})\.{3,}: (?P<_count>[\d.]+(?: [kMGT]?B)?) +(?P<_rate>[\d.]+(?: [kMGT]?B)?)/s *$'
    fields: {<<: *settings, metric: '{_name}', value: '{_count}'}
  - <<: *text
    regex: *counter
    fields: {<<: *settings, metric: '{_name}_per_second', value: {text: '{_rate}', replace: {B: B/s}}}
  # Rates
  - <<: *text
    regex: &rate '^ *(?:[✓✗] +)?(?:[A-Za-z_]\w*|\{ (?P<_tags>[^\n]+) \})\.{3,}: (?P<_share>[\d.]+)% +(?:✓ (?P<_true>\d+) +✗ \d+|(?P<_some>\d+) out of \d+) *$'
    except: {_name: checks_failed}
    fields: {<<: *settings, metric: {text: '{_name}', replace: {'^checks_succeeded$': checks}}, value: '{_share}', unit: '%'}
  # One failure in a million is printed as 0.00%.
  - <<: *text
    regex: *rate
    only: {_name: http_req_failed}
    fields: {<<: *settings, metric: failed_requests, value: '{_true}{_some}'}
  # Gauges
  - <<: *text
    regex: '^ *(?:[✓✗] +)?(?:[A-Za-z_]\w*|\{ (?P<_tags>[^\n]+) \})\.{3,}: (?P<value>-?[\d.]+\S*(?: [kMGT]?B)?) +min=\S+(?: [kMGT]?B)? +max=\S+(?: [kMGT]?B)? *$'
    fields: {<<: *settings, metric: '{_name}'}

  - <<: &json
      json: output
      rows: 'metrics.{_full}'
      keys: [tags]
      rename: {'values.*': '*'}
      ignore: ['_*']
      facts: []
      optional: true
    only: {_full: 'http_req_duration*', _name: http_req_duration}
    values: ['*_http_req_duration']
    fields:
      <<: &names
        tags: {text: '{_full}', replace: {'^[^{]*\{?|\}$': ''}}
        _name: {text: '{_full}', replace: {'\{.*': ''}}
      min_http_req_duration: '{min}'
      med_http_req_duration: '{med}'
      max_http_req_duration: '{max}'
      p90_http_req_duration: '{p(90)}'
      p99_9_http_req_duration: '{p(99.9)}'
  - <<: *json
    only: {avg: '?*'}
    fields:
      <<: &trend
        <<: *names
        # --summary-export does not say which trends are times.
        unit: {text: '{contains}', replace: {time: ms, data: B, default: ''}}
      metric: 'avg_{_name}'
      value: '{avg}'
  - <<: *json
    only: {p(95): '?*'}
    fields: {<<: *trend, metric: 'p95_{_name}', value: '{p(95)}'}
  - <<: *json
    only: {p(99): '?*'}
    fields: {<<: *trend, metric: 'p99_{_name}', value: '{p(99)}'}
  - <<: *json
    only: {count: '?*', rate: '?*'}
    fields: {<<: *names, metric: '{_name}', value: '{count}'}
  - <<: *json
    only: {count: '?*', rate: '?*'}
    fields: {<<: *names, metric: '{_name}_per_second', value: '{rate}', unit: {text: '{_name}', replace: {'^data_(sent|received)$': B/s, '^\w+$': ''}}}
  - <<: *json
    only: {passes: '?*'}
    fields:
      <<: *names
      metric: '{_name}'
      # A share of 1, as a percentage.
      value: {text: '{value}{rate}', replace: {'^([\d.]+)$': '\1e2', e-7$: e-5, e-8$: e-6, e-9$: e-7}}
      unit: '%'
  - <<: *json
    only: {_name: http_req_failed}
    fields: {<<: *names, metric: failed_requests, value: '{passes}'}
  - <<: *json
    only: {value: '?*', min: '?*'}
    fields: {<<: *trend, metric: '{_name}'}

metrics:
  http_reqs_per_second: {unit: 1/s, better: higher}
  iterations_per_second: {unit: 1/s, better: higher}
  avg_http_req_duration: &judged {unit: ms, better: lower}
  p95_http_req_duration: *judged
  p99_http_req_duration: *judged
  avg_iteration_duration: *judged
  avg_grpc_req_duration: *judged
  p95_grpc_req_duration: *judged
  p99_grpc_req_duration: *judged
  min_http_req_duration: &shown {unit: ms, better: lower, judge: false}
  med_http_req_duration: *shown
  p90_http_req_duration: *shown
  p99_9_http_req_duration: *shown
  max_http_req_duration: *shown
  p95_iteration_duration: *shown
  p99_iteration_duration: *shown
  avg_group_duration: *shown
  p95_group_duration: *shown
  p99_group_duration: *shown
  avg_http_req_blocked: *shown
  p95_http_req_blocked: *shown
  p99_http_req_blocked: *shown
  avg_http_req_connecting: *shown
  p95_http_req_connecting: *shown
  p99_http_req_connecting: *shown
  avg_http_req_tls_handshaking: *shown
  p95_http_req_tls_handshaking: *shown
  p99_http_req_tls_handshaking: *shown
  avg_http_req_sending: *shown
  p95_http_req_sending: *shown
  p99_http_req_sending: *shown
  avg_http_req_waiting: *shown
  p95_http_req_waiting: *shown
  p99_http_req_waiting: *shown
  avg_http_req_receiving: *shown
  p95_http_req_receiving: *shown
  p99_http_req_receiving: *shown
  failed_requests: {better: lower}
  # Judged, because iterations that were never started make the rest look fast.
  dropped_iterations: {better: lower, zero_beside: &untagged {metric: iterations, tags: ''}}
  http_req_failed: {unit: '%', better: lower, judge: false}
  checks: {unit: '%', better: higher}
  data_received: {unit: B, better: neither}
  data_sent: {unit: B, better: neither}
  data_received_per_second: {unit: B/s, better: neither}
  data_sent_per_second: {unit: B/s, better: neither}
  checks_total_per_second: {unit: 1/s, better: neither}
  dropped_iterations_per_second: {unit: 1/s, better: neither, zero_beside: *untagged}

failures:
  # k6 goes on after an exception in an iteration, and exits with 0.
  - name: script_error
    match: '(level=error|ERRO\[\d+\]) .*(source=stacktrace|hint="script exception"|couldn''t be found on local disk)'
  - name: requests_failed
    nonzero: failed_requests
  - name: checks_failed
    match: '↳ +\d+% — ✓ \d+ / ✗ [1-9]|checks_failed\.+: \S+ +[1-9]|\bchecks\.+: \S+ +✓ \d+ +✗ [1-9]|"checks":\s*\{(?:[^{}]|\{[^{}]*\})*(?:\{[^{}]*)?"fails":\s*[1-9]|"checks":\s*\[[^\]]*"fails":\s*[1-9]'
  # In --summary-export, "true" says that a threshold was crossed.
  - name: threshold_crossed
    match: 'thresholds on metrics .* crossed|some thresholds have failed|^ +✗ (''.*'' \S+=|(\w+|\{ .* \})\.{3,}: )|"ok":\s*false|"thresholds":\s*\{[^{}]*":\s*true'
  - name: terminated
    match: 'test run was aborted|\btest aborted\b'
  # The summary ends with one of these two, by version.
  - name: incomplete
    match: '\b(iteration_duration|http_req_duration)\.{3,}: '
    unless: '(?s)\biterations\.{3,}: .*\bdata_sent\.{3,}: |\bdata_sent\.{3,}: .*\biterations\.{3,}: '
