"""`--stack NAME`. The local engine stands in for the account, under a stack whose outputs lead to loopback."""

import json

import pytest
import urllib3

from tests.stack import DEMO, Laptop


@pytest.fixture(scope="module")
def operator(stack, tmp_path_factory):
    outputs = {"ApiUrl": {"Value": stack.address.api_url}}
    template = {"Resources": {"Topic": {"Type": "AWS::SNS::Topic"}}, "Outputs": outputs}
    stack.aws.client("cloudformation").create_stack(StackName="named", TemplateBody=json.dumps(template))
    stack.aws.client("cloudformation").get_waiter("stack_create_complete").wait(
        StackName="named", WaiterConfig={"Delay": 1}
    )
    return Laptop(tmp_path_factory.mktemp("operator") / "home", AWS_ENDPOINT_URL=stack.address.endpoint)


def test_commands_sign_their_requests_and_start_no_local_stack(operator, collection):
    place = ("--stack", "named", "--collection", collection.name)
    [answer] = operator.json("ask", "How long are invoices kept?", "--docs", DEMO / "data-retention-policy.md", *place)
    assert "7 years" in answer["response"]
    assert not operator.home.exists()


def test_a_stack_that_does_not_exist_is_named(operator):
    assert "no stack named 'other'" in operator.run("documents", "--stack", "other", exits=1).stderr


def test_the_console_of_a_named_stack_needs_the_key_that_was_printed(operator):
    with operator.start("serve", "--stack", "named", "--json") as process:
        try:
            address, _, key = json.loads(process.stdout.readline())["console"].partition("?key=")
            replies = [urllib3.request("GET", f"{address}v1/breaker", headers={"X-Console-Key": k}) for k in (key, "x")]
        finally:
            process.terminate()
    assert [reply.status for reply in replies] == [200, 403]
    assert replies[0].json()["state"] == "closed"
