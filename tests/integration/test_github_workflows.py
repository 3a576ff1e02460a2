"""The workflows in docs/ci.md, against the real actionlint."""
import re

from harness import ROOT, conda


def test_the_manuals_workflows_pass_actionlint(furlong):
    manual = (ROOT / "docs/ci.md").read_text()
    workflows = re.findall(r'^```yaml title="(.github/workflows/.+)"\n((?:.*\n)*?)```$', manual, re.M)
    assert len(workflows) == 2
    furlong.execute([conda("actionlint", "actionlint") / "actionlint", *[furlong.write(*each) for each in workflows]])


def test_a_push_updates_the_comment_of_an_earlier_one(furlong):
    manual = (ROOT / "docs/ci.md").read_text()
    script = re.search(r"^ +run: \|\n((?: {10}.*\n)+)", manual, re.M).group(1)
    furlong.write("bin/gh", '#!/bin/sh\nif [ "$2" = --paginate ]; then cat ids; else echo "$@" >> calls; fi\n')
    furlong.env.update(PATH=f"{furlong / 'bin'}:{furlong.env['PATH']}", RUNNER_TEMP=".", NUMBER="7",
                       GITHUB_REPOSITORY="me/project")
    for ids in ("", "41\n42\n"):
        furlong.write("ids", ids)
        furlong.sh(script)
    assert furlong.lines("calls") == ["pr comment 7 --body-file ./summary.md",
                                      "api --silent -X PATCH repos/me/project/issues/comments/42 -F body=@./summary.md"]
    assert "failed before furlong ran" in furlong.lines("summary.md")[0]
