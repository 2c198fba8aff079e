"""The one chat that the sentinel and the controller share: the LLM client, behind the circuit breaker."""

import time

from clausegate.adapters.aws import Aws
from clausegate.adapters.messaging import signal
from clausegate.app.telemetry import count, logger
from clausegate.core.assessments import BreakerOpenedSignal
from clausegate.core.ports import Chat
from clausegate.sentinel.breaker import BreakerState, GuardedChat, Shared
from clausegate.sentinel.config import BreakerConfig


def behind_breaker(chat: Chat, state: Shared, config: BreakerConfig, *, aws: Aws, event_bus: str) -> Chat:
    def announce(opened: BreakerState) -> None:
        """Tell operators. The work at hand goes on even if they cannot be told."""
        logger.warning("The LLM's circuit breaker opened", failures=opened.failures)
        count("BreakerOpened")
        try:
            signal(aws, event_bus, BreakerOpenedSignal(failures=opened.failures, open_seconds=config.open_seconds))
        except Exception:
            logger.exception("The breaker's event could not be sent")

    return GuardedChat(chat, state, config=config, clock=time.time, on_open=announce)
