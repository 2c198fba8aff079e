"""The settings of fusion, apart from it so that config loads without numpy."""

from pydantic import Field, NonNegativeFloat

from clausegate.core.answers import Value

Senses = tuple[tuple[str, ...], ...]


class Thesaurus(Value, extra="forbid"):
    """`config/thesaurus.yaml`."""

    senses: Senses


class FusionWeights(Value, extra="forbid"):
    """What each signal adds to a passage's cosine. `config/controller.yaml` explains them."""

    excerpt: NonNegativeFloat
    heading: NonNegativeFloat
    words: NonNegativeFloat
    excerpt_words: NonNegativeFloat
    phrases: NonNegativeFloat
    synonym: float = Field(ge=0, le=1)
    document_name: float = Field(ge=0, le=1)
    common_meaning: float = Field(ge=0, le=1)
    synonyms: Senses = ()
    thesaurus: Senses = Field((), exclude=True)  # From its own file, and too long to store with each answer.
