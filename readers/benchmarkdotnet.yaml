about: BenchmarkDotNet's summary table, on the console or as Markdown or CSV, and its JSON
aliases: [bdn]
detect:
  - '^\s*BenchmarkDotNet[ =]v\d'
  - '^\s*// \*{5} BenchmarkRunner: '
  - '^[ |]*(\w+ +\| +)*Method \|.*\| +Mean \| +Error \||^[ |]*(\w+ +\| +)*Method +\|(.*\|)? +Mean +\| +Error +\|'
  - '^(\w+[,;])*Method[,;]Job[,;]AnalyzeLaunchVariance'
  - '"BenchmarkDotNetVersion"\s*:'

read:
  date: '"Title": *"[^"]*-(?P<date>\d{8}-\d{6})"'
  result_line: '\d \S{1,2}s\** \||\d \S{1,2}s"?[,;]"?\d'
  either:
    - json: output
      rows: Benchmarks
      keys: [class, test, 'params*']
      same_keys: numbered
      rename:
        Type: class
        Namespace: namespace
        FullName: full_name
        Statistics.StandardDeviation: mean_stddev
        Statistics.N: mean_n
        Statistics.OriginalValues: mean_samples
        Statistics.Median: median
        Statistics.Min: min
        Statistics.Max: max
        Memory.BytesAllocatedPerOperation: allocated_bytes
      only: {MethodTitle: '?*'}
      fields:
        test: {text: '{MethodTitle}', replace: {'^''(.*)''$': '\1'}}
        # A benchmark that failed has no statistics.
        mean: '{Statistics.Mean}'
        # A job without a name gets a random one in each run.
        job: {text: '{DisplayInfo}', replace: {'^[^.]*\.(?:''.*?''|[^:]*): ': '', ' \[.*\]$': '', '^Job-[A-Z]{6}': ''}}
        headings: {text: '&{Parameters}', replace: {'&(\w+)=': "\tparams.\\1=", '=[^\t]*|^&$': ''}}
        cells: {text: '&{Parameters}', replace: {' +': ' ', '&\w+=': "\t", '\t(\t|$)': "\t?\\1", '^&$': ''}}
      values: &values [mean, median, min, max, allocated_bytes]
      facts: [namespace, job, full_name]
    # The columns before Mean tell the rows apart, whatever they are called. Only the log around a table has its class.
    - <<: &table
        keys: [class, test, 'params*']
        same_keys: numbered
        decimal: .
        values: *values
        facts: [namespace, job, 'job.*', report]
        ignore: [params, statistics, running, exported, params.Method, params.Type, params.Namespace, params.Job]
      section:
        - '^[ |]*(?P<params>(?:\w+ +\| +)*Method +\|(?: +[^|\n]+\|)*?) +(?P<statistics>Mean +\|.*)'
        - '^\s*// Benchmark: (?P<running>[^.\n]+)\.'
        - '^.*[/\\](?P<exported>[^/\\\n]+)-report\.csv$'
      regex: '^ *\|? *(?P<row>[*''&\pL_].*\| +(?:\*\*)?(?:\d[\d,.]* \S{1,3}|NA)(?:\*\*)? \|(?:.*\|)?) *$'
      fields:
        params: {replace: {' *([^|]*[^| ]) *\|': "params.\\1\t"}}
        statistics: {replace: {' *([^|]*[^| ]) *\|': "shown.\\1\t"}}
        # The added word lands under "closing" only if the row has as many cells as the header.
        headings: "{params}\t{statistics}\tclosing"
        cells:
          text: '{row} whole'
          replace: {'\*\*': '', '&#39;': "'", '&quot;': '"', '&lt;': '<', '&gt;': '>', '&amp;': '&', ' +': ' ', ' \|': "\t?", '\t\? ([^\t])': "\t\\1"}
        test: &test {text: '{params.Method}', replace: {'^''(.*)''$': '\1'}}
        class: {text: '{params.Type} {running}', replace: {'^(\S.*) \S*$': '\1'}}
        report: '{exported}'
        namespace: '{params.Namespace}'
        job: &job {text: '{params.Job}', replace: {'^Job-[A-Z]{6}$': ''}}
        # A number without a time unit is another column's. Consoles garble the micro sign in several ways.
        mean: &time {text: '{closing}:{shown.Mean}', replace: {'^whole:': '', '^.*:.*': 'a row with other cells than its header', '[^[:ascii:]]+s$| \?s$': ' us', ' +': ' ', '^NA$': N/A, '^([\d,.]+|[-?]|)$': 'no time: \1'}}
        mean_stddev: &spread {text: '{shown.StdDev}', replace: {'[^[:ascii:]]+s$| \?s$': ' us', ' +': ' ', '^NA$': ''}}
        median: &median {<<: *spread, text: '{shown.Median}'}
        min: &min {<<: *spread, text: '{shown.Min}'}
        max: &max {<<: *spread, text: '{shown.Max}'}
        # Its kilobyte has 1024 bytes, and a dash is no allocation.
        allocated_bytes: &allocated {text: '{shown.Allocated}', replace: {'([KMGT])B$': '\1iB', '^-$': '0 B', '^(NA|\?)$': ''}}
    - <<: *table
      section: '^(?P<params>(?:\w+[,;])*Method[,;](?:[^,;\n]+[,;])*?)(?P<statistics>Mean[,;].*)'
      regex: '^(?P<row>[''"\pL_].*[,;](?:"?\d[\d,.]* \S{1,3}"?|NA)(?:[,;].*)?)$'
      fields:
        statistics: {replace: {'([^,;]+)[,;]?': "shown.\\1\t"}}
        # Here every setting of the job has a column, whether or not it varies.
        params: {replace: {'([^,;]+)[,;]': "params.\\1\t"}}
        headings: {text: "{params}\t{statistics}\tclosing", replace: {'params\.(AnalyzeLaunchVariance|Evaluate\w+|M(?:ax|in)\w+(?:Error|(?:Invoke|Iteration)Count|IterationTime)|OutlierMode|RemoveOutliers|Affinity|EnvironmentVariables|Jit|LargeAddressAware|Platform|PowerPlanMode|Runtime|AllowVeryLargeObjects|Concurrent|CpuGroups|Force|Heap(?:AffinitizeMask|Count)|NoAffinitize|RetainVm|Server|Arguments|BuildConfiguration|Clock|EngineFactory|NuGetReferences|Toolchain|IsMutator|(?:Invocation|Iteration|Launch|Warmup|Target)Count|M(?:ax|in)IterationCount|IterationTime|MemoryRandomization|RunStrategy|UnrollFactor)\t': "job.\\1\t"}}
        cells:
          text: '{row},whole,'
          replace: {' +': ' ', '(?:"((?:[^"]|"")*)"|([^,;]*))[,;]': "?\\1\\2\t", '""': '"', '(^|\t)\?([^\t])': '\1\2'}
        test: *test
        class: '{params.Type}'
        namespace: '{params.Namespace}'
        job: *job
        mean: *time
        mean_stddev: *spread
        median: *median
        min: *min
        max: *max
        allocated_bytes: *allocated

metrics:
  mean: {unit: ns, better: lower}
  median: {unit: ns, better: lower, judge: false}
  min: {unit: ns, better: lower, judge: false}
  max: {unit: ns, better: lower, judge: false}
  allocated_bytes: {unit: B, better: lower}

failures:
  - name: build_error
    match: '^\s*// Build Error: |^\s*// BenchmarkDotNet has failed to build'
  - name: not_optimized
    match: 'which defines benchmarks (is non-optimized|references non-optimized)'
  - name: benchmark_error
    match: '^\s*Benchmarks with issues:|^\s*ExitCode != 0 and no results reported|^\s*No Workload Results were obtained'
  - name: no_benchmarks
    match: '^\s*(There are no benchmarks found|No benchmarks to choose from|The filter .* returned 0 benchmarks)'
  - name: incomplete
    match: '^\s*// \*{5} BenchmarkRunner: Start'
    unless: '^\s*// \*{5} BenchmarkRunner: End'
