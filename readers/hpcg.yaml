about: the report file of HPCG, as text (3.1) or YAML (2.4 and 3.0)
detect:
  - '^\s*HPCG-Benchmark(\n\s*version=| version: )\d'
  - 'HPCG result is( VALID with a GFLOP/s rating of|(=|: )INVALID)'

read:
  - <<: &report
      # These only become keys where one log holds several runs that differ in them.
      section:
        - '^\s*(?:Machine Summary::)?Distributed Processes(?:=|: )(?P<_processes>\d+) *$'
        - '^\s*(?:Machine Summary::)?Threads per processes(?:=|: )(?P<_threads>\d+) *$'
        - '^\s*(?:Global Problem Dimensions::)?Global nx(?:=|: )(?P<_nx>\d+) *$'
        - '^\s*(?:Global Problem Dimensions::)?Global ny(?:=|: )(?P<_ny>\d+) *$'
        - '^\s*(?:Global Problem Dimensions::)?Global nz(?:=|: )(?P<_nz>\d+) *$'
        - '^\s*(?:Processor Dimensions::)?npx(?:=|: )(?P<_px>\d+) *$'
        - '^\s*(?:Processor Dimensions::)?npy(?:=|: )(?P<_py>\d+) *$'
        - '^\s*(?:Processor Dimensions::)?npz(?:=|: )(?P<_pz>\d+) *$'
      ignore: ['_*']
      decimal: .
      values: ['*gflops', bandwidth]
      facts: [processes, threads, size, grid]
      fields:
        processes: '{_processes}'
        threads: '{_threads}'
        size: {text: '{_nx}x{_ny}x{_nz}', replace: &unless-empty {'^xx$': ''}}
        grid: {text: '{_px}x{_py}x{_pz}', replace: *unless-empty}
    # Intel's build has spaces around the title.
    regex: '^[ \t]*(?:Final Summary ?::)?HPCG result is VALID with a GFLOP/s rating of(?:=|: | )(?P<gflops>\d[\d.]*(?:e[+-]\d+)?) *$'
    result_line: ['GFLOP/s rating', '(Distributed Processes|Threads per processes|Global n[xyz]|\bnp[xyz])[=:]']
  # In YAML only the title tells these rates from the counts of operations above them.
  - <<: *report
    regex: '^[ \t]*GFLOP/s Summary[=:] *\n[ \t]*(?:GFLOP/s Summary::)?Raw DDOT(?:=|: )(?P<ddot_gflops>[\d.e+-]+) *\n[ \t]*(?:GFLOP/s Summary::)?Raw WAXPBY(?:=|: )(?P<waxpby_gflops>[\d.e+-]+) *\n[ \t]*(?:GFLOP/s Summary::)?Raw SpMV(?:=|: )(?P<spmv_gflops>[\d.e+-]+) *\n[ \t]*(?:GFLOP/s Summary::)?Raw MG(?:=|: )(?P<mg_gflops>[\d.e+-]+) *\n[ \t]*(?:GFLOP/s Summary::)?Raw Total(?:=|: )(?P<raw_gflops>[\d.e+-]+) *$'
    result_line: 'GFLOP/s Summary(=|: *$|::Raw)'
    optional: true
  - <<: *report
    regex: '^[ \t]*(?:GB/s Summary::)?Raw Total B/W(?:=|: )(?P<bandwidth>\d[\d.]*(?:e[+-]\d+)?) *$'
    result_line: 'Raw Total B/W'
    optional: true

metrics:
  gflops: {unit: Gflop/s, better: higher}
  raw_gflops: &shown {unit: Gflop/s, better: higher, judge: false}
  ddot_gflops: *shown
  waxpby_gflops: *shown
  spmv_gflops: *shown
  mg_gflops: *shown
  bandwidth: {unit: GB/s, better: higher, judge: false}

failures:
  - name: invalid_result
    match: 'HPCG result is(=|: | )INVALID|^\s*([\w ()|''-]+::)?Result(=|: )FAILED'
  - name: bad_size
    match: 'sizes \(\d+,\d+,\d+\) are invalid because the ratio'
  - name: out_of_memory
    match: 'std::bad_alloc'
