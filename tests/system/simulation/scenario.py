"""One run of the simulation: play through random faults, heal, and see that everything comes to rest."""

from random import Random

from tests.support.table_games import hosting_picks
from tests.system.simulation.audit import Audit
from tests.system.simulation.battle_bot import BattleBot
from tests.system.simulation.bots import CorralBot
from tests.system.simulation.competition import EntrantBot, check_tournament, draw_spec, entrant_bots, stored_head
from tests.system.simulation.faults import LONGEST_S, Faults
from tests.system.simulation.json_bot import JsonBot
from tests.system.simulation.long_match import LongMatch
from tests.system.simulation.season import Season
from tests.system.simulation.season_audit import check_season
from tests.system.simulation.world import World

TROUBLE_S = 15
BATTLE_SHARE = 0.05
ARENA_EVERY = 11
"""One seed in so many has an arena, from seed 0."""
MATCH_AT = 5
"""As many have a match, from this seed."""
FINAL_TROUBLE_S = 4
VICTIMS = [["referee"], ["referee", "matchmaker"], ["referee", "matchmaker", "gateway"], ["gateway", "matchmaker"]]
FINISH_S = 0, 2, 30
LOBBY = {"resume_grace_s": 5}
GAMES = {"corral": {"size": "5-12", "knights": "1-3", "move_timeout_s": 4, "extension_s": 4}}


@hosting_picks()
def simulate(seed):
    """Returns the audit. A broken promise raises, with the seed and the faults in a note."""
    shape = Random(seed)
    settings = {"games": GAMES, "lobby": LOBBY, "gateway": {"finish_s": FINISH_S[seed % len(FINISH_S)]}}
    world = World.hall(seed, referees=shape.randint(1, 3), gateways=shape.randint(1, 3), **settings)
    audit, faults = Audit(world), Faults(world, shape.choice(VICTIMS))
    world.shares_spool = seed % 4 > 0
    try:
        with audit.watching():
            bots = [shape.choice([CorralBot, JsonBot])(world, audit) for _ in range(shape.randint(4, 10))]
            if spec := shape.random() < 0.5 and draw_spec(shape):
                world.organise("tournament.create", spec=spec)
                world.organise("tournament.start", tournament=1)
                bots += entrant_bots(world, audit, spec)
            if shape.random() < BATTLE_SHARE:
                bots += [BattleBot(world, audit) for _ in range(shape.randint(2, 4))]
            mean_gap_s = shape.choice([0.5, 2, 4])
            season = Season(world, shape, faults) if seed % ARENA_EVERY == 0 else None
            match = LongMatch(world, shape, faults) if seed % ARENA_EVERY == MATCH_AT else None
            _trouble(world, audit, faults, mean_gap_s, TROUBLE_S)
            _heal(world, audit, bots, has_tournament=bool(spec))
            if season:
                _end_season(world, audit, faults, mean_gap_s, season)
            if match:
                _run_until(world, audit, match.is_over, "the match to end")
                match.fleet.retire()
                _see_off(world, audit, match.fleet)
                match.check()
            world.run(2 * world.settings.bus.silence_s + 2)
            audit.check_nothing_is_left()
            audit.check_record()
            if spec:
                check_tournament(world)
            if season:
                check_season(world, season)
            if "gateway" not in faults.roles and not world.saved_state.evicted:
                assert not audit.voided - audit.of_jobs, "a game was void though no gateway failed"
    except Exception as error:
        error.add_note("\n".join([*faults.history, f"{world.now:.2f} s: failed. Replay: make simulate SEED={seed}"]))
        raise
    return audit


def _trouble(world, audit, faults, mean_gap_s, until):
    while world.now < until:
        # Faults often come in quick succession, to land in the middle of a recovery.
        world.run(world.random.expovariate(1 / mean_gap_s) if world.random.random() < 0.6 else world.delay_s * 3)
        audit.check_journals()
        faults.strike()
    world.run(LONGEST_S)
    _run_until(world, audit, lambda: not any(process.is_stopping for process in world.processes), "stops to finish")
    for role in ("matchmaker", "referee", "gateway"):
        if not world.with_role(role) or any(world.spools.get(role, ())):
            getattr(world, f"start_{role}")()


def _heal(world, audit, bots, *, has_tournament):
    before = len(audit.results)
    _run_until(world, audit, lambda: len(audit.results) > before + len(bots), "play to resume")
    if has_tournament:
        _run_until(world, audit, lambda: stored_head(world).status == "finished", "the tournament to end")
    for bot in bots:
        bot.retiring = True
    _run_until(world, audit, lambda: _are_done(world, bots), "every game to end")
    for bot in bots:
        if bot.connection:
            bot.redial()


def _end_season(world, audit, faults, mean_gap_s, season):
    """The final has faults of its own."""
    _run_until(world, audit, season.is_settled, "the ladder to settle")
    if season.begin_final():
        _trouble(world, audit, faults, mean_gap_s, world.now + FINAL_TROUBLE_S)
        _run_until(world, audit, season.has_played_final, "the final to end")
    season.retire()
    _see_off(world, audit, season.fleet)


def _see_off(world, audit, fleet):
    _run_until(world, audit, lambda: not any(runner.alive for runner in fleet.runners), "the runners to leave")
    world.run(LONGEST_S)  # A request that a runner gave up on may still be waiting at another gateway.
    _run_until(world, audit, lambda: not world.matchmaker.node.runners.connected, "the hall to forget the runners")


def _run_until(world, audit, condition, what):
    deadline = world.now + 300
    while not condition():
        assert world.now < deadline, f"gave up waiting for {what}"
        world.run(0.25)
        audit.check_journals()


def _are_done(world, bots):
    """The last one may wait for ever for an opponent."""
    directory = world.matchmaker.node.directory
    busy = [bot for bot in bots if bot.token or (bot.connection and not isinstance(bot, EntrantBot | BattleBot))]
    return len(busy) <= 1 and not any(bot.in_game for bot in busy) and len(directory.games) == len(directory.of_jobs)
