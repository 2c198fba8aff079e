"""What the routes for showing a source take and give."""

from typing import Literal

from pydantic import BaseModel, Field

from clausegate.core.documents import Folder


class PageRequest(BaseModel):
    document: str
    folder: Folder
    version: str
    reader: str
    number: int | None
    start: int | None
    end: int | None


class Mark(BaseModel):
    """A rectangle, in shares of the image's width and height from its top left."""

    left: float
    top: float
    right: float
    bottom: float


class PageView(BaseModel):
    """One page of a stored version. A file that is neither a PDF nor a picture has a `count` of 0, and no image."""

    count: int
    number: int | None = Field(None, description="Its place in the file, from 1.")
    label: str | None = Field(None, description="Its number as a viewer shows it, such as iv.")
    image: str | None = Field(None, description="In base64.")
    media_type: Literal["image/jpeg"] = "image/jpeg"
    width: int | None = None
    height: int | None = None
    quote_pages: list[int] = Field([], description="The pages that the span stands on.")
    marks: list[Mark] = Field([], description="The span on this page. Empty if its place is not certain.")


class QuotedCell(BaseModel):
    label: str
    value: str = Field(description="It begins or ends with … where the span cuts it.")


class QuotePart(BaseModel):
    """Prose, or rows of one table."""

    text: str = ""
    rows: list[list[QuotedCell]] = []
