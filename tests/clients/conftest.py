import socket
import threading
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer

import pytest


class _Server(ThreadingTCPServer):
    request_queue_size = 128


@pytest.fixture
def scripted():
    """Starts a server that answers each client's first byte with fixed bytes. Gives its port and a way to
    get all that the first client sent.
    """
    servers = []

    def start(script, *, hang_up=True):
        heard, done = [], threading.Event()

        class Handler(BaseRequestHandler):
            def handle(self):
                with suppress(OSError), self.request.makefile("rb") as client:
                    if first := client.read(1):
                        self.request.sendall(script)
                        if hang_up:
                            self.request.shutdown(socket.SHUT_WR)
                        heard.append(first + client.read())
                        done.set()

        def first_heard():
            assert done.wait(60)
            return heard[0]

        server = _Server(("127.0.0.1", 0), Handler)
        servers.append(server)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        return server.server_address[1], first_heard

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
