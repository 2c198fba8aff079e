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

rerank: 6  # Passages that the cross-encoder reads.
min_confidence: 0.3  # A clause that is less likely than this to answer the question is not released.

verification:  # Each stage must reach its own threshold. docs/verification.md says how they were chosen.
  min_similarity: 0.15  # Cosine of the evidence with the sub-query, or with the claim when there is none.
  min_cross_encoder: -11.0  # The cross-encoder's logit for the same pair.
  min_entailment: 0.5  # The model's probability that the evidence entails the claim.
  min_confidence: 0.8  # Stage 3 needs this too: the model must be surer of a claim whose words the evidence lacks.
  confidence:  # Its log-odds. scripts/fit_verification.py fits these.
    intercept: -0.9
    entailment: 0.45  # Times the log-odds of entailment.
    coverage: 3.0  # Times the share of the claim's plain words that the evidence has.
  min_converse: 0.5  # A reworded claim must entail its source this surely in turn, or it has left something out.
  premise_characters: 1600  # Longer evidence is narrowed to its closest whole rules, with their exceptions.
