"""One page of a stored version, as a picture. This needs the reading layer, which the API's function lacks."""

from base64 import b64encode
from functools import partial

from clausegate.app.api.page_shapes import Mark, PageRequest, PageView
from clausegate.app.storage.finding import find_document
from clausegate.app.storage.keys import file_key, reading_key
from clausegate.app.storage.readings import check_span, has_pages, version_reading
from clausegate.app.storage.scans import kept_scan
from clausegate.app.wiring import Services
from clausegate.core.errors import NotFoundError
from clausegate.reading.viewing import show_page


def page_view(services: Services, collection: str, request: PageRequest) -> PageView:
    document = find_document(services, collection, request.document, request.folder)
    reading = version_reading(services, document, version=request.version, reader=request.reader)
    quote = None if request.start is request.end is None else check_span(reading, request.start, request.end)
    if not has_pages(reading):
        return PageView(count=0)
    if (data := services.derived.get(file_key(collection, request.version))) is None:
        raise NotFoundError(f"This version of {document.name!r} is not stored.")
    key = reading_key(collection, request.version, name=document.name, reader=request.reader)
    page = show_page(data, reading, number=request.number, quote=quote, scans=partial(kept_scan, services.derived, key))
    return PageView(
        count=len(reading.pages),
        number=page.number,
        label=reading.pages[page.number - 1].label,
        image=b64encode(page.picture.data).decode(),
        width=page.picture.width,
        height=page.picture.height,
        quote_pages=page.quote_pages,
        marks=[Mark(**{side: round(at, 4) for side, at in box._asdict().items()}) for box in page.marks],
    )
