"""What the API makes of the claims that the team's gateway passes it. tests/workflow/test_team.py walks every route."""

import pytest

from clausegate.app.api.resolver import resolver

CLAIMS = {"token_use": "id", "aud": "console", "email": "Counsel@example.com", "email_verified": "true"}


@pytest.fixture
def team(world, monkeypatch):
    monkeypatch.setenv("CLAUSEGATE_USER_POOL_CLIENT", "console")
    world.restart()
    world.post("/v1/users/default", {"email": " counsel@EXAMPLE.com", "access": ["uploader"]})
    return world


def status(world, claims, stage="console"):
    context = {"stage": stage, "identity": {}, "authorizer": claims and {"claims": claims}}
    return world.api("GET", "documents", context=context)[0]


@pytest.mark.parametrize(
    ("claims", "expected"),
    [
        (CLAIMS, 200),
        (CLAIMS | {"email_verified": "false", "cognito:username": "company_17"}, 200),
        (CLAIMS | {"email_verified": "false", "cognito:username": "0b0e5a1c"}, 403),
        (CLAIMS | {"email": "stranger@example.com", "cognito:username": "company_18"}, 403),
        (CLAIMS | {"aud": "another-client"}, 401),
        (CLAIMS | {"token_use": "access"}, 401),
        (None, 401),
    ],
)
def test_only_the_consoles_id_token_with_a_trusted_address_is_a_person(team, claims, expected):
    assert status(team, claims) == expected


def test_a_stage_that_is_not_iams_admits_nobody_while_the_console_is_off(world):
    assert status(world, CLAIMS, stage="other") == 401


def test_access_adds_up_and_is_taken_away_in_part_in_one_collection_or_everywhere(team):
    def change(path, **request):
        reply = team.post(f"/v1/users/{path}", {"email": "counsel@example.com", **request})
        return reply["access"], reply["elsewhere"]

    assert change("default", access=["reviewer", "asker"]) == (["asker", "uploader", "reviewer"], [])
    assert [change(name, access=["asker"])[1] for name in ("other", "third")] == [["default"], ["default", "other"]]
    assert change("default/revoke", access=["asker"]) == (["uploader", "reviewer"], ["other", "third"])
    assert change("default/revoke") == ([], ["other", "third"])
    assert (status(team, CLAIMS), team.get("/v1/users/default")["items"]) == (403, [])
    assert team.api("POST", "/v1/users/default/revoke", {"email": "counsel@example.com"})[0] == 404
    assert change("default/revoke", everywhere=True) == ([], [])


@pytest.mark.parametrize("email", ["counsel", "a b@example.com", "a@example.com\nb@example.com", "\u212a@example.com"])
def test_what_is_no_address_is_refused(world, email):
    assert world.api("POST", "/v1/users/default", {"email": email, "access": ["asker"]})[0] == 400


def test_no_two_routes_share_the_name_by_which_access_is_given():
    names = [route.func.__name__ for route in (*resolver._static_routes, *resolver._dynamic_routes)]
    assert len(names) == len(set(names)) > 60
