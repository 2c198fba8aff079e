"""The gate: was this document read well enough to rely on? `measure` finds the facts, `check_confidence` decides."""

from clausegate.gate.config import GateConfig, Thresholds
from clausegate.gate.decide import GateDecision, check_confidence, reject_unreadable
from clausegate.gate.measurement import GATE_FINGERPRINT, Measurement, measure
from clausegate.gate.records import TableRecord
from clausegate.gate.requirements import Requirement, iter_requirements
from clausegate.gate.state import Entity, EvalReport, GateState, SchemaField, SchemaMap

__all__ = [
    "GATE_FINGERPRINT",
    "Entity",
    "EvalReport",
    "GateConfig",
    "GateDecision",
    "GateState",
    "Measurement",
    "Requirement",
    "SchemaField",
    "SchemaMap",
    "TableRecord",
    "Thresholds",
    "check_confidence",
    "iter_requirements",
    "measure",
    "reject_unreadable",
]
