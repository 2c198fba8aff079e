import json

import pytest
import typer
from typer.testing import CliRunner

from clausegate.app.documents.atomize import atomize
from clausegate.cli.commands.atomize import atomize as command
from tests.unit.reading.files import docx, para, table

CONTROLS = "Control ID,Owner,Due,Related risks\nC-1,IT,2026-01-05,R-1\nC-2,Legal,2026-02-01,R-2 and C-1\n"


def gated(text, name="a.txt"):
    return atomize(text.encode(), name=name)


def duties(text):
    return [(item.subject, item.modality, item.action) for item in gated(text).requirements]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Staff must lock screens.", [("Staff", "must", "lock screens")]),
        ("The vendor shall not resell data.", [("The vendor", "must_not", "resell data")]),
        ("Guests may use the lobby.", [("Guests", "may", "use the lobby")]),
        ("Guests may not use the lab.", [("Guests", "must_not", "use the lab")]),
        ("Neither party may assign it.", [("Neither party", "must_not", "assign it")]),
        ("Staff are prohibited from sharing keys.", [("Staff", "must_not", "sharing keys")]),
        (
            "Staff must log in and may not share keys.",
            [("Staff", "must", "log in"), ("Staff", "must_not", "share keys")],
        ),
        ("Staff are not required to attend.", []),
        ("“Fee” shall mean the price.", []),
        ("It was signed in May 2020.", []),
        ("In no event shall the fee exceed the cap.", [("the fee", "must_not", "exceed the cap")]),
        ("In no event, whether in tort or otherwise, shall the author be liable for it.", []),
        ("Under no circumstances, staff may share keys.", [("staff", "must_not", "share keys")]),
        ("It may not be feasible to know the cause.", []),
        ("Staff must be able to log in.", [("Staff", "must", "be able to log in")]),
        ("If staff must travel, they should book early.", [("they", "should", "book early")]),
        ("The guide says how keys must be kept.", []),
        ("You agree to these rules.", []),
        ("You agree to pay.", [("You", "must", "pay")]),
        ("Hardened images: The vendor must scan them.", [("The vendor", "must", "scan them")]),
        ("If it fails, then the plan must be followed.", [("the plan", "must", "be followed")]),
        (
            "Staff must:\n\n(a) lock screens; and\n\n(b) wear badges.",
            [("Staff", "must", "lock screens"), ("Staff", "must", "wear badges")],
        ),
    ],
)
def test_obligations_are_atomic_and_keep_their_force(sentence, expected):
    assert duties(sentence) == expected


def test_a_requirement_has_its_condition_deadline_threshold_and_span():
    sentence = "If a loss exceeds $10,000, the vendor must tell us within two (2) business days."
    result = gated(f"4. Losses\n\nThis is background. {sentence}")
    [item] = result.requirements
    assert (item.condition, item.deadline) == ("If a loss exceeds $10,000", "within two (2) business days")
    assert (item.threshold, item.locator) == ("exceeds $10,000", "§4")
    assert result.text[item.start : item.end] == sentence


def test_a_sheet_gives_typed_fields_and_records_with_their_references():
    result = gated(CONTROLS, "a.csv")
    [entity] = result.schema_map.entities
    assert (result.schema_map.structural_pattern, entity.name, entity.count) == ("flat_sheet", "control", 2)
    assert [(f.canonical_name, f.type) for f in entity.fields[:3]] == [
        ("control_id", "identifier"),
        ("owner", "text"),
        ("due", "date"),
    ]
    assert [(record.id, record.references) for record in result.records] == [("C-1", ("R-1",)), ("C-2", ("R-2", "C-1"))]


def test_a_value_of_the_wrong_type_is_a_schema_issue():
    report = gated(CONTROLS + "C-3,IT,2026-03-01,\nC-4,IT,soon,\n", "a.csv").eval_report
    assert (report.total_requirements, report.schema_issues) == (4, 1)


def test_the_version_follows_the_structure_and_not_the_values():
    same, other, renamed = (
        gated(text, "a.csv").schema_map.version
        for text in (CONTROLS, CONTROLS.replace("IT", "HR"), CONTROLS.replace("Owner", "Team"))
    )
    assert same == other != renamed


def test_key_value_tables_are_one_record_each():
    tables = [table(["Risk ID", f"R-{n}"], ["Owner", "Legal"], ["Rating", "High"]) + para() for n in (1, 2)]
    result = atomize(docx(*tables), name="a.docx")
    assert result.schema_map.structural_pattern == "key_value_tables"
    assert [record.fields for record in result.records] == [
        {"risk_id": f"R-{n}", "owner": "Legal", "rating": "High"} for n in (1, 2)
    ]


def test_clean_prose_with_no_obligation_is_accepted():
    result = gated("Our office is in Leeds.\n\nIt opened in the spring and has four floors.")
    assert (result.gate_decision.decision, result.eval_report.total_requirements) == ("accept", 0)


@pytest.mark.parametrize(
    "data",
    [
        docx(table(["Customer:", "[Insert name]"], ["Start date:", "[Fill in date]"], ["Fee:", ""])),
        b"1,2.5,3\n4,5.5,6\n7,8.5,9\n",
        "The tenant\ufffds d\ufffdp\ufffdsit is h\ufffdld by th\ufffd l\ufffdndl\ufffdrd.".encode(),
    ],
    ids=["blank form", "bare numbers", "lost letters"],
)
def test_a_file_with_nothing_to_rely_on_is_rejected(data):
    assert atomize(data, name="a").gate_decision.decision == "reject"


def test_the_schema_map_of_a_wide_file_fits_a_workflow_state():
    tables = [table([f"Field {t} {n} {'x' * 60}" for n in range(60)], ["A value. " * 30] * 60) for t in range(30)]
    assert len(atomize(docx(*tables), name="a.docx").schema_map.model_dump_json()) < 100_000


@pytest.mark.parametrize(
    ("content", "code", "shown"), [("Staff must lock screens.", 0, "Accepted"), ("", 1, "is empty")]
)
def test_the_command_shows_the_decision_and_exits_1_on_reject(tmp_path, content, code, shown):
    app, path = typer.Typer(), tmp_path / "a.txt"
    app.command()(command)
    path.write_text(content)
    plain, as_json = (CliRunner().invoke(app, ["--input", str(path), *more]) for more in ([], ["--json"]))
    assert (plain.exit_code, as_json.exit_code) == (code, code)
    assert shown in plain.stdout
    assert json.loads(as_json.stdout)["text"] == content


@pytest.mark.parametrize(("unfilled", "decision"), [(0, "accept"), (2, "human_review"), (8, "reject")])
def test_an_unfilled_cell_weighs_like_its_neighbours_and_not_like_a_sentence(unfilled, decision):
    records = ["Invoices", "Payroll records", "Audit logs", "Contracts", "Backups", "Visitor logs", "Tickets", "Emails"]
    rows = [f"{name},{'TBD' if n < unfilled else f'{n + 1} years'},Finance" for n, name in enumerate(records)]
    assert gated("\n".join(["Record,Kept for,Owner", *rows]), "a.csv").gate_decision.decision == decision


def test_lines_to_sign_on_do_not_count_against_a_short_contract():
    signing = "\n\n".join(["_" * 40, "." * 30, "_" * 20 + " " + "_" * 20] * 2)
    assert gated(f"The Recipient must keep the information secret.\n\n{signing}").eval_report.coverage_ratio == 1
