"""Ask 14 questions of three small invented documents in the LLM tier, and print every draft for labelling.

    python scripts/try_llm.py --base-url http://127.0.0.1:8080/v1 --model NAME

Run it from a checkout. A key, if one is needed, comes from OPENAI_API_KEY.
"""

import argparse
import os
import sys
from pathlib import Path

from clausegate.adapters.llm import OpenAiChat
from clausegate.adapters.onnx import open_models
from clausegate.adapters.prompts import load_prompts
from clausegate.controller.llm import PROMPT_VARIABLES, PromptedPlanner

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.fakes import build_controller, question

DOCUMENTS = {
    "security.md": """# Security policy

Audit logs are kept for seven years, unless a court orders their deletion.

Administrators with production access must rotate their keys every 90 days.

Passwords must be at least 14 characters long.
""",
    "travel.md": """# Travel policy

Hotel costs are reimbursed up to $180 per night for approved trips.

Employees may book business class only on flights longer than eight hours.
""",
    "supplier.md": """# Supply agreement

The Supplier must notify the Customer of a data breach within 48 hours of discovering it.

The Customer may terminate this Agreement with 60 days' written notice, provided that all invoices are paid.

On termination the Supplier must return or destroy all Customer data.

The Supplier may use subcontractors, but must not give them Customer data without written consent.
""",
}
QUESTIONS = [
    "How long are audit logs kept?",
    "How often must administrators rotate their keys?",
    "How much is reimbursed for a hotel?",
    "How long is parental leave?",
    "Can employees book business class?",
    "When must the Supplier report a data breach?",
    "How much notice must the Customer give to terminate?",
    "How long are backups kept?",
    "What happens to Customer data on termination?",
    "How long must passwords be, and how often are keys rotated?",
    "Can the Supplier terminate the Agreement?",
    "Who must rotate their keys?",
    "May the Supplier use subcontractors?",
    "Compare the notice for termination with the deadline for reporting a data breach.",
]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--base-url", required=True)
    parser.add_argument("--model", required=True)
    args = parser.parse_args()
    key = os.environ.get("OPENAI_API_KEY")
    chat = OpenAiChat(model=args.model, base_url=args.base_url, key=key, seconds=300, max_tokens=200)
    planner = PromptedPlanner(chat, load_prompts("controller", PROMPT_VARIABLES))
    controller = build_controller(DOCUMENTS, models=open_models(install=True), planner=planner)
    for text in QUESTIONS:
        answer = controller.answer(question(text))
        print(f"\n{text}\n  {answer.status}, {answer.tier} tier. {answer.fallback_reason or ''}")
        for draft in answer.drafts:
            print(f"  rejected ({draft.stage}: {draft.reason}): {draft.text}")
        for clause in answer.clauses:
            print(f"  {clause.kind or clause.status}, attempt {clause.attempts}: {clause.text}")
        print(f"  response: {answer.response}", flush=True)


if __name__ == "__main__":
    main()
