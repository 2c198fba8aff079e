"""The REST API. A route parses its request, makes one call and returns."""
