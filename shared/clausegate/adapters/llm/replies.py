"""From the body of a completion to a validated reply. Whatever is in doubt is a failure, never a guess.

No message here repeats the reply, which may hold document text.
"""

import json
import math
import re
from typing import Any

from pydantic import ValidationError

from clausegate.core.errors import LlmReplyError
from clausegate.core.ports import Reply

_TAG = r"(?:think|thinking|thought|reasoning)"
_OPENS = rf"<{_TAG}>|\[THINK\]|<\|channel\|>analysis"
_CLOSES = re.compile(rf"</{_TAG}>|\[/THINK\]|<\|channel\|>final", re.IGNORECASE)
_MARK = re.compile(rf"(?P<opens>{_OPENS})|(?P<closes>{_CLOSES.pattern})|\{{(?=\s*+(?:[\"'}}]|\Z))", re.IGNORECASE)

_MISSHAPEN = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


class NoJsonError(LlmReplyError):
    """The reply holds no JSON at all, so the server cannot have enforced the format that was asked for."""


def read_content(body: bytes) -> str:
    """Give the text of a chat completion that ran to its end."""
    try:
        choice = json.loads(body)["choices"][0]
        finish, content, refusal = choice.get("finish_reason"), *map(choice["message"].get, ("content", "refusal"))
        if isinstance(content, list):  # Some servers send parts, with the reasoning in a part of its own type.
            content = "".join(part["text"] for part in content if part["type"] == "text")
    except _MISSHAPEN:
        raise LlmReplyError("The LLM's endpoint did not answer with a chat completion.") from None
    return _finished(content, refused=refusal or finish == "content_filter", cut_off=finish in ("length", "error"))


def read_converse_content(response: Any) -> str:
    """Give the text of a Converse response that ran to its end. Its reasoning is in blocks of another kind."""
    try:
        stop = response["stopReason"]
        content = "".join(block.get("text", "") for block in response["output"]["message"]["content"])
    except _MISSHAPEN:
        raise LlmReplyError("Bedrock did not answer with a message.") from None
    refused = stop in ("content_filtered", "guardrail_intervened", "refusal")
    return _finished(content, refused=refused, cut_off=stop not in ("end_turn", "stop_sequence"))


def read_usage(body: bytes) -> tuple[int, int] | None:
    """Give the input and output tokens of a chat completion, if it reports them."""
    try:
        usage = json.loads(body)["usage"]
        return _counts(usage["prompt_tokens"], usage["completion_tokens"])
    except _MISSHAPEN:
        return None


def read_converse_usage(response: Any) -> tuple[int, int] | None:
    """Give the same of a Converse response, which counts cached input apart."""
    try:
        usage = response["usage"]
        cached = usage.get("cacheReadInputTokens", 0) + usage.get("cacheWriteInputTokens", 0)
        return _counts(usage["inputTokens"] + cached, usage["outputTokens"])
    except _MISSHAPEN:
        return None


def _counts(given: Any, written: Any) -> tuple[int, int] | None:
    return (given, written) if all(type(count) is int and count >= 0 for count in (given, written)) else None


def _finished(content: object, *, refused: bool, cut_off: bool) -> str:
    if refused:
        raise LlmReplyError("The LLM refused to answer.")
    if cut_off:
        raise LlmReplyError("The LLM's reply was cut off.")
    if not isinstance(content, str) or not content.strip():
        raise LlmReplyError("The LLM's reply was empty.")
    return content


def parse_reply(content: str, shape: type[Reply]) -> Reply:
    """Find the one JSON object that answers, among prose, fences and reasoning, and validate it without coercion."""
    objects = _final_objects(content)
    if not objects:
        raise NoJsonError("The LLM's reply holds no JSON.")
    fields = {field.alias or name for name, field in shape.model_fields.items()}
    answers = {json.dumps(each, sort_keys=True) for each in objects if each.keys() & fields}
    if len(answers) != 1:
        raise LlmReplyError(f"The LLM's reply holds {'differing answers' if answers else 'none of the fields'}.")
    try:
        return shape.model_validate_json(answers.pop(), strict=True)
    except ValidationError as error:
        first = error.errors()[0]
        field = next((str(part) for part in first["loc"] if part in fields), "a field")
        raise LlmReplyError(f"The LLM's reply does not fit its schema: {field} ({first['type']}).") from None


def _final_objects(content: str) -> list[dict[str, Any]]:
    """Give the outermost objects outside reasoning. A tag inside one of their strings is only text."""
    found: list[dict[str, Any]] = []
    position = 0
    while mark := _MARK.search(content, position):
        if mark["closes"]:  # The chat template opened the reasoning, so all before this was reasoning.
            found, position = [], mark.end()
        elif mark["opens"]:
            position = _reasoning_end(content, mark.end(), "The LLM's reply ends inside its reasoning.")
        else:
            try:
                value, position = _DECODER.raw_decode(content, mark.start())
                found.append(value)
            except (ValueError, RecursionError):  # A whole object within a broken one is no answer.
                found, position = [], _reasoning_end(content, mark.end(), "The LLM's reply holds broken JSON.")
    return found


def _reasoning_end(content: str, start: int, otherwise: str) -> int:
    if end := _CLOSES.search(content, start):
        return end.end()
    raise LlmReplyError(otherwise) from None


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(value := dict(pairs)) != len(pairs):
        raise ValueError("a key is repeated")
    return value


def _finite(number: str) -> float:
    if not math.isfinite(value := float(number)):
        raise ValueError("a number is not finite")
    return value


_DECODER = json.JSONDecoder(object_pairs_hook=_unique, parse_constant=_finite, parse_float=_finite, strict=False)
