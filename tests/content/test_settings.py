import pytest
from content.helpers import load, only_problem, problems


@pytest.mark.parametrize(
    ("text", "name", "value"),
    [
        ('reset_at = "6:30"', "reset_at", "06:30"),
        ("reset_at = 23:00:00", "reset_at", "23:00"),
        ('week_starts = "Sunday"', "week_starts", "sunday"),
        ('timezone = "Asia/Shanghai"', "timezone", "Asia/Shanghai"),
        ('\ufeffbag = "host"\r\n', "bag", "host"),
        ('plugins = ["game.functions"]', "plugins", ("game.functions",)),
        ('[vars]\nrace = " elf"\nluck = 0.5\nvip = true', "vars", {"race": " elf", "luck": 0.5, "vip": True}),
    ],
)
def test_a_setting_is_read(tmp_path, text, name, value):
    assert getattr(load(tmp_path, {}, text).settings, name) == value


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("max_activ = 3", "did you mean max_active?"),
        ("[limit]", "did you mean limits?"),
        ("timers = 3", "under [limits]"),
        ("[limits]\nmax_active = 3", "above the first [section]"),
        ("[limits]\nseconds = nan", "limits.seconds"),
        ("limits.nesting = 61", "<= 60"),
        ("max_active = 0", ">= 1"),
        ("max_active = true", "such as 25"),
        ('bag_slots = "10"', "without quotes"),
        ('encoding = "gbk"', "[encoding]"),
        ('[encoding]\ntables = "chinese-ish"', "gbk"),
        ('reset_at = "24:00"', "23:59"),
        ('timezone = "Shanghai"', "did you mean Asia/Shanghai?"),
        ('timezone = "UTC+8"', "IANA"),
        ('week_starts = "mondy"', "did you mean monday?"),
        ('plugins = "game.functions"', '["mygame.functions"]'),
        (f"[vars]\ngold = {2**63}", "out of range"),
        ("[vars]\ngold = inf", "finite"),
        ("[vars]\ngold = [1]", "one number"),
        ('[vars]\nrace = "\\u0000"', "NUL"),
        ("[vars]\nmax_active = 3", "above the first [section]"),
        ("timezone = UTC", "quotes"),
    ],
)
def test_a_bad_setting_has_its_line_and_fix(tmp_path, text, words):
    problem = only_problem(tmp_path, {}, f"# Our world\n{text}\n")
    assert (problem.file, problem.line) == ("questengine.toml", 2 + text.count("\n"))
    assert words in str(problem)


def test_every_bad_setting_is_reported(tmp_path):
    found = problems(tmp_path, {}, 'bag = "sack"\n[limits]\ntimers = 0\noutbox = -1\n')
    assert [problem.line for problem in found] == [1, 3, 4]


def test_the_file_is_found_in_any_letter_case(tmp_path):
    (tmp_path / "QuestEngine.TOML").write_text("max_active = 3")
    assert load(tmp_path, {}).settings.max_active == 3


def test_a_file_that_an_editor_renamed_is_not_ignored(tmp_path):
    (tmp_path / "questengine.toml.txt").write_text("max_active = 3")
    assert only_problem(tmp_path, {}).help == "remove the .txt"
