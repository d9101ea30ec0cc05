import pytest
from explore.planted import PLANTED


def steps(finding):
    lines = finding.scenario.splitlines()
    return [line for line in lines if not line.startswith(("#", "expect", "player"))]


@pytest.mark.parametrize("name", PLANTED)
def test_a_planted_fault_is_found_with_its_shortest_scenario(found, name):
    planted = PLANTED[name]
    findings = found(*planted.files(mended=False))
    assert [(each.problem.code, each.problem.quest) for each in findings] == [planted[:2]]
    assert sorted(steps(findings[0])) == sorted(planted.steps)


@pytest.mark.parametrize("name", PLANTED)
def test_the_mended_world_has_no_findings(found, name):
    assert found(*PLANTED[name].files(mended=True)) == []
