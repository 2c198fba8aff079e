"""Read one file and put it through the gate. This needs no stack and no models."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict

from clausegate import gate
from clausegate.adapters.bundle import load_config
from clausegate.adapters.ocr import recognise
from clausegate.core.errors import UnreadableError
from clausegate.core.scans import Ocr
from clausegate.gate import EvalReport, GateConfig, GateDecision, GateState, Requirement, SchemaMap, TableRecord
from clausegate.reading import read


class Atomized(BaseModel):
    """All that reading and the gate found. An unreadable file has only its decision."""

    model_config = ConfigDict(frozen=True)

    document: str
    title: str = ""
    text: str = ""
    schema_map: SchemaMap | None = None
    eval_report: EvalReport | None = None
    gate_decision: GateDecision
    requirements: tuple[Requirement, ...] = ()
    records: tuple[TableRecord, ...] = ()
    notes: tuple[str, ...] = ()


def check_confidence(state: GateState | Mapping[str, Any], config: GateConfig | None = None) -> GateDecision:
    """Decide on a `schema_map` and an optional `eval_report`, by `config/gate.yaml` unless given other thresholds."""
    return gate.check_confidence(state, config or load_config("gate.yaml", GateConfig))


def atomize(data: bytes, *, name: str, ocr: Ocr | None = recognise) -> Atomized:
    """Read, measure and decide. A file that cannot be read is rejected with the cause."""
    config = load_config("gate.yaml", GateConfig)
    try:
        reading = read(data, name=name, ocr=ocr)
    except UnreadableError as error:
        return Atomized(document=name, gate_decision=gate.reject_unreadable(str(error), config))
    measured = gate.measure(reading)
    return Atomized(
        document=name,
        title=reading.title,
        text=reading.text,
        schema_map=measured.schema_map,
        eval_report=measured.eval_report,
        gate_decision=gate.check_confidence(measured.state(), config),
        requirements=measured.requirements,
        records=measured.records,
        notes=reading.notes,
    )
