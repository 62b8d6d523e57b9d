"""The manual's examples run, its links lead somewhere, and its command reference is current."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import update_commands
from markdown_it import MarkdownIt

from pqbench.experiments.migration.building import build_bridge

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
BESIDE_THE_CODE = (".", "csrc", "peers", "paper/templates", "pqbench/experiments")
PAGES = [*sorted(DOCS.glob("*.md")), *(ROOT / folder / "README.md" for folder in BESIDE_THE_CODE)]


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text())


@pytest.mark.parametrize("name", ["reproduce", "is-my-code-faster", "migration-cost"])
def test_the_commands_of_a_worked_example_run(name, toolchain, tmp_path):
    if reason := toolchain.cannot_run("avx2"):
        pytest.skip(reason)
    if name == "migration-cost" and build_bridge(toolchain.compiler)[1]:
        pytest.skip("OpenSSL's headers are missing")
    blocks = (token.content for token in tokens(DOCS / f"{name}.md") if token.info == "console")
    commands = re.findall(r"^\$ (.*)", "".join(blocks), re.MULTILINE)
    assert commands
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    for role in ("AUTHOR", "COMMITTER"):
        environment |= {f"GIT_{role}_NAME": "reader", f"GIT_{role}_EMAIL": "reader@example.org"}
    for command in commands:
        done = subprocess.run(
            ["bash", "-c", command], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"


def test_the_example_of_statistics():
    outcome = doctest.testfile(str(DOCS / "statistics.md"), module_relative=False, encoding="utf-8")
    assert outcome.failed == 0 < outcome.attempted


def test_the_command_reference_is_current():
    assert update_commands.PAGE.read_text() == update_commands.reference()


def anchors(page):
    found = tokens(page)
    titles = (found[at + 1].content for at, each in enumerate(found) if each.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def test_every_link_leads_somewhere():
    broken = []
    for page in PAGES:
        inline = (child for token in tokens(page) for child in token.children or [])
        for link in filter(None, (each.attrGet("href") or each.attrGet("src") for each in inline)):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if "://" not in link and not (
                target.exists() and (not anchor or anchor in anchors(target))
            ):
                broken.append(f"{page.relative_to(ROOT)}: {link}")
    assert not broken
