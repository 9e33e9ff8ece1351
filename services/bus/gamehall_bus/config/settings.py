"""Every setting of a hall, as one typed model."""

import re
from collections.abc import Collection
from ipaddress import ip_address, ip_network
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, create_model, field_validator, model_validator

from gamehall_proto.corral import Dialect
from gamehall_proto.protocols import DEFAULT_BASE_PORT, LAST_PORT_OFFSET, PROTOCOLS, Protocol
from gamehall_proto.seats import MAX_SEATS

MAX_IDLE_BEAT_S = 1.0
"""An idle node does its other chores, such as touching its health file, when it wakes to beat."""

_USUAL_ORDER = ("tictactoe", "chess", "go", "corral", "battle")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")

Port = Annotated[int, Field(ge=1, le=65535)] | Literal["auto", "off"]
Networks = list[Annotated[str, AfterValidator(lambda network: str(ip_network(network.strip(), strict=False)))]]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def _port_field(protocol: Protocol) -> Any:
    above = f" + {protocol.port_offset}" if protocol.port_offset else ""
    return Port, Field("auto", description=f"{protocol.summary}; `auto` is the base port{above}")


Ports = create_model("Ports", __base__=Section, **{name: _port_field(each) for name, each in PROTOCOLS.items()})
"""Each protocol's port: a number, `auto` for its place above the base port, or `off`."""


def _published_port_field(protocol: Protocol) -> Any:
    text = f"The {protocol.title} port's number outside a container or a balancer; 0 if it is the same"
    return int, Field(0, ge=0, le=65535, description=text)


PublishedPorts = create_model(
    "PublishedPorts", __base__=Section, **{name: _published_port_field(each) for name, each in PROTOCOLS.items()}
)
"""What Compose, the chart or the operator tells the hall, so that the site can tell clients."""


class BusSettings(Section):
    matchmaker: str = Field("127.0.0.1:7410", description="HOST:PORT at which the other nodes reach the matchmaker")
    host: str = Field("127.0.0.1", description="The interface on which the matchmaker or a referee listens")
    referee_port: int = Field(0, ge=0, le=65535, description="The port on which a referee listens; 0 for any")
    advertise: str = Field("", description="A referee's address as gateways see it, if not the one it dials from")
    secret_file: Path | None = Field(None, description="The cluster's secret; by default `secret` in the data folder")
    beat_s: float = Field(0.5, gt=0, description="How often a node with games sends a heartbeat on a quiet link")
    silence_s: float = Field(2.5, gt=0, description="How long a node may be silent before it is given up")
    drain_s: float = Field(10, ge=0, description="How long a stopping node waits for its games to move or settle")
    hang_s: float = Field(20, gt=0, description="How long a process may hang before `serve` or its gateway replaces it")

    @field_validator("matchmaker")
    @classmethod
    def _is_host_and_port(cls, address: str) -> str:
        host, _, port = address.rpartition(":")
        if not host or "/" in host or not port.isdecimal() or not 1 <= int(port) <= 65535:
            raise ValueError("must be HOST:PORT")
        return address

    @model_validator(mode="after")
    def _one_late_beat_is_not_silence(self) -> Self:
        if self.silence_s < 2 * self.beat_s:
            raise ValueError("silence_s must be at least twice beat_s")
        return self

    @property
    def idle_beat_s(self) -> float:
        """Heartbeats are nearly all that an idle hall does, so a node with no game sends fewer."""
        return max(self.beat_s, min(self.silence_s / 3, MAX_IDLE_BEAT_S))


class GatewaySettings(Section):
    max_workers: int = Field(32, ge=1, description="The most worker processes that one gateway starts")
    retire_after_s: float = Field(30, ge=0, description="How long fewer workers must suffice before the others retire")
    max_unsent_bytes: int = Field(1 << 20, ge=4096, description="A client with more than this unread is dropped")
    own_referee: bool = Field(
        False, description="Each worker has a referee in its process. Moves are quicker, but a crash takes both"
    )
    finish_s: float = Field(
        30, ge=0, le=86_400, description="How long a stopping gateway lets its games go on. `serve` does not wait"
    )
    shared_ports: Path | None = Field(
        None, description="A Unix socket that gives gateways in containers the same published ports. Compose sets it"
    )


class ProxySettings(Section):
    trusted: Networks = Field([], description="Addresses and networks of proxies that may state a client's address")
    base_port: int = Field(
        0,
        ge=0,
        le=65535 - LAST_PORT_OFFSET,
        description="The first of a second set of client ports, which expect the PROXY protocol; 0 for none",
    )

    @model_validator(mode="after")
    def _somebody_may_connect(self) -> Self:
        if self.base_port and not self.trusted:
            raise ValueError("base_port needs the proxies' addresses in trusted")
        return self


class WebSettings(Section):
    max_connections: int = Field(10_000, ge=1, description="Connections to one web port at once, WebSockets included")
    names: list[str] = Field([], description="Host names that lead to the web port, besides those that it knows")
    origins: list[str] = Field([], description="The site's addresses, if a proxy changes the `Host` header")
    watch_only: bool = Field(False, description="Visitors of the web port can watch, but neither take a name nor play")

    @field_validator("names")
    @classmethod
    def _are_host_names(cls, names: list[str]) -> list[str]:
        normalised = [name.strip().lower().removesuffix(".") for name in names]
        if not all(re.fullmatch(r"(\*\.)?[\w-]+(\.[\w-]+)*", name, re.ASCII) for name in normalised):
            raise ValueError("a name is ASCII with no scheme or port, such as hall.example.org or *.example.org")
        return normalised

    @field_validator("origins")
    @classmethod
    def _as_a_browser_sends_them(cls, origins: list[str]) -> list[str]:
        normalised = []
        for origin in origins:
            if not (match := re.fullmatch(r"(https?)://([\w.:\[\]-]+)/?", origin.strip().lower(), re.ASCII)):
                raise ValueError("an origin is a scheme, a host and any port, such as https://hall.example.org")
            scheme, host = match.groups()
            normalised.append(f"{scheme}://{host.removesuffix(':443' if scheme == 'https' else ':80')}")
        return normalised


class PublishedSettings(Section):
    host: str = Field("", description="In a container: the outer interface that leads to the game ports")
    web_host: str = Field("", description="The same for the web port, if it differs. Compose sets both")


class LobbySettings(Section):
    default_game: str = Field("tictactoe", description="The game that `PLAY` and `AUTO` mean when they name none")
    login_timeout_s: float = Field(600, gt=0, description="Time from connecting to logging in")
    resume_grace_s: float = Field(30, ge=0, description="How long a dropped player's seat is kept")
    house_after_s: float = Field(0, ge=0, description="Who has queued this long gets a house opponent; 0 for never")
    house_seats: int = Field(
        2, ge=2, le=MAX_SEATS, description="At a table that fills, house opponents make up so many seats"
    )
    house_first: bool = Field(False, description="That opponent takes the first seat, except at a table that fills")


class AccessSettings(Section):
    registered_only: bool = Field(False, description="Only registered names and house players may play or comment")
    metrics_token_file: Path | None = Field(None, description="Holds a token that the metrics and the status ask for")


class TlsSettings(Section):
    certificate_file: Path | None = Field(None, description="A PEM chain; with it the JSON and web ports speak TLS")
    key_file: Path | None = Field(None, description="Its private key, unless that is in the same file")
    handshake_timeout_s: float = Field(10, gt=0, description="Time from connecting to the end of the handshake")

    @model_validator(mode="after")
    def _a_key_has_its_certificate(self) -> Self:
        if self.key_file and not self.certificate_file:
            raise ValueError("key_file needs certificate_file")
        return self


class PerAddressSettings(Section):
    max_connections: int = Field(0, ge=0, description="Connections that one address has at once; 0 for no limit")
    max_new_per_s: int = Field(0, ge=0, description="Connections that one address opens in a second; 0 for no limit")
    max_requests_per_s: int = Field(
        1000, ge=0, description="HTTP requests from one address in a second; 0 for no limit"
    )
    exempt: Networks = Field(["127.0.0.0/8", "::1"], description="Addresses and networks that have no limits")

    @property
    def is_on(self) -> bool:
        return bool(self.max_connections or self.max_new_per_s)


class HouseSettings(Section):
    max_games: int = Field(100, ge=0, le=2000, description="Games that each house player plays at once; 0 for no house")
    max_demonstrations: int = Field(2, ge=0, le=100, description="Demonstrations of each game at once; 0 for none")
    max_move_s: float = Field(
        600, ge=0, le=604_800, description="The most time for a move in a game with a house player; 0 for no limit"
    )


class RecordSettings(Section):
    url: str = Field("", description="`postgresql://USER:PASSWORD@HOST/NAME`; by default SQLite in the data folder")
    max_guest_games: int = Field(
        100_000, ge=0, description="How many games among guests, outside tournaments, are kept"
    )
    max_backlog: int = Field(50_000, ge=1, description="With this many results waiting in memory, no game starts")
    spool_dir: Path | None = Field(
        None, description="Where results wait on disk; by default `spool` in the data folder"
    )
    timeout_s: float = Field(15, gt=0, le=3600, description="Time for one write to the database, query or replay")
    rate_challenges: bool = Field(
        False, description="Rate challenges, rematches and tables that a player starts early, as the queue's games are"
    )


class RunnerSettings(Section):
    local: bool = Field(True, description="`serve` starts a runner on this machine once the hall has an arena")
    cores: int | None = Field(None, ge=1, description="The most cores that this runner uses; by default all")
    share: list[Path] = Field([], description='Files and folders that its programs may read, such as `["/opt/go"]`')
    token_file: Path | None = Field(
        None, description="Where the hall writes its own runners' token; by default `runner-token` in the data folder"
    )
    silence_s: float = Field(10, ge=2, le=3600, description="How long a runner may be silent before it loses its jobs")


class LogSettings(Section):
    level: Literal["debug", "info", "warning", "error"] = Field(
        "info", description="`debug`, `info`, `warning` or `error`; `debug` adds every game's start and end"
    )
    format: Literal["text", "json"] = Field("text", description="`text`, or `json` for one object a line")

    @field_validator("level", "format", mode="before")
    @classmethod
    def _in_any_case(cls, value: object) -> object:
        return value.lower() if isinstance(value, str) else value


class CorralWire(Dialect):
    play_timeout_s: float = Field(5, gt=0, description="Time from connecting to the play message")


class GoWire(Section):
    reply_timeout_s: float = Field(60, gt=0, description="Time for the reply to `register` or `end-game`")
    pause_s: float = Field(0.1, ge=0, le=10, description="The least time from `receive-stones` to the next message")


class BattleWire(Section):
    dial_back: bool = Field(True, description="Dial a client's own address for its updates, if it asks")
    connect_timeout_s: float = Field(60, gt=0, description="Time from connecting to the connect line")
    dial_timeout_s: float = Field(5, gt=0, description="Time for a dial-back to be answered")


class Settings(Section):
    title: str = Field("Gamehall", max_length=60, description="The hall's name, at the top of every page of its site")
    welcome: str = Field(
        "", max_length=2000, description="Plain text for the front page; an empty line starts a new paragraph"
    )
    host: str = Field("127.0.0.1", description="The interface on which clients connect")
    web_host: str = Field("", description="The web port's interface, if it is not the host")
    loopback_only: list[str] = Field([], description="Ports, by name, that listen on 127.0.0.1 whatever the host")
    base_port: int = Field(DEFAULT_BASE_PORT, ge=1, le=65535 - LAST_PORT_OFFSET, description="The first client port")
    data_dir: Path = Field(Path("gamehall-data"), description="Where the hall keeps its files")
    referees: int = Field(2, ge=0, le=256, description="Referees that `serve` starts")
    gateways: int = Field(1, ge=1, le=256, description="Worker processes that a gateway starts with")
    hosted_games: list[str] = Field(
        [], max_length=200, description="The games to host, in the site's order; commas separate them. By default all"
    )
    extra_games: list[str] = Field(
        [],
        max_length=200,
        description="Games of a family to host too, such as `openspiel.hearts`; commas separate them",
    )
    plug_in_timeout_s: float = Field(1, gt=0, le=60, description="Time for one call into a plug-in game's code")
    seed: int | None = Field(None, ge=0, lt=2**64, description="The seed of every game; by default each has its own")
    first_tournament: dict[str, Any] = Field({}, description="A tournament to create if the hall has never had one")
    ports: Ports = Ports()
    bus: BusSettings = BusSettings()
    gateway: GatewaySettings = GatewaySettings()
    web: WebSettings = WebSettings()
    published: PublishedSettings = PublishedSettings()
    published_ports: PublishedPorts = PublishedPorts()
    access: AccessSettings = AccessSettings()
    tls: TlsSettings = TlsSettings()
    per_address: PerAddressSettings = PerAddressSettings()
    proxy: ProxySettings = ProxySettings()
    lobby: LobbySettings = LobbySettings()
    house: HouseSettings = HouseSettings()
    record: RecordSettings = RecordSettings()
    runners: RunnerSettings = RunnerSettings()
    log: LogSettings = LogSettings()
    battle_wire: BattleWire = BattleWire()
    corral_wire: CorralWire = CorralWire()
    go_wire: GoWire = GoWire()
    games: dict[str, dict[str, Any]] = Field({}, description="Each game's options, written as `corral.size=30`")

    @field_validator("title", "welcome")
    @classmethod
    def _is_plain_text(cls, text: str) -> str:
        text = "\n".join(line.strip() for line in text.strip().splitlines())
        if control := _CONTROLS.search(text):
            raise ValueError(f"it must be plain text, but it has the control character {control[0]!a}")
        return re.sub("\n{3,}", "\n\n", text)

    @field_validator("title")
    @classmethod
    def _is_one_line(cls, title: str) -> str:
        if not title or "\n" in title:
            raise ValueError("a title is one line of text, and not an empty one")
        return title

    @field_validator("loopback_only")
    @classmethod
    def _are_ports(cls, names: list[str]) -> list[str]:
        if set(names) - set(PROTOCOLS):
            raise ValueError(f"the ports are {', '.join(PROTOCOLS)}")
        return names

    @field_validator("hosted_games", "extra_games", mode="before")
    @classmethod
    def _between_commas(cls, names: object) -> object:
        return names.replace(",", " ").split() if isinstance(names, str) else names

    @model_validator(mode="after")
    def _proxy_ports_are_free(self) -> Self:
        if taken := set(self.proxy_ports().values()) & set(self.open_ports().values()):
            raise ValueError(f"proxy.base_port: port {min(taken)} would be both a client port and a proxy port")
        return self

    def host_of(self, protocol: str) -> str:
        """The interface on which a protocol's port listens."""
        if protocol in self.loopback_only:
            return "127.0.0.1"
        return (protocol == "web" and self.web_host) or self.host

    @property
    def runner_token_path(self) -> Path:
        """The file is there once the hall has had an arena."""
        return self.runners.token_file or self.data_dir / "runner-token"

    def is_exposed(self, protocol: str) -> bool:
        """Whether other machines can connect straight to a protocol's port."""
        published = (protocol == "web" and self.published.web_host) or self.published.host
        return not (_is_loopback(self.host_of(protocol)) or _is_loopback(published.strip("[]")))

    def is_public(self) -> bool:
        """Whether other machines can connect, directly or through a proxy."""
        has_proxy = bool(self.web.names or self.web.origins or self.proxy.trusted)
        return has_proxy or any(map(self.is_exposed, self.open_ports()))

    def in_order(self, installed: Collection[str]) -> list[str]:
        """The installed and the extra games in the site's order: the operator's, or else with the built-in first."""
        chosen = [*self.hosted_games, *self.extra_games] if self.hosted_games else []
        built_in = (game for game in _USUAL_ORDER if game in installed)
        return list(dict.fromkeys([*chosen, *built_in, *installed, *self.extra_games]))

    def leaves_out(self, game: str | None) -> bool:
        """Whether the operator has chosen the hall's games, and this is not among them."""
        return bool(game and self.hosted_games) and game not in (*self.hosted_games, *self.extra_games)

    def open_ports(self) -> dict[str, int]:
        """The port of each protocol that is switched on, unless it plays only a game that is left out."""
        return {
            protocol: self.base_port + PROTOCOLS[protocol].port_offset if port == "auto" else port
            for protocol, port in self.ports
            if port != "off" and not self.leaves_out(PROTOCOLS[protocol].game)
        }

    def proxy_ports(self) -> dict[str, int]:
        """The second port of each open protocol, if there are any."""
        base = self.proxy.base_port
        return {protocol: base + PROTOCOLS[protocol].port_offset for protocol in self.open_ports()} if base else {}

    def outer_ports(self) -> dict[str, int]:
        """The open ports, by the numbers under which clients reach them."""
        published = dict(self.published_ports)
        return {protocol: published[protocol] or port for protocol, port in self.open_ports().items()}


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
