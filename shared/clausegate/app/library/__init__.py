"""The answer library: deciding on answers, keeping and reusing the approved ones, and what they say of quality."""
