about: memtier_benchmark, as text or the JSON of --json-out-file
aliases: [memtier_benchmark]
detect:
  - '^\s*Type +Ops/sec +.*Latency +KB/sec'
  - '^\[RUN #\d+\] Preparing benchmark client'
  - '"run information"\s*:\s*\{'

# Of several runs, only their average is read. An operation that was not sent has a row of zeros.
read:
  date: '"Start time": *(?P<date>\d+)'
  either:
    - table: output
      header: '^\s*Type +Ops/sec .*KB/sec *$'
      result_line: ['\b(Sets|Gets|Totals) +\d+\.\d\d\b', '\d+ +(Connections per thread|Threads *$)']
      section:
        - '^(?P<_report>ALL STATS|(?:BEST RUN|WORST RUN|RUN #\d+|AGGREGATED AVERAGE) RESULTS)(?: \(\d+ runs\))? *$'
        # These only become keys where one log holds several runs that differ in them.
        - '^(?P<_threads>\d+) +Threads *$'
        - '^(?P<_clients>\d+) +Connections per thread *$'
        - '^(?:(?P<_requests>\d+) +Requests per (?:client|thread)|(?P<_seconds>\d+) +Seconds) *$'
      keys: [operation]
      rename:
        type: operation
        ops/sec: ops_per_second
        hits/sec: hits_per_second
        misses/sec: misses_per_second
        kb/sec: bandwidth
        avg. latency: latency
        p99.9 latency: p99_9_latency
        p99.99 latency: p99_99_latency
        '* latency': '*_latency'
      except: [{_report: &single-runs ['BEST*', 'WORST*', 'RUN*']}, {ops_per_second: '0.00'}]
      ignore: ['_*']
      decimal: .
      values: ['*_per_second', bandwidth, '*latency']
      facts: [threads, clients, requests, seconds]
      fields:
        bandwidth_unit: KiB/s
        '*latency_unit': ms
        threads: '{_threads}'
        clients: '{_clients}'
        requests: '{_requests}'
        seconds: '{_seconds}'
    - json: output
      rows: '{_report}.{operation}'
      only: {ops_per_second: '?*'}
      except: [{_report: *single-runs}, {ops_per_second: ['0', '0.0', '0.00']}]
      rename:
        Ops/sec: ops_per_second
        Hits/sec: hits_per_second
        Misses/sec: misses_per_second
        KB/sec: bandwidth
        Latency: latency
        Min Latency: min_latency
        Max Latency: max_latency
        Connection Errors: connection_errors
        Percentile Latencies.p99.90: p99_9_latency
        Percentile Latencies.p99.99: p99_99_latency
        Percentile Latencies.p100.0: p100_latency
        Percentile Latencies.*.00: '*_latency'
      ignore: ['_*']
      # Not the single seconds of Time-Serie, nor the other names and the sum of the latency.
      values: ['*_per_second', bandwidth, latency, min_latency, max_latency, 'p*_latency', connection_errors]
      facts: [threads, clients, requests, seconds, server, protocol, pipeline, ratio, data_size, key_pattern, keys, rate_limit]
      fields:
        '*latency_unit': ms
        threads: '{configuration.threads}'
        clients: '{configuration.clients}'
        requests: '{configuration.requests}'
        seconds: '{configuration.test_time}'
        server: '{configuration.server} {configuration.port}'
        protocol: '{configuration.protocol}'
        pipeline: '{configuration.pipeline}'
        ratio: '{configuration.ratio}'
        data_size: '{configuration.data_size} {configuration.data_size_range} {configuration.data_size_list}'
        key_pattern: '{configuration.key_pattern}'
        keys: '{configuration.key_minimum} {configuration.key_maximum}'
        rate_limit: '{configuration.rate_limit}'

metrics:
  ops_per_second: {unit: op/s, better: higher}
  latency: &judged {unit: ms, better: lower}
  p99_latency: *judged
  min_latency: &shown {unit: ms, better: lower, judge: false}
  p50_latency: *shown
  p90_latency: *shown
  p95_latency: *shown
  p99_9_latency: *shown
  p99_99_latency: *shown
  max_latency: *shown
  bandwidth: {unit: KiB/s, better: higher, judge: false}
  hits_per_second: {unit: 1/s, better: neither}
  misses_per_second: {unit: 1/s, better: neither}
  connection_errors: {better: lower}

failures:
  - name: connect_error
    match: 'error: failed to prepare thread|\bConnection error: |^connection dropped\.|error: authentication failed'
  - name: connect_error
    nonzero: connection_errors
  - name: requests_failed
    match: 'handle error response: |error: response parsing failed'
  - name: validation_failed
    match: '^[1-9]\d* +keys failed'
  - name: terminated
    match: '"Interrupted"\s*:\s*"true"|\[RUN #\d+\] Interrupted by user'
  - name: incomplete
    match: '^\s*Type +Ops/sec '
    unless: '^\s*Totals +\d'
