statements_per_step: 8
retrieved: 10
judged: 3
max_agreeing: 12
min_similarity: 0.4
min_conflict: 0.9
min_entailment: 0.6
