from tests.unit.app.conftest import world  # noqa: F401


def test_a_warm_function_cites_nothing_of_ten_paragraphs_that_two_replaced(world):  # noqa: F811
    rules = [f"The form numbered {n} is kept in the archive for {n + 20} years." for n in range(10)]
    asked = "How long is the form numbered 9 kept?"
    world.ingest("a.md", "\n\n".join(rules))
    assert "29 years" in world.ask(asked)["response"]
    world.ingest("a.md", "\n\n".join(rules[:2]))
    answer = str(world.ask(asked))
    assert [rule for rule in rules if rule in answer] == rules[:2]
