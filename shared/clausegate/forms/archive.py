"""Writing an Office file again with some parts changed. Every other part is copied as it is."""

import io
import zipfile
from collections.abc import Mapping

from lxml import etree

from clausegate.reading.package import Element, Package


class Archive:
    def __init__(self, package: Package) -> None:
        self._members = package.members
        self._contents = {name: package.read(name) for name in package.members}

    def with_parts(self, changed: Mapping[str, Element]) -> bytes:
        output = io.BytesIO()
        with zipfile.ZipFile(output, "w") as archive:
            for name, member in self._members.items():
                data = self._contents[name]
                if name in changed:
                    data = etree.tostring(changed[name], xml_declaration=True, encoding="UTF-8", standalone=True)
                archive.writestr(zipfile.ZipInfo(member.filename, member.date_time), data, member.compress_type)
        return output.getvalue()
