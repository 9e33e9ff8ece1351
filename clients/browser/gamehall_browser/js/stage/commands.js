/** All that the presenter can do. The buttons, the keys and the list of keys are made from this. */

import { BOARDS_AT_ONCE } from "./showing.js";

/**
 * By name, each with its `label`, its `keys` as `KeyboardEvent.key` has them, and `run`.
 * @param view Has `catchUp`, `togglePanel` and `toggleHelp`.
 */
export function commandsOf(showing, view) {
  const command = (label, keys, run) => ({ label, keys, run });
  const toggleAuto = () => {
    showing.isAuto = !showing.isAuto;
  };
  const nextBoardsAtOnce = () => BOARDS_AT_ONCE.find((boards) => boards > showing.boardsAtOnce) ?? BOARDS_AT_ONCE[0];
  return {
    forward: command("End these boards, or go on", ["PageDown", "ArrowRight"], () => showing.forward()),
    back: command("Start the round again, or go back", ["PageUp", "ArrowLeft"], () => showing.back()),
    play: command("Play or pause", [" ", "b", "."], () => showing.playOrPause()),
    faster: command("Faster", ["ArrowUp", "+", "="], () => showing.changeSpeed(1)),
    slower: command("Slower", ["ArrowDown", "-"], () => showing.changeSpeed(-1)),
    hurry: command("Hurry to the last moves", ["h"], () => showing.hurry()),
    finish: command("Finish the round", ["e"], () => showing.finishRound()),
    next: command("Next round", ["n"], () => showing.next()),
    previous: command("Previous round", ["p"], () => showing.previous()),
    catchUp: command("Catch up with the present", ["l"], view.catchUp),
    auto: command("Rounds follow by themselves", ["a"], toggleAuto),
    nextGroup: command("Next boards", ["]"], () => showing.turnGroup(1)),
    previousGroup: command("Previous boards", ["["], () => showing.turnGroup(-1)),
    boards: command("Boards at once", ["g"], () => showing.setBoardsAtOnce(nextBoardsAtOnce())),
    shrink: command("Back to all the boards", ["0", "Escape"], () => showing.enlarge(null)),
    panel: command("Standings alone", ["t"], view.togglePanel),
    theme: command("Light or dark", ["d"], () => document.getElementById("theme")?.click()),
    fullScreen: command("Full screen", ["f"], toggleFullScreen),
    help: command("Keys", ["?"], view.toggleHelp),
  };
}

function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else if (document.fullscreenEnabled) document.documentElement.requestFullscreen();
}
