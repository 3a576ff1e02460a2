# How much load does a server take within a latency limit, and with how much memory?
#   furlong run --set model=gemma.gguf
#   furlong tune --set model=gemma.gguf --largest clients --require 'latency < 2s'
vars: {model: , server: llama-server, port: 8080, slots: 4}
matrix:
  clients: [1, 2, 4, 8, 16]

service:
  run: "{server} -m {model} --host 127.0.0.1 --port {port} --parallel {slots}"
  ready: curl -fs http://127.0.0.1:{port}/health
  timeout: 20m
  reuse: true  # the model is loaded once, and not for each number of clients

prepare: >-
  echo '{"prompt": "Once upon a time", "n_predict": 64, "ignore_eos": true}' > {out}/request.json
run: ab -l -c {clients} -n $((4 * {clients})) -s 600 -p {out}/request.json -T application/json http://127.0.0.1:{port}/completion
read: ab
metrics:
  requests_per_second: {}
  latency: {}
  service_peak_rss: {}
report: {cols: metric, only: [metric=requests_per_second, metric=latency, metric=service_peak_rss]}
