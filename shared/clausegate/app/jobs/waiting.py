"""`?wait=N`: holding a request until its job has ended."""

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def wait_for(read: Callable[[], T], ended: Callable[[T], bool], *, seconds: float) -> T:
    """Read until the value has ended or the time is up, less often the longer that it takes."""
    began = time.monotonic()
    while not ended(value := read()) and (waited := time.monotonic() - began) < seconds:
        time.sleep(min(0.25, 0.02 + waited / 10, seconds - waited))
    return value
