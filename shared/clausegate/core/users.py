"""The people who may sign in to the team's console."""

from typing import ClassVar, Literal

from clausegate.core.records import Record

Access = Literal["asker", "uploader", "reviewer"]
USERS = "#users"  # No collection can have this name.


class User(Record):
    """One row holds all of a person's access, so one read decides a request. Its id is their address in lower case."""

    table: ClassVar[str] = "collections"

    collection: str = USERS
    access: dict[str, list[Access]] = {}  # By collection.
