"""The third checkpoint: what do the documents say, and does each clause of the answer have a source?"""
