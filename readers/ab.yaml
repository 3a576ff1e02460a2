about: ApacheBench, as text or the HTML of -w
aliases: [apachebench]
detect:
  - 'This is ApacheBench, Version '
  - '^\s*Requests per second: +[\d.]+ \[#/sec\] \(mean\)'

read:
  - <<: &report
      # These only become keys where one log holds several runs that differ in them.
      section:
        - '(?:^|>)Server Hostname:(?: +|</th><td[^>\n]*>)(?P<_host>[^\s<]+)(?:$|</td>)'
        - '(?:^|>)Server Port:(?: +|</th><td[^>\n]*>)(?P<_port>\d+)(?:$|</td>)'
        - '(?:^|>)Document Path:(?: +|</th><td[^>\n]*>)(?P<_path>[^\s<]+)(?:$|</td>)'
        - '(?:^|>)Concurrency Level:(?: +|</th><td[^>\n]*>)(?P<_concurrency>\d+)(?:$|</td>)'
        # These stand below the first results.
        - 'Concurrency Level:(?s:.*?)Complete requests:(?: +|</th><td[^>\n]*>)(?P<_requests>\d+)(?:$|</td>)'
        - 'Concurrency Level:(?s:.*?)(?:(?P<_alive>Keep-Alive) requests|Total transferred):'
        - 'Concurrency Level:(?s:.*?)(?:Total (?:body sent|POSTed|PUT):(?: +|</th><td[^>\n]*>)(?P<_sent>\d+)|HTML transferred:)'
        - 'Server Port:|^SSL/TLS Protocol: +(?P<_tls>\S+)$'
      ignore: ['_*']
      decimal: .
      values: [requests_per_second, '*latency', bandwidth, '*_requests', bad_responses, write_errors]
      facts: [url, concurrency, requests, keep_alive, sends_body, tls]
      fields: &settings
        url: {text: '{_host}:{_port}{_path}', replace: {'^:$': ''}}
        concurrency: '{_concurrency}'
        requests: '{_requests}'
        keep_alive: {text: '{_alive}', replace: &flag {'.+': '1', '^$': '0'}}
        sends_body: {text: '{_sent}', replace: *flag}
        tls: '{_tls}'
    # The other "Time per request" is only the inverse of the rate.
    regex: '^(?:Requests per second: +(?P<requests_per_second>[\d.]+) \[#/sec\] \(mean\)|Time per request: +(?:(?P<latency>[\d.]+) \[ms\] \(mean\)|[\d.]+ \[ms\] \(mean, across all concurrent requests\))|Transfer rate: +(?P<bandwidth>[\d.]+) \[Kbytes/sec\] received|Failed requests: +(?P<failed_requests>\d+)|Non-2xx responses: +(?P<bad_responses>\d+)|Write errors: +(?P<write_errors>\d+))$'
    optional: true
    expect: [requests_per_second, latency, failed_requests]
    result_line: '(Requests per second|Time per request|Transfer rate|Failed requests|Non-2xx responses|Write errors|Concurrency Level|Document Path|Server (Hostname|Port)):'
    end: '^Transfer rate: '
  - <<: *report
    regex: '^ *(?P<_percent>50|66|75|80|90|95|98|99|100)% +(?P<value>\d+)(?: \(longest request\))?$'
    optional: true
    result_line: '\b(50|90|95|99)%  +\d+ *$|\(longest request\)'
    fields:
      <<: *settings
      metric: {text: 'p{_percent}_latency', replace: {p100: max}}
  - <<: *report
    regex: '^<tr[^>\n]*><th[^>\n]*>(?P<metric>Requests per second|Transfer rate|Failed requests|Non-2xx responses):</th><td[^>\n]*>(?P<value>[\d.]+)(?: kb/s received)?</td></tr>$'
    optional: true
    expect: [requests_per_second, failed_requests]
    fields:
      <<: *settings
      metric: {replace: {'Transfer rate': bandwidth, 'Non-2xx': bad, '^R': r, '^F': f, ' ': _}}

metrics:
  requests_per_second: {unit: 1/s, better: higher}
  latency: {unit: ms, better: lower}
  # Whole milliseconds are too coarse to judge for a fast server.
  p50_latency: &shown {unit: ms, better: lower, judge: false}
  p66_latency: *shown
  p75_latency: *shown
  p80_latency: *shown
  p90_latency: *shown
  p95_latency: *shown
  p98_latency: *shown
  p99_latency: *shown
  max_latency: *shown
  bandwidth: {unit: KiB/s, better: higher, judge: false}
  failed_requests: {better: lower}
  bad_responses: {better: lower, zero_beside: requests_per_second}
  # The HTML has neither these nor the latency.
  write_errors: {better: lower, zero_beside: latency}

failures:
  - name: connect_error
    match: '\bapr_(socket_(connect|recv)|sockaddr_info_get|pollset_poll|poll)\b.*: |Test aborted after \d+ failures|SSL handshake failed'
  - {name: requests_failed, nonzero: failed_requests}
  - {name: requests_failed, nonzero: bad_responses}
  - {name: requests_failed, nonzero: write_errors}
  - name: runtime_error
    match: '^\S*ab: (invalid URL|wrong number of arguments|Cannot use concurrency level|Could not open)'
