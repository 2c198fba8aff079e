import pytest

from clausegate.controller.relations.statements import as_fact, split_actions, split_statements


def test_repeats_and_scraps_are_not_checked():
    assert split_statements("Summary\nKeep logs. Thanks! Keep logs. Drop backups.") == ["Keep logs.", "Drop backups."]


def test_a_sentence_with_no_end_is_cut_without_losing_its_last_words():
    statements = split_statements(" ".join(f"word{n}" for n in range(2000)) + " drop backups")
    assert max(map(len, statements)) <= 500
    assert statements[-1].endswith("drop backups")


def test_joined_actions_are_also_checked_apart():
    assert split_actions("- To save money, we propose to repaint the staff canteen and stop testing old backups.") == [
        "repaint the staff canteen and stop testing old backups.",
        "repaint the staff canteen",
        "stop testing old backups.",
    ]


@pytest.mark.parametrize(
    ("action", "fact"),
    [
        ("Keep logs that are old.", "We will keep logs that are old."),
        ("Process claims weekly.", "We will process claims weekly."),
        ("Have managers sign.", "We will have managers sign."),
        ("Don't log in.", "We will not log in."),
        ("Admins share one account.", "Admins share one account."),
        ("Staff may work abroad.", "Staff may work abroad."),
        ("The team keeps logs.", "The team keeps logs."),
    ],
)
def test_only_a_command_is_given_a_subject(action, fact):
    assert as_fact(action) == fact
