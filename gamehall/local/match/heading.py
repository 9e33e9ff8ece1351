"""What a match says of itself as it starts, so that a flag which was misread is seen at once."""

from gamehall.local.match.plan import Plan
from gamehall_games.exporting import decimal
from gamehall_proto.escapes import escaped
from gamehall_proto.match.terms import MAX_MATCH_GAMES, SearchLimits


def heading(plan: Plan, drawn_seed: int, pairs_counted: int, *, is_over: bool = False) -> list[str]:
    terms = plan.terms
    players = [f"{player.name} ({_limits(player.limits)})" for player in plan.players]
    games = f"{'at most ' * bool(terms.sprt)}{terms.games:,} games{' for each two that meet' * (len(players) > 2)}"
    parts = [plan.spec.game, *[games] * (terms.games < MAX_MATCH_GAMES)]
    if terms.is_local:
        parts.append(f"{plan.concurrency} at once")
    lines = [f"{' vs '.join(players)}: {', '.join(parts)}."]
    if plan.book:
        order = f"shuffled with --seed {plan.seed(drawn_seed)}" if plan.openings.is_shuffled else "in order"
        lines.append(f"Openings: {len(plan.book):,}, {order}.{_left_out(plan.book.duplicates)}")
    if is_over:
        lines.append("This match is over, so nothing is played. To play it again, add --fresh.")
    elif pairs_counted:
        lines.append(f"Going on after {2 * pairs_counted:,} games. To start again, add --fresh.")
    return [*map(escaped, lines)]


def _left_out(duplicates: int) -> str:
    if duplicates == 1:
        return " 1 more is a duplicate, and is left out."
    return f" {duplicates:,} more are duplicates, and are left out." if duplicates else ""


def _limits(limits: SearchLimits) -> str:
    parts = []
    if control := limits.time_control:
        moves, increment = f"{control.moves}/", f"+{decimal(control.increment_s)}"
        parts.append(f"{moves * bool(control.moves)}{decimal(control.base_s)}{increment * bool(control.increment_s)} s")
    if limits.movetime_s:
        parts.append(f"{decimal(limits.movetime_s)} s a move")
    if limits.nodes:
        parts.append(f"{limits.nodes:,} nodes")
    if limits.depth:
        parts.append(f"depth {limits.depth}")
    return ", ".join(parts) or "the game's own time"
