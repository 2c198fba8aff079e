"""The reply that the sentinel asks an LLM for."""


def opinions(alignment, feasibility, explanation="It helps."):
    scores = {"alignment": alignment, "feasibility": feasibility}
    return {axis: {"explanation": explanation, "score": score} for axis, score in scores.items()}
