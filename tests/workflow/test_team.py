"""The team's console on the local engine: its real gateway, authorizer and sign-in pages, in Chromium."""

import json
import re
import uuid
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from clausegate.app.api.access import ALLOWED
from scripts import openapi
from tests.stack import DEMO, doubtful_pdf, until
from tests.workflow.console import ask, choose, go, saved
from tests.workflow.screens import Walk

PASSWORD = "a long password 1!A"
LAW = "Which law governs the agreement?"
KEEP_TOKENS = "sessionStorage.tokens = JSON.stringify({...JSON.parse(sessionStorage.tokens), %s})"
ROUTES = {
    operation["operationId"]: (method.upper(), path)
    for path, methods in json.loads(openapi.PATH.read_text())["paths"].items()
    for method, operation in methods.items()
}
FOR_ADMINISTRATORS = (
    "purge_document adapt show_breaker reset_breaker judge check_llm list_users grant_access revoke_access"
)


class Person:
    def __init__(self, stack, page, email):
        self.stack, self.page, self.email = stack, page, email

    def sign_in(self, page, password=PASSWORD):
        page.locator("#username").fill(self.email)
        page.locator("#password").fill(password)
        page.get_by_role("button", name="Sign in").click(no_wait_after=True)

    @property
    def token(self):
        return self.page.evaluate("JSON.parse(sessionStorage.tokens).id")

    def call(self, method, path, body=None, token=None):
        headers = {"Content-Type": "application/json"} | ({"Authorization": token} if token else {})
        url = self.stack.places["team_console"] + path.removeprefix("/")
        return self.stack.collection().client.fetch(
            method, url, None if method == "GET" else json.dumps(body or {}), headers
        )


@pytest.fixture
def invited(browser, stack):
    """Invite a person, and take them through their first sign-in, from a link to one section."""
    contexts, faults = [], []

    def invite(collection, *access, link=""):
        email = f"{uuid.uuid4().hex[:8]}@example.com"
        assert collection.api.post(f"/v1/users/{collection.name}", {"email": email, "access": access})["invited"]
        place = {"UserPoolId": stack.address.resources["TeamPool"], "Username": email}
        stack.aws.client("cognito-idp").admin_set_user_password(**place, Password=f"mailed {PASSWORD}", Permanent=False)
        contexts.append(context := browser.new_context())
        context.set_default_timeout(90_000)
        context.on("weberror", faults.append)
        context.on("request", lambda request: stack.address.endpoint in request.url or faults.append(request.url))
        person = Person(stack, page := context.new_page(), email)
        page.goto(stack.places["team_console"] + link)
        person.sign_in(page, f"mailed {PASSWORD}")
        for box in ("#new_password", "#confirm_password"):
            page.locator(box).fill(PASSWORD)
        page.get_by_role("button", name="Update password").click()
        expect(page.get_by_role("banner")).to_contain_text(email)
        return person

    yield invite
    for context in contexts:
        context.close()
    assert faults == []


@contextmanager
def short_sessions(stack):
    """Have the pool give tokens that last a second."""
    cognito, resources = stack.aws.client("cognito-idp"), stack.address.resources
    place = {"UserPoolId": resources["TeamPool"], "ClientId": resources["TeamClient"]}
    usual = cognito.describe_user_pool_client(**place)["UserPoolClient"]
    usual = {
        key: usual[key]
        for key in usual.keys() & cognito.meta.service_model.shape_for("UpdateUserPoolClientRequest").members.keys()
        if usual[key] not in (None, "")
    }
    cognito.update_user_pool_client(
        **usual | {"IdTokenValidity": 1, "TokenValidityUnits": usual["TokenValidityUnits"] | {"IdToken": "seconds"}}
    )
    yield
    cognito.update_user_pool_client(**usual)


def test_two_people_each_do_their_work_and_see_nothing_of_the_others(stack, invited):
    legal, security = stack.collection(), stack.collection()
    counsel = invited(legal, "asker", "uploader", "reviewer", link="#documents")
    page = counsel.page
    expect(page.get_by_role("button", name="Load the demo's documents")).to_be_visible()
    assert page.evaluate("fetch('demo.json').then((reply) => reply.json())")["documents"]
    choose(page, ("hosting.txt", (DEMO / "hosting-agreement.txt").read_bytes()), ("held.pdf", doubtful_pdf()))
    expect(page.get_by_role("row", name="hosting.txt")).to_contain_text("accepted")
    expect(page.get_by_role("button", name="Delete hosting.txt")).to_be_visible()
    expect(page.get_by_role("button", name="Purge")).to_have_count(0)
    [review] = until(lambda: list(legal.api.pages("reviews")))
    page.goto(f"{stack.places['team_console']}?collection={legal.name}#reviews/{review['id']}")  # As the mail links.
    page.get_by_role("button", name="Decline held.pdf").click()
    expect(page.get_by_role("main")).to_contain_text(f"by {counsel.email}")
    ask(page, LAW)
    page.get_by_text("Approve or correct").click()
    page.get_by_role("button", name="Approve", exact=True).click()
    expect(page.get_by_role("main")).to_contain_text(f"Approved by {counsel.email}")
    answer = page.url
    assert "Ireland" in saved(page, "Save receipt").path().read_text()
    go(page, "Library")
    page.get_by_text("Import and export").click()
    assert counsel.email in saved(page, "Save as csv").path().read_text()
    assert {each["by"] for each in legal.api.pages("documents")} == {counsel.email}

    security.ingest(DEMO / "access-control-policy.md")
    analyst = invited(security, "asker")
    page = analyst.page
    expect(page.get_by_label("Collection").locator("option")).to_have_text([security.name])
    ask(page, "How often are access rights reviewed?")
    expect(page.get_by_role("main")).to_contain_text("every 90 days")
    expect(page.get_by_role("button", name="Save receipt")).to_be_visible()
    expect(page.get_by_text("Approve or correct")).to_have_count(0)
    go(page, "Questionnaires")
    choose(page, ("form.csv", b"Question\nHow often are access rights reviewed?\n"))
    page.get_by_role("link", name="Open form.csv").click()
    expect(evidence := page.get_by_role("region", name="Evidence")).to_contain_text("every 90 days")
    expect(evidence.locator("textarea, input, button:not(.citation)")).to_have_count(0)
    go(page, "Documents")
    expect(page.get_by_role("row")).to_have_count(2)
    expect(page.locator("input[type=file], main button")).to_have_count(0)
    page.goto(answer)
    expect(page.get_by_role("heading", level=1)).to_have_text("No access")
    assert "Ireland" not in page.content()
    (walk := Walk(page)).look("no-access")
    assert walk.faults == []

    token = analyst.token
    assert security.json("users")[0]["access"] == ["asker"]
    security.run("users", "remove", analyst.email.upper())
    assert analyst.call("GET", f"/v1/collections/{security.name}/documents", token=token).status == 403
    counsel.page.get_by_role("button", name="Sign out").click()
    expect(counsel.page.locator("#username")).to_be_visible()


def test_every_route_refuses_no_token_an_expired_one_a_stranger_and_too_little_access(stack, collection, invited):
    """A new route is refused to all until it is named in `ALLOWED`, and fails here until it is named somewhere."""
    assert set(ROUTES) == set(FOR_ADMINISTRATORS.split()).union(*ALLOWED.values(), ["list_collections"])
    own = stack.collection()
    with short_sessions(stack):
        person = invited(own, *ALLOWED)
        expired = person.token
    until(lambda: person.call("GET", "/v1/collections", token=expired).status == 401)
    with person.page.expect_navigation():  # It may hold a later short token that is still good, so have it renew.
        person.page.evaluate(f"{KEEP_TOKENS % 'until: 0'}; location.reload()")
    expect(person.page.get_by_role("banner")).to_contain_text(person.email)
    token = person.token

    def statuses(names, token):
        paths = {
            name: re.sub(r"\{\w+\}", str(uuid.uuid4()), ROUTES[name][1].replace("{collection}", collection.name))
            for name in names
        }
        return {name: person.call(ROUTES[name][0], path, token=token).status for name, path in paths.items()}

    assert statuses(ROUTES, None) == statuses(ROUTES, expired) == dict.fromkeys(ROUTES, 401)
    assert statuses(ROUTES, token) == dict.fromkeys(ROUTES, 403) | {"list_collections": 200}
    assert [each["name"] for each in person.call("GET", "/v1/collections", token=token).json()["items"]] == [own.name]
    for access, allowed in ALLOWED.items():
        collection.api.post(
            f"/v1/users/{collection.name}", {"email": person.email, "access": [access], "invite": False}
        )
        found = statuses(ROUTES.keys() - {"list_collections"}, token)
        assert {name for name, status in found.items() if status != 403} == allowed
        collection.api.post(f"/v1/users/{collection.name}/revoke", {"email": person.email})

    # A link leads only into the collection that it was asked of.
    collection.ingest(DEMO / "hosting-agreement.txt")
    export, base = collection.api.post("library/export")["id"], f"/v1/collections/{own.name}"
    assert person.call("GET", f"{base}/exports/{export}", token=token).status == 404
    assert person.call("POST", f"{base}/documents", {"name": f"../{collection.name}/a.md"}, token).status == 400
    ticket = person.call("POST", f"{base}/documents", {"name": "a.md", "uploader": "another"}, token).json()
    assert (f"/documents/{own.name}/a.md?" in ticket["url"], "x-amz-meta-by" in ticket["url"]) == (True, True)
    assert ticket["headers"]["x-amz-meta-by"] == person.email.replace("@", "%40")


def test_a_session_that_ends_loses_no_typed_work(stack, collection, invited):
    person = invited(collection, "asker", link="#checklists")
    page = person.page
    page.get_by_label("Questions and requirements").fill(LAW)
    page.get_by_label("Name", exact=True).fill("Ours")
    walk = Walk(page)
    page.evaluate(KEEP_TOKENS % "until: 0, refresh: 'spent'")
    page.get_by_role("button", name="Save the checklist").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    walk.look("session-ended")
    assert walk.faults == []
    with page.expect_popup() as popup:
        page.get_by_role("dialog").get_by_role("button", name="Sign in again").click()
    person.sign_in(popup.value)
    expect(page.get_by_text("Saved Ours.")).to_be_visible()
    expect(page.get_by_label("Questions and requirements")).to_have_value(LAW)
