"""Write a small store with every kind of record, for later releases to open: python -m scripts.write_store NAME"""

import json
import lzma
import sys
import tempfile
from pathlib import Path

from tests.stack import DEMO, Laptop, doubtful_pdf, until

folder = Path(__file__).parents[1] / "tests/stores" / sys.argv[1]
folder.mkdir(parents=True)

with tempfile.TemporaryDirectory() as scratch:
    home, files = Path(scratch) / "home", folder / "files"
    files.mkdir()
    (lease := files / "lease.md").write_text("The tenant must give 60 days of notice before leaving.\n")
    (held := Path(scratch) / "contract.pdf").write_bytes(doubtful_pdf())
    (form := Path(scratch) / "form.csv").write_text("Question,Answer\nHow long are invoices kept?,\n")
    with Laptop(home).serving() as stack:
        collection = stack.collection("default")
        api = collection.api
        collection.ingest(DEMO / "data-retention-policy.md", lease, held, role="ours")
        answer = collection.ask("How much notice must the tenant give?")
        for name in ("receipt.html", "receipt.json"):
            collection.run("receipt", answer["id"], "-o", folder / name)
        collection.run("answers", "approve", answer["id"], "--text", "Two months.", "--note", "See the lease.")
        (newer := Path(scratch) / "lease.md").write_text("The tenant must give 90 days of notice before leaving.\n")
        collection.ingest(newer)
        collection.ask("How many weeks of parental leave do employees get?")
        [filled] = collection.json("fill", form)
        [row] = collection.json("questionnaires", "show", filled["id"])
        collection.run("answers", "approve", row["answer_id"], "--expires", "2999-12-31")
        collection.run("questionnaires", "export", filled["id"], "-o", Path(scratch) / "sent.csv")
        api.post(
            "checklists",
            {"name": "terms", "items": ["How much notice must the tenant give?", "Invoices must be kept."]},
        )
        cell = next(each for each in collection.json("table", "terms") if each["status"] == "answered")
        collection.run("answers", "approve", cell["answer_id"], "--text", "Three months")
        collection.run("users", "add", "counsel@example.com", "--access", "reviewer")
        api.post("sentinel/adaptations", {"trust_threshold": 6.5, "changed_by": "operator"})
        api.post("proposals", {"text": "Keep invoices for 2 years.", "objective": "Hold less data"}, wait=25)
        until(lambda: not list(api.pages("jobs")))
        paths = ["documents", "answers", "reviews", "proposals", "sentinel/adaptations", "library"]
        paths += ["tables", f"tables/{cell['table']}/rows", "/v1/users/default"]
        shown = {path: list(api.pages(path)) for path in paths}
        paths = [f"{kind}/{each['id']}" for kind in ("answers", "proposals") for each in shown[kind]]
        shown |= {
            path: api.get(path)
            for path in [*paths, f"answers/{answer['id']}/trail", f"questionnaires/{filled['id']}/rows", "quality"]
        }
    (folder / "shown.json").write_text(json.dumps(shown, sort_keys=True) + "\n")
    (folder / "state.sqlite.xz").write_bytes(lzma.compress((home / "state.sqlite").read_bytes()))
