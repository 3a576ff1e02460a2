about: iperf3 over TCP or UDP, in text, JSON or a JSON stream
detect:
  - '"version":\s*"iperf 3'
  - '\bConnecting to host \S+, port \d+$'
  - '\bAccepted connection from \S+, port \d+\n.*\[ *\d+\] local '
  - '\[ *(\d+|SUM)\].* sec .*(bits|Bytes)/sec .* (sender|receiver) *$'
  - '^iperf3: (error|interrupt|parameter error) - '
  - '"end":\s*\{\s*\},\s*"error":\s*"'

# Only the closing totals are read: of all streams together, and neither the intervals nor the single streams.
read:
  date:
    - '"timesecs":\s*(?P<date>\d+)'
    - '^Time: (?P<date>.+ (?:GMT|UTC))$'
  either:
    - &json
      json: output
      rows: 'end.{total}'
      keys: [side]
      ignore: [total]
      only: {total: 'sum*'}
      except:
        # Newer versions keep UDP's old "sum", which mixes both sides, beside one for each.
        - {total: [sum, sum_bidir_reverse], sum_received.bytes: '?*'}
        # A server does not learn the client's numbers.
        - {start.accepted_connection.host: '?*', bytes: '0'}
      rename: {bits_per_second: bitrate, bytes: transferred}
      values: &values [bitrate, transferred, retransmits, jitter, loss]
      # Some versions give both directions of --bidir one name, and only "sender" tells them apart.
      facts: [protocol, reverse, sender]
      fields:
        side:
          text: '{total}'
          replace: {'(.*)_bidir_reverse': 'reverse_\1', 'sum_received': receiver, 'sum(_sent)?': sender}
        protocol: '{start.test_start.protocol}'
        reverse: '{start.test_start.reverse}'
        # A sender has zeros in place of what only the receiver can measure.
        jitter: {text: '{total} {jitter_ms}', replace: &unless-sent {'^sum_sent.*|^\S+': ''}}
        loss: {text: '{total} {lost_percent}', replace: *unless-sent}
    - <<: *json
      rows: 'data.{total}'
      only: {total: 'sum*', event: end}
    - &text
      regex: '\[ *(?P<_id>\d+|SUM)\](?:\[(?P<_role>[TR]X-[CS])\])? +[\d.]+- *[\d.]+ +sec +(?P<transferred>[\d.]+ \w+) +(?P<bitrate>[\d.]+ \w+/sec) +(?:(?P<_jitter>[\d.]+) ms +\S+/ *\S+ +\((?P<_loss>\S+)%\)|(?P<retransmits>\d+))? *(?P<_side>sender|receiver) *$'
      result_line: '/sec .*\b(sender|receiver) *$'
      section:
        - '\[ ID\].*\n(?:(?:.*\] .*\n)*?.*\[(?P<_summed>SUM)\])?'
        - '(?:Connecting to host|(?P<_server>Accepted) connection from) .*\n(?:.*(?P<_reverse>Reverse) mode)?'
      keys: [side]
      ignore: ['_*']
      except: [{_summed: SUM, _id: '[0-9]*'}, {_server: '?*', transferred: '0.00 *'}]
      decimal: .
      values: *values
      facts: [protocol, reverse, streams]
      fields:
        <<: &text-fields
          # Bytes have binary prefixes, and bits decimal ones.
          transferred: {replace: &binary {'([KMGT])Bytes': '\1iB'}}
          bitrate: {replace: *binary}
          protocol: {text: '{_jitter}', replace: {'.+': UDP, '^$': TCP}}
          reverse: {text: '{_reverse}', replace: {'.+': '1', '^$': '0'}}
          streams: {text: '{_id}', replace: {'\d+': one, SUM: several}}
        side: {text: '{_role} {_side}', replace: {'(RX-C|TX-S) ': reverse_, '^\S* ': ''}}
        jitter: {text: '{_side} {_jitter}', replace: &if-received {'^sender.*|^receiver': ''}}
        loss: {text: '{_side} {_loss}', replace: *if-received}
      end: 'iperf Done\.|Accepted connection from'
    # Up to 3.1 UDP has one unlabelled total, with the sender's rate and the receiver's jitter and loss.
    - <<: *text
      within: '^(?:- - - .*|Test Complete.*)\n\[ ID\].*Jitter.*(?:\n\[.*)+'
      regex: '\[ *(?P<_id>\d+|SUM)\] +0\.00- *[\d.]+ +sec +(?P<transferred>[\d.]+ \w+) +(?P<bitrate>[\d.]+ \w+/sec) +(?P<_jitter>[\d.]+) ms +\S+/ *\S+ +\((?P<loss>\S+)%\)'
      section:
        - '^(?:- - - .*|Test Complete.*)\n\[ ID\].*\n(?:(?:\[.*\n)*?\[(?P<_summed>SUM)\])?'
        - 'Connecting to host .*\n(?:(?P<_reverse>Reverse) mode)?'
      fields:
        <<: *text-fields
        side: sender
        jitter: '{_jitter}'

metrics:
  bitrate: {unit: bit/s, better: higher}
  jitter: {unit: ms, better: lower}
  loss: {unit: '%', better: lower}
  retransmits: {better: lower, judge: false}
  transferred: {unit: B, better: neither}

failures:
  - name: server_busy
    match: '(iperf3: |"(error|data)":\s*")(error - )?the server is busy'
  - name: connect_error
    match: '(iperf3: |"(error|data)":\s*")(error - )?unable to connect'
  # Ending a server that has served its clients is no failure.
  - name: terminated
    match: '(iperf3: |"(error|data)":\s*")(interrupt - the (client|server)|(error - )?the client) has terminated'
    unless: '\b(sender|receiver)\n-+\nServer listening.*\n-+\niperf3: interrupt'
  - name: runtime_error
    match: 'iperf3: (parameter )?error - |"error":\s*"|"event":\s*"error"'
