/** Keeps a program's log and the replay of a game of turns at the same turn. */

/** `show(step)` marks what the program printed for its latest move, and `link(jump)` lets a turn lead to its step. */
export function turnFollower(log, record, seat) {
  const parts = [...log.querySelectorAll("[data-turn]")];
  if (!parts.length) return null;
  const { length } = record.details;
  /** The steps that are its moves, among the first `read`. */
  const moves = [];
  let read = 0;

  async function readUntil(isEnough) {
    while (read <= length && !isEnough()) {
      const page = await record.pageWith(read);
      for (const each of page)
        if (each.step >= read && each.seat === seat && each.type === "move") moves.push(each.step);
      read = Math.max(read, page.at(-1).step + 1);
    }
  }

  let wanted = length;
  async function show(step) {
    wanted = step;
    if (step < length) await readUntil(() => read > step).catch(() => {});
    if (step !== wanted) return;
    const turn = moves.filter((each) => each <= step).length;
    const current = step === length ? parts.at(-1) : parts.find((part) => Number(part.dataset.turn) === turn);
    for (const part of parts) part.classList.toggle("current", part === current);
    if (step === length) log.scrollTop = log.scrollHeight;
    else if (current || !turn) log.scrollTop = current?.offsetTop ?? 0;
  }

  function link(jump) {
    log.onclick = async ({ target }) => {
      const turn = Number(target.closest(".note")?.parentElement.dataset.turn);
      if (!turn) return;
      await readUntil(() => moves.length >= turn).catch(() => {});
      jump(moves[turn - 1] ?? length);
    };
  }

  return { show, link };
}
