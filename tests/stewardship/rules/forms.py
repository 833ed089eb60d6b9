"""Use the editor's form as a browser does: send back all of it, with a change."""

from html.parser import HTMLParser


class Inputs(HTMLParser):
    def __init__(self, response):
        super().__init__()
        self.values, self._open = {}, None
        page = response.content.decode()
        self.feed(page.partition('id="settings"')[2].partition("</form>")[0] or page)

    def handle_starttag(self, tag, attributes):
        found = dict(attributes)
        if tag == "input" and (found.get("type") != "checkbox" or "checked" in found):
            self.values.setdefault(found["name"], []).append(found.get("value", ""))
        elif tag in ("select", "textarea"):
            self._open = self.values.setdefault(found["name"], [])
            self._open.append(None if tag == "select" else "")
        elif tag == "option" and (self._open[-1] is None or "selected" in found):
            self._open[-1] = found["value"]

    def handle_data(self, data):
        if self.lasttag == "textarea" and self._open is not None:
            self._open[-1] += data

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self._open = None


def opened(scene, step, client=None):
    return Inputs((client or scene.owner).get(scene.url("rules-step", step))).values


def send(scene, step, form, changes, client=None):
    return (client or scene.owner).post(scene.url("rules-step", step), form | changes, headers={"HX-Request": "true"})


def edit(scene, step, changes, client=None):
    return send(scene, step, opened(scene, step, client), changes, client)


def press(scene, step, action, target, value=""):
    return edit(scene, step, {"action": action, "target": target, "value": value})


def token(scene):
    return opened(scene, "scoring")["token"][0]


def save(scene, note=""):
    return scene.owner.post(scene.url("rules-save"), {"token": token(scene), "note": note}, follow=True)


def draft_yaml(scene):
    return scene.owner.get(scene.url("rules-download")).content.decode()
