import re

import pytest

from gonnect.play.web.app import STATIC
from gonnect.records import MAX_BYTES


@pytest.mark.parametrize("host", ["localhost:1", "LOCALHOST", "127.0.0.1:8013", "[::1]:8013"])
def test_the_machines_own_names_are_answered(client, host):
    assert client.get("/", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize(
    "host", ["site.example", "localhost.example", "127.0.0.1.example", "[", ""]
)
@pytest.mark.parametrize("path", ["/", "api/config"])
def test_another_host_name_is_refused(client, host, path):
    response = client.get(path, headers={"Host": host})
    assert response.status_code == 403 and "Host" in response.json()["error"]


@pytest.mark.parametrize("origin", ["http://site.example", "null", "http://127.0.0.1:1", ""])
def test_a_request_from_another_origin_is_refused(client, origin):
    response = client.post("api/replay", json={"game": {}}, headers={"Origin": origin})
    assert response.status_code == 403 and "Origin" in response.json()["error"]


def test_a_request_from_our_own_page_is_answered(client, url):
    headers = {"Origin": url.rstrip("/")}
    assert client.post("api/replay", json={"game": {}}, headers=headers).status_code == 200


def test_a_record_over_the_limit_is_refused(client):
    response = client.post("api/open", content=b" " * (MAX_BYTES + 1))
    assert response.status_code == 413 and "5 MB" in response.json()["error"]


def test_a_body_that_hides_its_length_is_refused_too(client):
    assert client.post("api/play", content=iter([b" " * 60_000] * 2)).status_code == 413


@pytest.mark.parametrize("path", ["/%2e%2e/app.py", "/api/nothing", "/app.py"])
def test_only_the_pages_files_are_served(client, path):
    assert client.get(path).status_code == 404


def test_the_browser_is_told_to_load_nothing_from_outside(client):
    response = client.get("main.js")
    assert response.headers["content-type"].startswith("text/javascript")
    assert "default-src 'self'" in response.headers["content-security-policy"]


def test_the_page_names_no_other_site_and_writes_no_markup():
    files = STATIC.parents[1].glob("*/static/**/*.*")  # An exported page's too.
    text = "".join(path.read_text(encoding="utf-8") for path in files)
    assert set(re.findall(r"https?://[^\s\"']+", text)) == {"http://www.w3.org/2000/svg"}
    assert not re.search(r"innerHTML|outerHTML|insertAdjacentHTML", text)
