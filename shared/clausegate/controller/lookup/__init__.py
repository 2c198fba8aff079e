"""One look-up: parse the sub-query, retrieve for it, have a judge read, and quote what the judge picked."""
