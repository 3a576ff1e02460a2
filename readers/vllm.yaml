about: vLLM's serving, throughput and latency benchmarks, in text or saved JSON
detect:
  # SGLang has the same banner, with other lines below it.
  - '= Serving Benchmark Result =+\s+Successful requests:'
  # It has this line too, below its "#Output tokens".
  - '(\A|^\n|^[^#\n].*\n)Starting initial single prompt test run\.\.\.'
  - '^\s*Throughput: [\d.]+ requests/s, [\d.]+ (total )?tokens/s'
  - '^\s*Avg latency: [\d.e-]+ seconds\s+10% percentile latency: '
  - '"model_id":[^{}]*"tokenizer_id":|"total_token_throughput":[^{}]*"mean_(ttft|e2el)_ms":'
  - '"total_num_tokens":\s*\d+,\s*"requests_per_second":'
  - '"avg_latency":\s*[\d.e-]+,\s*"latencies":'

read:
  date: '"date": *"(?P<date>\d{8}-\d{6})"'
  either:
    # serve
    - <<: &text
        # These only become keys where one log holds several runs that differ in them.
        section:
          - '^Namespace\(.*\bmodel=''(?P<_model>[^'']+)'
          - '^Namespace\(.*\bnum_prompts=(?P<_prompts>\d+)'
          - '^Namespace\(.*\bbatch_size=(?P<_batch>\d+)'
          - '^Namespace\(.*\binput_len=(?:(?P<_input>\d+)|None)'
          - '^Namespace\(.*\boutput_len=(?:(?P<_output>\d+)|None)'
          - '^Namespace\(.*\brandom_input_len=(?P<_random_input>\d+).*\brandom_output_len=(?P<_random_output>\d+)'
          - '^Traffic request rate: +(?P<_rate>\S+)\s+(?:Burstiness.*\s+)?(?:Maximum request concurrency: (?P<_limit>\d+))?'
          - 'Serving Benchmark Result =+\s+(?:\w+ requests:.*\s+)*(?:Maximum request concurrency: +(?P<_shown_limit>\d+)\s+)?(?:Request rate configured \(RPS\): +(?P<_shown_rate>\S+))?'
        ignore: ['_*']
        decimal: .
        facts: [model, num_prompts, batch_size, input_len, output_len, random_input_len, random_output_len, request_rate,
                max_concurrency]
      regex: '^ *(?P<metric>(?:Successful|Failed) requests|Benchmark duration|Total (?:input|generated) tokens|Request (?:through|good)put|(?:Input|Output|Peak output|Total) [Tt]oken throughput|Acceptance (?:rate|length)|(?:Mean|Median|P[\d.]+) (?:TTFT|TPOT|ITL|E2EL|E2E Latency))(?: \((?P<unit>[\w/%]+)\))?: +(?P<value>\S+) *$'
      fields:
        <<: &settings
          model: '{_model}'
          num_prompts: '{_prompts}'
          batch_size: '{_batch}'
          input_len: '{_input}'
          output_len: '{_output}'
          random_input_len: '{_random_input}'
          random_output_len: '{_random_output}'
          request_rate: {text: '{_rate} {_shown_rate}', replace: &first-word {'^ *(\S+).*': '\1'}}
          max_concurrency: {text: '{_shown_limit} {_limit}', replace: *first-word}
        metric:
          replace:
            'Successful': successful
            'Failed': failed
            'Benchmark ': ''
            'Total input': input
            'Total generated': output
            'Request': request
            'Input token': input
            'Output token': output
            'Peak output token': peak_output
            'Total [Tt]oken': total
            'Acceptance': acceptance
            'Mean': mean
            'Median': median
            '^P': p
            'TTFT': ttft
            'TPOT': tpot
            'ITL': itl
            'E2EL|E2E Latency': e2el
            '[ .]': _
      end: '^ *={50} *$'
    # throughput
    - <<: *text
      regex: 'Throughput: (?P<request_throughput>[\d.]+) requests/s, (?P<total_throughput>[\d.]+) (?:total )?tokens/s(?:, (?P<output_throughput>[\d.]+) output tokens/s)?(?:\s+Total num prompt tokens: +(?P<input_tokens>\d+)\s+Total num output tokens: +(?P<output_tokens>\d+))?'
      values: ['*_throughput', '*_tokens']
      fields: *settings
    # latency
    - <<: *text
      regex: '^ *(?P<metric>Avg|(?:50|90|99)% percentile) latency: (?P<value>[\d.e-]+ seconds)'
      fields:
        <<: *settings
        metric: {replace: {Avg: latency, '(\d+)%.*': 'p\1_latency'}}
    - json: output
      rows: .
      rename:
        completed: successful_requests
        num_requests: successful_requests
        failed: failed_requests
        elapsed_time: duration
        total_input_tokens: input_tokens
        total_output_tokens: output_tokens
        requests_per_second: request_throughput
        'request_goodput:': request_goodput
        total_token_throughput: total_throughput
        tokens_per_second: total_throughput
        max_output_tokens_per_s: peak_output_throughput
        spec_decode_acceptance_*: acceptance_*
        avg_latency: latency
        percentiles.*: p*_latency
        p99.9_*_ms: p99_9_*
        '*_ms': '*'
        model_id: model
      fields: {'*_ttft_unit': ms, '*_tpot_unit': ms, '*_itl_unit': ms, '*_e2el_unit': ms}
      ignore: ['std_*', 'probe_*']
      # What --metadata and --label add.
      apart: ['*']
      values: [successful_requests, failed_requests, duration, input_tokens, output_tokens, request_throughput,
               request_goodput, input_throughput, output_throughput, peak_output_throughput, total_throughput,
               acceptance_rate, acceptance_length, '*_ttft', '*_tpot', '*_itl', '*_e2el', latency, p50_latency,
               p90_latency, p99_latency]
      facts: [model, backend, num_prompts, request_rate, burstiness, max_concurrency]

# ttft: time to the first token; tpot: time per later token; itl: time between chunks; e2el: time of a whole request.
metrics:
  output_throughput: {unit: tok/s, better: higher}
  total_throughput: {unit: tok/s, better: higher}
  request_throughput: {unit: req/s, better: higher, judge: false}
  request_goodput: {unit: req/s, better: higher}
  input_throughput: {unit: tok/s, better: higher, judge: false}
  peak_output_throughput: {unit: tok/s, better: higher, judge: false}
  mean_ttft: &judged {unit: ms, better: lower}
  median_ttft: &shown {unit: ms, better: lower, judge: false}
  p50_ttft: *shown
  p75_ttft: *shown
  p90_ttft: *shown
  p95_ttft: *shown
  p99_ttft: *judged
  p99_9_ttft: *shown
  mean_tpot: *judged
  median_tpot: *shown
  p50_tpot: *shown
  p75_tpot: *shown
  p90_tpot: *shown
  p95_tpot: *shown
  p99_tpot: *shown
  p99_9_tpot: *shown
  mean_itl: *shown
  median_itl: *shown
  p50_itl: *shown
  p75_itl: *shown
  p90_itl: *shown
  p95_itl: *shown
  p99_itl: *judged
  p99_9_itl: *shown
  mean_e2el: *judged
  median_e2el: *shown
  p50_e2el: *shown
  p75_e2el: *shown
  p90_e2el: *shown
  p95_e2el: *shown
  p99_e2el: *shown
  p99_9_e2el: *shown
  latency: {unit: s, better: lower}
  p50_latency: &shown-latency {unit: s, better: lower, judge: false}
  p90_latency: *shown-latency
  p99_latency: *shown-latency
  acceptance_rate: {unit: '%', better: higher, judge: false}
  acceptance_length: {better: higher, judge: false}
  # Judged, because requests that fail make the rest look fast.
  failed_requests: {better: lower}
  successful_requests: {better: neither}
  input_tokens: {better: neither}
  output_tokens: {better: neither}
  duration: {unit: s, better: neither}

# An engine often prints errors as it shuts down, after a good result.
failures:
  - name: requests_failed
    match: 'All requests failed\. This is likely|^ *Successful requests: +0\b|"completed":\s*0\b'
  - name: connect_error
    match: '(?s)Initial test run failed.*(ClientConnectorError|Cannot connect to host)'
  - name: requests_failed
    match: 'Initial test run failed'
  - name: out_of_memory
    match: '(CUDA|HIP|XPU) out of memory|No available memory for the cache blocks|larger than the (maximum number of tokens that can be stored in|available) KV cache'
    unless: &finished 'Serving Benchmark Result|Throughput: [\d.]+ requests/s|Avg latency: |"request_throughput"'
  - name: runtime_error
    match: 'Engine core initialization failed|EngineDeadError|Traceback \(most recent call last\)'
    unless: *finished
