"""Commands that only read: the rules, and queries that are relayed to the matchmaker."""

from collections.abc import Callable
from inspect import Parameter, Signature, signature

from gamehall_games.game import Json
from gamehall_gateway.lobby.conversation import Request
from gamehall_gateway.lobby.lobby_session import LobbySession
from gamehall_proto.queries.base import MatchmakerRequest


def rules(session: LobbySession, request: Request, /) -> None:
    session.succeed_encoded(request, b'{"games":%b}' % session.host.encoded_catalog)


def relay(query: type[MatchmakerRequest]) -> Callable[..., None]:
    """The command whose arguments are the fields of a query, and whose response is the answer."""
    query.model_rebuild()  # Until then it has no signature.
    from_gateway = query.gateway_fields()

    def command(session: LobbySession, request: Request, /, **arguments: Json) -> None:
        if "max_bytes" in from_gateway:
            arguments["max_bytes"] = session.host.settings.gateway.max_unsent_bytes
        session.relay(request, query(**arguments))

    *parameters, _ = signature(command).parameters.values()
    for name, field in signature(query).parameters.items():
        if name not in from_gateway:
            parameters.append(field.replace(kind=Parameter.POSITIONAL_OR_KEYWORD))
    command.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command
