"""The JSON schema of campaign files, against a real validator."""
import json
import re

import jsonschema
import pytest
import yaml
from harness import EXAMPLES, ROOT


@pytest.fixture
def schema(furlong):
    return json.loads(furlong("generate", "schema").out)


def test_the_schema_takes_the_examples_the_manual_and_the_built_in_readers(schema):
    texts = [path.read_text() for path in EXAMPLES.glob("*.yaml")]
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        texts += re.findall(r'^```yaml title="\w+\.yaml"\n((?:.*\n)*?)```$', page.read_text(), re.M)
    documents = [yaml.safe_load(text) for text in texts]
    for path in (ROOT / "readers").glob("*.yaml"):
        documents.append({k: v for k, v in yaml.safe_load(path.read_text()).items() if k in schema["properties"]})
    assert len(documents) > 30
    for document in documents:
        jsonschema.validate(document, schema)


@pytest.mark.parametrize("slip", [{"timout": "1s"}, {"timeout": 90}, {"rounds": "many"}, {"inside": {"podmn": "a"}},
                                  {"benchmarks": {"a": {"budget": "1s"}}}, {"metrics": {"a": {"better": "more"}}}])
def test_the_schema_refuses_what_furlong_refuses(furlong, schema, slip):
    furlong.campaign(run="true", **slip)
    furlong.refusal("plan")
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"run": "true", **slip}, schema)


def test_the_schema_has_every_setting(furlong, schema):
    furlong.campaign(zzzzzzzzzzzz=1)
    assert set(furlong.refusal("plan").partition("known: ")[2].strip().split(", ")) == set(schema["properties"])
