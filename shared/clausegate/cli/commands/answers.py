"""`clausegate answers`: stored answers, and which of them have gone stale."""

from itertools import islice
from typing import Annotated

import typer

from clausegate.app.api.replies import Answer, AnswerSummary, AnyAnswer, Trail
from clausegate.cli.api.connection import CollectionOption, StackOption, connect
from clausegate.cli.output.citations import ClausePrinter, describe_change, describe_status, show_ending
from clausegate.cli.output.terminal import JsonOption, emit, out, safe, show_table
from clausegate.cli.requests import find_by_id
from clausegate.core.answers import Scores

app = typer.Typer(help="List and show stored answers.")
AnswerArgument = Annotated[str, typer.Argument(metavar="ANSWER_ID", help="An answer's id, or the start of it.")]


@app.command("list")
def list_answers(
    stale: Annotated[bool, typer.Option("--stale", help="Only those with a quote that is gone.")] = False,
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the newest.")] = None,
    collection: CollectionOption = "default",
    stack: StackOption = None,
    as_json: JsonOption = False,
) -> None:
    """List answers, newest first."""
    with connect(stack, collection) as client:
        answers = list(islice(client.pages(AnswerSummary, "answers", stale=stale or None), limit))
    if as_json:
        return emit(*answers)
    rows = [
        (
            each.id[:8],
            each.created_at.date(),
            "stale" if each.stale else describe_status(each.status, unsure=each.unsure),
            each.question,
            " ".join(map(describe_change, each.changes)),
        )
        for each in answers
    ]
    show_table(
        ("Answer", "Asked", "Status", "Question", ""),
        rows,
        empty="No answer is stale." if stale else "There are no answers.",
    )


@app.command()
def show(
    answer: AnswerArgument,
    why: Annotated[bool, typer.Option("--why", help="Add the scores and the rejected drafts.")] = False,
    collection: CollectionOption = "default",
    stack: StackOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show a stored answer."""
    with connect(stack, collection) as client:
        path = f"answers/{find_by_id(client, 'answers', answer)}"
        found = client.get(AnyAnswer, path).root
        trail = client.get(Trail, f"{path}/trail") if why else None
    if as_json:
        return emit(dict(found) | ({"trail": trail} if trail else {}))
    if isinstance(found, Answer):
        out.print(safe(found.question), style="underline")
        ClausePrinter().show(found)
    show_ending(found)
    if found.error:
        out.print(safe(found.error), style="red")
    if trail:
        rows = [("clause", each.sub_query, _listed(each.scores)) for each in trail.clauses]
        rows += [("rejected", each.text, f"{each.reason} {_listed(each.scores)}") for each in trail.rejected]
        show_table(("", "", "Scores"), rows, empty="Nothing was scored.")


def _listed(scores: Scores) -> str:
    return ", ".join(f"{name} {score:.2f}" for name, score in scores if isinstance(score, float))
