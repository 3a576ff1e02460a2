about: llama.cpp's llama-batched-bench, in Markdown or JSON Lines
detect:
  - '\| *PP *\| *TG *\| *B *\| *N_KV *\| *T_PP s *\|'
  - '"n_kv_max": *\d+,.*"speed_pp":'

read:
  result_line: ['(\| +[\d.]+ ){4}', '"speed_(pp|tg)":', 'n_kv_max = \d+, ']
  either:
    - table: output
      header: '\| *PP *\| *TG *\| *B *\| *N_KV *\|'
      section: '\bn_kv_max = (?P<_kv>\d+), (?:n_batch = (?P<_batch>\d+), n_ubatch = (?P<_ubatch>\d+), )?(?:flash_attn = (?P<_fa>-?\d+), )?is_pp_shared = (?P<_shared>\d), (?:is_tg_separate = (?P<_separate>\d), )?n_gpu_layers = (?P<_layers>-?\d+)(?:, mmq = \d)?(?:, n_threads = (?P<_threads>\d+), n_threads_batch = (?P<_batch_threads>\d+))? *$'
      name_unit: ' (?P<unit>s|t/s)$'
      keys: [pp, tg, parallel]
      rename: {b: parallel, s_pp: pp_throughput, s_tg: tg_throughput, s: throughput, t_pp: pp_time, t_tg: tg_time, t: time}
      ignore: ['_*']
      decimal: .
      values: &values [pp_throughput, tg_throughput, throughput, pp_time, tg_time, time]
      facts: &facts [n_kv_max, n_batch, n_ubatch, flash_attn, is_pp_shared, is_tg_separate, n_gpu_layers, n_threads,
                     n_threads_batch]
      fields:
        n_kv_max: '{_kv}'
        n_batch: '{_batch}'
        n_ubatch: '{_ubatch}'
        flash_attn: '{_fa}'
        is_pp_shared: '{_shared}'
        is_tg_separate: '{_separate}'
        n_gpu_layers: '{_layers}'
        n_threads: '{_threads}'
        n_threads_batch: '{_batch_threads}'
    - json: output
      rows: .
      keys: [pp, tg, parallel]
      only: {n_kv_max: '?*'}
      rename: {pl: parallel, speed_pp: pp_throughput, speed_tg: tg_throughput, speed: throughput, t_pp: pp_time,
               t_tg: tg_time, t: time}
      values: *values
      facts: *facts

metrics:
  pp_throughput: {unit: t/s, better: higher}
  tg_throughput: {unit: t/s, better: higher}
  # These follow from the two above.
  throughput: {unit: t/s, better: higher, judge: false}
  pp_time: &shown {unit: s, better: lower, judge: false}
  tg_time: *shown
  time: *shown

failures:
  - name: gpu_hang
    match: 'GPU Hang|HW Exception'
  - name: load_error
    match: 'error: (unable to load model|failed to create the llama_context)'
  - name: runtime_error
    match: 'llama_decode\(\) failed|failed to decode the batch|Memory access fault|(ROCm|CUDA|SYCL|MUSA|CANN) error|terminate called|GGML_ASSERT|Segmentation fault|\(core dumped\)|error: invalid argument'
