"""The replies that the sentinel and the controller ask an LLM for."""

import re


def opinions(alignment, feasibility, explanation="It helps."):
    scores = {"alignment": alignment, "feasibility": feasibility}
    return {axis: {"explanation": explanation, "score": score} for axis, score in scores.items()}


def _keys(request, words):
    shown = re.findall(r'"(s\d+)": "((?:[^"\\]|\\.)*)"', request["messages"][1]["content"])
    return [key for word in words for key, text in shown if word in text]


def stances(agrees=(), conflicts=(), possible=()):
    """Reply as the comparer, with the sentences that hold these words."""
    named = {"agrees": agrees, "conflicts": conflicts, "possible": possible}
    return lambda request: {stance: _keys(request, words) for stance, words in named.items()}


def picking(*words, **fields):
    """Reply as the controller's judge, with each sentence of the request that holds one of `words`."""
    return lambda request: {"sentences": _keys(request, words), "verdict": None, **fields}
