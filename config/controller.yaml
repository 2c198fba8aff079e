max_iterations: 6  # Look-ups for one question. Each is one Lambda invocation and gives at most one clause.
max_revisions: 2  # Times that an LLM may rewrite a rejected draft before the source sentence replaces it.

fusion:  # A passage's score is its cosine plus these.
  words: 1.0  # Times its BM25 score, as a share of the best passage's.
  phrases: 0.3  # What a pair of neighbouring words counts for in BM25, beside 1 for a word.
  document_name: 0.1  # When the question names its document by file name or title.

rerank: 6  # Passages that the cross-encoder reads.
min_confidence: 0.3  # A clause that is less likely than this to answer the question is not released.

verification:  # Each stage must reach its own threshold. docs/verification.md says how they were chosen.
  min_similarity: 0.15  # Cosine of the evidence with the sub-query, or with the claim when there is none.
  min_cross_encoder: -11.0  # The cross-encoder's logit for the same pair.
  min_entailment: 0.7  # The probability that the evidence entails the claim.
