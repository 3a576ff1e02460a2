"""The workflows in docs/ci.md, against the real actionlint."""
import re

from harness import ROOT, conda


def test_the_manuals_workflows_pass_actionlint(furlong):
    manual = (ROOT / "docs/ci.md").read_text()
    workflows = re.findall(r'^```yaml title="(.github/workflows/.+)"\n((?:.*\n)*?)```$', manual, re.M)
    assert len(workflows) == 2
    furlong.execute([conda("actionlint", "actionlint") / "actionlint", *[furlong.write(*each) for each in workflows]])
