"""Fit and measure the embedded tier's answers in one process, without the workflow."""
