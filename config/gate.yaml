# The gate: was a document read well enough to rely on? A value equal to its threshold passes.
thresholds:
  default:
    auto_accept: 0.85            # With less avg_confidence, a person reviews the document.
    human_review: 0.50           # With less avg_confidence, it is rejected.
    min_schema_compliance: 0.50  # Rejected if a smaller share of extracted items fits the discovered schema.
    min_coverage: 0.60           # Rejected if a smaller share of chunks gives a citable sentence or record.
  # A format's block (docx, pdf, xlsx, csv, md, html, txt, pptx, odt, rtf, eml, image)
  # is laid over `default`, key by key.
  docx:                          # Word states its structure, so a low score means blanks more often than misreading.
    auto_accept: 0.80
    human_review: 0.45

# review: a document with text from OCR is held, as a recognised digit can be wrong.
# accept: it is judged like any other. Either way, each source from it says that it was recognised.
on_recognised: review

# An upload is held if it has a smaller share of its wording in common with the version that it would replace.
min_shared_wording: 0.2
# wait: a document that needs review stays unsearchable until a person decides.
# proceed: it is indexed at once, with a logged warning.
on_review: wait
