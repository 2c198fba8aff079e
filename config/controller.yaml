max_iterations: 6  # Look-ups for one question. Each is one Lambda invocation and gives at most one clause.
max_revisions: 2  # Times that an LLM may rewrite a rejected draft before the source sentence replaces it.

fusion:  # A passage (about one sentence) scores its cosine with the query, plus these.
  excerpt: 0.7  # Times the cosine of its excerpt: itself with its neighbours.
  heading: 0.2  # Times the cosine of its headings, its row's name or its list's lead-in.
  words: 0.7  # Times its BM25 score, as a share of the best passage's.
  excerpt_words: 0.5  # The same for its excerpt.
  phrases: 0.3  # What a pair of neighbouring words counts for in BM25, beside 1 for a word.
  synonym: 0.6  # What a synonym counts for. 0 turns the thesaurus off.
  document_name: 0.8  # What a word of the document's file name or title counts for, in each of its passages.
  common_meaning: 0.8  # How much of the collection's mean vector is taken from the query's.
  synonyms: []  # Your own, beside the built-in ones, such as [[dsar, subject access], [ciso, security lead]].

finding:  # One look-up. docs/answers.md explains it.
  candidates: 20  # Passages that are quoted and checked by rule.
  rerank_characters: 2600  # How much the cross-encoder reads of them, the query counted once for each.
  quote_characters: 1500  # For a whole answer. Only a rule, or a list that was asked for, may run over.
  most_passages: 4  # In one clause.
  runner_up: 1.5  # A passage is cited beside the best if its log-odds of answering are at most this much lower.
  same_subject: 0.7  # Passages of two documents can disagree only if their cosine is at least this.
  min_similarity: 0.1  # Stage 1: a passage's cosine with the sub-query.
  min_cross_encoder: -11.3  # Stage 2: the cross-encoder's logit for that pair. It gives about -11.4 to noise.
  min_confidence: 0.35  # A clause that is less likely than this to answer the question is not released.
  no_span: -10.0  # Nor is one in which the span model's margin for any answer is under this,
  few_words: 0.3  # if it also has less than this share of the question's words, weighed by importance.
  settle_between: [0.2, 0.8]  # The entailment model, which is the slow one, reads an answer whose confidence is here,
  settle_words: 22  # if the question has at most this many words (0 turns it off),
  settle_gap: 0.22  # and asks yes or no, or has a word of this importance (a cosine) that the quote lacks.
  unknown_word: 0.3  # A yes/no that it leaves undecided is refused if the whole document lacks a word this important.

verification:  # Each stage must reach its own threshold. docs/verification.md says how they were chosen.
  min_similarity: 0.2  # Cosine of the evidence with the sub-query, or with the claim when there is none.
  min_cross_encoder: -10.0  # The cross-encoder's logit for the same pair.
  min_entailment: 0.5  # The model's probability that the evidence entails the claim.
  min_confidence: 0.71  # Stage 3 needs this too: the model must be surer of a claim whose words the evidence lacks.
  confidence:  # Its log-odds. scripts/fit_verification.py fits these.
    intercept: -3.36
    entailment: 0.34  # Times the log-odds of entailment.
    contradiction: -0.38  # Times the log of the probability of contradiction.
    overlap: 2.2  # Times log(1 + the most of the claim's ordinary words that stand in one rule of the evidence).
  min_converse: 0.5  # A reworded claim must entail its source this surely in turn, or it has left something out.
  premise_characters: 1600  # Longer evidence is narrowed to its closest whole rules, with their exceptions.

# scripts/answers/fit.py writes all that follows. A signal times its weight adds to the log-odds.
fitted:
  sureness: 0.84
  relevance:
    bias: -1.34
    peak: 2.62
    coverage: 1.73
    gap: -1.46
    cross_encoder: 0.53
    behind_cross_encoder: -0.95
    behind_fusion: -1.27
    elsewhere: -0.9
    length: 0.41
    size: 0.48
  confidence:
    bias: -0.75
    relevance: 0.23
    cosine: 1.3
    own_coverage: 1.59
    elsewhere: -1.31
    outdone: -1.21
    span: 0.7
    span_fits: 1.17
    named: -1.72
  settled:
    bias: 0.27
    confidence: 0.94
    decided: 0.3
    entailed: 0.52
    open: 0.04
