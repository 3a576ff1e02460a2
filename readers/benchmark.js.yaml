about: Benchmark.js, as the line that String(event.target) gives
aliases: [benchmarkjs]
detect:
  - ' x [\d,.]+ ops/sec \S+% \(\d+ runs? sampled\)'

read:
  regex: '^[ \t]*(?P<test>\S.*) x (?P<throughput>\d[\d,]*(?:\.\d+)?) ops/sec (?:±|\+/-|[^\s\d]{1,2})[\d.]+% \((?P<throughput_n>\d+) runs? sampled\) *$'
  result_line: ' ops/sec|runs? sampled'
  keys: [test]
  same_keys: numbered
  decimal: .

metrics:
  throughput: {unit: ops/s, better: higher}

failures:
  # After the name come the error's enumerable members, of which a plain Error has none.
  - name: benchmark_error
    match: '^.*\S: $|^.*\S: (errno|code|generatedMessage): .*'
