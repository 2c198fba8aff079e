"""`?wait=N`: holding a request until its job has ended."""

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")
_SOONEST = 0.06  # Seconds. Hardly a job ends earlier.


def wait_for(read: Callable[[], T], ended: Callable[[T], bool], *, seconds: float) -> T:
    """Read until the value has ended or the time is up, less often the longer that it takes."""
    began = time.monotonic()
    while not ended(value := read()) and (waited := time.monotonic() - began) < seconds:
        pause = max(_SOONEST - waited, 0.012, waited / 16)
        time.sleep(min(pause, 0.25, seconds - waited))
    return value
