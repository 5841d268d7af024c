"""Steps that the tests of people share."""

import html
import re
from urllib.parse import urlsplit

import httpx
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

PASSWORD = "spades are trump"
LIST = """Name,Roll No,E-mail,Group
José Muñoz,007,jose@school.example,Himal
Zoë Müller,008,zoe@school.example,Himal
Renée Côté,009,,
"""


def send_list(organiser, content, **fields):
    data = content if isinstance(content, bytes) else content.encode()
    file = SimpleUploadedFile("class.csv", data)
    return organiser.api.post("/api/v1/users/import/", {"file": file, **fields})


def imported(organiser, content, **fields):
    answer = send_list(organiser, content, **fields)
    assert answer.status_code in (200, 201), answer.text
    return answer.json()["people"]


def use_link(link):
    """A browser that is signed in by it, or None if it does not work."""
    browser = Client()
    opened = browser.get(urlsplit(link).path)
    if opened.status_code != 302:
        return None
    browser.post(opened.url, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    return browser


def way_back(browser, name, **fields):
    """Goes to the provider, and returns the address that it sends the browser back to."""
    page = browser.post(f"/accounts/with/{name}/", fields).text
    target = html.unescape(re.search(r'url=([^"]+)', page)[1])
    assert urlsplit(target).hostname == "127.0.0.1"
    return httpx.get(target, trust_env=False).headers["Location"]
