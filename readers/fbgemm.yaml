about: FBGEMM's table-batched embedding benchmarks
detect:
  - '\b(Forward|ForwardBackward|Backward)( ?\(\w+\))?(,? [\w.]+)?,? (\w+: [^,\n]+, )*(total )?B: ?\d+.*\bBW: *[\d.]+ ?GB/s'
  - '\bT: \d+, Bs: \[.*\nfwd: \d+us, bwd: \d+us'

read:
  within: "(?:(?P<_other>Reference|kineto) (?:\\(nn\\.\\S+|profiled stats:) )?\
    (?:Iteration (?P<iteration>\\d+): |(?P<summary>Average) of all iterations: )?(?:\\[(?P<device>[A-Z]+)\\] )?\
    (?:(?:SparseType\\.)?(?P<precision>(?i:fp\\d+|bf16|int\\d+)) )?(?:(?P<memory>UVM|GPU|Mixed) )?(?:NBit )?\
    \\b(?P<pass>ForwardBackward|Forward|Backward)(?: ?\\((?P<cache>\\w+)\\))?\
    (?:,? (?:SparseType\\.)?(?P<precision>(?i:fp\\d+|bf16|int\\d+)))?,? \
    (?P<shape>(?:\\w+: [^,\\n]+, )*?(?:total )?B: ?\\d.*?),? *\\b(?:Te2e: \\w+, e2e |(?P<_other>Effective) )?BW:.*\
    |\\b(?P<shape>T: \\d+, Bs: \\[.*)\\nfwd: \\w+, bwd: \\w+$"
  # "T:" is first the number of tables, and then, with a unit, the time, which some modes call "Time:" or "Te2e:".
  regex: '\b(?P<what>BW|T|Time|Te2e|fwd|bwd): *(?P<value>[^\s,]+? ?(?:GB/s|[mun]s))\b'
  result_line: ['\bBW: *\d', '\bfwd: \d+us']
  fields:
    mode: '{memory} {cache}'
    # The program's own average gets a name apart, so that no iteration counts twice in a mean. So do the figures of
    # the profiler and of PyTorch's reference, whose average is known only by its "Effective BW".
    metric:
      text: '{_other} {summary} {pass} {what}'
      replace:
        '(Reference|Effective) ': reference_
        'kineto ': profiled_
        'Average ': average_
        'ForwardBackward ': forward_backward_
        'Backward ': backward_
        'Forward ': forward_
        ' ': ''
        BW: bandwidth
        'T(ime|e2e)?$': time
        fwd: vbe_forward_time
        bwd: vbe_backward_time
  keys: [iteration, mode]
  facts: [precision, shape, device]

metrics:
  forward_bandwidth: {unit: GB/s, weight: forward_time}
  forward_time: {unit: us, judge: false}
  backward_bandwidth: {unit: GB/s, weight: backward_time}
  backward_time: {unit: us, judge: false}
  # Both passes, timed together.
  forward_backward_bandwidth: {unit: GB/s, weight: forward_backward_time}
  forward_backward_time: {unit: us, judge: false}
  # With variable batch sizes it prints no bandwidth.
  vbe_forward_time: {unit: us}
  vbe_backward_time: {unit: us}
  average_forward_bandwidth: &shown-bandwidth {unit: GB/s, judge: false}
  average_forward_time: &shown-time {unit: us, judge: false}
  profiled_forward_bandwidth: *shown-bandwidth
  profiled_forward_time: *shown-time
  reference_forward_bandwidth: *shown-bandwidth
  reference_forward_time: *shown-time
  reference_average_forward_bandwidth: *shown-bandwidth
  reference_average_forward_time: *shown-time

failures:
  # Other output has parted the reference's line from its name.
  - name: incomplete
    match: '^ *\(nn\.Embedding'
  - {name: out_of_memory, match: '(CUDA|HIP) out of memory|OutOfMemoryError'}
  - {name: gpu_error, match: '(CUDA|HIP) error: |Memory access fault by GPU'}
  - {name: runtime_error, match: '^Traceback \(most recent call last\)|^Error: (No such (option|command)|Invalid value|Got unexpected)'}
