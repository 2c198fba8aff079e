"""Checklists and their tables: the use cases, and the workflow steps."""
