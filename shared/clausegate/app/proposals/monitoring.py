"""Watching the sentinel: analyze a collection, adapt its thresholds, and react to the breaker."""

import time
from datetime import UTC, datetime

from clausegate.app.api.replies import BreakerView
from clausegate.app.api.requests import AdaptRequest
from clausegate.app.storage.locking import retried
from clausegate.app.wiring import Services
from clausegate.core.assessments import Stage, Tuning
from clausegate.core.proposals import Adaptation, Proposal, place
from clausegate.sentinel import monitoring
from clausegate.sentinel.breaker import BreakerState
from clausegate.sentinel.config import Terms


def analyze(services: Services, collection: str) -> monitoring.Analysis:
    return monitoring.analyze(services.records.query(Proposal, collection))


def terms_for(services: Services, collection: str, stage: Stage) -> Terms:
    return _terms(services, services.records.query(Adaptation, collection), stage)


@retried
def adapt(services: Services, collection: str, request: AdaptRequest, *, who: str) -> Adaptation:
    """Change a stage's weights or thresholds for later assessments, and record who changed what."""
    changes = request.tuning()
    earlier = services.records.query(Adaptation, collection)
    terms = _terms(services, earlier, request.stage)
    adaptation = Adaptation(
        collection=collection,
        id=place(len(earlier) + 1),
        stage=request.stage,
        changes=changes,
        before=Tuning(**{name: getattr(terms, name) for name, value in changes if value is not None}),
        changed_by=who,
        note=request.note,
    )
    services.records.save(adaptation)
    return adaptation


def show_breaker(services: Services) -> BreakerView:
    config, now = services.sentinel_config.breaker, time.time()
    state = BreakerState.parse(services.breaker_parameter.read(), now=now)
    probe_at = datetime.fromtimestamp(max(0, state.opened_at + config.open_seconds), UTC) if state.opened_at else None
    return BreakerView(state=state.position(config, now=now), failures=state.failures, probe_at=probe_at)


def reset_breaker(services: Services) -> BreakerView:
    services.breaker_parameter.write(BreakerState().model_dump_json())
    return show_breaker(services)


def _terms(services: Services, adaptations: list[Adaptation], stage: Stage) -> Terms:
    return services.sentinel_config.terms(stage, [each.changes for each in adaptations if each.stage == stage])
