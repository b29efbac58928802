// Steps through the game that replay.py wrote into the page.

const LOG_ENTRIES = 100;

const data = JSON.parse(byId("data").textContent);
const last = data.frames.length - 1;
const hasAnalysis = data.frames.some((frame) => frame.rows);
const hasValues = data.frames.some((frame) => frame.rows?.some((row) => row.value !== null));

// The position that is shown, and through whose eyes, as an index into `data.viewers`.
let at = 0;
let eyes = 0;
let worst = [];
let moveCursor = () => {};

function picture(frame) {
  const panel = (number) => data.panels[frame.pictures[eyes][number]].map((part) => data.parts[part]).join("");
  const layout = narrow.matches ? data.narrow : data.wide;
  return layout.map((piece) => (typeof piece === "string" ? piece : panel(piece))).join("");
}

// Only the latest entries, since laying out a long game's whole log would slow the page's opening.
function showLog() {
  const first = Math.max(0, at + 1 - LOG_ENTRIES);
  const entry = (lines, offset) => Object.assign(logEntry(lines), { onclick: () => go(first + offset) });
  fillLog(data.news[eyes].slice(first, at + 1).map(entry));
}

// The bot's choice and then the played move, which a long list would push out of sight.
function playedNearTop({ rows: [best, ...others], move }) {
  return [best, ...others.sort((a, b) => (b.move === move) - (a.move === move))];
}

function go(wanted) {
  at = Math.max(0, Math.min(last, wanted));
  const frame = data.frames[at];
  const isSeen = frame.move && [null, frame.mover].includes(data.viewers[eyes]);
  byId("table").innerHTML = picture(frame);
  byId("slider").value = at;
  byId("place").textContent = `${at} of ${last}`;
  byId("next-move").textContent =
    at === last ? data.result : isSeen ? `Next, seat ${frame.mover}: ${spoken(frame.move)}` : `Seat ${frame.mover} is to move.`;
  byId("values").replaceChildren(
    isSeen && frame.rows
      ? analysisTable(playedNearTop(frame), frame.move, "played")
      : make("p", { className: "faint" }, "The bot's opinion appears at each decision of the seat that is shown."),
  );
  showLog();
  moveCursor(at);
}

function showAnalysis() {
  const viewer = data.viewers[eyes];
  const seats = viewer === null ? data.viewers.slice(1) : [viewer];
  const decisions = judged(data.frames, seats);
  const [svg, cursor] = chart(decisions, seats, last, data, go);
  moveCursor = cursor;
  worst = worstOf(decisions);
  byId("chart").replaceChildren(svg, make("p", { className: "row faint" }, ...seats.map(chartKey)));
  const button = (decision, rank) =>
    make("button", { onclick: () => go(decision.at) }, `${rank + 1}. seat ${decision.mover}: ${spoken(decision.move)}`,
      make("span", {}, signed(-decision.loss)));
  byId("worst").replaceChildren(...(worst.length ? worst.map(button) : ["The bot values no move above one that was played."]));
}

function look(index) {
  eyes = index;
  byId("eyes").value = index;
  if (hasValues) showAnalysis();
  go(at);
}

function nextWorst() {
  if (worst.length) go(worst[(worst.findIndex((decision) => decision.at === at) + 1) % worst.length].at);
}

const steps = {
  Home: () => go(0),
  ArrowLeft: () => go(at - 1),
  ArrowRight: () => go(at + 1),
  End: () => go(last),
  PageUp: () => go(at - 10),
  PageDown: () => go(at + 10),
};
onKeys({ ...steps, s: () => look((eyes + 1) % data.viewers.length), w: nextWorst });
for (const button of document.querySelectorAll("[data-key]")) button.onclick = steps[button.dataset.key];

const seatOption = (viewer, value) => make("option", { value }, viewer === null ? "everything" : `seat ${viewer}'s view`);
byId("eyes").append(...data.viewers.map(seatOption));
byId("eyes").onchange = ({ target }) => look(Number(target.value));
Object.assign(byId("slider"), { max: last, oninput: ({ target }) => go(Number(target.value)) });
byId("analysis").hidden = !hasAnalysis;
for (const part of document.querySelectorAll(".valued")) part.hidden = !hasValues;
narrow.onchange = () => go(at);
look(0);
