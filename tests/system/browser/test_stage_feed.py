"""The feed of one board of the stage, run alone against a mock hall."""

import json


def test_a_jump_in_a_real_time_game_begins_at_a_whole_view_and_a_hurry_leaves_eight_seconds(page):
    def answer(route):
        start = 10 if "start=" in route.request.url else 0
        steps = [{"step": n, "state": {"changes" if n % 10 else "view": {}}} for n in range(start, start + 10)]
        route.fulfill(json={"game": 1, "length": 19, "tick_ms": 2000, "steps": steps, "more": None if start else 10})

    page.route("**/api/games/1*", answer)
    page.goto("/static/js/stage/feed.js")
    steps = page.evaluate("""async () => {
      const feed = new (await import("/static/js/stage/feed.js")).Feed({ game: 1, step: 2 });
      const steps = [];
      const takeUpTo = async (last) => {
        while (Math.abs(steps.at(-1)) !== last) {
          if (!feed.peek()) await new Promise(requestAnimationFrame);
          else steps.push(feed.peek().isInstant ? 0 - feed.take().step : feed.take().step);
        }
      };
      feed.follow(true);
      await takeUpTo(4);
      feed.hurry();
      await takeUpTo(19);
      return feed.isSpent && steps;
    }""")
    # Those that take no time are negative.
    assert steps == [0, -1, -2, 3, 4, -10, -11, -12, -13, -14, -15, 16, 17, 18, 19]


def test_a_game_that_has_begun_is_joined_at_once_unless_bots_play_and_is_shown_whole_if_it_ends_soon(page):
    """Each game's number is that of the positions which come in the same instant."""

    def answer(socket, request):
        socket.send(json.dumps({"id": request["id"], "ok": True}))
        for position in range(request["game"] if request["do"] == "observe" else 0):
            socket.send(json.dumps({"event": "state", "game": request["game"], "position": 5 + position}))
        if request["do"] == "observe":
            socket.send(json.dumps({"event": "end", "game": request["game"]}))

    record = {"length": 6, "steps": [{"step": step, "state": {"view": {}}} for step in range(7)]}
    page.route("**/api/games/*", lambda route: route.fulfill(json=record))
    page.route_web_socket("**/*", lambda socket: socket.on_message(lambda text: answer(socket, json.loads(text))))
    page.goto("/static/js/stage/feed.js")
    joins = page.evaluate("""async () => {
      const { Feed } = await import("/static/js/stage/feed.js");
      const until = async (isMet) => { while (!isMet()) await new Promise(requestAnimationFrame); };
      const joins = [];
      for (const [game, endsAfterMs] of [[1, 3000], [1, 6000], [3, 8500]]) {
        let now = 1000;
        performance.now = () => now;
        const feed = new Feed({ game, step: 0 });
        feed.follow(false);
        await until(() => feed.endedAt);
        while (!feed.peek()) now += 100;
        const joined = [now - 1000, feed.take().step];
        now = 1000 + endsAfterMs;
        feed.follow(true);
        await until(() => feed.ending !== "" && feed.peek());
        joins.push([...joined, feed.peek().step, feed.isJoinedLate]);
      }
      return joins;
    }""")
    # The wait, the first step shown, the step at which the record takes over, and the mark.
    assert joins == [[500, 4, 0, False], [500, 4, 4, True], [8000, 4, 4, True]]
