"""The examples that `--explain` shows."""

from itertools import zip_longest

import pytest

from questengine.tools.check import RULES

WITH_EXAMPLES = pytest.mark.parametrize("rule", [r for r in RULES.values() if r.bad], ids=lambda r: r.code)


@WITH_EXAMPLES
def test_the_good_example_has_no_problems(check, rule):
    assert check(files={**rule.beside, rule.file: rule.good}) == []


@WITH_EXAMPLES
def test_the_bad_example_has_just_its_problem_on_the_line_that_differs(check, rule):
    pairs = enumerate(zip_longest(rule.bad.splitlines(), rule.good.splitlines()), 1)
    line = next(number for number, (bad, good) in pairs if bad != good)
    problems = check(files={**rule.beside, rule.file: rule.bad})
    assert [(p.code, p.severity, p.file, p.line) for p in problems] == [
        (rule.code, rule.severity, rule.file, line)
    ]
    assert problems[0].help or rule.find is None
