import pytest

from gamehall_clients import ClientError
from gamehall_clients.api import Api


@pytest.mark.parametrize("page", [b"{}", b'{"tables":3,"more":null}', b'{"tables":[]}', b'{"tables":[],"more":1}'])
def test_a_page_that_is_no_list_or_would_never_end_is_not_taken_for_a_halls(scripted, page):
    port, _ = scripted(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(page), page))
    with pytest.raises(ClientError, match="not the web port of a hall"):
        Api("127.0.0.1", port).get_all("/api/tables", "tables")
