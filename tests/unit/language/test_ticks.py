import pytest

from clausegate.language.ticks import is_unticked, settle_squares


@pytest.mark.parametrize(
    ("line", "words", "unticked"),
    [
        ("☐ We sell data.", "We sell data.", True),
        ("☒ We hold it. ☐ We sell it.", "We sell it.", True),
        ("☒ We hold it. ☐ We sell it.", "We hold it.", False),
        ("We sell customer data ☐", "We sell", True),
        ("Kept for 30 days ☐ 60 days ☒", "30 days", True),
        ("Kept for 30 days ☐ 60 days ☒", "60 days", False),
        ("[ ] We sell data.", "We sell data.", True),
        ("Notice is given within [ ] days of the breach.", "Notice is given within [ ] days of the breach.", False),
        ("❑ Staff must lock screens.", "Staff must lock screens.", False),
    ],
)
def test_words_belong_to_their_own_box(line, words, unticked):
    start = line.index(words)
    assert is_unticked(line, (0, len(line)), (start, start + len(words))) is unticked


def test_a_square_is_a_bullet_unless_another_is_ticked():
    assert [settle_squares(text) for text in ("❑ A ❑ B", "☑ A ❑ B")] == ["❑ A ❑ B", "☒ A ☐ B"]
