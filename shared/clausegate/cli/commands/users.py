"""`clausegate users`: who may use a collection in the team's console."""

from enum import StrEnum
from typing import Annotated, get_args

import typer

from clausegate.app.api.requests import validated
from clausegate.app.api.user_shapes import GrantRequest, RevokeRequest, UserView
from clausegate.cli.api.connection import CollectionOption, StackOption, connect
from clausegate.cli.output.terminal import JsonOption, emit, out, show_table, warn
from clausegate.core.users import Access

app = typer.Typer(help="List, add and remove the people who may use a collection in the team's console.")

Level = StrEnum("Level", get_args(Access))  # type: ignore[misc]  # Typer takes a list of choices only as an enum.
EmailArgument = Annotated[str, typer.Argument(metavar="EMAIL")]


@app.command("list")
def list_users(
    collection: CollectionOption = "default", stack: StackOption = None, as_json: JsonOption = False
) -> None:
    """List each person with their access."""
    with connect(stack, collection) as client:
        users = list(client.pages(UserView, f"/v1/users/{collection}"))
    if as_json:
        return emit(*users)
    rows = [(each.email, ", ".join(each.access), ", ".join(each.elsewhere)) for each in users]
    show_table(("Person", "Access", "Other collections"), rows, empty=f"Nobody has access to {collection}.")


@app.command()
def add(
    email: EmailArgument,
    access: Annotated[list[Level], typer.Option(help="Added to what they have. May be repeated.")],
    invite: Annotated[bool, typer.Option(help="Mail a temporary password. Not for your company's own sign-in.")] = True,
    collection: CollectionOption = "default",
    stack: StackOption = None,
    as_json: JsonOption = False,
) -> None:
    """Give a person access to a collection, and invite them if they have never signed in.

    Example: clausegate users add counsel@example.com --access reviewer --collection legal --stack clausegate
    """
    request = validated(GrantRequest, {"email": email, "access": list(map(str, access)), "invite": invite})
    with connect(stack, collection) as client:
        user = client.post(UserView, f"/v1/users/{collection}", request.model_dump())
    if user.console is None:
        warn(
            "The team's console is off, so nobody was invited. Deploy with EnableTeamConsole=true, and add them again."
        )
    if as_json:
        return emit(user)
    invited = " An invitation is on its way." if user.invited else ""
    where = f" They sign in at {user.console}" if user.console else ""
    out.print(f"{user.email} is {' and '.join(user.access)} in {collection}.{invited}{where}", soft_wrap=True)


@app.command()
def remove(
    email: EmailArgument,
    access: Annotated[list[Level] | None, typer.Option(help="Only this. May be repeated.")] = None,
    everywhere: Annotated[bool, typer.Option("--everywhere", help="In every collection.")] = False,
    collection: CollectionOption = "default",
    stack: StackOption = None,
    as_json: JsonOption = False,
) -> None:
    """Take a person's access away, from their next request. With none left anywhere, their sign-in is deleted."""
    request = validated(
        RevokeRequest, {"email": email, "access": list(map(str, access or ())), "everywhere": everywhere}
    )
    with connect(stack, collection) as client:
        user = client.post(UserView, f"/v1/users/{collection}/revoke", request.model_dump())
    if as_json:
        return emit(user)
    left = f"is still {' and '.join(user.access)} in" if user.access else "has no access to"
    others = (
        f" They still have access to {', '.join(user.elsewhere)}; --everywhere takes that too."
        if user.elsewhere
        else ""
    )
    out.print(f"{user.email} {left} {collection}.{others}", soft_wrap=True)
