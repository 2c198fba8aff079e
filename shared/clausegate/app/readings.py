"""Opening the stored reading of an upload."""

from clausegate.app.keys import reading_key
from clausegate.app.wiring import Services
from clausegate.core.errors import NotFoundError
from clausegate.core.reading import Reading


def load_reading(services: Services, collection: str, *, name: str, version: str, reader: str) -> Reading:
    data = services.derived.get(reading_key(collection, version, name=name, reader=reader))
    if data is None:
        raise NotFoundError(f"The text of this version of {name!r} is not stored.")
    return Reading.from_json(data)
