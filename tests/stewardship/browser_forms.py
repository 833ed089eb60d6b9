"""A page's forms, and what a browser would send for each."""

from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import urljoin


@dataclass
class Form:
    address: str
    is_posted: bool
    is_htmx: bool
    values: dict = field(default_factory=dict)
    files: list = field(default_factory=list)
    buttons: list = field(default_factory=list)
    """Each as what it adds to the values. Its own address, if it has one, is under None."""

    def send(self, client, changes=None, **how):
        sent = self.values | (changes or {})
        address, headers = sent.pop(None, self.address), {"HX-Request": "true"} if self.is_htmx else {}
        return client.post(address, sent, headers=headers, **how)


class _Forms(HTMLParser):
    def __init__(self, address):
        super().__init__()
        self.address, self.forms, self.form, self.list = address, [], None, None

    def handle_starttag(self, tag, attributes):
        found = dict(attributes)
        name, kind = found.get("name"), found.get("type")
        if tag == "form":
            address = urljoin(self.address, found.get("hx-post") or found.get("action", ""))
            self.form = Form(address, "hx-post" in found or found.get("method") == "post", "hx-post" in found)
            self.forms.append(self.form)
        elif self.form is None or "disabled" in found:
            return
        elif tag == "button" and kind != "button":
            elsewhere = {None: found["formaction"]} if "formaction" in found else {}
            self.form.buttons.append(({name: found.get("value") or ""} if name else {}) | elsewhere)
        elif tag == "input" and kind == "file":
            self.form.files.append(name)
        elif tag == "input" and name and (kind not in ("checkbox", "radio") or "checked" in found):
            self.form.values.setdefault(name, []).append(found.get("value", "on" if kind == "checkbox" else "") or "")
        elif tag in ("select", "textarea") and name:
            self.list = self.form.values.setdefault(name, [])
            self.list.append(None if tag == "select" else "")
        elif tag == "option" and self.list and (self.list[-1] is None or "selected" in found):
            self.list[-1] = found.get("value", "")

    def handle_data(self, data):
        if self.lasttag == "textarea" and self.list:
            self.list[-1] += data

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            if self.list and self.list[-1] is None:
                self.list.pop()
            self.list = None
        elif tag == "form":
            self.form = None


def posted_forms(response):
    parser = _Forms(response.wsgi_request.get_full_path())
    parser.feed(response.content.decode())
    return [form for form in parser.forms if form.is_posted]


def form_with(response, name):
    """The page's form that has a field or a button of this name."""
    return next(form for form in posted_forms(response) if any(name in one for one in [form.values, *form.buttons]))
