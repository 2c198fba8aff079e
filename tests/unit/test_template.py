"""What the local engine ignores, held on the template itself: access, retention, encryption and alarms."""

import json
import re
from fnmatch import fnmatchcase

import pytest

from scripts import openapi
from tests.policies import grants, listed, refusals, template

RESOURCES = template()["Resources"]
BUCKETS = {"UploadsBucket": "uploads", "DerivedBucket": "derived"}
ROUTES = {
    operation["operationId"]: f"{method.upper()}{path}"
    for path, methods in json.loads(openapi.PATH.read_text())["paths"].items()
    for method, operation in methods.items()
}


def of_type(kind):
    found = {name: resource for name, resource in RESOURCES.items() if resource["Type"] == f"AWS::{kind}"}
    assert found
    return found


def test_the_openapi_file_has_not_drifted():
    assert openapi.PATH.read_text() == openapi.describe(), "Run `python -m scripts.openapi`."


def test_every_list_is_paged():
    paths = json.loads(openapi.PATH.read_text())["paths"]
    lists = [each for methods in paths.values() for each in methods.values() if each["operationId"].startswith("list_")]
    assert len(lists) > 5
    assert all({"limit", "cursor"} <= {parameter["name"] for parameter in each["parameters"]} for each in lists)


def test_a_call_that_a_policy_lacks_is_refused():
    calls = [
        {"function": "controller", "needs": [["s3:GetObject", "derived/segments/a"]], "excess": []},
        {"function": "controller", "needs": [["s3:PutObject", "derived/segments/a"]], "excess": []},
        {"function": "gate", "needs": [["dynamodb:GetItem", "table/test-responses"]], "excess": []},
    ]
    assert refusals(calls, stack="test", buckets=BUCKETS) == [
        "controller may not s3:PutObject on derived/segments/a",
        "gate may not dynamodb:GetItem on table/test-responses",
    ]


@pytest.mark.parametrize("name", of_type("Serverless::Function"))
def test_no_policy_has_a_wildcard_action_or_a_whole_bucket(name):
    for action, resource in grants(name.removesuffix("Function").lower(), stack="test", buckets=BUCKETS):
        assert "*" not in action
        assert re.fullmatch(r"[^*]+|(uploads|derived)/\w+/\*|execution:test:\*", resource)


def test_stored_data_is_encrypted_private_recoverable_and_kept():
    tables, buckets = of_type("DynamoDB::Table"), of_type("S3::Bucket")
    for resource in (tables | buckets | of_type("Logs::LogGroup")).values():
        assert (resource["DeletionPolicy"], resource["UpdateReplacePolicy"]) == ("RetainExceptOnCreate", "Retain")
    for table in tables.values():
        assert table["Properties"]["SSESpecification"]["SSEEnabled"]
        assert table["Properties"]["PointInTimeRecoverySpecification"]["PointInTimeRecoveryEnabled"]
    for name, bucket in buckets.items():
        assert "BucketEncryption" in bucket["Properties"]
        assert list(bucket["Properties"]["PublicAccessBlockConfiguration"].values()) == [True] * 4
        [rule] = RESOURCES[f"{name}Policy"]["Properties"]["PolicyDocument"]["Statement"]
        assert (rule["Effect"], rule["Condition"]) == ("Deny", {"Bool": {"aws:SecureTransport": "false"}})


def test_the_api_needs_iam_and_no_variable_holds_the_llms_key():
    assert RESOURCES["Api"]["Properties"]["Auth"]["DefaultAuthorizer"] == "AWS_IAM"
    assert "OPENAI_API_KEY" not in json.dumps(template())


def test_each_function_that_takes_events_has_a_dead_letter_queue():
    for function in of_type("Serverless::Function").values():
        kinds = {event["Type"] for event in function["Properties"].get("Events", {}).values()}
        assert ("DeadLetterQueue" in function["Properties"]) == bool(kinds - {"Api"})


def test_each_alarm_on_a_metric_of_ours_names_one_that_is_sent():
    source = "".join(path.read_text() for path in (openapi.PATH.parents[1] / "shared/clausegate/app").rglob("*.py"))
    alarms = [alarm["Properties"] for alarm in of_type("CloudWatch::Alarm").values()]
    ours = {alarm["MetricName"] for alarm in alarms if alarm["Namespace"] == "Clausegate"}
    assert ours == {"BreakerOpened", "OldReviews"}
    assert all(f'count("{name}"' in source for name in ours)


def may(role, collection):
    """Give the operations that a sample policy for the collection "acme" allows in a collection."""
    statements = template("docs/access.yaml")["Resources"][role]["Properties"]["PolicyDocument"]["Statement"]
    arns = [each["Fn::Sub"] for rule in statements for each in listed(rule["Resource"])]
    patterns = [arn.removeprefix("${ApiArn}/").replace("${Collection}", "acme") for arn in arns]
    targets = {name: route.replace("{collection}", collection) for name, route in ROUTES.items()}
    return {name for name, target in targets.items() if any(fnmatchcase(target, each) for each in patterns)}


@pytest.mark.parametrize(
    ("role", "changes"),
    [
        ("Asker", "ask search submit_proposal start_assessment request_proposal_upload request_questionnaire_upload"),
        ("Uploader", "request_upload reindex_document delete_document retry_job"),
        ("Reviewer", "decide"),
    ],
)
def test_a_sample_policy_allows_its_own_changes_in_its_own_collection(role, changes):
    assert {name for name in may(role, "acme") if not ROUTES[name].startswith("GET")} == set(changes.split())
    assert may(role, "acme-2") == may(role, "other") == set()
