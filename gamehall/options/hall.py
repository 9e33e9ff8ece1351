"""How every client command finds its hall: by the address of its site, or else by a host and a port."""

import shlex
import ssl
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any, Final, NamedTuple

import click

from gamehall.options.flags import is_given
from gamehall_clients import ClientError
from gamehall_clients.sdk.api import Api
from gamehall_clients.sdk.connection import DEFAULT_HOST
from gamehall_clients.sdk.site import EXAMPLE, SCHEME_PORTS, Site
from gamehall_proto.protocols import PROTOCOLS

PORT: Final = click.IntRange(1, 65535)
_VARIABLE: Final = "HALL_URL"
_SITE_TIMEOUT_S: Final = 20

_Command = Callable[..., None]
_Decorator = Callable[[_Command], _Command]


class Address(NamedTuple):
    host: str
    port: int
    tls: ssl.SSLContext | None


@dataclass(frozen=True)
class Hall:
    """Where the user said that the hall is."""

    given: Address
    """The site's address if there is a site, and otherwise that of the command's own port."""
    site: Site | None = None
    needs_tls: bool = False

    def address(self, protocol: str, *, has_token: bool = False) -> Address:
        """Where to speak that protocol. A token is never sent in clear to a hall that was named with https."""
        if self.site is None or protocol == "web":
            return self.given
        host, title = self.site.host, PROTOCOLS[protocol].title
        ports, has_certificate, other_games = self._ask_site()
        if not (port := ports.get(protocol)):
            if (game := PROTOCOLS[protocol].game) in other_games:
                raise ClientError(f"the hall at {self.site} does not host {game}, so its {title} port is closed")
            raise ClientError(f"the hall at {self.site} has switched its {title} port off")
        is_encrypted = has_certificate and PROTOCOLS[protocol].tls
        if self.given.tls and not is_encrypted:
            plain = f"{self.site} is encrypted, but the hall's {title} port, {port}, is not"
            if has_token or self.needs_tls:
                risk = "send the token in clear" if has_token else "connect without TLS"
                raise ClientError(f"{plain}; to {risk}, name the host and that port instead of the site")
            click.echo(f"Warning: {plain}.", err=True)
        if self.site.port not in (ports.get("web"), *SCHEME_PORTS.values()):
            click.echo(
                f"Warning: the hall's web port is forwarded from {self.site.port}. If its {title} port, {port}, is"
                " forwarded from another number too, name the host and that port instead of the site.",
                err=True,
            )
        return Address(host, port, (self.given.tls or _tls_context(None)) if is_encrypted else None)

    def _ask_site(self) -> tuple[dict[str, int], bool, list[str]]:
        """Its ports, whether it has a certificate, and the games that it does not host."""
        api = Api(self.given.host, self.given.port, tls=self.given.tls, timeout_s=_SITE_TIMEOUT_S)
        try:
            answer = api.get("/api/hall")
        except ClientError as error:
            raise type(error)(f"cannot ask {self.site} for its ports: {error}") from None
        match answer:
            case {"ports": dict(ports), "tls": bool(has_certificate)} if all(map(_is_port, ports.values())):
                others = answer.get("other_games")
                return ports, has_certificate, list(others) if isinstance(others, dict) else []
        raise api.not_a_hall()


def takes_hall(*direct: _Decorator, tls: bool = True, from_environment: bool = True) -> _Decorator:
    """Give a command `--hall` and the flags for TLS, and pass it a `Hall` as `hall`.

    `direct` declares its parameters `host` and `port`, for a hall with no site. `tls` is whether that port can have
    TLS.
    """
    parameters = [
        click.option(
            "--hall",
            "url",
            metavar="URL",
            envvar=_VARIABLE if from_environment else None,
            show_envvar=from_environment,
            help=f"The address of the hall's site, such as {EXAMPLE}.",
        ),
        *direct,
        *([click.option("--tls", is_flag=True, help="Connect with TLS.")] if tls else []),
        click.option(
            "--tls-ca", type=Path, metavar="FILE", help="Use TLS, and trust only this PEM file's certificates."
        ),
    ]

    def decorate(command: _Command) -> _Command:
        @wraps(command)
        def with_hall(url: str | None, host: str, tls_ca: Path | None, port: int = 0, **arguments: Any) -> None:
            needs_tls = arguments.pop("tls", False)
            site = _site(url, wants_tls=needs_tls or tls_ca is not None)
            if tls_ca and not (site or tls):
                raise click.UsageError("--tls-ca is for the site that --hall names: this command's port has no TLS")
            is_encrypted = site.scheme == "https" if site else needs_tls or tls_ca
            context = _tls_context(tls_ca) if is_encrypted else None
            given = Address(site.host, site.port, context) if site else Address(host.strip("[]"), port, context)
            command(hall=Hall(given, site, needs_tls), **arguments)

        for parameter in reversed(parameters):
            parameter(with_hall)
        return with_hall

    return decorate


def host_option(*flags: str, envvar: str | None = None) -> _Decorator:
    return click.option(
        *flags, "--host", default=DEFAULT_HOST, envvar=envvar, help="Instead of --hall: its name or address."
    )


def port_option(protocol: str, *flags: str) -> _Decorator:
    return click.option(
        *flags,
        "--port",
        type=PORT,
        default=PROTOCOLS[protocol].default_port,
        help=f"Instead of --hall: its `{protocol}` port.",
    )


def host_and_port_arguments(protocol: str) -> tuple[_Decorator, _Decorator]:
    default_port = PROTOCOLS[protocol].default_port
    return click.argument("host", default=DEFAULT_HOST), click.argument("port", type=PORT, default=default_port)


def names_a_hall() -> bool:
    """Whether the running command's command line says where the hall is."""
    return any(map(is_given, ("url", "host", "port")))


def suggested(command: str) -> str:
    """A command for the user to type next, at the same hall if this one has `--hall`."""
    given = click.get_current_context().params
    if not is_given("url"):
        return f"gamehall {command}"
    words = ["--hall", str(Site.parse(given["url"], wants_tls=bool(given.get("tls") or given["tls_ca"])))]
    return f"gamehall {command} {shlex.join([*words, '--tls-ca', str(given['tls_ca'])] if given['tls_ca'] else words)}"


def _site(url: str | None, wants_tls: bool) -> Site | None:
    """`None` if there is no URL, or if a host or a port on the command line overrides the environment's."""
    if is_given("host") or is_given("port"):
        if is_given("url"):
            raise click.UsageError("give either --hall, or a host and a port, not both")
        return None
    if url is None:
        return None
    try:
        return Site.parse(url, wants_tls=wants_tls)
    except ValueError as error:
        raise click.UsageError(f"{'--hall' if is_given('url') else _VARIABLE}: {error}") from None


def _tls_context(ca_file: Path | None) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=ca_file)
    except ssl.SSLError:
        raise ClientError(f"--tls-ca {ca_file} holds no certificate in PEM form") from None
    except OSError as error:
        raise ClientError(f"cannot read --tls-ca {ca_file}: {error.strerror}") from None


def _is_port(value: object) -> bool:
    return type(value) is int and 0 < value < 1 << 16
