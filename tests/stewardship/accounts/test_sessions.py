from urllib.parse import parse_qs, urlsplit

import pytest
from django.test import Client

from tests.stewardship.scene import text


def signed_in_again(scene, address, **headers):
    """Press a button without a session, and sign in where that leads."""
    scene.owner.user.set_password("right")
    scene.owner.user.save()
    browser = Client()
    asked = browser.post(address, headers=headers, follow=True)
    back = parse_qs(urlsplit(asked.redirect_chain[-1][0]).query)["next"][0]
    return asked, browser.post("/sign-in/", {"username": "owner", "password": "right", "next": back}, follow=True)


def test_signing_in_under_a_button_leads_back_to_its_page_and_says_that_nothing_was_done(scene):
    page = scene.url("removal") + "?a=b"
    asked, landed = signed_in_again(scene, scene.url("archive"), Referer=f"http://testserver{page}")
    assert "that was not done" in text(asked)
    assert (landed.status_code, landed.redirect_chain[-1][0]) == (200, page)


@pytest.mark.parametrize("headers", [{}, {"Referer": "http://elsewhere.invalid/page/"}])
def test_without_a_page_of_ours_to_return_to_it_leads_to_the_campaigns(scene, headers):
    for address in (scene.url("start-run"), "/sign-out/"):
        _, landed = signed_in_again(scene, address, **headers)
        assert (landed.status_code, landed.redirect_chain[-1][0]) == (200, "/")


def test_opening_a_buttons_address_says_so(scene):
    response = scene.owner.get(scene.url("start-run"))
    assert response.status_code == 405 and "That is not a page" in text(response)
