"""js/game/watcher.js, called as a page calls it."""

from tests.system.browser.line_player import challenge, line_player

START = """async () => {
  const { watchGame } = await import("/static/js/game/watcher.js");
  window.callers = {};
  window.watch = (name, game, wantsMoves) => {
    const caller = (callers[name] = { infos: 0, positions: [], stop: new AbortController() });
    watchGame(game, {
      onInfo: () => caller.infos++,
      onState: ({ position }) => caller.positions.push(position),
      onClocks: ({ position }) => (caller.timedAt = position),
      onMoves: wantsMoves ? (moves) => (caller.moves = moves.map(({ notation }) => notation).join(" ")) : undefined,
      onEnd: (end) => (caller.end = end ? end.reason : "unseen"),
    }, caller.stop.signal);
  };
}"""
TOLD = "(name) => ['infos', 'positions', 'moves', 'end'].map((key) => callers[name][key])"


def test_callers_share_a_socket_that_heals_and_closes_when_idle(page, hall):
    sockets = []
    page.on("websocket", lambda socket: sockets.append(socket))
    page.add_init_script(
        "window.WebSocket = class extends WebSocket { constructor(url) { super(url); window.wire = this; } }"
    )
    page.clock.install()
    page.goto("/account")
    page.evaluate(START)

    def until(condition):
        page.wait_for_function(f"() => {condition}")

    with line_player(hall, "white") as white, line_player(hall, "black") as black:
        game = challenge(white, "black", "chess")
        white.move("e4")
        page.evaluate("(game) => { watch('first', game); watch('leaver', game); watch('lost', 987654321); }", game)
        until("callers.leaver.positions.length && callers.lost.end")
        page.evaluate("(game) => { callers.leaver.stop.abort(); watch('second', game, true); }", game)
        until("callers.second.moves === 'e4' && callers.first.timedAt === 2")
        assert len(sockets) == 1

        page.evaluate("() => wire.close()")
        black.move("g5")
        until("callers.second.moves === 'e4 g5'")
        white.ask("resign")
        until("callers.second.end")

    assert {name: page.evaluate(TOLD, name) for name in ("first", "second", "leaver", "lost")} == {
        "first": [1, [2, 3], None, "resigned"],
        "second": [1, [2, 3], "e4 g5", "resigned"],
        "leaver": [1, [2], None, None],
        "lost": [0, [], None, "unseen"],
    }
    page.clock.fast_forward(11_000)
    until("wire.readyState === WebSocket.CLOSED")
    assert len(sockets) == 2
