"""One look-up: retrieve for a sub-query, judge whether anything answers it, and quote that whole."""
