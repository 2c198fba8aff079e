"""Measure reading and gating: a folder of files, or each format at a usual size and at ten times that.

python scripts/bench_reading.py [FOLDER | --limits]
"""

import argparse
import io
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from clausegate.app.documents.atomize import atomize

WORDS = "supplier customer record access review notice audit data system report control owner policy risk".split()
USUAL_CLAUSES, USUAL_ROWS = 1_500, 10_000
# Just under the limit that each format meets first: pages, rows, or characters of text.
AT_LIMITS = {
    "pdf": 37_000,
    "docx": 135_000,
    "xlsx": 99_999,
    "csv": 99_999,
    "md": 135_000,
    "html": 135_000,
    "txt": 135_000,
}


def clauses(count: int) -> list[str]:
    rng = random.Random(0)
    return [
        f"{n // 20 % 999 + 1}.{n % 20 + 1} The {rng.choice(WORDS)} must keep the {' '.join(rng.choices(WORDS, k=25))}."
        for n in range(count)
    ]


def rows(count: int, more_columns: int) -> list[list[str]]:
    rng = random.Random(0)
    body = [
        [f"C-{n}", rng.choice(WORDS), f"2026-01-{n % 28 + 1:02}", str(n % 90), " ".join(rng.choices(WORDS, k=12))]
        for n in range(count)
    ]
    header = ["Control ID", "Owner", "Due", "Days", "Description", *map(chr, range(65, 65 + more_columns))]
    return [header, *([*row, *rng.choices("YN", k=more_columns)] for row in body)]


def build(kind: str, count: int, more_columns: int = 0) -> bytes:
    buffer, texts = io.BytesIO(), clauses(count)
    if kind == "pdf":
        from reportlab.platypus import Paragraph, SimpleDocTemplate

        SimpleDocTemplate(buffer).build([Paragraph(text) for text in texts])
    elif kind == "docx":
        from docx import Document

        document = Document()
        last = document.add_paragraph()
        for text in texts:
            last.insert_paragraph_before(text)
        document.save(buffer)
    elif kind == "xlsx":
        from openpyxl import Workbook

        book = Workbook(write_only=True)
        sheet = book.create_sheet()
        for row in rows(count, more_columns):
            sheet.append(row)
        book.save(buffer)
    elif kind == "csv":
        return "\n".join(map(",".join, rows(count, more_columns))).encode()
    else:
        return "".join({"html": "<p>{}</p>"}.get(kind, "{}\n\n").format(text) for text in texts).encode()
    return buffer.getvalue()


def measure(path: Path) -> str:
    """Give the CPU time for a file or folder, and on Linux this process's peak memory."""
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    start = time.process_time()
    lengths = [len(atomize(file.read_bytes(), name=file.name).text) for file in files]
    seconds, status = time.process_time() - start, Path("/proc/self/status")
    peak = re.search(r"VmHWM:\s*(\d+)", status.read_text()) if status.exists() else None
    refused = lengths.count(0)
    memory = f", {int(peak[1]) // 1024} MB" if peak else ""
    return (
        f"{len(files) - refused} read, {refused} refused, {sum(lengths):,} characters, {seconds:.1f} s of CPU{memory}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path, nargs="?")
    parser.add_argument("--limits", action="store_true", help="Measure each format just under its limit instead.")
    args = parser.parse_args()
    if path := args.path:
        print(f"{path.name}: {measure(path)}")
        return
    with tempfile.TemporaryDirectory() as folder:
        for kind, most in AT_LIMITS.items():
            usual = USUAL_ROWS if kind in ("xlsx", "csv") else USUAL_CLAUSES
            for count in [most] if args.limits else [usual, 10 * usual]:
                file = Path(folder, f"{count}.{kind}")
                file.write_bytes(build(kind, count, more_columns=18 * args.limits))
                subprocess.run([sys.executable, __file__, file], check=True)  # A new process has its own peak.


if __name__ == "__main__":
    main()
