about: the load generator of MLPerf Inference, from mlperf_log_summary.txt or mlperf_log_detail.txt
aliases: [mlperf]
detect:
  - '^\s*MLPerf Results Summary\s*$'
  - ':::MLLOG \{"key": "(loadgen_version|effective_scenario|result_validity)"'

read:
  date: '"key": "test_datetime", "value": "(?P<date>[^"]+)"'
  either:
    # The detailed log comes first, because its messages quote lines of the summary.
    - regex: '^:::MLLOG \{"key": "(?P<_key>result_\w*(?:[\d.]+_percentile)?\w*(?:_ns|_per_sec|_per_second|_overhead)|result_time_to_output_token_\w+|early_stopping_latency_[sm]s)", "value": (?P<value>\d[\d.]*(?:e[+-]\d+)?), "time_ms": [\d.]+, "namespace": .*\}\} *$'
      result_line: '"(?:result_[\w.]*(?:_ns|_per_sec|_per_second|_overhead)|result_validity|early_stopping_latency_[sm]s|effective_(?:scenario|target_qps|samples_per_query|min_duration_ms))"'
      section:
        - '"key": "sut_name", "value": "(?P<_sut>[^"\n]*)", "time_ms"'
        - '"key": "effective_scenario", "value": "(?P<scenario>[A-Za-z ]+)", "time_ms"'
        - '"key": "effective_samples_per_query", "value": (?P<_samples>\d+), "time_ms"'
        - '"key": "effective_target_qps", "value": (?P<_qps>[\d.e+-]+), "time_ms"'
        - '"key": "effective_min_duration_ms", "value": (?P<_duration>\d+), "time_ms"'
        - '"key": "result_validity", "value": "(?:IN)?VALID"'
        - '"key": "(?:result_validity|early_stopping_(?P<_of_tokens>ttft)_result)"'
      except:
        # With token latencies the estimate is not that of whole queries.
        - {_of_tokens: '?*', _key: 'early_stopping_*'}
        # MultiStream is judged by whole queries, as in its summary.
        - {scenario: 'Multi*', _key: ['result_m*[nx]_latency_ns', 'result_[0-9]*_percentile_latency_ns']}
        - {scenario: SingleStream, _key: early_stopping_latency_ms}
        - {_key: 'result_token_throughput*'}
      ignore: ['_*']
      decimal: .
      facts: &facts [sut, samples_per_query, target_qps, min_duration]
      fields:
        <<: &settings {sut: '{_sut}', samples_per_query: '{_samples}', target_qps: '{_qps}', min_duration: '{_duration}'}
        scenario: {replace: {' ': ''}}
        unit: {text: '{_key}', replace: {'^(?:.*_(ns)|.*)$': '\1'}}
        metric:
          text: '{_key}'
          replace:
            '^result_|_(ns|ss|ms)$|_loadgen|(_per)?_query': ''
            '_per_sec$': _per_second
            '(\d+)\.00_percentile': 'p\1'
            '(\d+)\.(\d)0_percentile': 'p\1_\2'
            '^first_token_(\w+)_latency': '\1_ttft'
            '^time_(?:per|to)_output_token_(\w+)': '\1_tpot'
      # The results for tokens, if there are any, come last.
      end: '"key": "result_(99\.90_percentile_latency_ns|time_to_output_token_mean|\w*tokens_per_second)"'
    # The last alternative is the estimate that counts as the result of SingleStream and MultiStream.
    - regex: '^(?:(?P<metric>(?:Samples|Tokens|(?:Completed|Scheduled) (?:samples|tokens)) per second(?: \(inferred\))?|[QT]PS w/o? loadgen overhead|(?:Min|Max|Mean|[\d.]+ percentile|[\d.]+th(?: first token)? percentile) (?i:(?:first token )?latency|time (?:to|per) output token))(?: \((?P<unit>ns)\))? *|(?P<_stopping>(?:TTFT |TPOT )?Early Stopping) Result:\n \* Processed .*\n \* Would discard .*\n \* Early stopping [\d.]+th percentile estimate): (?P<value>\d[\d.]*(?:e[+-]\d+)?) *$'
      result_line: ['per second.*: +\d', '(?i)(?: latency|output token) \(\w+\) *:', 'loadgen overhead +:', 'Would discard \d',
                    'Scenario +: ', 'Result is +: ', 'MLPerf Results Summary']
      section:
        - '^SUT name : (?P<_sut>.*)'
        - '^Scenario : (?P<scenario>Offline|Server|Single ?Stream|Multi ?Stream(?: ?Free)?) *$'
        - '^Result is : (?:IN)?VALID *$'
        # The settings stand below the results.
        - '^MLPerf Results Summary *\n(?s:.*?)^samples_per_query : (?P<_samples>\d+) *\n(?s:.*?)^target_qps : (?P<_qps>[\d.e+-]+) *\n(?s:.*?)^min_duration \(ms\): (?P<_duration>\d+) *$'
        - '^(?:SUT name|Additional Stats|Per-(?P<_per>query|sample) latency:)'
        - '^(?:SUT name|(?P<_token_rate>Completed) tokens per second: )'
        - '^(?:SUT name|(?P<_additional>Additional) Stats)'
      except:
        # These are printed twice.
        - {metric: '[0-9]*th_*'}
        - {metric: completed_tokens_per_second, _token_rate: '?*', _additional: '?*'}
        - {_stopping: 'T*'}
        - {_per: sample}
      ignore: ['_*']
      decimal: .
      facts: *facts
      fields:
        <<: *settings
        scenario: {replace: {' ': ''}}
        metric:
          text: '{metric}{_stopping}'
          replace:
            '.*Early Stopping': early_stopping_latency
            '(?i)first token latency': ttft
            '(?i)time (to|per) output token': tpot
            '^(\d+)\.00 percentile': 'p\1'
            '^(\d+)\.(\d)0 percentile': 'p\1_\2'
            '(.*) \(inferred\)': 'inferred \1'
            'QPS': qps
            'TPS': tps
            'w/o loadgen': without
            'w/ loadgen': with
            'Samples': samples
            'Tokens': tokens
            '^C': c
            '^M': m
            '^S': s
            ' ': _
      end: '^Test Parameters Used'

# ttft: time to the first token; tpot: time per later token.
metrics:
  samples_per_second: &rate {unit: 1/s, better: higher}
  completed_samples_per_second: *rate
  tokens_per_second: &tokens {unit: tok/s, better: higher}
  completed_tokens_per_second: *tokens
  inferred_tokens_per_second: *tokens
  inferred_completed_tokens_per_second: *tokens
  scheduled_samples_per_second: &shown-rate {unit: 1/s, better: higher, judge: false}
  qps_with_overhead: *shown-rate
  qps_without_overhead: *shown-rate
  tps_with_overhead: &shown-tokens {unit: tok/s, better: higher, judge: false}
  tps_without_overhead: *shown-tokens
  early_stopping_latency: &judged {unit: ns, better: lower}
  p90_latency: *judged
  p99_latency: *judged
  p99_ttft: *judged
  p99_tpot: *judged
  min_latency: &shown {unit: ns, better: lower, judge: false}
  mean_latency: *shown
  max_latency: *shown
  p50_latency: *shown
  p95_latency: *shown
  p97_latency: *shown
  p99_9_latency: *shown
  min_ttft: *shown
  mean_ttft: *shown
  max_ttft: *shown
  p50_ttft: *shown
  p90_ttft: *shown
  p95_ttft: *shown
  p97_ttft: *shown
  p99_9_ttft: *shown
  min_tpot: *shown
  mean_tpot: *shown
  max_tpot: *shown
  p50_tpot: *shown
  p90_tpot: *shown
  p95_tpot: *shown
  p97_tpot: *shown
  p99_9_tpot: *shown

failures:
  - name: invalid_result
    match: 'Result is +: INVALID|"key": "result_validity", "value": "INVALID"'
  - name: runtime_error
    match: '\b\d+ ERRORS? encountered|:::MLLOG .*"is_error": true'
