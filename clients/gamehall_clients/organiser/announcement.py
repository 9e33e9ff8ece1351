"""What an organiser is told of a tournament that has just been created."""

import math

from gamehall_proto.escapes import escaped
from gamehall_proto.tournament import Estimate, Head, Spec


def announcement(spec: Spec, estimate: Estimate) -> str:
    return "\n".join([_tables(spec), _longest_duration(estimate)] if spec.has_tables else [_longest_duration(estimate)])


def final_announcement(head: Head) -> str:
    seeds = ", ".join(f"{each.name} (version {each.version})" for each in head.entrants if not each.house)
    started = escaped(f"The final of arena {head.arena} has started, with {head.starters} entrants. By seed: {seeds}.")
    return "\n".join([started, _tables(head.spec)] if head.spec.has_tables else [started])


def _tables(spec: Spec) -> str:
    fillers = -(spec.size or len(spec.roster)) % spec.seats
    filling = {0: "The field needs no house player.", 1: "1 house player fills the field, and is not ranked."}
    return (
        f"Each table has {spec.seats} seats and plays {spec.games_per_pairing} games, so that all have each seat "
        f"equally often. {filling.get(fillers, f'{fillers} house players fill the field, and are not ranked.')}"
    )


def _longest_duration(estimate: Estimate) -> str:
    if estimate.play_s is None:
        return "There is no bound on how long it takes, because its games have no time limit."
    play, waits = _duration(estimate.play_s), _duration(estimate.waits_s)
    lines = [
        f"It takes at most {_duration(estimate.play_s + estimate.waits_s)}: {play} of play "
        f"(rounds: {estimate.rounds}, games in a row: {estimate.games_in_a_row}) and {waits} of waiting for entrants."
    ]
    if estimate.short_play_s is not None:
        short_play, moves = _duration(estimate.short_play_s), estimate.short_game_moves
        lines.append(f"If no game has more than {moves} moves in all, play takes at most {short_play}.")
    return "\n".join(lines)


def _duration(seconds: float) -> str:
    """Rounded up, because it is a bound."""
    if seconds < 120:
        return f"{math.ceil(seconds)} s"
    hours, minutes = divmod(math.ceil(seconds / 60), 60)
    if hours >= 72:
        return f"{math.ceil(seconds / 86400)} days"
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"
