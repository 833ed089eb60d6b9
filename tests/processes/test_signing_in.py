"""Signing in and out in a real browser: through a real provider, with second factors, and with Back."""

import re
from contextlib import suppress

from playwright.sync_api import Error, expect

from tests.authenticator_app import code_of
from tests.identity_provider import identity_provider
from tests.processes.caller import loaded_campaign
from tests.processes.pages import follow, press, sign_in
from tests.processes.server import PASSWORD
from tests.processes.test_accessibility import violations
from tests.services import eventually
from tests.stewardship.examples import RULES, SUPPLIERS


def sees(page, heading):
    """Wait for a page, which must be accessible and fit a phone."""
    expect(page.get_by_role("heading", name=heading, exact=True, level=1)).to_be_visible()
    page.wait_for_load_state()
    assert violations(page) == []
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390, heading
    page.set_viewport_size({"width": 1440, "height": 900})


def is_in(page):
    expect(page.get_by_role("heading", name="Campaigns", exact=True)).to_be_visible()


def by_name(installation):
    """Passkeys need a host name, which also makes the provider at 127.0.0.1 another site."""
    return installation.url.replace("127.0.0.1", "localhost")


def invite(admin, name):
    follow(admin, "Accounts")
    follow(admin, "Invite someone")
    sees(admin, "Invite someone")
    admin.get_by_label("User name").fill(name)
    press(admin, "Invite")
    return re.search(r"/sign-in/\S+", admin.get_by_text(f"Give {name} this link").inner_text())[0]


def test_single_sign_on_with_passwords_turned_off(installation, open_page, tmp_path):
    def at_the_provider(page, subject):
        page.get_by_label("Subject").fill(subject)
        press(page, "Let me in")

    home = by_name(installation)
    with identity_provider(tmp_path, home) as provider:
        installation.environment |= provider.environment | {"STEWARDSHIP_PASSWORDS": "off"}
        installation.serve("--no-workers")
        provider.describe("s1", preferred_username="ada", groups=["it"])
        provider.describe("s2", preferred_username="ben", groups=["buyers"])
        provider.describe("s3", preferred_username="outside.help")

        ada = open_page()
        ada.goto(f"{home}/campaigns/new/")
        sees(ada, "Sign in")
        expect(ada.get_by_label("Password")).to_have_count(0)
        follow(ada, "Continue with Example ID")
        at_the_provider(ada, "s1")
        ada.get_by_label("Name").fill("Suppliers")
        (tmp_path / "erp.csv").write_text(SUPPLIERS)
        ada.get_by_label("Files", exact=True).set_input_files(tmp_path / "erp.csv")
        press(ada, "Create")

        ben = open_page()
        ben.goto(home)
        follow(ben, "Continue with Example ID")
        at_the_provider(ben, "s2")
        expect(ben.get_by_text("None of your groups has access")).to_be_visible()
        follow(ada, "Accounts")
        ada.get_by_role("link", name="Sign-in", exact=True).click()
        ada.get_by_label("Group", exact=True).fill("buyers")
        press(ada, "Save")
        expect(ada.get_by_role("row", name="buyers Suppliers Steward")).to_be_visible()
        sees(ada, "Sign-in")
        follow(ben, "Continue with Example ID")
        expect(ben.get_by_role("link", name="Suppliers")).to_be_visible()

        provider.describe("s2", preferred_username="ben", groups=[])
        press(ben, "Sign out")
        follow(ben, "Continue with Example ID")
        is_in(ben)
        expect(ben.get_by_role("link", name="Suppliers")).to_have_count(0)

        guest = open_page()
        guest.goto(home + invite(ada, "guest"))
        sees(guest, "Welcome")
        press(guest, "Continue with Example ID")
        at_the_provider(guest, "s3")
        expect(guest.get_by_role("link", name="Your account, guest")).to_be_visible()
        sees(ada, "Accounts")
        follow(ada, "Sign-in: ben")
        sees(ada, "How ben signs in")

    rescued = open_page()
    rescued.goto(home)
    follow(rescued, "Continue with Example ID")
    expect(rescued.get_by_text("Signing in with Example ID did not work")).to_be_visible()
    rescued.goto(installation.run("signin", "admin", "--site", home).strip())
    sees(rescued, "Sign in as admin")
    press(rescued, "Sign in")
    expect(rescued.get_by_role("link", name="Accounts")).to_be_visible()


def test_an_invited_person_signs_in_with_a_passkey_an_app_and_a_recovery_code(site, open_page):
    def again():
        press(page, "Sign out")
        page.get_by_label("Username").fill("careful")
        page.get_by_label("Password").fill(PASSWORD)
        press(page, "Sign in")

    def type_code(code, button="Sign in"):
        page.get_by_label("Code", exact=True).fill(code)
        press(page, button)

    admin, page = sign_in(open_page()), open_page()
    devices = page.context.new_cdp_session(page)
    devices.send("WebAuthn.enable")
    options = {"protocol": "ctap2", "transport": "internal", "hasUserVerification": True, "isUserVerified": True}
    device = devices.send("WebAuthn.addVirtualAuthenticator", {"options": options})

    page.goto(by_name(site) + invite(admin, "careful"))
    sees(page, "Welcome")
    for label in ("New password", "The same again"):
        page.get_by_label(label).fill(PASSWORD)
    press(page, "Save it and sign in")
    follow(page, "Your account")
    sees(page, "Your account")
    follow(page, "How you sign in")
    follow(page, "Add a passkey")
    sees(page, "Add a passkey")
    page.get_by_label("What to call it").fill("Laptop")
    press(page, "Add it")
    sees(page, "Recovery codes")
    codes = page.get_by_role("main").get_by_role("listitem").all_inner_texts()
    page.goto(f"{by_name(site)}/account/sign-in/")
    follow(page, "Set up an app")
    sees(page, "Set up an authenticator app")
    key = page.locator("#app-key").inner_text()
    type_code(code_of(key), "Turn it on")
    sees(page, "How you sign in")

    again()
    sees(page, "Your second factor")
    press(page, "Use a passkey")
    is_in(page)
    again()
    type_code(used := code_of(key))
    is_in(page)

    again()
    type_code(used)
    expect(page.get_by_text("A code works only once")).to_be_visible()
    devices.send("WebAuthn.setResponseOverrideBits", device | {"isBogusSignature": True})
    press(page, "Use a passkey")
    expect(page.get_by_text("That passkey was not accepted")).to_be_visible()
    devices.send("WebAuthn.clearCredentials", device)
    press(page, "Use a passkey")
    expect(page.get_by_text("The browser gave no passkey")).to_be_visible()
    type_code(codes[0])
    is_in(page)

    page.goto(f"{by_name(site)}/account/sign-in/")
    expect(page.get_by_text("9 recovery codes are left")).to_be_visible()
    follow(page, "Remove Laptop")
    sees(page, "Remove the passkey “Laptop”?")
    press(page, "Remove it")
    expect(page.get_by_text("It is removed")).to_be_visible()
    expect(page.get_by_text("Laptop")).to_have_count(0)
    page.goto(f"{by_name(site)}/account/sign-in/confirm/")
    sees(page, "Confirm that it is you")
    admin.reload()
    sees(admin, "Accounts")
    follow(admin, "Sign-in: careful")
    sees(admin, "How careful signs in")


def shown(protocol, expression):
    """Evaluate in whatever page is on show. Playwright itself loses track of one that comes from the cache."""
    with suppress(Error):
        return protocol.send("Runtime.evaluate", {"expression": expression})["result"].get("value") or ""
    return ""


def test_back_after_signing_out_shows_no_records(site, browser):
    api = loaded_campaign(site, SUPPLIERS, RULES)["admin"]
    api.run()
    # People's browsers have the back/forward cache on. Playwright turns it off, and so does the headless shell.
    options = {"args": ["--disable-gpu", "--enable-bfcache"], "ignore_default_args": ["--disable-back-forward-cache"]}
    with browser.browser_type.launch(executable_path=browser.executable, **options) as ordinary:
        page = ordinary.new_page(base_url=site.url)
        protocol = page.context.new_cdp_session(page)

        # That it is on shows with a file that may be kept.
        page.goto("/static/css/base.css")
        page.evaluate("window.kept = true")
        page.goto("/sign-in/")
        shown(protocol, "history.back()")
        eventually(lambda: shown(protocol, "window.kept"))

        page = sign_in(ordinary.new_page(base_url=site.url))
        protocol = page.context.new_cdp_session(page)
        page.goto(f"{api.pages}entities/")
        expect(page.get_by_text("Norcross").first).to_be_visible()
        press(page, "Sign out")
        expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
        shown(protocol, "history.back()")
        eventually(lambda: "entities" in shown(protocol, "document.querySelector('main') && location.href"))
        said = shown(protocol, "document.body.innerText")
        assert ("Norcross" in said, "Password" in said) == (False, True)


def test_back_and_the_same_button_count_once(site, open_page):
    def make_token(name):
        page.get_by_label("What it is for").fill(name)
        press(page, "Make a token")
        expect(page.locator("#secret")).to_be_visible()
        return page.get_by_role("button", name=f"Revoke {name}").count()

    page = sign_in(open_page())
    page.goto("/account/")
    assert make_token("sent again") == 1
    for _ in range(2):
        page.go_back()
        assert make_token("sent again") == 1
        expect(page.get_by_text("counts once")).to_be_visible()
    page.go_back()
    assert make_token("changed after Back") == 1
    page.goto("/account/")
    assert make_token("changed after Back") == 2
