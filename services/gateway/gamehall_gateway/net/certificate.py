"""The hall's TLS certificate, read again whenever its files change, so that a renewal needs no restart."""

import logging
import ssl
from contextlib import suppress
from pathlib import Path
from typing import Any, Final, NoReturn, Self

from gamehall_bus.config.settings import TlsSettings
from gamehall_bus.errors import StartupError

_NO_CHECK_TIME: Final = 0x200000  # OpenSSL's X509_V_FLAG_NO_CHECK_TIME, for which `ssl` has no name

log = logging.getLogger(__name__)


class Certificate:
    def __init__(self, chain_file: Path, key_file: Path) -> None:
        """Raises `StartupError` if the files will not do."""
        self._chain_file = chain_file
        self._key_file = key_file
        self._seen = self._versions()
        self._context = self._load()
        self._names = _names_in(self._context, chain_file)

    @classmethod
    def of(cls, settings: TlsSettings) -> Self | None:
        """`None` if TLS is off."""
        chain_file = settings.certificate_file
        return cls(chain_file, settings.key_file or chain_file) if chain_file else None

    def context(self) -> ssl.SSLContext:
        """For a new connection."""
        if (versions := self._versions()) != self._seen:
            self._seen = versions
            try:
                self._context = self._load()
            except StartupError as error:
                log.warning("keeping the old certificate: %s", error)
            else:
                self._names |= _names_in(self._context, self._chain_file)
        return self._context

    def names(self) -> set[str]:
        """Those of every certificate that a connection may have been given. One may begin with `*.`."""
        return self._names

    def _versions(self) -> list[tuple[int, int, int]]:
        try:
            stats = [self._chain_file.stat(), self._key_file.stat()]
        except OSError:
            return []
        return [(stat.st_ino, stat.st_ctime_ns, stat.st_size) for stat in stats]

    def _load(self) -> ssl.SSLContext:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.options |= ssl.OP_NO_RENEGOTIATION
        try:
            context.load_cert_chain(self._chain_file, self._key_file, self._refuse_passphrase)
        except OSError as error:
            raise StartupError(self._explain(error)) from None
        return context

    def _refuse_passphrase(self) -> NoReturn:
        raise StartupError(f"the TLS key in {self._key_file} has a passphrase; give one without")

    def _explain(self, error: OSError) -> str:
        """OpenSSL does not say which file is at fault."""
        for what, file in (("certificate", self._chain_file), ("key", self._key_file)):
            try:
                file.open("rb").close()
            except OSError as unreadable:
                return f"cannot read the TLS {what} in {file}: {unreadable.strerror}"
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(self._chain_file)
        except OSError:
            return f"tls.certificate_file {self._chain_file} holds no certificate in PEM form"
        match getattr(error, "reason", None):
            case "KEY_VALUES_MISMATCH" | "KEY_TYPE_MISMATCH" | "NO_CERTIFICATE_ASSIGNED":
                return f"the TLS key in {self._key_file} does not belong to the certificate in {self._chain_file}"
            case str(reason) if reason != "PEM_LIB":
                return f"cannot use the TLS certificate in {self._chain_file}: {reason.replace('_', ' ').lower()}"
        return f"{self._key_file} holds no private key in PEM form; name the key's file in tls.key_file"


def _names_in(server: ssl.SSLContext, chain_file: Path) -> set[str]:
    """`ssl` decodes only a peer's certificate, so this shakes hands in memory. Empty if no client would accept it."""
    client = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    client.check_hostname = False
    client.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN | _NO_CHECK_TIME
    up, down = ssl.MemoryBIO(), ssl.MemoryBIO()
    try:
        client.load_verify_locations(chain_file)
        ours, theirs = client.wrap_bio(down, up), server.wrap_bio(up, down, server_side=True)
        for end in (ours, theirs) * 3:
            with suppress(ssl.SSLWantReadError):
                end.do_handshake()
        decoded: Any = ours.getpeercert()
    except (OSError, ValueError):
        return set()
    names = {name.lower() for kind, name in decoded.get("subjectAltName", ()) if kind == "DNS"}
    return names or {name.lower() for part in decoded["subject"] for kind, name in part if kind == "commonName"}
