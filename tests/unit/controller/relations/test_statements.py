from clausegate.controller.relations.statements import split_actions, split_statements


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
