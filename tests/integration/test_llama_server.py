"""The example llama-server, with the real server on loopback and ApacheBench."""
import pytest
from components import free_ports
from harness import ROOT, conda, is_alive, value


@pytest.fixture
def example(furlong):
    """Returns its flags. The server notes each start, and what the kernel says of it after each run."""
    furlong.execute(["/usr/bin/python3", ROOT / "tests/testbeds/tiny-gguf.py", "--tokenizer", "tiny.gguf"])
    server = conda("llama-9222", "llama.cpp=9222") / "llama-server"
    furlong.write("serve", f'#!/bin/sh\necho $$ >> starts.log\nexec {server} -t 1 "$@"')
    text = (ROOT / "examples/llama-server.yaml").read_text()
    text = text.replace('"ignore_eos"', '"grammar": "root ::= [a-z]+", "ignore_eos"')  # random weights give no UTF-8
    furlong.write("furlong.yaml", text + "conclude: grep VmHWM /proc/$(cat starts.log)/status > {out}/kernel\n")
    return ["--set", "model=tiny.gguf", "--set", "server=./serve", "--set", f"port={free_ports(1)}", "--set", "slots=1"]


def test_five_concurrencies_take_one_start_and_have_the_servers_memory(furlong, example):
    assert "service_peak_rss" in furlong("run", *example).out
    runs = furlong.runs()
    assert [run["cell"]["clients"] for run in runs] == ["1", "2", "4", "8", "16"]
    (server,) = furlong.lines("starts.log")
    assert not is_alive(server)
    for run in runs:
        kernels = int((furlong / "furlong.results" / run["logs"] / "out/kernel").read_text().split()[1]) * 1024
        assert value(run, "service_peak_rss") == pytest.approx(kernels, 0.1)
        assert value(run, "service_peak_rss") > 2 * value(run, "client_peak_rss")
    assert value(runs[-1], "service_cpu_time") > value(runs[0], "service_cpu_time")


def test_a_search_finds_the_most_load_within_a_latency_limit_with_one_start(furlong, example):
    # With one slot a request waits for those of all other clients, so each step is ten times as slow.
    text = (furlong / "furlong.yaml").read_text().replace("[1, 2, 4, 8, 16]", "[1, 10, 100]").replace("4 * ", "2 * ")
    furlong.write("furlong.yaml", text)
    furlong("run", *example, "-o", "first.results")
    latencies = [value(run, "latency") for run in furlong.runs("first.results")]
    furlong.write("starts.log", "")
    limit = (latencies[1] * latencies[2]) ** 0.5
    (found,) = furlong("tune", *example, "--largest", "clients", "--require", f"latency < {limit}ms",
                       "--format", "json").json["results"]
    tried = {int(run["cell"]["clients"]): value(run, "latency") for run in furlong.runs()}
    assert found["best"] == {"clients": str(max(clients for clients in tried if tried[clients] < limit))}
    assert len(furlong.lines("starts.log")) == 1 < len(tried)
    assert "service_peak_rss" in [each["metric"] for each in found["values"]]
