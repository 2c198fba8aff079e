"""The settings of fusion, apart from it so that config loads without numpy."""

from pydantic import NonNegativeFloat

from clausegate.core.answers import Value


class FusionWeights(Value, extra="forbid"):
    """What each signal adds to a passage's cosine. `config/controller.yaml` explains them."""

    words: NonNegativeFloat
    phrases: NonNegativeFloat
    document_name: NonNegativeFloat
