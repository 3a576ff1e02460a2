about: the Java Microbenchmark Harness, as its summary table, JSON or CSV
detect:
  - '^(\[\w+\])?\s*Benchmark +(\(\S+\) +)*Mode +(Cnt|Samples) +Score'
  - '^(\[\w+\] )?# JMH (version: )?\d'
  - '"jmhVersion"\s*:|"primaryMetric"\s*:'
  - '^"?Benchmark"?[,;]"?Mode"?[,;]"?Threads"?[,;]"?Samples'
  - '^No matching benchmarks\. Miss-spelled regexp|Another JMH instance might be running|/META-INF/BenchmarkList'

# Every format is brought to `benchmark` (with ":SECONDARY"), `mode`, `score` and `unit`. The score's error is half a
# 99.9% confidence interval and no standard deviation, so it is left out.
read:
  - either:
      - <<: &result
          keys: [test, mode, 'params*']
          decimal: .
          values: [value]
          facts: [package, threads]
          only: {metric: '?*'}
          except: {value: '', benchmark: '*:*'}
        json: output
        rows: .
        rename: {primaryMetric.score: score, primaryMetric.scoreUnit: unit, primaryMetric.rawData: samples}
        fields: &fields
          # The table shortens packages, so they are kept apart, and matter only where classes share a name.
          package: {text: '{benchmark}', replace: {'^((?:[a-z_]\w*\.)*)[^.:]+\..*|.+': '\1', '\.$': ''}}
          # Profilers' results and percentiles are metrics of their benchmark. A group's members are tests.
          test:
            text: '{benchmark}'
            replace: {'^(?:[a-z_]\w*\.)*([^.:]+\.)': '\1', ':.*(gc\.|p[01]\.\d).*': ''}
          metric:
            text: '{benchmark} {mode} {unit}'
            replace:
              # These profilers print times and percentiles that are not the benchmark's.
              '.*:[^\w\s]*(pauses|safepoints)[. ].*': '='
              '.*:.*gc\.alloc\.rate\.norm .*': =allocated_bytes
              '.*:.*gc\.alloc\.rate .*': =allocation_rate
              '.*:.*gc\.(count|time) .*': '=gc_\1'
              '.*:.*p0\.00 .*': =min
              '.*:.*p1\.00 .*': =max
              '.*:.*p0\.(\d+) .*': '=p\1'
              '^[^:]+(:\w+)? thrpt ops/\w+$': =throughput
              '^[^:]+(:\w+)? (avgt|sample|ss) ([num]?s|min|hr|day)(/op)?$': =time
              '^=|.+ .*': ''
          # Scores follow the JVM's locale. For tiny ones the table shows only a power of ten, which is no measurement.
          value: {text: '{score}', replace: {',': ., '^\S+ 0$': '0', '^\S+ 10.*': ''}}
          threads: '{threads}'
          # JMH's megabyte is 2^20 bytes.
          unit: {replace: {'^MB/sec$': MiB/s}}
      - <<: *result
        csv: output
        header: '^Benchmark,Mode,Threads,Samples'
        rename: {'param: *': 'params.*'}
        fields: *fields
      - <<: *result
        section: '^(?:\[\w+\])?\s*Benchmark +(?P<columns>(?:\(\S+\) +)*)Mode '
        regex: '^[ \t]*(?:\[\w+\])?[ \t]*(?P<benchmark>[^\s.]+\.\S+)(?P<params>.*?) +(?P<mode>thrpt|avgt|sample|ss) +(?:\d+ +)?(?P<score>-?\d+[.,]\d+|NaN|[^\s\d]+ (?:0|10\S+)) (?:.* )?(?P<unit>[a-zA-Z]\S*) *$'
        result_line: ' (thrpt|avgt|sample|ss) +(\d+ +)?\d+[.,]\d+ '
        ignore: [columns, params]
        fields:
          <<: *fields
          headings: {text: '{columns}', replace: {'\((\S+)\) *': 'params.\1  '}}
          cells: '{params}'
  - <<: *result
    json: output
    rows: 'secondaryMetrics.{secondary}'
    optional: true
    rename: {scoreUnit: unit}
    ignore: [secondary]
    fields:
      benchmark: '{benchmark}:{secondary}'
      <<: *fields

# Without a unit here, scores stay in the benchmark's own @OutputTimeUnit.
metrics:
  throughput: {better: higher}
  time: {better: lower}
  allocated_bytes: {unit: B/op, better: lower, zero_beside: allocation_rate}
  allocation_rate: {unit: MiB/s, better: neither}
  gc_count: {better: neither}
  gc_time: {unit: ms, better: neither, zero_beside: gc_count}
  min: &percentile {better: lower, judge: false}
  p50: *percentile
  p90: *percentile
  p95: *percentile
  p99: *percentile
  p999: *percentile
  p9999: *percentile
  max: *percentile

failures:
  - name: benchmark_error
    match: '<failure(: .*)?>$|Benchmark had encountered error|Benchmark caught the exception'
  - name: fork_failed
    match: '<forked VM failed with exit code|<failed to invoke the VM'
  - name: no_benchmarks
    match: 'No matching benchmarks\.|No benchmarks to run|Unable to find the resource: /META-INF/BenchmarkList'
  - name: locked
    match: 'ERROR: .*(Another JMH instance might be running|Unable to acquire the JMH lock)'
