# Runs FBGEMM's benchmark once for each line of a file, and gives the time-weighted mean bandwidth of each pass:
#   furlong run --set base='python split_table_batched_embeddings_benchmark.py' --set file=batch_input.txt
vars:
  base:                     # the command that each line gives arguments to
  file: batch_input.txt

matrix:
  command: {lines: "{file}"}
run: "{base...} {command...}"

read:
  use: fbgemm
  expect: [forward_bandwidth, '*backward_bandwidth']  # a run that lacks either pass has failed
report:
  cols: metric
  # Some versions time the backward pass only together with the forward one.
  only: {metric: [forward_bandwidth, '*backward_bandwidth']}
