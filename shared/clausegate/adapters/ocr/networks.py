"""The two models: one marks where lines of text are, and one spells a line out."""

import os
from dataclasses import dataclass
from functools import cache
from importlib.metadata import PackageNotFoundError, distribution
from typing import Any

import numpy as np
from PIL import Image

from clausegate.adapters.ocr.regions import Bitmap
from clausegate.core.errors import ModelsMissingError

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read at import, and on by default.

import onnxruntime

_DETECTED_SIDE = 1_440  # Pixels on the longer side, at which six-point type is still found.
_LINE_HEIGHT, _LONGEST_LINE = 48, 4_800  # Pixels.
_IS_TEXT = 0.3


@dataclass(frozen=True, slots=True)
class Letter:
    text: str
    at: float  # As a share of the line's width.
    confidence: float


def detect(page: Image.Image) -> Bitmap:
    """Mark the middle of each line of text, in a bitmap that is smaller than the page."""
    scale = min(2.0, _DETECTED_SIDE / max(page.size))
    width, height = (max(32, round(side * scale / 32) * 32) for side in page.size)
    marked: Bitmap = _run("det", page.resize((width, height), Image.Resampling.BILINEAR))[0] > _IS_TEXT
    return marked


def spell(line: Image.Image) -> list[Letter]:
    """Read one line. The model gives a letter or a blank for each step along it, and repeats are one letter."""
    width = min(_LONGEST_LINE, max(16, round(line.width * _LINE_HEIGHT / line.height)))
    steps = _run("rec", line.resize((width, _LINE_HEIGHT), Image.Resampling.BICUBIC))
    best = steps.argmax(axis=1)
    return [
        Letter(_alphabet()[code], (n + 0.5) / len(best), float(steps[n, code]))
        for n, code in enumerate(best)
        if code and (n == 0 or code != best[n - 1])
    ]


def _run(model: str, grey: Image.Image) -> Any:
    levels = np.asarray(grey, np.float32) / 127.5 - 1
    return _session(model).run(None, {"x": np.stack([levels] * 3)[None]})[0][0]


@cache
def _alphabet() -> list[str]:
    return ["", *_session("rec").get_modelmeta().custom_metadata_map["character"].split("\n"), " "]


@cache
def _session(model: str) -> Any:
    try:
        path = distribution("rapidocr").locate_file(f"rapidocr/models/PP-OCRv6_{model}_small.onnx")
    except PackageNotFoundError as error:
        raise ModelsMissingError('The OCR models are not installed. Run `pip install ".[ocr]"`.') from error
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = min(2, os.cpu_count() or 1)
    options.enable_mem_pattern = options.enable_cpu_mem_arena = False  # Every line has another width.
    options.log_severity_level = 3
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # Workers share the cores.
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
