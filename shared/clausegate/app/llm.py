"""The one chat that the sentinel and the controller share: the LLM client, behind the circuit breaker."""

import time
from functools import partial
from typing import TYPE_CHECKING

from clausegate.adapters.llm import open_chat
from clausegate.adapters.messaging import signal
from clausegate.app.telemetry import count, logger
from clausegate.core.assessments import BreakerOpenedSignal
from clausegate.core.ports import Chat
from clausegate.sentinel.breaker import BreakerState, GuardedChat

if TYPE_CHECKING:
    from clausegate.app.wiring import Services

FALLBACK_SECONDS = 45  # Of an invocation, kept back from the LLM so that the embedded tier can still finish.


def guarded_chat(services: "Services") -> Chat | None:
    def time_left() -> float:
        return services.deadline - time.monotonic() - FALLBACK_SECONDS

    chat = open_chat(services.settings, services.aws, seconds=services.settings.llm_seconds, time_left=time_left)
    if chat is None:
        return None
    config = services.sentinel_config.breaker
    return GuardedChat(
        chat, services.breaker_parameter, config=config, clock=time.time, on_open=partial(react, services)
    )


def react(services: "Services", state: BreakerState) -> None:
    """Tell operators that the breaker has opened. The work at hand goes on even if they cannot be told."""
    logger.warning("The LLM's circuit breaker opened", failures=state.failures)
    count("BreakerOpened")
    opened = BreakerOpenedSignal(failures=state.failures, open_seconds=services.sentinel_config.breaker.open_seconds)
    try:
        signal(services.aws, services.settings.event_bus, opened)
    except Exception:
        logger.exception("The breaker's event could not be sent")
