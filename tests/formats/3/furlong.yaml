# The folder beside this file was made by 'run', first with 'ms: 11' and then as it stands, and by importing one log.
matrix:
  side: [{name: old, ms: 10}, {name: new, ms: 12}, {name: broken, ms: none}]
run: echo size 64 took {side.ms} ms; test {side} != broken
read: {regex: 'size (?P<size>\d+) took (?P<time>\d+ ms)', keys: size}
baseline: {side: old}
rounds: 8
