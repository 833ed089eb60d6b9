import pytest

from stewardship.sign_in.environment import allows_passwords, provider, whole_number

GIVEN = {"ISSUER": "https://login.example.com/staff/", "CLIENT_ID": "ours", "CLIENT_SECRET": "hush"}


def environment(**changes):
    return {f"STEWARDSHIP_OIDC_{name}": value for name, value in (GIVEN | changes).items()}


def test_nothing_has_to_be_set():
    assert (provider({"STEWARDSHIP_OIDC_ISSUER": " "}), allows_passwords({})) == (None, True)


def test_a_provider_needs_three_settings_and_keeps_its_secret_to_itself():
    found = provider(environment())
    assert (found.issuer, found.scopes) == ("https://login.example.com/staff", ("openid", "profile", "email"))
    assert "hush" not in repr(found)


def test_a_group_can_have_spaces_and_in_quotes_commas():
    found = provider(environment(ADMIN_GROUPS='Data Team, "CN=IT,OU=Groups",,', SCOPES="groups openid"))
    assert (found.admin_groups, found.scopes) == ({"Data Team", "CN=IT,OU=Groups"}, ("openid", "groups"))


@pytest.mark.parametrize("issuer", ["http://login.example.com", "login.example.com", "https://", "https://[", ""])
def test_an_issuer_without_tls_is_refused(issuer):
    with pytest.raises(SystemExit, match="STEWARDSHIP_OIDC_ISSUER"):
        provider(environment(ISSUER=issuer))


def test_passwords_can_be_turned_off_only_beside_a_provider():
    assert allows_passwords(environment() | {"STEWARDSHIP_PASSWORDS": "Off"}) is False
    for given, said in (("off", "nobody could sign in"), ("false", "must be on or off")):
        with pytest.raises(SystemExit, match=said):
            allows_passwords({"STEWARDSHIP_PASSWORDS": given})


@pytest.mark.parametrize("given", ["4", "61", "ten", "-5", "7.5"])
def test_a_number_out_of_range_is_refused(given):
    with pytest.raises(SystemExit, match="MINUTES must be a whole number from 5 to 60"):
        whole_number({"MINUTES": given}, "MINUTES", 30, 5, 60)
