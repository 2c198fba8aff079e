"""A small policy, and a reviewer's steps through the API."""

import base64

from tests.unit.forms.forms import csv_rows

TESTED = "The recovery plan is tested annually by the operations team in every region."
LOGS = "Audit logs are kept for 400 days."
POLICY = f"{TESTED}\n\n{LOGS}\n"
IS_TESTED = "Is the recovery plan tested annually?"
REWORDED = "3.2 Is the recovery plan annually tested?"
HOW_LONG = "How long are audit logs kept?"
PARKING = "Who pays for parking?"


def decide(world, answer, status="approved", **request):
    return world.post(f"answers/{answer['id']}/decision", {"status": status, **request})


def refusal(world, answer, **request):
    status, reply = world.api("POST", f"answers/{answer['id']}/decision", {"status": "approved", **request})
    return status, reply.get("message")


def library(world):
    return {entry["question"]: entry for entry in world.get("library")["items"]}


class Filled:
    def __init__(self, world, name, *questions, header="Question,Answer,Comments"):
        self.world = world
        self.drafts = csv_rows(world.fill(name, "\n".join([header, *questions]) + "\n"))[1:]
        [self.listed] = (each for each in world.get("questionnaires")["items"] if each["document"] == name)
        self.path = f"questionnaires/{self.listed['id']}"

    def rows(self):
        return self.world.get(f"{self.path}/rows")["rows"]

    def statuses(self):
        return [row["status"] for row in self.rows()]

    def decide(self, position, status="approved", **request):
        return decide(self.world, {"id": self.rows()[position]["answer_id"]}, status, **request)

    def export(self, **request):
        made = self.world.post(f"{self.path}/export", request)
        return made, [row[1:] for row in csv_rows(exported(self.world, made))[1:]]


def exported(world, made):
    return world.services.uploads.get(f"exports/default/{made['id']}")


def import_file(world, data, name="past.csv", **request):
    return world.post("library/import", {"name": name, "content": base64.b64encode(data).decode(), **request})
