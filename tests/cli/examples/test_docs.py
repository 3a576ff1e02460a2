"""Runs the manual.

A block with title="NAME" is saved under that name. In a 'console' block each command must succeed, and the lines
below it must appear in its output in that order; where the block is marked 'varies', only the first holds.
"""
import re

import pytest
from harness import ROOT

PAGES = [ROOT / "README.md", ROOT / "ARCHITECTURE.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(\w.*)\n((?:.*\n)*?)```$", page.read_text(), re.M)


@pytest.mark.parametrize("page", [page for page in PAGES if "```console" in page.read_text()], ids=lambda p: p.name)
def test_examples(furlong, page):
    (furlong / "examples").symlink_to(ROOT / "examples")
    for info, body in blocks(page):
        if title := re.search(r'title="(.+)"', info):
            furlong.write(title[1], body)
        for step in re.split(r"^\$ ", body, flags=re.M)[1:] if info.startswith("console") else []:
            command, *expected = step.replace("\\\n", "").splitlines()
            printed = furlong.sh(f"exec 2>&1; set +e; {command}").out
            rest = iter(printed.splitlines())
            for line in [] if "varies" in info else filter(None, expected):
                assert line in rest, f"$ {command}\n{printed}"


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.name)
def test_links(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`\n]*`", "", page.read_text())):
        target = page.parent / file if file else page
        assert target.exists(), file
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.M) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
