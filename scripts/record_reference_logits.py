"""Record what torch computes, for the tests that hold our ONNX graphs to it.

    pip install torch transformers pyyaml   # in an environment of its own: Clausegate needs neither
    python scripts/record_reference_logits.py

It writes tests/reference/: a tiny random model of each family with its logits, and the logits of the models in
config/models.yaml. Run it again after changing one of those.
"""

import json
from pathlib import Path

import torch
import transformers
import yaml
from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer

ROOT = Path(__file__).resolve().parents[1]
TARGET = ROOT / "tests/reference"
TINY = {"vocab_size": 32, "hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
DEBERTA_V3 = {
    "relative_attention": True,
    "pos_att_type": ["p2c", "c2p"],
    "position_buckets": 8,  # Fewer than the tokens of an input, so that far distances share buckets.
    "norm_rel_ebd": "layer_norm",
    "share_att_key": True,
    "position_biased_input": False,
    "pooler_hidden_size": 16,
    "num_labels": 3,
}
FAMILIES = {
    "cross_encoder": ("bert", {"num_labels": 1}),
    "roberta": ("roberta", {"num_labels": 1}),
    "entailment": ("deberta-v2", DEBERTA_V3),
}
RULE = "Audit logs are kept for seven years, unless the law requires a longer period."
LONG = "The Supplier maintains a security programme, which an independent firm reviews each spring. " * 9 + RULE
PAIRS = {
    "cross_encoder": [("How long are logs kept?", text) for text in (RULE, LONG, "Visitors wear a badge.")],
    "entailment": [
        (RULE, "Audit logs are retained."),
        (RULE, "Audit logs are deleted at once."),
        (RULE, "Audit logs are encrypted."),
        (LONG, "An independent firm reviews the security programme."),
    ],
}


def record_tiny(role):
    family, options = FAMILIES[role]
    torch.manual_seed(0)
    model = AutoModelForSequenceClassification.from_config(
        AutoConfig.for_model(family, **TINY, **options, max_position_embeddings=48)
    ).eval()
    for weights in model.parameters():  # Biases start at zero, which would hide one that was left out.
        weights.add_(0.3 * torch.randn_like(weights))
    model.save_pretrained(TARGET / role)
    cases = []
    for length in (3, 40):
        inputs = {"input_ids": torch.randint(3, TINY["vocab_size"], (1, length))}
        if family == "bert":
            inputs["token_type_ids"] = (torch.arange(length) >= length // 2).long()[None]
        outputs = {name: value.tolist() for name, value in model(**inputs).items()}
        cases.append({"inputs": {name: value.tolist() for name, value in inputs.items()}, "outputs": outputs})
    return cases


def record_real(role, repository, revision):
    tokenizer = AutoTokenizer.from_pretrained(repository, revision=revision)
    model = AutoModelForSequenceClassification.from_pretrained(
        repository, revision=revision, dtype=torch.float32
    ).eval()
    cases = []
    for pair in PAIRS[role]:
        inputs = tokenizer(*pair, return_tensors="pt")
        outputs = [value[0].tolist() for value in model(**inputs).values()]
        cases.append({"pair": pair, "outputs": [[round(logit, 3) for logit in output] for output in outputs]})
    return {"revision": revision, "cases": cases}


@torch.no_grad()
def main():
    models = yaml.safe_load((ROOT / "config/models.yaml").read_text())
    record = {
        "versions": {"torch": torch.__version__, "transformers": transformers.__version__},
        "tiny": {role: record_tiny(role) for role in FAMILIES},
        "real": {role: record_real(role, models[role]["repository"], models[role]["revision"]) for role in PAIRS},
    }
    (TARGET / "logits.json").write_text(json.dumps(record) + "\n")


if __name__ == "__main__":
    main()
