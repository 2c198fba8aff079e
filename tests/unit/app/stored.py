"""Everything that a world has stored, as text to search."""

import io
import zipfile
import zlib

import boto3


def everything_stored(world):
    dynamodb = boto3.client("dynamodb")
    tables = [str(dynamodb.scan(TableName=name)["Items"]) for name in dynamodb.list_tables()["TableNames"]]
    objects = [
        bucket.get(key) for bucket in (world.services.uploads, world.services.derived) for key in bucket.keys("")
    ]
    return " ".join([*tables, *map(unpacked, objects)])


def unpacked(data):
    found = data.decode("latin-1").replace("\0", "")
    if data.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return found + " ".join(unpacked(archive.read(name)) for name in archive.namelist())
    start = -1
    while (start := data.find(b"\x78\x01", start + 1)) >= 0:
        try:
            found += zlib.decompressobj().decompress(data[start:]).decode("latin-1")
        except zlib.error:
            continue
    return found
