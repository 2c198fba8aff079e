"""python -m scripts.bench DOCS QUESTIONS.jsonl OUT.json"""

import json
import os
import platform
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any

from clausegate.adapters.onnx.models import thread_count
from clausegate.cli.files import Found, find_files
from clausegate.core.errors import ClausegateError
from clausegate.reading import read
from scripts.bench.sides import Ours, Peer, api_import, our_stack, peer_process

Figures = dict[str, Any]
ROUNDS = 3
ENOUGH_SECONDS = 120  # Of ingesting, after which no further round is begun.
SETTLE_SECONDS = 0.15  # Between turns, so that neither side's idle threads run on into the other's time.
LONG_CHARACTERS = 300_000  # About a hundred pages.


def compare(name: str, ours: list[float], theirs: list[float]) -> Figures:
    return {
        f"{name}_ratio": median(ours) / median(theirs),
        f"{name}_seconds": median(ours),
        f"peer_{name}_seconds": median(theirs),
    }


def ingest(ours: Ours, peer: Peer, files: Found) -> Figures:
    paths = [str(path) for _, path in files]
    peer.do("ingest", paths[:1])
    turns: list[tuple[float, float]] = []
    while len(turns) < ROUNDS and sum(map(sum, turns)) < ENOUGH_SECONDS:
        turns.append((ours.ingest(f"round-{len(turns)}", files)[0], peer.do("ingest", paths)))
    return compare("ingest", *map(list, zip(*turns, strict=True)))


def queries(ours: Ours, peer: Peer, questions: list[str]) -> Figures:
    """Take turns, question by question, so that a busy moment costs both sides alike."""
    fast, theirs, reason = [], [], []
    for question in questions * max(1, 30 // len(questions)):
        seconds, path = ours.ask("round-0", question)
        time.sleep(SETTLE_SECONDS)
        if path == "fast":
            fast.append(seconds)
            theirs.append(peer.do("ask", question))
            time.sleep(SETTLE_SECONDS)
        else:
            reason.append(seconds)
    if not fast:
        sys.exit("No question took the FastPath.")
    figures = compare("query", fast, theirs) | {"fast_answers": len(fast), "reason_answers": len(reason)}
    return figures | (
        {"reason_seconds": median(reason), "reason_to_fast": median(reason) / median(fast)} if reason else {}
    )


def reingest(ours: Ours, files: Found, scratch: Path) -> Figures:
    """Make one long document of the documents' text, and change a paragraph in its middle."""
    text = "\n".join(read(path.read_bytes(), name=name).text for name, path in files)[:LONG_CHARACTERS]
    paragraphs, path, ratios = text.splitlines(), scratch / "long.txt", []
    for turn in range(ROUNDS):
        path.write_text("\n\n".join(paragraphs))
        first, _ = ours.ingest(f"long-{turn}", [(path.name, path)])
        paragraphs[len(paragraphs) // 2] = f"Each visitor must return the badge within {turn + 2} days."
        path.write_text("\n\n".join(paragraphs))
        ratios.append(ours.ingest(f"long-{turn}", [(path.name, path)])[0] / first)
    return {"reingest_ratio": median(ratios), "reingest_characters": len(text)}


def cold_starts(scratch: Path, question: str) -> Figures:
    """On a new stack the controller has no process yet, so its first answer pays for all of its start."""
    starts, ours_cold, theirs_cold, theirs_import, peaks = [], [], [], [], []
    for _ in range(ROUNDS):
        with our_stack(scratch / "home") as ours:
            ours.client.call("GET", "documents")
            starts.append(ours.start_seconds)
            ours_cold.append(ours.ask("round-0", question)[0])
            peaks.append(ours.peak_megabytes().get("controller", 0))
        began = time.perf_counter()
        with peer_process() as peer:
            peer.do("load", str(scratch / "peer"))
            peer.do("ask", question)
            theirs_cold.append(time.perf_counter() - began)
            theirs_import.append(peer.import_seconds)
    imports = [api_import() for _ in range(ROUNDS)]
    return (
        compare("cold_start", ours_cold, theirs_cold)
        | compare("api_import", [seconds for seconds, _ in imports], theirs_import)
        | {"api_heavy_imports": imports[0][1], "cold_controller_mb": max(peaks), "stack_start_seconds": median(starts)}
    )


def measure(documents: Path, questions: list[str], scratch: Path) -> Figures:
    with our_stack(scratch / "home") as ours, peer_process() as peer:
        _, accepted = ours.ingest("warm-up", found := find_files([documents]))
        if not (files := [(name, path) for name, path in found if name in accepted]):
            sys.exit("The gate accepted none of the documents.")
        figures = {"documents": len(files), "questions": len(questions)} | ingest(ours, peer, files)
        peer.do("save", str(scratch / "peer"))
        for question in questions[:3]:
            ours.ask("round-0", question)
            peer.do("ask", question)
        figures |= queries(ours, peer, questions) | reingest(ours, files, scratch) | {"peak_mb": ours.peak_megabytes()}
    machine = {"threads": thread_count(), "cores": os.cpu_count(), "machine": platform.machine()}
    return figures | cold_starts(scratch, questions[0]) | machine


def main(documents: Path, questions: Path, out: Path) -> None:
    try:
        asked = [json.loads(line)["question"] for line in questions.read_text("utf-8-sig").split("\n") if line.strip()]
    except (OSError, ValueError, KeyError, TypeError) as error:
        sys.exit(f'{questions} must hold one JSON object a line, each with a "question": {error!r}')
    try:
        with tempfile.TemporaryDirectory() as scratch:
            figures = measure(documents, asked or sys.exit(f"{questions} is empty."), Path(scratch))
    except ClausegateError as error:
        sys.exit(str(error))
    rounded = {name: round(value, 3) if isinstance(value, float) else value for name, value in figures.items()}
    out.write_text(json.dumps(rounded, indent=2) + "\n")
    print(out.read_text())


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
