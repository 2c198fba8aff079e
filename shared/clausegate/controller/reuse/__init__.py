"""Is a question one that a person has already answered?"""
