max_iterations: 6
max_revisions: 2
fusion:
  excerpt: 0.7
  heading: 0.2
  words: 0.7
  excerpt_words: 0.5
  phrases: 0.3
  synonym: 0.6
  document_name: 0.8
  common_meaning: 0.8
  synonyms: []
finding:
  candidates: 20
  rerank_characters: 2600
  quote_characters: 1500
  most_passages: 4
  runner_up: 1.5
  same_subject: 0.7
  min_similarity: 0.1
  min_cross_encoder: -11.3
  min_confidence: 0.35
  no_span: -10.0
  few_words: 0.3
  settle_between: [0.2, 0.8]
  settle_words: 22
  settle_gap: 0.22
  unknown_word: 0.3
verification:
  min_similarity: 0.2
  min_cross_encoder: -10.0
  min_entailment: 0.5
  min_confidence: 0.71
  confidence: {intercept: -3.36, entailment: 0.34, contradiction: -0.38, overlap: 2.2}
  min_converse: 0.5
  premise_characters: 1600
fitted:
  sureness: 0.84
  relevance: {bias: -1.34, peak: 2.62, coverage: 1.73, gap: -1.46, cross_encoder: 0.53, behind_cross_encoder: -0.95,
    behind_fusion: -1.27, elsewhere: -0.9, length: 0.41, size: 0.48}
  confidence: {bias: -0.75, relevance: 0.23, cosine: 1.3, own_coverage: 1.59, elsewhere: -1.31, outdone: -1.21,
    span: 0.7, span_fits: 1.17, named: -1.72}
  settled: {bias: 0.27, confidence: 0.94, decided: 0.3, entailed: 0.52, open: 0.04}
