"""TLS that trusts just the hall's own certificate, for a client that dials by a name which that does not bear."""

import re
import ssl
import threading
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import Final

from gamehall_clients.sdk.dial import ClientError

_PEM: Final = re.compile(f"{ssl.PEM_HEADER}.*?{ssl.PEM_FOOTER}", re.DOTALL)


def pinned_to(chain_file: Path) -> ssl.SSLContext:
    """A handshake fails unless the server has the key of the file's first certificate.

    The file is read at each handshake, since it may be renewed. The certificate before stays trusted until the server
    shows the new one, since a gateway keeps it while the new files are faulty. Raises `ClientError`.
    """
    trusted = deque([_first_certificate(chain_file)], maxlen=2)

    lock = threading.Lock()

    def check(shown: bytes | None) -> None:
        with lock:
            with suppress(ClientError):
                if (latest := _first_certificate(chain_file)) != trusted[-1]:
                    trusted.append(latest)
            if shown not in trusted:
                error = ssl.SSLCertVerificationError()
                error.verify_code, error.verify_message = 0, f"it is not the one in {chain_file}"
                raise error
            if shown != trusted[0]:
                trusted.popleft()

    class PinnedObject(ssl.SSLObject):
        def do_handshake(self) -> None:
            super().do_handshake()
            check(self.getpeercert(binary_form=True))

    class PinnedSocket(ssl.SSLSocket):
        def do_handshake(self, block: bool = False) -> None:
            super().do_handshake(block)
            check(self.getpeercert(binary_form=True))

    # OpenSSL still checks that the server has the key of the certificate that it shows.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    context.sslobject_class, context.sslsocket_class = PinnedObject, PinnedSocket
    return context


def _first_certificate(chain_file: Path) -> bytes:
    try:
        found = _PEM.search(chain_file.read_text("latin-1"))
        return ssl.PEM_cert_to_DER_cert(found[0] if found else "")
    except OSError as error:
        raise ClientError(f"cannot read the hall's certificate in {chain_file}: {error.strerror}") from None
    except ValueError:
        raise ClientError(f"{chain_file} holds no certificate in PEM form") from None
