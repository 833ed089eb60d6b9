import html
import re
from urllib.parse import urljoin

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import resolve


def crawl(client, starts):
    """Follow links, to one page for each route and set of parameters. Each has its `html` and its `queries`."""
    pages, waiting = {}, list(starts)
    while waiting:
        path, _, query = (address := waiting.pop(0)).partition("?")
        route = resolve(path)
        names = [value for name, value in route.kwargs.items() if isinstance(value, str) and name != "entity_id"]
        if (kind := (route.url_name, *names, *re.findall(r"(\w+)=?[^&]*", query))) in pages:
            continue
        with CaptureQueriesContext(connection) as queries:
            pages[kind] = page = client.get(address, follow=True)
            content = page.getvalue()
        page.html, page.queries = content.decode() if "html" in page["Content-Type"] else "", len(queries)
        links = re.findall(r'<a [^>]*href="([/?][^"#]*)', page.html)
        waiting += [urljoin(address, html.unescape(link)) for link in links]
    return pages
