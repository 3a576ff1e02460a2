"""{model.{backend}}: a placeholder that chooses a field."""
import pytest
from harness import AWKWARD


def campaign(furlong, run, backends=("rocm", "cpu"), rocm="r.gguf", **settings):
    furlong.campaign(matrix={"model": [{"name": "m", "rocm": rocm, "cpu": "c.gguf"}], "backend": list(backends)},
                     run=run, **settings)


def test_an_axis_or_a_variable_chooses_the_field(furlong):
    campaign(furlong, "echo {model.{backend}} '{model.{backend.name}}' {model.{v}} {{model.{backend}}} >> seen",
             vars={"v": "cpu"})
    furlong("run")
    assert set(furlong.lines("seen")) == {"c.gguf c.gguf c.gguf {model.{backend}}",
                                          "r.gguf r.gguf c.gguf {model.{backend}}"}


@pytest.mark.parametrize("text", [*filter(None, AWKWARD), "{backend}"])
def test_the_value_stays_data(furlong, text):
    campaign(furlong, "printf %s {model.{backend}} > seen", ["rocm"], text)
    furlong("run")
    assert (furlong / "seen").read_text() == text


@pytest.mark.parametrize("run, settings, error", [
    ("echo {model.{backend}}", {}, "backend=vulkan has no {model.vulkan}"),
    ("echo {model.{backnd}}", {}, "unknown placeholder {backnd}"),
    ("echo {model.{round}}", {}, "{round} cannot choose a field"),
    ("true", {"setup": "echo {model.{backend}}", "compare": "backend"}, "runs once for all values of 'backend'")])
def test_a_field_that_cannot_be_chosen(furlong, run, settings, error):
    campaign(furlong, run, ["rocm", "vulkan"], **settings)
    assert error in furlong.refusal("plan")
