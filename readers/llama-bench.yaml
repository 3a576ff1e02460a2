about: llama.cpp's llama-bench, in Markdown, CSV, JSON or JSON Lines
detect:
  - '(^|\|)\s*model\s*\|.*\|\s*test\s*\|\s*t/s\b'
  - '^"?build_commit"?[,;\t].*avg_ts'
  - '"build_commit"\s*:'
  # A run that dies before its table has only the back end's greeting or the sweep script's trailer to show.
  - '^ggml_(cuda_init|vulkan): [fF]ound \d+'
  - '^✖ .* failed \(exit \d+\)'

read:
  date:
    - '"test_time": *"(?P<date>[^"]+)"'
    - ',"(?P<date>\d{4}-\d\d-\d\dT[\d:]{8}Z)",'
  either:
    # A column is there only when its option is not the default. Those that tell rows apart become keys.
    - table: output
      header: '\|\s*test\s*\|.*\bt/s\b'
      result_line: '\| *(pp|tg) ?\d+[^|\n]*\| *\d'
      section: '^ +Device 0: (?P<_gpu>[^,\n]+)'
      keys: [test]
      rename: {t/s: throughput}
      ignore: [_gpu]
      values: [throughput]
      fields:
        test: {replace: {'(pp|tg) (\d)': '\1\2'}}
        gpu: '{_gpu}'
        depth: &depth {text: '{test}', replace: {'^.* @ d(\d+)$': '=\1', '^[^=].*': '0', '^=': ''}}
        test_without_depth: &bare-test {text: '{test}', replace: {' @ d\d+$': ''}}
        quantisation: {text: '{model}', replace: &quantisation {'.*? ((?:[IT]?Q\d|B?F16|F32|MXFP4)\w*).*|.+': '\1'}}
      end: '^\s*build: (?P<build>\S+(?: \(\d+\))?)'
    # The other formats have no label, except in some forks, so it is put together as the table would print it.
    - <<: &without-label
        keys: [test]
        rename: {avg_ts: throughput, stddev_ts: throughput_stddev, samples_ts: throughput_samples}
        values: [throughput]
        ignore: [n_prompt, n_gen, n_depth, test_time, avg_ns, stddev_ns]
        fields:
          test:
            text: '{test}|pp{n_prompt}+tg{n_gen} @ d{n_depth}'
            replace: {'^\||\|.*': '', '^pp0\+': '', '\+tg0 ': ' ', ' @ d0?$': ''}
          depth: *depth
          test_without_depth: *bare-test
          quantisation: {text: '{model_type}', replace: *quantisation}
          build: {text: '{build_commit} ({build_number})', replace: {'^ \(\)$': ''}}
      csv: output
      header: '\bavg_ts\b.*\bstddev_ts\b[^:]*$'
    - <<: *without-label
      json: output
      rows: .
      only: {avg_ts: '?*'}

metrics:
  throughput: {unit: t/s, better: higher}

# Finished logs often hold the word "error" too, so each rule names a message that ends the program.
failures:
  - name: gpu_hang
    match: 'GPU Hang|HW Exception'
  - name: load_error
    match: 'failed to load model|failed to create context with model'
  - name: load_error
    match: 'Device memory allocation of size \d+ failed|error loading model'
    # CSV and JSON Lines have no closing line, so there the log must end with a row.
    unless: &finished '^\s*build: \S+|^\]|("avg_ts".*\}|"[\d.,]+")\s*\z'
  - name: runtime_error
    match: 'Memory access fault|(ROCm|CUDA|SYCL|MUSA|CANN) error|terminate called|GGML_ASSERT|Remote RPC server crashed|Segmentation fault|\(core dumped\)|failed to (run|decode) (prompt|gen|depth)|error: (invalid parameter|unknown argument)'
  - name: runtime_error
    match: '^Failed to connect to|ErrorDeviceLost|ErrorOutOf(Device|Host)Memory|out of memory|^Killed$'
    unless: *finished
  # The trailer of a common sweep script, which marks a failure even with "exit 0".
  - name: runtime_error
    match: '^✖ .* failed \(exit \d+\)'
