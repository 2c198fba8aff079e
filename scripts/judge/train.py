"""Train an adapter on the examples that `examples.py` or `comparer_examples.py` wrote. Needs torch, and no GPU.

python -m scripts.judge.train BASE_FOLDER examples.jsonl adapter.safetensors --negatives 2
"""

import argparse
import json
import random
import time
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from scripts.judge.encoder import Encoder

WARM_UP = 0.04
VERDICT_WEIGHT = 0.5


class Scorer:
    """Scores passages for questions. With three labels, "neutral" stands for "it does not answer"."""

    def __init__(self, folder: Path, max_tokens: int, **options: int) -> None:
        self.encoder = Encoder(folder, **options)
        self.labels = {label.lower(): int(index) for index, label in self.encoder.config["id2label"].items()}
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(max_tokens)

    def logits(self, pairs: list[tuple[str, str]]) -> Tensor:
        found = self.tokenizer.encode_batch(pairs)
        order = sorted(range(len(found)), key=lambda n: len(found[n]))
        halves = filter(None, (order[: len(order) * 2 // 3], order[len(order) * 2 // 3 :]))  # Less padding.
        logits = torch.cat([self.encoder([found[n].ids for n in h], [found[n].type_ids for n in h]) for h in halves])
        return logits[torch.tensor(order).argsort()]

    def __call__(self, pairs: list[tuple[str, str]]) -> Tensor:
        """Give, for each question and passage, the log-odds that it answers and that its answer is not "no"."""
        entails = "entailment" in self.labels
        logits = self.logits([pair[::-1] for pair in pairs] if entails else pairs)
        if not entails:
            return logits.expand(-1, 2)
        yes, no, silent = (logits[:, self.labels[name]] for name in ("entailment", "contradiction", "neutral"))
        return torch.stack([torch.logaddexp(yes, no) - silent, yes - no], dim=1)


def draw(example: dict, negatives: int, focus: float) -> tuple[list[str], int]:
    """Choose one passage that answers, if any does, and some that do not. The closer ones are the likelier."""
    wrong = list(example["negatives"])
    chosen = [random.choice(example["positives"])] if example["positives"] else []
    answers = len(chosen)
    for _ in range(min(negatives, len(wrong))):
        [position] = random.choices(range(len(wrong)), [(n + 1) ** -focus for n in range(len(wrong))])
        chosen.append(wrong.pop(position))
    return chosen, answers


def loss_of(scorer: Scorer, batch: list[tuple[dict, list[str], int]]) -> Tensor:
    """Each passage is classed alone, and then competes with the others and with "none", whose log-odds are 0."""
    scores = scorer([(example["question"], text) for example, texts, _ in batch for text in texts])
    total = torch.zeros(())
    for (example, texts, answers), own in zip(batch, scores.split([len(each[1]) for each in batch]), strict=True):
        odds = own[:, 0]
        labels = (torch.arange(len(texts)) < answers).float()
        total = total + functional.binary_cross_entropy_with_logits(odds, labels, reduction="sum") / 2
        total = total - functional.pad(odds, (0, 1)).log_softmax(0)[0 if answers else -1]
        if answers and example["verdict"] and len(scorer.labels) > 1:
            total = total + VERDICT_WEIGHT * functional.softplus(own[0, 1] * (1 if example["verdict"] == "no" else -1))
    return total / len(batch)


def stance_loss(scorer: Scorer, batch: list[dict]) -> Tensor:
    labels = torch.tensor([scorer.labels[example["label"]] for example in batch])
    return functional.cross_entropy(scorer.logits([tuple(example["pair"]) for example in batch]), labels)


def question_batches(examples: list[dict], options: argparse.Namespace) -> list[list]:
    batches: list[list[tuple[dict, list[str], int]]] = [[]]
    for example in examples:
        if sum(len(texts) for _, texts, _ in batches[-1]) >= options.batch:
            batches.append([])
        batches[-1].append((example, *draw(example, options.negatives, options.focus)))
    return batches


def stance_batches(examples: list[dict], size: int) -> list[list]:
    """Pairs of like length go together, which saves padding."""
    runs = (examples[first : first + 8 * size] for first in range(0, len(examples), 8 * size))
    ordered = [each for run in runs for each in sorted(run, key=lambda example: len("".join(example["pair"])))]
    batches = [ordered[first : first + size] for first in range(0, len(ordered), size)]
    return random.sample(batches, len(batches))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("base", "examples", "adapter"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--start", type=Path, help="an adapter to go on from")
    parser.add_argument("--rank", type=int, default=16)
    parser.add_argument("--frozen-layers", type=int, default=0)
    parser.add_argument("--negatives", type=int, default=2, help="for each question, in each epoch")
    parser.add_argument("--focus", type=float, default=1, help="a negative is drawn by 1 / its rank ** focus")
    parser.add_argument("--max-tokens", type=int, default=192)
    parser.add_argument("--epochs", type=int, default=1)
    parser.add_argument("--batch", type=int, default=16, help="passages in a step")
    parser.add_argument("--rate", type=float, default=4e-4)
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    torch.manual_seed(0)
    random.seed(0)
    scorer = Scorer(options.base, options.max_tokens, rank=options.rank, frozen_layers=options.frozen_layers)
    if options.start:
        scorer.encoder.load_adapter(options.start)
    examples = [json.loads(line) for line in options.examples.read_text().splitlines()]
    examples = [example for _ in range(options.epochs) for example in random.sample(examples, len(examples))]
    of_stances = "label" in examples[0]
    batches = stance_batches(examples, options.batch) if of_stances else question_batches(examples, options)
    optimiser = torch.optim.AdamW(scorer.encoder.parameters(), options.rate, weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (WARM_UP * len(batches)), 1 - step / len(batches))
    )
    began, losses = time.monotonic(), []
    for step, batch in enumerate(batches, 1):
        loss = (stance_loss if of_stances else loss_of)(scorer, batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(scorer.encoder.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        losses.append(loss.item())
        if step % 50 == 0 or step == len(batches):
            print(
                f"{step}/{len(batches)} loss {sum(losses[-50:]) / 50:.3f} {time.monotonic() - began:.0f} s", flush=True
            )
            scorer.encoder.save_adapter(options.adapter)


if __name__ == "__main__":
    main()
