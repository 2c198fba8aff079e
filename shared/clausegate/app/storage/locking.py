"""Optimistic locking: retry a read-modify-write whose conditional write failed."""

from tenacity import retry, retry_if_exception_type, stop_after_attempt, wait_random_exponential

from clausegate.core.errors import BusyError

# About five seconds in all.
retried = retry(
    retry=retry_if_exception_type(BusyError),
    stop=stop_after_attempt(12),
    wait=wait_random_exponential(0.02, max=1.5),
    reraise=True,
)
