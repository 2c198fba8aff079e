"""The embedded models, on onnxruntime. Importing this package loads nothing heavy."""

from clausegate.adapters.onnx.cache import Fetch
from clausegate.core.ports import Models


def open_models(fetch: Fetch | None = None) -> Models:
    """Open the models of `models.yaml`. Each is loaded when first called, after `fetch` if it is not cached."""
    from clausegate.adapters.onnx.models import OnnxModels

    return OnnxModels(fetch)
