"""The graphs of tiny random models, against logits that scripts/record_reference_logits.py took from torch."""

import json
from pathlib import Path

import numpy as np
import onnxruntime
import pytest

from clausegate.adapters.onnx.build import build_graph
from clausegate.core.errors import ConfigError

REFERENCE = Path(__file__).parents[3] / "reference"


def build(role, target, *, model, architecture=None):
    folder = REFERENCE / model
    architecture = architecture or folder / "config.json"
    build_graph(role, weights=folder / "model.safetensors", architecture=architecture, target=target, exact=True)


@pytest.mark.parametrize("role", ["cross_encoder", "span", "entailment"])
def test_a_built_graph_computes_what_torch_does(role, tmp_path):
    build(role, tmp_path / "model.onnx", model=role)
    session = onnxruntime.InferenceSession(tmp_path / "model.onnx")
    for case in json.loads((REFERENCE / "logits.json").read_text())["tiny"][role]:
        ours = session.run(list(case["outputs"]), {name: np.array(ids) for name, ids in case["inputs"].items()})
        np.testing.assert_allclose(ours, list(case["outputs"].values()), atol=1e-4)


def test_a_model_without_the_head_for_its_role_is_refused(tmp_path):
    with pytest.raises(ConfigError, match=r"span: the model has no .*qa_outputs"):
        build("span", tmp_path / "model.onnx", model="cross_encoder")


@pytest.mark.parametrize("change", [{"model_type": "t5"}, {"hidden_act": "relu"}])
def test_another_design_is_refused_rather_than_built_wrongly(change, tmp_path):
    architecture = tmp_path / "config.json"
    architecture.write_text(json.dumps(json.loads((REFERENCE / "span/config.json").read_text()) | change))
    with pytest.raises(ConfigError, match="cannot be built"):
        build("span", tmp_path / "model.onnx", model="span", architecture=architecture)
