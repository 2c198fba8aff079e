"""Novelty: how far a proposal's vector is from the nearest of its parent's and its siblings'."""

import base64
from collections.abc import Mapping

import numpy as np

from clausegate.core.assessments import Nearest
from clausegate.core.ports import Vectors


def pack(vector: Vectors) -> str:
    return base64.b64encode(vector.astype("<f2").tobytes()).decode()


def find_nearest(vector: str, references: Mapping[str, str], *, parent: str | None) -> Nearest | None:
    """Compare packed vectors by cosine. Of references that are equally near, the last wins."""
    if not references:
        return None
    vectors = np.array([np.frombuffer(base64.b64decode(each), "<f2") for each in (vector, *references.values())], float)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    cosines = (vectors[1:] @ vectors[0]).round(4)
    position = len(cosines) - 1 - int(cosines[::-1].argmax())
    idea_id = list(references)[position]
    return Nearest(idea_id=idea_id, similarity=float(cosines[position]), is_parent=idea_id == parent)
