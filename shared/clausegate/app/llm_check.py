"""Whether the stack can reach its LLM. The controller's function runs this, as it has the client and the rights."""

import time

from pydantic import BaseModel

from clausegate.app.api.replies import LlmCheck
from clausegate.app.wiring import FALLBACK_SECONDS, Services
from clausegate.core.errors import ClausegateError

CHECK_SECONDS = 15  # The API waits 25 for this function, which may be cold.


class Ready(BaseModel):
    ready: bool


def check_llm(services: Services) -> LlmCheck:
    services.deadline = time.monotonic() + FALLBACK_SECONDS + CHECK_SECONDS
    try:
        if services.chat:
            services.chat.complete(system="Reply in JSON.", user='Set "ready" to true.', reply=Ready)
    except ClausegateError as error:
        return LlmCheck(model=services.settings.llm_model, error=str(error))
    return LlmCheck(model=services.settings.llm_model)
