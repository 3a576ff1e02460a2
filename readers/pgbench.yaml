about: PostgreSQL's pgbench, from version 9.6
detect:
  - '^\s*number of transactions actually processed: \d'
  - '^\s*pgbench(: (error|fatal): | \(\d+[.\w]* ?.*\)$)'

read:
  - <<: &report
      # These only become keys where one log holds several runs that differ in them.
      section:
        - '^pgbench \((?P<_version>.+)\)$'
        - '^transaction type: (?P<_type><builtin: [\w ()-]+>|multiple scripts|[^\s<].*)$'
        - '^scaling factor: (?P<_scale>\d+)$'
        - '^transaction type: |^partition method: (?P<_method>\w+)\npartitions: (?P<_partitions>\d+)$'
        - '^query mode: (?P<_mode>simple|extended|prepared)$'
        - '^number of clients: (?P<_clients>\d+)$'
        - '^number of threads: (?P<_threads>\d+)$'
        - '^transaction type: |^maximum number of tries: (?P<_tries>\d+)$'
        - '^(?:duration: (?P<_duration>\d+ s)|number of transactions per client: (?P<_each>\d+))$'
        # -R, -L and -C show only in lines further down.
        - '^transaction type: (?s:.*?)^(?:(?P<_throttled>rate limit) schedule|tps = )'
        - '^transaction type: (?s:.*?)^(?:number of transactions above the (?P<_limit>[\d.]+ ms)|tps = )'
        - '^transaction type: (?s:.*?)^tps = \S+ \((?P<_reconnect>including reconnection)?'
        - '^transaction type: |^SQL script (?P<_script>\d+: .+)$'
      ignore: ['_*']
      decimal: .
      facts: [version, type, scale, partitions, mode, clients, threads, max_tries, length, throttled, latency_limit,
              reconnects]
      fields: &settings
        version: '{_version}'
        type: '{_type}'
        scale: '{_scale}'
        partitions: '{_partitions} {_method}'
        mode: '{_mode}'
        clients: '{_clients}'
        threads: '{_threads}'
        max_tries: '{_tries}'
        length: '{_duration}{_each}'
        throttled: {text: '{_throttled}', replace: &flag {'.+': '1', '^$': '0'}}
        latency_limit: '{_limit}'
        reconnects: {text: '{_reconnect}', replace: *flag}
    regex: '^tps = (?:(?P<tps>[\d.]+) \((?:without initial connection time|excluding connections establishing|including reconnection times)\)|(?P<tps_with_connecting>[\d.]+) \(including connections establishing\))$'
    values: ['tps*']
    expect: [tps]
    result_line:
      - '\btps = '
      - 'latency (average|stddev)( =|:) '
      - 'number of (clients|threads|failed transactions|transactions [a-z ]+): '
      - '(transaction type|scaling factor|query mode|SQL script \d+): |(^|\s)duration: \d+ s'
      - '(connection time =|schedule lag:) '
  - <<: *report
    regex: '^(?:latency average(?: =|:) (?P<latency>[\d.]+ ms)(?: \(including failures\))?|latency stddev(?: =|:) (?P<latency_spread>[\d.]+ ms)|(?:initial|average) connection time = (?P<connection_time>[\d.]+ ms)|rate limit schedule lag: avg (?P<schedule_lag>[\d.]+) \(max [\d.]+\) ms|number of transactions actually processed: (?P<transactions>\d+)(?:/\d+)?|number of (?:failed transactions: (?P<failed_transactions>\d+)|transactions retried: (?P<retried_transactions>\d+)|transactions skipped: (?P<skipped_transactions>\d+)|transactions above the [\d.]+ ms latency limit: (?P<late_transactions>\d+)(?:/\d+)?) \(\S+ ?%\))$'
    values: [latency, latency_spread, connection_time, schedule_lag, '*transactions']
  # With several scripts. Their counts of failures are in the totals.
  - <<: *report
    regex: '^ - (?:\d+ transactions \([\d.]+% of total, tps = (?P<tps>[\d.]+)\)|number of transactions actually pro?cessed: \d+ \(tps = (?P<_tps>[\d.]+)\)|latency average = (?P<latency>[\d.]+ ms)|latency stddev = (?P<latency_spread>[\d.]+ ms)|number of [a-z ]+(?:[\d.]+ ms latency limit)?: [\d/]+ \(\S+ ?%\))$'
    optional: true
    keys: [script]
    values: [tps, latency, latency_spread]
    only: {_values: '?*'}
    fields:
      <<: *settings
      script: '{_script}'
      tps: '{tps}{_tps}'
      _values: '{tps}{latency}{latency_spread}'

metrics:
  tps: {unit: 1/s, better: higher}
  latency: {unit: ms, better: lower}
  tps_with_connecting: {unit: 1/s, better: higher, judge: false}
  latency_spread: &shown {unit: ms, better: lower, judge: false}
  connection_time: *shown
  schedule_lag: *shown
  transactions: {better: neither}
  failed_transactions: {better: lower}
  # Judged, because skipping transactions makes the rest look fast.
  skipped_transactions: {better: lower}
  late_transactions: {better: lower}
  retried_transactions: {better: lower, judge: false}

failures:
  - name: connect_error
    match: '(pgbench: (error|fatal): |^)(connection to (server|database) .*failed|could not create connection)'
  - name: not_initialized
    match: 'Perhaps you need to do initialization'
  - name: aborted
    match: 'Run was aborted; the above results are incomplete|\b[Cc]lient \d+ (script \d+ )?aborted'
  - name: transactions_failed
    nonzero: failed_transactions
  - name: runtime_error
    match: 'pgbench: fatal: |number of transactions actually processed: 0\b'
