/** The drop zone, and under it what has become of the latest version. */
import { h, svg, update } from "../dom.js";
import { withCode } from "../game/stage.js";
import { trouble } from "../game/words.js";
import { asOwner } from "./arena.js";
import { aboutProgram, logView } from "./log.js";
import { chosenFiles, droppedFiles, submit } from "./submission.js";
import { checksInWords, comparisonInWords, failuresNotice } from "./version-words.js";
import { gamePath, localTime, span } from "./words.js";

const STAGES = ["Received", "Build", "Trial game", "Ladder"];
const REACHED = { waiting: 1, building: 1, trial: 2, accepted: STAGES.length };
const NEWS = { waiting: "waits to be built", building: "is being built", trial: "is playing its trial game" };

/** `draw(own)` shows an `OwnReport`. `onChange` is called when the hall has taken a submission. */
export function handIn(arena, name, { signal, onChange }) {
  const choosers = [chooser("Choose files", { multiple: true }), chooser("Choose a folder", { webkitdirectory: true })];
  const invitation = h(
    "p",
    h("strong", "Drop your program here"),
    h("small.muted", "Its whole folder, a zip of that, or all its files"),
  );
  const arrow = svg(
    "svg",
    { viewBox: "0 0 24 24", "aria-hidden": true },
    svg("path", { d: "M12 16V4M7 9l5-5 5 5M4 15v5h16v-5" }),
  );
  const zone = h(
    "div.drop-zone",
    { role: "group", "aria-label": "Hand in" },
    arrow,
    invitation,
    h("div.row", choosers),
  );
  const [terms, latest] = [h("div.stack"), h("div.stack.latest")];
  const [news, problem] = [h("p.notice", { role: "status" }), h("p.notice.bad", { role: "alert" })];
  const element = h("div.stack", terms, zone, problem, news, latest);
  let own = null;
  let output = { version: null, element: null };

  function chooser(text, attributes) {
    function onchange({ target }) {
      send(chosenFiles(target));
      target.value = "";
    }
    return h("label.button.small", h("input.visually-hidden", { type: "file", onchange, ...attributes }), text);
  }

  async function send(files) {
    if (zone.ariaBusy) return;
    zone.ariaBusy = "true";
    problem.textContent = "";
    news.textContent = "Sending…";
    try {
      const { version, is_new: isNew, left_out: leftOut } = await submit(arena, name, await files);
      await onChange();
      const same = isNew ? "" : `These are the files of version ${version}, so there is no new version.`;
      news.textContent = `${leftOut} ${same}`.trim();
    } catch (error) {
      news.textContent = "";
      problem.textContent = trouble(error);
    } finally {
      zone.ariaBusy = null;
    }
  }

  /** A drop that misses the zone counts too, or the browser would leave the page to show the file. */
  function onDrag(event) {
    if (!element.isConnected || !event.dataTransfer.types.includes("Files") || document.querySelector("dialog")) return;
    event.preventDefault();
    zone.classList.toggle("ready", event.type === "dragover");
    if (event.type !== "drop" || zone.hidden) return;
    zone.scrollIntoView({ block: "nearest" });
    send(droppedFiles(event.dataTransfer));
  }

  async function fetchOutput({ version, trial_game: game, has_build_log: hasBuildLog }) {
    const mine = { version, element: null };
    output = mine;
    try {
      if (game) {
        const { run } = await arena.get("run", { name, game }, asOwner(name));
        mine.element = run?.log && (() => logView(run.log, "The program's log"));
      } else if (hasBuildLog) {
        const { log } = await arena.get("build-log", { name, version }, asOwner(name));
        mine.element = () => logView(log, "The build's output");
      }
      draw(own);
    } catch {
      mine.version = null; // The next update asks again.
    }
  }

  function draw(report) {
    own = report;
    const [version] = own.versions;
    if (version?.status === "failed" && output.version !== version.version) fetchOutput(version);
    zone.hidden = Boolean(own.why_no_submission);
    update(
      terms,
      extension(arena, own),
      own.why_no_submission && h("p.notice", trouble({ message: own.why_no_submission })),
    );
    update(latest, version && progress(arena, own, version.version === output.version && output.element?.()));
  }

  for (const type of ["dragover", "dragleave", "drop"]) addEventListener(type, onDrag, { signal });
  return { element, draw };
}

function extension({ report, now }, { deadline }) {
  if (!deadline || Date.parse(deadline) === Date.parse(report.deadline)) return null;
  const leftMs = Date.parse(deadline) - now;
  return h(
    "p.notice",
    "With the extension, the deadline is ",
    localTime(deadline),
    leftMs > 0 ? `. ${span(leftMs)} left.` : ".",
  );
}

function progress(arena, { row, versions, waiting_for: waitingFor }, output) {
  const [latest] = versions;
  const standing = versions.find(({ version }) => version === row.version);
  const { version, status, problem, trial_game: trial } = latest;
  const hasFailed = status === "failed";
  const reached = hasFailed ? REACHED[trial ? "trial" : "building"] : REACHED[status];
  const stateOf = (index) => (index < reached ? "done" : index > reached ? "due" : hasFailed ? "failed" : "current");
  const remarks = hasFailed
    ? [aboutProgram(problem), row.version && `Version ${row.version} keeps its place.`]
    : [status !== "accepted" && withCode(waitingFor), comparisonInWords(latest), checksInWords(latest), latest.note];
  return [
    h(
      "ol.stages",
      { "aria-hidden": true },
      STAGES.map((stage, index) => h(`li.${stateOf(index)}`, stage)),
    ),
    h(
      "p",
      { role: "status", "aria-label": "Latest version" },
      h("strong", `Version ${version} ${outcome(latest, row)}.`),
      remarks.filter(Boolean).map((remark) => [" ", remark]),
    ),
    standing && failuresNotice(arena, row.name, standing),
    output,
    hasFailed && trial && h("a", { href: gamePath(arena.id, trial, row.name) }, "See the trial game"),
  ];
}

function outcome({ version, status, disqualified }, row) {
  if (disqualified) return "is disqualified";
  if (status === "accepted") return version === row.version ? "is on the ladder" : "was accepted, but does not stand";
  return NEWS[status] ?? "failed";
}
