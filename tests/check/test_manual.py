"""Run this file to bring the lists of codes in docs/check.md up to date."""

import re
from pathlib import Path

from questengine.tools.check import RULES, report

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "docs" / "check.md"
HEADING = "## Codes\n\n"


def current_page():
    checks = "".join(f"| `{r.code}` | {r.severity} | {r.summary} |\n" for r in report.rules() if r.find)
    loading = "".join(f"| `{r.code}` | {r.summary} |\n" for r in report.rules() if not r.find)
    return (
        f"{PAGE.read_text(encoding='utf-8').partition(HEADING)[0]}{HEADING}"
        f"| Code | Usually | Means |\n|---|---|---|\n{checks}\n"
        f"These errors stop the engine from opening the world:\n\n| Code | Means |\n|---|---|\n{loading}"
    )


def test_the_manual_lists_every_code():
    assert PAGE.read_text(encoding="utf-8") == current_page(), "run python tests/check/test_manual.py"


def test_every_code_that_loading_gives_can_be_explained():
    files = [
        file
        for folder in ("content", "script", "engine")
        for file in (ROOT / "questengine" / folder).glob("*.py")
    ]
    source = "".join(file.read_text(encoding="utf-8") for file in files)
    codes = set(
        re.findall(r'(?:Problem|problem|problem_at|file_error|report|refuse)\(\s*"([a-z-]+)"', source)
    )
    assert codes - set(RULES) == {"no-world"}


if __name__ == "__main__":
    PAGE.write_text(current_page(), encoding="utf-8")
