"""Obligations: what the live documents require, taken from their stored readings on request."""
