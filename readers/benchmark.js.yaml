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
  # After the name come the error's enumerable members, of which a plain Error has none. Such a line is taken for a
  # heading only if it opens a run of results: some follow it, and the line above is neither a result nor its like.
  - name: benchmark_error
    match: '(runs? sampled\) *|\S: )\n.*\S: $|^.*\S: $[^%]*\z|^.*\S: (errno|code|generatedMessage): .*'
