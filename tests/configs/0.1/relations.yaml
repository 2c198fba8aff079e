# How a proposal is held against the documents. docs/conflicts.md gives the method and what these values achieve.

statements_per_step: 6  # Sentences of a proposal that one Lambda invocation checks.
retrieved: 8  # Passages that the cross-encoder reads for each.
judged: 4  # The most that the entailment model reads.
max_agreeing: 12  # Supporting and covering clauses for one proposal. Conflicts do not count.

relevance:  # A rule's cosine with the sentence, plus the first two.
  cross_encoder: 0.03  # Times the cross-encoder's logit.
  retrieval: 0.4  # Times its search score, as a share of the best.
  minimum: 0.42  # A rule under this is on another subject, where the model's "contradiction" means nothing.
  margin: 0.25  # Nor is a rule judged that is this far under the best (of its own document, if it is `clear`).
  likely: 0.55  # Under this, only a duty or a limit conflicts, and only on a `certain` contradiction.
  clear: 0.7  # A rule needs this to support or cover the sentence, or to conflict in doubt or with no word in common.
  same_subject: 1.1  # From here, a duty that is contradicted in neither direction supports it.

contradiction:  # The entailment model's probability that the rule contradicts the sentence.
  certain: 0.97  # In both directions.
  sure: 0.9  # A conflict.
  doubtful: 0.15  # From here it is a conflict if the sentence waives a duty, or else the model is asked in reverse.
  both_ways: 0.6  # The mean of the two directions then needs this.
  broken_limit: 0.5  # Arithmetic shows a limit broken: either direction needs this, to show that it is the same limit.
  other_amount: 0.85  # The rule's amount is neither a floor nor a ceiling, and differs: the mean needs this.

min_covers: 0.6  # The probability that the rule entails the sentence.
min_supports: 0.45  # The probability that the sentence entails the rule.
