"""Records in DynamoDB, through pynamodb.

Every table has the same attributes, and a record's fields are JSON in `body`. Every read is consistent,
except a list by time, and every write is conditional on the revision that was read.
"""

import base64
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from pynamodb.attributes import NumberAttribute, UnicodeAttribute
from pynamodb.connection import Connection
from pynamodb.exceptions import DoesNotExist, PynamoDBException
from pynamodb.expressions.condition import Condition
from pynamodb.indexes import AllProjection, GlobalSecondaryIndex
from pynamodb.models import Model
from pynamodb.transactions import TransactWrite

from clausegate.adapters.aws import Aws
from clausegate.core.errors import BusyError, ClausegateError, InvalidInputError
from clausegate.core.records import FORMAT_VERSION, Record, ResultPage

R = TypeVar("R", bound=Record)
COUNTERS = "collections"
_TRY_AGAIN = {
    "ConditionalCheckFailedException",
    "TransactionConflictException",
    "TransactionInProgressException",
    "ProvisionedThroughputExceededException",
    "ThrottlingException",
    "RequestLimitExceeded",
}
_CANCELLED_TRY_AGAIN = {
    "ConditionalCheckFailed",
    "TransactionConflict",
    "ThrottlingError",
    "ProvisionedThroughputExceeded",
}


class Item(Model):
    pk = UnicodeAttribute(hash_key=True)
    sk = UnicodeAttribute(range_key=True)
    revision = NumberAttribute(default=0)  # A counter is a row that has only this.
    format = NumberAttribute(default=FORMAT_VERSION)
    created_at = UnicodeAttribute(null=True)
    body = UnicodeAttribute(null=True)


class Records:
    def __init__(self, aws: Aws, *, prefix: str) -> None:
        self._aws = aws
        self._prefix = prefix
        self._models: dict[str, type[Item]] = {}

    def get(self, kind: type[R], partition: str, record_id: str) -> R | None:
        row = self._row(kind.table, partition, record_id)
        return None if row is None else _record(kind, row)

    def query(self, kind: type[R], partition: str) -> list[R]:
        return list(self.each(kind, partition))

    def each(self, kind: type[R], partition: str) -> Iterator[R]:
        """Go through a partition that may not fit in memory."""
        with _translated():
            yield from (_record(kind, row) for row in self._model(kind.table).query(partition, consistent_read=True))

    def last(
        self, kind: type[R], partition: str, *, above: str = "", prefix: str = "", limit: int | None = None
    ) -> list[R]:
        """Give rows from the highest id down: those `above` an id, or those whose id has a `prefix`."""
        wanted = Item.sk > above if above else Item.sk.startswith(prefix)
        with _translated():
            model = self._model(kind.table)
            rows = model.query(partition, wanted, limit=limit, scan_index_forward=False, consistent_read=True)
            return [_record(kind, row) for row in rows]

    def scan(self, kind: type[R]) -> Iterator[R]:
        """Go through every collection's rows. Only housekeeping may."""
        with _translated():
            yield from (_record(kind, row) for row in self._model(kind.table).scan(consistent_read=True))

    def page(
        self,
        kind: type[R],
        partition: str,
        *,
        limit: int,
        cursor: str | None = None,
        by_time: bool = False,
        prefix: str | None = None,
    ) -> ResultPage[R]:
        """Give one page, by id or newest first. The index by time can lag by a moment.

        With the `prefix` of an id, only those rows are read, and they come by id.
        """
        by_time, wanted = by_time and not prefix, Item.sk.startswith(prefix) if prefix else None
        model: Any = self._model(kind.table)
        start = _read_cursor(cursor, partition, by_time=by_time) if cursor else None
        with _translated():
            if by_time:
                rows = model.by_time.query(partition, limit=limit, last_evaluated_key=start, scan_index_forward=False)
            else:
                rows = model.query(partition, wanted, limit=limit, last_evaluated_key=start, consistent_read=True)
            items = [_record(kind, row) for row in rows]
        return ResultPage(items=items, next=_write_cursor(rows.last_evaluated_key))

    def save(self, *records: Record, delete: Sequence[Record] = (), unchanged: Sequence[Record] = ()) -> None:
        """Write all of it or none. Raise `BusyError` if any of these rows, or of `unchanged`, is not as it was read."""
        rows = [self._to_row(record) for record in records]
        with _translated():
            if len(rows) == 1 and not delete and not unchanged:
                rows[0].save(condition=_unchanged(records[0]))
            else:
                with TransactWrite(connection=self._share(Connection())) as transaction:
                    for record, row in zip(records, rows, strict=True):
                        transaction.save(row, condition=_unchanged(record))
                    for record in delete:
                        transaction.delete(self._model(record.table)(record.partition, record.id))
                    for record in unchanged:
                        model = self._model(record.table)
                        transaction.condition_check(model, record.partition, record.id, condition=_unchanged(record))
        for record in records:
            record.revision += 1

    def delete(self, kind: type[Record], partition: str, record_id: str) -> None:
        with _translated():
            self._model(kind.table)(partition, record_id).delete()

    def last_number(self, collection: str, counter: str) -> int:
        row = self._row(COUNTERS, collection, counter)
        return int(row.revision) if row else 0

    def take_number(self, collection: str, counter: str) -> int:
        """Give a number that is higher than any given before."""
        row = self._model(COUNTERS)(collection, counter)
        with _translated():
            row.update([Item.revision.add(1), Item.format.set(FORMAT_VERSION)])
        return int(row.revision)

    def _row(self, table: str, partition: str, record_id: str) -> Item | None:
        with _translated():
            try:
                return self._model(table).get(partition, record_id, consistent_read=True)
            except DoesNotExist:
                return None

    def _to_row(self, record: Record) -> Item:
        return self._model(record.table)(
            record.partition,
            record.id,
            revision=record.revision + 1,
            created_at=record.created_at.isoformat(timespec="microseconds") if record.listed else None,
            body=record.model_dump_json(),
        )

    def _model(self, table: str) -> type[Item]:
        if table not in self._models:

            class ByTime(GlobalSecondaryIndex[Item]):
                class Meta:
                    index_name = "by_time"
                    projection = AllProjection()

                pk = UnicodeAttribute(hash_key=True)
                created_at = UnicodeAttribute(range_key=True)

            class Table(Item):
                class Meta:
                    table_name = f"{self._prefix}-{table}"

                by_time = ByTime()

            self._share(Table._get_connection().connection)
            self._models[table] = Table
        return self._models[table]

    def _share(self, connection: Connection) -> Connection:
        # Left alone, pynamodb builds a session and a client for each table, which a cold start pays for.
        connection._client = self._aws.client("dynamodb")
        return connection


def _record(kind: type[R], row: Item) -> R:
    if row.format > FORMAT_VERSION:
        raise ClausegateError(f"A row of {kind.table} has format {row.format}, from a newer Clausegate. Upgrade.")
    record = kind.model_validate_json(row.body)
    record.revision = int(row.revision)
    return record


def _unchanged(record: Record) -> Condition:
    return Item.revision == record.revision if record.revision else Item.pk.does_not_exist()


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except PynamoDBException as error:
        reasons = {reason.code for reason in getattr(error, "cancellation_reasons", ()) if reason}
        if error.cause_response_code in _TRY_AGAIN or (reasons and reasons <= _CANCELLED_TRY_AGAIN):
            raise BusyError("The store is busy. Try again.") from error
        raise


def _write_cursor(key: dict[str, dict[str, str]] | None) -> str | None:
    if not key:
        return None
    place = {name: value["S"] for name, value in key.items() if name != "pk"}
    return base64.urlsafe_b64encode(json.dumps(place).encode()).decode().rstrip("=")


def _read_cursor(cursor: str, partition: str, *, by_time: bool) -> dict[str, dict[str, str]]:
    """The partition is never taken from a cursor, so a cursor cannot lead into another collection."""
    try:
        place = json.loads(base64.urlsafe_b64decode(cursor + "=="))
        key = {name: place[name] for name in (("sk", "created_at") if by_time else ("sk",))}
        if not all(isinstance(value, str) and 0 < len(value.encode()) <= 1024 for value in key.values()):
            raise ValueError
    except (ValueError, KeyError, TypeError) as error:
        raise InvalidInputError("The cursor is not one that this list gave.") from error
    return {name: {"S": value} for name, value in {**key, "pk": partition}.items()}
