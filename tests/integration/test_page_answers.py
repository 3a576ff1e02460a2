"""The page gives the answers of `furlong summary`, whatever a reader filters and ticks."""
import itertools
import json
import random
from urllib.parse import urlencode

import pytest
from harness import DATA, wait_until

ENVS = ["w", "x", "y", "7.2.4"]
READ = {"regex": r"test=(?P<test>\w+) rate=(?P<rate>[^;]+); delay=(?P<delay>\d+)(?: (?P<rate_samples>.+))?",
        "keys": "test"}
METRICS = {"rate": {"better": "higher"}, "delay": {"better": "lower"}}
FAILURES = [{"name": "gpu_hang", "match": "GPU Hang"}]


def log_of(chance, level):
    spreads = ["", " ± 1", " ± 1", " ± 40"]
    lines = [f"test={test} rate={level * chance.choice([100, 101, 104, 150])}{chance.choice(spreads)}"
             f"; delay={chance.choice([0, 50, 50, 70])}" for test in ("pp", "tg") if chance.random() < 0.9]
    return "\n".join(lines + ["GPU Hang"] * (not lines or chance.random() < 0.2)) + "\n"


def import_logs(furlong, chance):
    for model, size, env in itertools.product("abcdef", "12", ENVS):
        ub = chance.choice("88889") if model in "ab" else "8"
        if chance.random() < 0.85:
            furlong.write(f"logs/{model}_{size}_{env}_{ub}.log", log_of(chance, ord(model) - 96))
    furlong.campaign("r.yaml", read=READ, metrics=METRICS, failures=FAILURES)
    furlong("import", "logs", "--read", "r.yaml", "--name", "{model}_{size}_{env}_{ub}.log")
    return {"model": "abcdef", "size": "12", "ub": "88", "test": ["pp", "tg"], "metric": ["rate", "delay"]}


def import_sagging_logs(furlong, chance):
    for model, env in itertools.product("abcdef", ENVS):
        rate = 100 + 6 * ENVS.index(env) + chance.randrange(3)
        furlong.write(f"logs/{model}_{env}.log", f"test=pp rate={rate} ± 1; delay=5 100 {chance.choice([100, 97, 90])}")
    furlong.campaign("r.yaml", read=READ, metrics=METRICS)
    furlong("import", "logs", "--read", "r.yaml", "--name", "{model}_{env}.log")
    return {"model": "abcdef"}


def run_rounds(furlong, chance):
    for model, env in itertools.product("abc", ENVS):
        level, hangs = chance.choice([100, 101, 104, 150]), chance.choice([[], [], [], [3], range(1, 14)])
        for number in range(1, 14):
            lines = [f"test={test} rate={level + chance.randrange(5)}; delay=5" for test in ("pp", "tg")]
            furlong.write(f"logs/{model}_{env}_{number}", "\n".join(lines + ["GPU Hang"] * (number in hangs)))
    furlong.campaign(matrix={"model": list("abc"), "env": ENVS}, compare="env", rounds=13, read=READ, metrics=METRICS,
                     failures=FAILURES, run="cat logs/{model}_{env}_{round}")
    furlong("run", status=None)
    return {"model": "abc", "test": ["pp", "tg"]}


def go_to(page, filters, hidden):
    view = [(f"key.{key}", value) for key, value in filters.items()]
    view += [("hide", json.dumps(keys, separators=",:", sort_keys=True)) for keys in hidden]
    script = "history.pushState(null, '', arguments[0]); dispatchEvent(new PopStateEvent('popstate'))"
    page.browser.execute_script(script, "#" + urlencode(view))


def assert_same_answer(page, furlong, *flags):
    found = furlong("summary", *flags, "--format", "json").json
    headline = furlong("summary", *flags).out.splitlines()[0].removesuffix(" Name the rivals with --cols.")
    assert page.texts("#headline") == [headline], flags
    scores = [f"{rank['score']:.3f}" for rank in found["ranking"] if rank["score"] is not None]
    assert page.texts(".ranking b") == scores, flags
    return found


@pytest.mark.parametrize("make, seed", [(import_logs, 1), (import_logs, 2), (import_logs, 3), (run_rounds, 4),
                                        (import_sagging_logs, 5)])
def test_random_filters_and_ticks(page, furlong, make, seed):
    chance = random.Random(seed)
    keys = make(furlong, chance)
    page.open(furlong, "--cols", "env")
    outcomes = set()
    for _ in range(40):
        filters = {key: chance.choice(values) for key, values in keys.items() if chance.random() < 0.45}
        ticked = [env for env in ENVS if chance.random() < 0.75] or ENVS
        go_to(page, filters, [{"env": env} for env in ENVS if env not in ticked])
        flags = ["--cols", "env", *(word for term in [*filters.items(), *(("env", env) for env in ticked)]
                                    for word in ("--only", "=".join(term)))]
        found = assert_same_answer(page, furlong, *flags)
        outcomes |= {each["outcome"] for each in found["outcomes"]}
        tables = furlong("report", *flags, "--format", "json").json["tables"]
        leads = [row["winner"]["outcome"] for table in tables for row in table["rows"] if row["winner"]]
        assert "".join(page.texts("#tables td")).count("★") == leads.count("winner"), flags
    assert outcomes >= ({"winner", "leader"} if make is import_sagging_logs else {"winner", "tie", "sole"})


def test_the_filters_of_a_real_sweep(page, furlong):
    furlong("import", DATA / "llama-bench/matrix", "--name",
            "{model}__{env}[__hblt{hblt=1}][__fa{fa=0}][__longctx{depth}].log")
    page.open(furlong, "--cols", "env,hblt")
    for key, value in [("model", "Llama-4-Scout-17B-16E-Instruct-Q6_K"), ("backend", "Vulkan"), ("test", "tg128"),
                       ("quantisation", "BF16"), ("build", "31df4608 (7038)")]:
        go_to(page, {key: value}, [])
        assert_same_answer(page, furlong, "--cols", "env,hblt", "--only", f"{key}={value}")
    go_to(page, {"backend": "Vulkan"}, [])
    assert "rocm" not in " ".join(page.texts("#headline, #overview, #tables"))

    go_to(page, {}, [])
    page.choose("key.model", "GLM-4.5-Air-UD-Q6_K_XL")
    page.all("#tick-all")[0].click()
    for name in ("rocm7_rc hblt=1", "rocm7_rc-rocwmma hblt=1"):
        page.all("fieldset label")[page.texts("fieldset label").index(name)].click()
    wait_until(lambda: len(page.all(".ranking b")) == 2)
    assert_same_answer(page, furlong, "--cols", "env,hblt", "--only", "model=GLM-4.5-Air-UD-Q6_K_XL",
                       "--only", "hblt=1", "--only", "env=rocm7_rc", "--only", "env=rocm7_rc-rocwmma")
    assert "9.2% ahead" in page.texts("#headline")[0]


def test_curves_come_first_with_short_labels_and_the_settings_of_each_column(page, furlong):
    furlong("import", DATA / "llama-bench/curves", "--name",
            "{model}__llama-{backend}__curve-{phase}__fa1__ub{ub}.jsonl")
    page.open(furlong, "--cols", "backend")
    assert page.texts("#headline")[0].startswith("No winner") and not page.all(".ranking b")
    assert "★" not in page.texts("#content")[0]
    page.open(furlong, "--cols", "backend", "--best-of", "ub")
    assert_same_answer(page, furlong, "--cols", "backend", "--best-of", "ub")
    assert page.all("#content > section")[0].get_attribute("id") == "charts" and page.all("#charts polyline")
    assert max(map(len, page.texts("#tables tbody th"))) < 70 and "ub=2048" in page.texts("#tables td")[0]
    columns = page.texts("#columns tbody tr")
    assert len(columns) == 5 and all("build " in text and "ub " in text and "model_" not in text for text in columns)
    assert not page.all("#tradeoff") and "model:" not in " ".join(page.texts(".effects"))
