"""CSRF protection: accept local programs but not web pages, which can also send requests to loopback."""

from collections.abc import Mapping

# `sam local invoke` runs a function in a container, to which this computer is host.docker.internal.
LOCAL_HOSTS = frozenset({"127.0.0.1", "localhost", "host.docker.internal"})
_SENT_BY_BROWSERS = ("origin", "referer", "sec-fetch-site")


def refusal(headers: Mapping[str, str], *, serves_pages: bool = False) -> str | None:
    """Say why a request to the engine is refused, if it is. Header names are in lower case.

    While the engine `serves_pages`, to try the team's console, it takes requests from those pages too.
    """
    is_own = serves_pages and headers.get("sec-fetch-site") in ("same-origin", "none")
    if not is_own and any(name in headers for name in _SENT_BY_BROWSERS):
        return "The local stack takes no requests from web pages."
    # DNS rebinding: a page can point its host name at 127.0.0.1, but cannot change the Host header.
    if headers.get("host", "").lower().partition(":")[0] not in LOCAL_HOSTS:
        return "The local stack answers only to 127.0.0.1, localhost and host.docker.internal."
    return None
