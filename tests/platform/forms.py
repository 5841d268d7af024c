"""Sends a page's form as a browser would: with its own fields, its cookies and a CSRF check."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from html.parser import HTMLParser

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client

from callbreak_platform.web.asgi import TRY_AGAIN


class _Forms(HTMLParser):
    """`found` has the fields of each form that posts, under each address that it posts to."""

    def __init__(self, page):
        super().__init__()
        self.page, self.found, self.fields, self.open = page, {}, {}, None
        self.typing = None

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        name = attrs.get("name")
        if tag == "form":
            self.fields = {}
            if attrs.get("method") == "post":
                self.found.setdefault(attrs.get("action", self.page), self.fields)
        elif "formaction" in attrs:
            self.found.setdefault(attrs["formaction"], self.fields)
        elif tag == "input" and name and attrs.get("type") != "file":
            if attrs.get("type") not in ("checkbox", "radio"):
                self.fields[name] = attrs.get("value", "")
            elif "checked" in attrs:
                self.fields[name] = attrs.get("value", "on")
        elif tag == "textarea":
            self.fields[name], self.typing = "", name
        elif tag == "select":
            self.open = name
        elif tag == "option" and ("selected" in attrs or self.open not in self.fields):
            self.fields[self.open] = attrs["value"]

    def handle_data(self, data):
        if self.typing:
            self.fields[self.typing] = data.removeprefix("\n").replace("\n", "\r\n")

    def handle_endtag(self, tag):
        self.typing = None


class Form:
    """The form on `page` that posts to `action`, with `typed` filled in. Bytes are a file."""

    def __init__(self, person, page, action=None, **typed):
        self.person, self.page, self.action = person, page, action or page
        forms = _Forms(page)
        forms.feed(person.page(page))
        assert self.action in forms.found, f"{page} has forms for {list(forms.found)}"
        self.fields = forms.found[self.action] | typed
        self.cookies = deepcopy(person.browser.cookies)

    def browser(self):
        """One that has had no answer yet, as at the second click of a double click."""
        browser = Client(enforce_csrf_checks=True, HTTP_REFERER=f"http://testserver{self.page}")
        browser.cookies = deepcopy(self.cookies)
        return browser

    def send(self, browser=None):
        """Like the web server, it tries again while an equal request is running."""
        while TRY_AGAIN in (answer := self.send_once(browser)).wsgi_request.META:
            time.sleep(0.02)
        return answer

    def send_once(self, browser=None):
        fields = {
            name: SimpleUploadedFile("bot.py", value) if isinstance(value, bytes) else value
            for name, value in self.fields.items()
            if value is not None  # A box whose tick was taken away.
        }
        return (browser or self.browser()).post(self.action, fields)


def at_once(*acts):
    start = threading.Barrier(len(acts))

    def run(act):
        start.wait()
        try:
            return act()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(acts)) as threads:
        return list(threads.map(run, acts))


def signed_in_as(browser):
    return browser.get("/api/v1/me/").json().get("username")
