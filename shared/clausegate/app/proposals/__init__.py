"""Proposals: the use cases, and the workflow steps."""
