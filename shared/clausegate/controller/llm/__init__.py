"""The LLM tier's planner."""

from clausegate.controller.llm.planner import PROMPT_VARIABLES, PromptedPlanner

__all__ = ["PROMPT_VARIABLES", "PromptedPlanner"]
