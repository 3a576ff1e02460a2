about: the HTTP load generators wrk and wrk2
# Other load generators have copied the line "Running 10s test @".
detect:
  - '^\s*\d+ threads and \d+ connections\s*$'
  - '^\s*Thread Stats\s+Avg\s+Stdev\s+Max\s+\+/- Stdev'
  - '^unable to (connect to|resolve) \S+:(\d+|https?) [A-Z]'

read:
  - <<: &report
      # These only become keys where one log holds several runs that differ in them.
      section: '(?:Running \S+ test @ (?P<_url>\S+)\s+)?(?P<_threads>\d+) threads and (?P<_connections>\d+) connections'
      ignore: ['_*']
      decimal: .
      values: [requests_per_second, bandwidth, requests, '*latency', bad_responses, '*_errors', timeouts]
      facts: [url, threads, connections]
      fields: &settings {url: '{_url}', threads: '{_threads}', connections: '{_connections}'}
    regex: '(?P<requests>\d+) requests in .* read\s+(?:Socket errors: connect (?P<connect_errors>\d+), read (?P<read_errors>\d+), write (?P<write_errors>\d+), timeout (?P<timeouts>\d+)\s+)?(?:Non-2xx or 3xx responses: (?P<bad_responses>\d+)\s+)?Requests/sec: *(?P<requests_per_second>[\d.]+)\s+Transfer/sec: *(?P<bandwidth>[\d.]+[KMGTP]?B)'
    result_line: ['Requests/sec: ', 'Socket errors: ', 'Non-2xx or 3xx', '\bLatency +\d', '\d% +[\d.]+(us|ms|s|m)\b']
    fields:
      <<: *settings
      bandwidth: {replace: {'([KMGTP])B': '\1iB', '$': /s}}
      # Their lines are left out when there are none.
      connect_errors: &or-zero {replace: {'^$': '0'}}
      read_errors: *or-zero
      write_errors: *or-zero
      timeouts: *or-zero
      bad_responses: *or-zero
  # wrk2 prints "-nanus" if the run ends during its calibration.
  - <<: *report
    regex: '^\s*Latency +(?P<latency>[\d.]+[a-z]+) +(?P<latency_stddev>[\d.]+[a-z]+) +(?P<max_latency>[\d.]+[a-z]+) '
    optional: true
  - <<: *report
    within: 'Latency Distribution(?: \(HdrHistogram - (?:(?P<_uncorrected>Uncorrected)|Recorded).*)?(?:\s+[\d.]+% +[\d.]+[a-z]+)+'
    regex: '(?P<_percent>[\d.]+)% +(?P<value>[\d.]+[a-z]+)'
    optional: true
    fields:
      <<: *settings
      metric:
        text: '{_uncorrected}p{_percent}_latency'
        replace: {Uncorrected: uncorrected_, '\.0+_': _, '\.(9+)0*': '_\1'}
    only: {metric: ['p[579]*', 'uncorrected_p[59]0_latency', uncorrected_p99_latency]}

metrics:
  requests_per_second: {unit: 1/s, better: higher}
  latency: &judged {unit: us, better: lower}
  p99_latency: *judged
  # Judged, because a server that answers with errors often looks fast.
  errors: {formula: bad_responses + connect_errors + read_errors + write_errors + timeouts, better: lower}
  bandwidth: {unit: MiB/s, better: higher, judge: false}
  p50_latency: &shown {unit: us, better: lower, judge: false}
  p75_latency: *shown
  p90_latency: *shown
  p99_9_latency: *shown
  p99_99_latency: *shown
  p99_999_latency: *shown
  max_latency: *shown
  uncorrected_p50_latency: *shown
  uncorrected_p90_latency: *shown
  uncorrected_p99_latency: *shown
  requests: {better: neither}
  bad_responses: &count {better: lower, judge: false}
  connect_errors: *count
  read_errors: *count
  write_errors: *count
  timeouts: *count

failures:
  - name: connect_error
    match: '^unable to (connect to|resolve) '
  - name: no_responses
    match: '^\s*0 requests in '
  # wrk goes on without a script that it cannot load, and measures plain GET requests.
  - name: script_error
    match: '^\S+\.lua: (cannot open |\S+:\d+: )|^PANIC: unprotected error in call to Lua API'
  - name: runtime_error
    match: '^(unable to (create thread|initialize SSL)|invalid URL: |number of connections must be|Throughput MUST be specified)'
