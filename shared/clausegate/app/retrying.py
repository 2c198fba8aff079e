"""Reading, deciding and writing again when another writer got there first."""

import random
import time
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from clausegate.core.errors import BusyError

P = ParamSpec("P")
T = TypeVar("T")
ATTEMPTS = 12


def retried(work: Callable[P, T]) -> Callable[P, T]:
    """Run a function that reads before it writes until its write lands, for about five seconds."""

    @wraps(work)
    def run(*args: P.args, **kwargs: P.kwargs) -> T:
        for attempt in range(ATTEMPTS - 1):
            try:
                return work(*args, **kwargs)
            except BusyError:
                time.sleep(random.uniform(0, min(1.5, 0.02 * 2**attempt)))
        return work(*args, **kwargs)

    return run
