import pytest

from questengine.tools.words import value_of, word_of

VALUES = [
    12,
    -5,
    0,
    1.5,
    2**63 - 1,
    True,
    False,
    None,
    "12",
    "nil",
    "自由",
    [1, None],
    {300: {"a": 1}, "07": 2},
]


@pytest.mark.parametrize("value", VALUES)
def test_a_value_reads_back_as_it_is_shown(value):
    assert repr(value_of(word_of(value))) == repr(value)


@pytest.mark.parametrize(
    "word", ["", "Ada", "007", "1.", "1_000", "１２", "nan", "True", "{a", "[" * 100_000], ids=len
)
def test_anything_else_is_text(word):
    assert value_of(word) == word
