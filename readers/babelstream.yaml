about: BabelStream, as text or with --csv
detect:
  - '^(BabelStream( \w+)?|GPU-STREAM) *\nVersion:'
  - '^Function +[KMGT]i?B(ytes/sec|/s) +Min \(sec\)'
  - '^function,num_times,n_elements,sizeof,'

read:
  result_line: '\b(Copy|Mul|Add|Triad|Dot|Nstream)( +| *, *)\d[\d.]*[ ,]'
  either:
    # From 10 TB/s on, the bandwidth fills its column and touches the next.
    - regex: '^(?P<kernel>Copy|Mul|Add|Triad|Dot|Nstream) +(?:(?P<bandwidth>\d{8}\.\d{3}) *|(?P<bandwidth>[\d.]+|inf) +)(?P<min_time>[\d.]+) +(?P<max_time>[\d.]+) +(?P<avg_time>[\d.]+)'
      <<: &text
        section:
          - '^Function +(?P<_unit>\S+)|^Running triad'
          - '^Precision: (?P<_precision>\w+)'
          - '^Array size: +(?P<_array>[\d.]+ ?\w+)'
          - '^Implementation: (?P<_implementation>.*)'
          - '^Implementation: |^Using \w+ device:? (?P<_device>.*)'
        keys: [kernel]
        ignore: ['_*']
        values: [bandwidth, '*_time']
      fields:
        bandwidth_unit: '{_unit}'
        precision: '{_precision}'
        array_size: '{_array}'
        implementation: '{_implementation}'
        device: '{_device}'
      # Dot comes last, unless one kernel was chosen or the program is older than Dot.
      end: '^(Dot|Nstream)( +\S+){2,3} +\d+\.\d{5}|Average *\n(Mul|Add|Triad) |^Running .*\bCopy\b|^GPU-STREAM'
    # --triad-only times the whole loop.
    - regex: '^Runtime \(seconds\): +(?P<total_time>\S+)\nBandwidth \((?P<bandwidth_unit>\S+)\): +(?P<bandwidth>\S+)'
      <<: *text
      fields: {kernel: Triad, precision: '{_precision}', array_size: '{_array}', implementation: '{_implementation}'}
    # A pattern and not a table, because the rows of the Init and Read phases and the back end's messages lie between.
    - regex: '^(?P<kernel>Copy|Mul|Add|Triad|Dot|Nstream) *, *\d+, *(?P<elements>\d+), *(?P<element_size>\d+), *(?P<bandwidth>[^,\n]+),(?:(?P<min_time>[^,\n]+),(?P<max_time>[^,\n]+),(?P<avg_time>[^,\n]+)|(?P<total_time>[^,\n]+)$)'
      section: '^function,num_times,n_elements,sizeof,(?:max_)?(?P<_unit>\w+)_per_sec'
      keys: [kernel]
      ignore: ['_*']
      fields:
        bandwidth_unit:
          text: '{_unit}/s'
          replace: {'^/s': '', 'bytes': B, '^m': M, '^g': G}
      values: [bandwidth, '*_time']
      end: '^(Dot|Nstream) *(,[^,\n]+){7}|runtime\n(Mul|Add|Triad),'

metrics:
  bandwidth: {unit: MB/s, better: higher}
  min_time: {unit: s, judge: false}
  max_time: {unit: s, judge: false}
  avg_time: {unit: s, judge: false}
  total_time: {unit: s, judge: false}

failures:
  - name: validation_failed
    match: 'Validation failed on|FAILED validation'
  - name: out_of_memory
    match: 'Device does not have enough memory|Device cannot allocate a buffer|std::bad_alloc|^Error.*out of memory'
  - name: runtime_error
    match: 'terminate called|^Error: |Invalid (device index|array size)|Unrecognized argument|Memory access fault|Segmentation fault'
