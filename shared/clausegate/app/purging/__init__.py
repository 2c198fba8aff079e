"""Erasing all trace of a document: the workflow step, and a module for each kind of place that can hold one."""
