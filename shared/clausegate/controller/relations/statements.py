"""Cut a proposal into the statements that are checked one by one."""

from clausegate.evidence.sentences import split_sentences
from clausegate.evidence.terms import terms


def split_statements(text: str) -> list[str]:
    sentences = (text[start:end] for start, end in split_sentences(text))
    return list(dict.fromkeys(sentence for sentence in sentences if len(terms(sentence)) > 1))
