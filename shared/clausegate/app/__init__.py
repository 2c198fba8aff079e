"""Use cases, and the one place that wires them."""
