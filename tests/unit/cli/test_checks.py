"""What `doctor` and `destroy` make of answers from AWS that the local engine never gives."""

from datetime import UTC, datetime

import pytest
from botocore.stub import Stubber

from clausegate.adapters.aws import Aws
from clausegate.cli.checks import account
from clausegate.cli.checks.findings import checked
from clausegate.cli.commands import destroy

NOW = datetime(2026, 1, 1, tzinfo=UTC)
REFUSAL = "'MemorySize' value failed to satisfy constraint: Member must have value less than or equal to 512"


@pytest.fixture
def aws():
    return Aws(endpoint="http://127.0.0.1:1")


def replies(aws, service, **responses):
    (stub := Stubber(aws.client(service))).activate()
    for operation, response in responses.items():
        stub.add_client_error(operation, response) if isinstance(response, str) else stub.add_response(
            operation, response
        )
    return stub


@pytest.mark.parametrize(("limit", "status"), [(10, "warning"), (1000, "ok")])
def test_a_new_accounts_concurrency_is_a_warning(aws, limit, status):
    replies(aws, "lambda", get_account_settings={"AccountLimit": {"UnreservedConcurrentExecutions": limit}})
    assert account._concurrency(aws)[0] == status


def test_a_check_that_is_not_allowed_does_not_pass(aws):
    replies(aws, "lambda", get_account_settings="AccessDeniedException")
    finding = checked("concurrency", lambda: account._concurrency(aws))
    assert (finding.status, "could not be checked" in finding.message) == ("warning", True)


@pytest.mark.parametrize(
    ("check", "advice"),
    [(account._memory, "raise Lambda's memory limit"), (lambda *given: account._stack(*given, True), "make destroy")],
)
def test_a_first_deploy_that_was_refused_its_memory_is_explained(aws, check, advice):
    stack = {"StackId": "id", "StackName": "new", "CreationTime": NOW, "StackStatus": "ROLLBACK_COMPLETE"}
    failure = {
        "StackId": "id",
        "StackName": "new",
        "EventId": "1",
        "Timestamp": NOW,
        "LogicalResourceId": "GateFunction",
    }
    failure |= {"ResourceStatus": "CREATE_FAILED", "ResourceStatusReason": REFUSAL}
    replies(
        aws,
        "cloudformation",
        describe_stacks={"Stacks": [stack]},
        list_stacks={"StackSummaries": [stack]},
        describe_stack_events={"StackEvents": [failure]},
    )
    _, message = check(aws, "new")
    assert REFUSAL in message
    assert advice in message


def test_destroy_stops_an_execution_that_waits(aws):
    waiting = {
        "executionArn": "waits",
        "stateMachineArn": "workflow",
        "name": "a",
        "status": "RUNNING",
        "startDate": NOW,
    }
    stub = replies(aws, "stepfunctions", list_executions={"executions": [waiting]}, stop_execution={"stopDate": NOW})
    destroy._stop_executions(aws, "workflow")
    stub.assert_no_pending_responses()
