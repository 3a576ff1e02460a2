about: SGLang's serving and offline throughput benchmarks, in text or saved JSON Lines
detect:
  # vLLM has the same banner, without the back end below it.
  - '= Serving Benchmark Result =+\s+Backend:'
  - '= Offline Throughput Benchmark Result ='
  - '^\s*Total generated tokens \(retokenized\):|^(benchmark_args=)?Namespace\(backend=''sglang.*\bgsp_|^#Output tokens: \d+$'
  - '"total_output_tokens_retokenized":'
  - '"successful_requests":\s*\d+,\s*"total_latency":'

read:
  - either:
      - regex: '^ *(?P<metric>Successful requests|Benchmark duration|Total (?:input(?: text| vision)?|generated) tokens(?: \(retokenized\))?|(?:Request|Last generation|(?:Input|Output|Peak output|Total) token|Total) throughput|Peak concurrent requests|Concurrency|Accept length|(?:Mean|Median|Max|P\d+) (?:TTFT|TPOT|ITL|E2E Latency))(?: \((?P<unit>[\w/]+)\))?: +(?P<value>-?[\d.]+|nan) *$'
        result_line:
          - '(?:throughput|TTFT|TPOT|ITL|Latency|duration) \(\S+\):  '
          - '(?:Successful requests|(?:input|generated) tokens|Concurrency|Backend|request rate|concurrency):   '
          - 'Benchmark Result ='
        # These only become keys where one log holds several runs that differ in them.
        section: &sections
          - 'Namespace\(.*\bmodel=''(?P<_model>[^''\n]+)'''
          - 'Namespace\(.*\bdataset_name=''(?P<_dataset>[\w-]+)'''
          - 'Namespace\(.*\bnum_prompts=(?P<_prompts>\d+),'
          - 'Namespace\(.*\brandom_input_len=(?P<_input>\d+), random_output_len=(?P<_output>\d+),'
          - '= (?P<_benchmark>Serving|Offline) (?:Throughput )?Benchmark Result =+ *$'
          - '^ *Backend: +(?P<_backend>[\w-]+) *$'
          - 'Benchmark Result =|^ *Traffic request rate: +(?P<_rate>[\d.]+|inf|trace) *$'
          # Some versions misspell it.
          - 'Benchmark Result =|^ *Max reqe?uest concurrency: +(?:(?P<_limit>\d+)|not set) *$'
          # The offline benchmark prints no settings, so only the size of its work tells its runs apart.
          - 'Serving Benchmark Result =|Offline Throughput Benchmark Result =(?s:.*?)Total input tokens: +(?P<_in>\d+) *\n(?s:.*?)Total generated tokens: +(?P<_out>\d+) *$'
        ignore: ['_*']
        decimal: .
        facts: &facts [benchmark, backend, model, dataset, num_prompts, random_input_len, random_output_len, request_rate,
                       max_concurrency, tokens]
        fields:
          <<: &settings
            benchmark: {text: '{_benchmark}', replace: {Serving: serving, Offline: offline}}
            backend: '{_backend}'
            model: '{_model}'
            dataset: '{_dataset}'
            num_prompts: '{_prompts}'
            random_input_len: '{_input}'
            random_output_len: '{_output}'
            request_rate: '{_rate}'
            max_concurrency: '{_limit}'
            tokens: {text: '{_in}+{_out}', replace: {'^\+$': ''}}
          metric:
            replace:
              'Benchmark ': ''
              'Total generated tokens \(retokenized\)': retokenized_tokens
              'Total generated': output
              'Total input': input
              ' token ': ' '
              'E2E Latency': e2el
              'TTFT': ttft
              'TPOT': tpot
              'ITL': itl
              '^A': a
              '^C': c
              '^I': i
              '^L': l
              '^M': m
              '^O': o
              '^P': p
              '^R': r
              '^S': s
              '^T': t
              ' ': _
        end: '^ *={50} *$'
      - json: output
        rows: .
        only: {output_throughput: '?*'}
        name_unit: '_(?P<unit>ms)$'
        rename:
          completed: successful_requests
          total_latency: duration
          total_output_tokens_retokenized: retokenized_tokens
          total_input_tokens: input_tokens
          total_output_tokens: output_tokens
          last_gen_throughput: last_generation_throughput
          max_output_tokens_per_s: peak_output_throughput
          max_concurrent_requests: peak_concurrent_requests
          '*_e2e_latency': '*_e2el'
          dataset_name: dataset
        ignore: ['std_*', 'server_info.*']
        values: [successful_requests, duration, input_tokens, output_tokens, retokenized_tokens, '*_throughput',
                 peak_concurrent_requests, concurrency, accept_length, '*_ttft', '*_tpot', '*_itl', '*_e2el']
        facts: [tag, backend, model, dataset, random_input_len, random_output_len, random_range_ratio, sharegpt_output_len,
                request_rate, max_concurrency, tokens]
        fields:
          model: '{server_info.model_path}'
          tokens: '{input_tokens}+{output_tokens}'
  # SGLang does not count failures. With these data sets it sends exactly `num_prompts` requests.
  - regex: '^ *Successful requests: +\d+ *$'
    section: *sections
    optional: true
    only: {_benchmark: Serving, _dataset: [sharegpt, random, random-ids]}
    ignore: ['_*']
    values: [requests]
    facts: *facts
    fields:
      <<: *settings
      requests: '{_prompts}'

# ttft: time to the first token; tpot: time per later token; itl: time between chunks; e2el: time of a whole request.
metrics:
  output_throughput: {unit: tok/s, better: higher}
  total_throughput: {unit: tok/s, better: higher}
  request_throughput: {unit: req/s, better: higher, judge: false}
  input_throughput: &shown-rate {unit: tok/s, better: higher, judge: false}
  peak_output_throughput: *shown-rate
  last_generation_throughput: *shown-rate
  mean_ttft: &judged {unit: ms, better: lower}
  p99_ttft: *judged
  mean_tpot: *judged
  p99_itl: *judged
  mean_e2el: *judged
  median_ttft: &shown {unit: ms, better: lower, judge: false}
  p90_ttft: *shown
  p95_ttft: *shown
  median_tpot: *shown
  p90_tpot: *shown
  p95_tpot: *shown
  p99_tpot: *shown
  mean_itl: *shown
  median_itl: *shown
  p90_itl: *shown
  p95_itl: *shown
  max_itl: *shown
  median_e2el: *shown
  p90_e2el: *shown
  p95_e2el: *shown
  p99_e2el: *shown
  # Judged, because it is all that shows failures where the log does not say how many requests were sent.
  successful_requests: {better: higher}
  failed_requests: {formula: requests - successful_requests, better: lower}
  accept_length: {better: higher, judge: false}
  duration: {unit: s, better: neither}

# An engine often prints errors as it shuts down, after a good result.
failures:
  - name: connect_error
    match: '(?s)(Initial test run|Warmup) failed.*(ClientConnectorError|Cannot connect to host)|Failed to fetch model from '
  - name: requests_failed
    match: 'All requests failed\. This is likely|(Initial test run|Warmup) failed - |^ *Successful requests: +0\b|"completed":\s*0\b|"errors":\s*\[("",\s*)*"[^"]'
  - name: requests_failed
    nonzero: failed_requests
  - name: out_of_memory
    match: '(CUDA|HIP|XPU) out of memory|Not enough memory\. Please try to increase'
    unless: &finished 'Benchmark Result =|"request_throughput"'
  - name: runtime_error
    match: 'Scheduler hit an exception|Traceback \(most recent call last\)'
    unless: *finished
