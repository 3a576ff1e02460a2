about: McCalpin's STREAM, in C, Fortran or with MPI
detect:
  - '^ *STREAM [vV]ersion \$Revision'
  - '^ *Function +(Best Rate MB/s|Rate \(MB/s\)) +(Avg|RMS) time'

read:
  regex: '^ *(?P<kernel>Copy|Scale|Add|Triad): *(?P<bandwidth>[\d.]+|inf|Infinity|\*+) +(?P<avg_time>[\d.]+) +(?P<min_time>[\d.]+) +(?P<max_time>[\d.]+)'
  result_line: '\b(Copy|Scale|Add|Triad): *\d'
  section:
    - '^ *Function +(?:Best )?Rate \(?(?P<_unit>[MG]i?B/s)'
    # A sweep over these often goes into one log.
    - '^ *Number of Threads(?: requested| counted)?(?: for each MPI rank| for rank 0)? *= *(?P<_threads>\d+)'
    - '^ *(?:Total Aggregate )?Array size *= *(?P<_elements>\d+)'
    - '^Data is distributed across (?P<_ranks>\d+)'
  keys: [kernel]
  ignore: ['_*']
  fields: {bandwidth_unit: '{_unit}', threads: '{_threads}', elements: '{_elements}', ranks: '{_ranks}'}
  values: [bandwidth, '*_time']
  expect: [Triad]
  # The ports that report GB/s do not all validate.
  end: 'Solution Validates|Failed Validation|Rate \(Gi?B/s\)'

metrics:
  bandwidth: {unit: MB/s, better: higher}
  avg_time: {unit: s, judge: false}
  min_time: {unit: s, judge: false}
  max_time: {unit: s, judge: false}

failures:
  - name: validation_failed
    match: 'Failed Validation'
  - name: out_of_memory
    match: '[Aa]llocation of array \w+ failed|Failed to allocate'
  - name: runtime_error
    match: 'Segmentation fault|Illegal instruction|^Killed$'
