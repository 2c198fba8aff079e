"""Fit the `verification` block of config/controller.yaml, and cross-validate it.

    python scripts/fit_verification.py CLAIMS.jsonl --scores scores.json

Each line has `claim`, `evidence`, `doc`, and a `label` that is "supported" or anything else. The models' scores are
kept in the scores file, so that only the first run is slow. Delete it after changing a model or the premise.
"""

import argparse
import json
import zlib
from pathlib import Path

import numpy as np

from clausegate.adapters.onnx import open_models
from clausegate.app.answers.config import load_controller_config
from clausegate.controller.verification import verify_claim
from clausegate.controller.verification.alignment import overlap
from clausegate.controller.verification.config import features as features_of
from clausegate.controller.verification.rules import split_rules
from clausegate.controller.verification.wording import Wording

CONFIG = load_controller_config().verification
DOCUMENT_FOLDS = 5
RECALL = 0.55  # The threshold keeps this share of the true training rows. Aiming at a precision is far noisier.


def score(rows, models):
    """Run every stage on every row. No confidence reaches 1, which spares the calls after stage 3."""
    config = CONFIG.model_copy(update={"min_similarity": -1, "min_cross_encoder": -99, "min_confidence": 1})
    verdicts = [verify_claim(row["claim"], row["evidence"], models=models, config=config) for row in rows]
    return [
        (each.similarity or 1, each.cross_encoder or 0, each.entailment or 0, each.contradiction or 0)
        for each in verdicts
    ]


def fit(features, true):
    """Logistic regression by Newton's method, with a light ridge."""
    weights, ridge = np.zeros(features.shape[1]), 0.1
    for _ in range(30):
        shares = predict(features, weights)
        curvature = (features.T * (shares * (1 - shares))) @ features + ridge * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, features.T @ (shares - true) + ridge * weights)
    return weights


def predict(features, weights):
    return 1 / (1 + np.exp(-features @ weights))


def threshold(confidence, true):
    return np.quantile(confidence[true], 1 - RECALL)


def report(name, accepted, true):
    print(
        f"{name}: precision {true[accepted].mean():.3f}, recall {accepted[true].mean():.3f} ({accepted.sum()} accepted)"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("claims", type=Path)
    parser.add_argument("--scores", type=Path, required=True)
    args = parser.parse_args()
    rows = [json.loads(line) for line in args.claims.read_bytes().splitlines()]
    if not args.scores.exists():
        args.scores.write_text(json.dumps(score(rows, open_models(install=True))))
    similarity, logit, entailment, contradiction = np.array(json.loads(args.scores.read_text())).T
    overlaps = [overlap(Wording(row["claim"]), split_rules(row["evidence"])) for row in rows]
    signals = list(zip(entailment, contradiction, overlaps, strict=True))
    features = np.array([features_of(*each) for each in signals])
    true = np.array([row["label"] == "supported" for row in rows])
    passes = (similarity >= CONFIG.min_similarity) & (logit >= CONFIG.min_cross_encoder)
    passes &= entailment >= CONFIG.min_entailment

    # Each row is judged by weights and a threshold that saw neither its claim nor its document.
    claims = np.array([row["claim"] for row in rows])
    folds = np.array([zlib.crc32(row["doc"].encode()) % DOCUMENT_FOLDS for row in rows])
    accepted, confidence = np.zeros(len(rows), bool), np.zeros(len(rows))
    for claim, fold in set(zip(claims, folds, strict=True)):
        train, test = (claims != claim) & (folds != fold), passes & (claims == claim) & (folds == fold)
        weights = fit(features[train & passes], true[train & passes])
        confidence[test] = predict(features[test], weights)
        accepted[test] = confidence[test] >= threshold((passes * predict(features, weights))[train], true[train])
    report("Cross-validated", accepted, true)
    for low, high in ((0, 0.7), (0.7, 0.8), (0.8, 0.9), (0.9, 1)):
        if (band := (confidence > low) & (confidence <= high)).any():
            print(f"  confidence {low} to {high}: {true[band].mean():.2f} true of {band.sum()}")

    weights = fit(features[passes], true[passes])
    least = threshold(passes * predict(features, weights), true)
    print(f"Fitted: confidence weights {weights.round(2)}, min_confidence {least:.3f}")
    configured = np.array([CONFIG.confidence.of(*each) for each in signals])
    report("As configured", passes & (configured >= CONFIG.min_confidence), true)
    for least in (0.5, 0.9):
        report(f"Entailment alone at {least}", entailment >= least, true)


if __name__ == "__main__":
    main()
