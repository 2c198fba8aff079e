"""The embedded models, on onnxruntime. Importing this package loads nothing heavy."""

from clausegate.adapters.onnx.cache import Fetch
from clausegate.core.ports import Models


def open_models(fetch: Fetch | None = None, *, install: bool = False) -> Models:
    """Open the models of `models.yaml`. Each is loaded when first called.

    One that is not cached is first copied with `fetch`, or with `install` downloaded and built.
    """
    from clausegate.adapters.onnx.models import OnnxModels

    return OnnxModels(fetch, install=install)
