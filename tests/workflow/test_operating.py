"""`doctor`, `models upload` and `destroy`. The local engine stands in for the account."""

import json
import resource

import pytest

from tests.stack import DEMO, Laptop

WAITS = {"StartAt": "Wait", "States": {"Wait": {"Type": "Wait", "Seconds": 3600, "End": True}}}


def findings(laptop, *words, exits=0):
    return {each["check"]: (each["status"], each["message"]) for each in laptop.json("doctor", *words, exits=exits)}


def create(stack, name):
    """Make a small stack that has what these commands look at."""
    resources = {
        "DerivedBucket": {"Type": "AWS::S3::Bucket", "DeletionPolicy": "Retain"},
        "DeadLetters": {"Type": "AWS::SQS::Queue"},
        "Workflow": {
            "Type": "AWS::StepFunctions::StateMachine",
            "Properties": {"DefinitionString": json.dumps(WAITS), "RoleArn": "arn:aws:iam::000000000000:role/any"},
        },
    }
    outputs = {
        "ApiUrl": stack.address.api_url,
        "UploadsBucket": stack.address.resources["UploadsBucket"],
        "DerivedBucket": {"Ref": "DerivedBucket"},
    }
    body = {
        "Description": "Clausegate.",
        "Resources": resources,
        "Outputs": {k: {"Value": v} for k, v in outputs.items()},
    }
    cloudformation = stack.aws.client("cloudformation")
    cloudformation.create_stack(StackName=name, TemplateBody=json.dumps(body))
    cloudformation.get_waiter("stack_create_complete").wait(StackName=name, WaiterConfig={"Delay": 1})
    found = cloudformation.describe_stack_resources(StackName=name)["StackResources"]
    return {each["LogicalResourceId"]: each["PhysicalResourceId"] for each in found}


@pytest.fixture
def operator(stack, tmp_path):
    return Laptop(tmp_path / "home", AWS_ENDPOINT_URL=stack.address.endpoint)


@pytest.mark.parametrize(("unset", "check"), [("AWS_DEFAULT_REGION", "region"), ("AWS_ACCESS_KEY_ID", "credentials")])
def test_doctor_names_a_missing_region_or_credentials(operator, unset, check):
    del operator.environment[unset]
    found = findings(operator, "--stack", "new", exits=1)
    assert (list(found)[-1], found[check][0]) == (check, "problem")
    assert check in found[check][1]


def test_before_a_deploy_only_what_would_stop_it_is_a_problem(stack, operator):
    assert findings(operator, "--stack", "new", "--before-deploy")["stack"] == ("ok", "It will be created.")
    assert operator.run("models", "upload", "--stack", "new", "--if-deployed").stdout == ""
    key = {
        "KeySchema": [{"AttributeName": "pk", "KeyType": "HASH"}],
        "AttributeDefinitions": [{"AttributeName": "pk", "AttributeType": "S"}],
    }
    stack.aws.client("dynamodb").create_table(TableName="old-jobs", BillingMode="PAY_PER_REQUEST", **key)
    assert (
        "left its tables, such as old-jobs"
        in findings(operator, "--stack", "old", "--before-deploy", exits=1)["stack"][1]
    )


def test_doctor_finds_missing_models_and_dead_letters_and_destroy_keeps_the_data(stack, operator):
    made = create(stack, "ailing")
    stack.aws.client("sqs").send_message(QueueUrl=made["DeadLetters"], MessageBody="{}")
    found = findings(operator, "--stack", "ailing", exits=1)
    assert found["models"][0] == "problem"
    assert "models upload --stack ailing" in found["models"][1]
    assert "could not be handled: 1." in found["dead letters"][1]
    assert (found["LLM"][0], found["documents"][0]) == ("ok", "ok")

    workflow = stack.aws.client("stepfunctions")
    waiting = workflow.start_execution(stateMachineArn=made["Workflow"])["executionArn"]
    with operator.start("destroy", "--stack", "ailing", stdin=-1) as asked:
        assert f"bucket {made['DerivedBucket']}" in asked.communicate("n\n")[0]
    assert workflow.describe_execution(executionArn=waiting)["status"] == "RUNNING"
    assert "Deleted ailing." in operator.run("destroy", "--stack", "ailing", "--yes").stdout
    stack.aws.client("s3").head_bucket(Bucket=made["DerivedBucket"])
    assert "no stack named" in operator.run("destroy", "--stack", "ailing", "--yes", exits=1).stderr


@pytest.mark.slow
def test_a_full_disk_is_named_and_nothing_is_lost(laptop, tmp_path):
    (large := tmp_path / "large.md").write_text("Visitors must sign in.\n\n" * 200_000)
    with laptop.serving() as stack:
        stack.collection("default").ingest(DEMO / "hosting-agreement.txt")
        resource.prlimit(
            stack.address.pid, resource.RLIMIT_FSIZE, (2**21, 2**21)
        )  # No file of the engine's can grow past it.
        assert "If the disk is full, free some space" in laptop.run("ingest", large, exits=1).stderr
    assert [each["status"] for each in laptop.json("documents")] == ["accepted"]
