about: redis-benchmark and valkey-benchmark, in full, with -q or with --csv
aliases: [valkey-benchmark]
detect:
  - '^\s*\d+ requests completed in [\d.]+ seconds\s+\d+ parallel clients'
  - '^\S.*: [\d.]+ requests per second(, p50=[\d.]+ msec)? *$'
  - '^"test","rps","avg_latency_ms"'
  - '^"(PING_INLINE|PING_M?BULK|[GS]ET|INCR|[LR]P(USH|OP)|SADD|HSET|SPOP|MSET \(10 keys\))","\d+\.\d\d"$'
  - ': rps=[\d.]+ \(overall: |^Could not connect to Redis at .*\n(WARN|ERROR).* fetch (server )?CONFIG'

read:
  result_line: ['requests per second', 'latency summary', '","\d+\.\d\d"', '====== \S.* ======',
                '\d+ (parallel clients|bytes payload)', '^"\w.*\z']
  either:
    # Before 6.2 the rate stands alone.
    - regex: '^ *(?:throughput summary: (?P<requests_per_second>[\d.]+) requests per second\n *latency summary \(msec\):\n +avg +min +p50 +p95 +p99 +max\n +(?P<latency>\d+\.\d{3}) +(?P<min_latency>\d+\.\d{3}) +(?P<p50_latency>\d+\.\d{3}) +(?P<p95_latency>\d+\.\d{3}) +(?P<p99_latency>\d+\.\d{3}) +(?P<max_latency>\d+\.\d{3})|(?P<_rate>\d+\.\d\d) requests per second) *$'
      # All but the first only become keys where one log holds several runs that differ in them.
      section:
        - '^ *====== (?P<test>.+) ======$'
        - '^ *(?P<_requests>\d+) requests completed in [\d.]+ seconds$'
        - '^ *(?P<_clients>\d+) parallel clients$'
        - '^ *(?P<_payload>\d+) bytes payload$'
        - '^ *keep alive: (?P<_alive>\d)$'
        - '^ *====== |^ *host configuration "save":(?P<_save>[\d ]*)$'
        - '^ *====== |^ *host configuration "appendonly": (?P<_append>yes|no)$'
        - '^ *====== |^ *threads: (?P<_threads>\d+)$'
      ignore: ['_*']
      decimal: .
      values: [requests_per_second, '*latency']
      facts: [requests, clients, payload, keep_alive, save, appendonly, threads]
      fields:
        requests_per_second: '{requests_per_second}{_rate}'
        requests: '{_requests}'
        clients: '{_clients}'
        payload: '{_payload}'
        keep_alive: '{_alive}'
        save: '{_save}'
        appendonly: '{_append}'
        threads: '{_threads}'
    # A test is one of the program's own, or else a command with its arguments.
    - regex: '^ *(?P<test>[A-Z][A-Z\d_]+(?: \([\w ]+\))?|[A-Za-z][A-Za-z._]*(?: [^\s|]+)*): (?P<requests_per_second>\d+\.\d\d) requests per second(?:, p50=(?P<p50_latency>[\d.]+ msec))? *$'
      keys: [test]
      decimal: .
    # Not read as CSV, because the quotes in a command are not escaped.
    - regex: '^"(?P<test>.+)","(?P<requests_per_second>\d+\.\d\d)","(?P<latency>[\d.]+)","(?P<min_latency>[\d.]+)","(?P<p50_latency>[\d.]+)","(?P<p95_latency>[\d.]+)","(?P<p99_latency>[\d.]+)","(?P<max_latency>[\d.]+)"$'
      keys: [test]
      decimal: .
    # Before 6.2 CSV has only the rate.
    - regex: '^"(?P<test>.+)","(?P<requests_per_second>\d+\.\d\d)"$'
      keys: [test]
      decimal: .

metrics:
  requests_per_second: {unit: 1/s, better: higher}
  p50_latency: &judged {unit: ms, better: lower}
  p99_latency: *judged
  latency: &shown {unit: ms, better: lower, judge: false}
  min_latency: *shown
  p95_latency: *shown
  max_latency: *shown

failures:
  - name: connect_error
    match: 'Could not connect to (Redis|Valkey|server) at |\bError: (Connection re(set|fused)|Server closed the connection)|All clients disconnected'
  - name: requests_failed
    match: 'Error from server( \S+)?: |Unexpected error reply'
  - name: incomplete
    match: ': rps=.*\s*\z'
