import pytest

from gamehall_clients import ClientError
from gamehall_clients.sdk.api import Api, Unavailable


@pytest.mark.parametrize("page", [b"{}", b'{"tables":3,"more":null}', b'{"tables":[]}', b'{"tables":[],"more":1}'])
def test_a_page_that_is_no_list_or_would_never_end_is_not_taken_for_a_halls(scripted, page):
    port, _ = scripted(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(page), page))
    with pytest.raises(ClientError, match="not a page of a hall's tables"):
        Api("127.0.0.1", port).get_all("/api/tables", "tables")


@pytest.mark.parametrize("status", [429, 502, 503, 504, 521])
@pytest.mark.parametrize("body", [b"", b"<html>no upstream</html>", b'{"message":"no upstream"}', b"{}"])
def test_a_proxys_word_that_the_hall_is_away_is_an_outage_whatever_its_body(scripted, status, body):
    port, _ = scripted(b"HTTP/1.1 %d Away\r\nContent-Length: %d\r\n\r\n%s" % (status, len(body), body))
    with pytest.raises(Unavailable, match=f"answers {status}|no upstream"):
        Api("127.0.0.1", port).get("/api/tournaments/1")


@pytest.mark.parametrize("rest", [b"Content-Length: 9\r\n\r\n{", b"Transfer-Encoding: chunked\r\n\r\n9\r\n{"])
def test_an_answer_that_is_cut_short_is_an_outage(scripted, rest):
    port, _ = scripted(b"HTTP/1.1 200 OK\r\n" + rest)
    with pytest.raises(Unavailable, match="cut short"):
        Api("127.0.0.1", port).get("/api/tournaments/1")


def test_another_servers_page_is_no_outage(scripted):
    port, _ = scripted(b"HTTP/1.1 404 Not Found\r\n\r\n<html></html>")
    with pytest.raises(ClientError, match="not the web port of a hall"):
        Api("127.0.0.1", port).get("/api/tournaments/1")
