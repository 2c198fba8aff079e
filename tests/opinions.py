"""The replies that the sentinel and the controller ask an LLM for."""

import re


def opinions(alignment, feasibility, explanation="It helps."):
    scores = {"alignment": alignment, "feasibility": feasibility}
    return {axis: {"explanation": explanation, "score": score} for axis, score in scores.items()}


def picking(*words, **fields):
    """Reply as the controller's judge, with each sentence of the request that holds one of `words`."""

    def reply(request):
        shown = re.findall(r'"(s\d+)": "((?:[^"\\]|\\.)*)"', request["messages"][1]["content"])
        return {"sentences": [key for word in words for key, text in shown if word in text], "verdict": None, **fields}

    return reply
