// What the replay page and `witchcore serve` share. Words go in as text nodes, never as markup.
"use strict";

const narrow = matchMedia("(max-width: 700px)");
const byId = (id) => document.getElementById(id);
const spoken = (text) => text.replaceAll("_", " ");
const signed = (value) => (value === null ? "–" : (value < 0 ? "−" : "+") + Math.abs(value).toFixed(2));

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// One entry of the log: who did what between two positions.
function logEntry(lines) {
  const line = ([who, what]) => make("p", {}, who && make("b", {}, `${who} `), spoken(what));
  return make("li", {}, ...lines.map(line));
}

// Fills the log, and scrolls it to its last entry, which stands out.
function fillLog(entries) {
  const log = byId("log");
  entries.at(-1).className = "latest";
  log.replaceChildren(...entries);
  log.scrollTop = log.scrollHeight;
}

// A bot's rows as a table. The row of the move `marked` stands out, with the word `mark`.
function analysisTable(rows, marked, mark) {
  const titles = ["move", "preference", "return"].map((title) => make("th", { scope: "col" }, title));
  const body = rows.map(({ move, weight, value }) => {
    const cells = [spoken(move) + (move === marked ? ` (${mark})` : ""), `${Math.round(100 * weight)}%`, signed(value)];
    const row = make("tr", { className: move === marked ? "marked" : "" }, ...cells.map((cell) => make("td", {}, cell)));
    row.style.setProperty("--share", `${100 * weight}%`);
    return row;
  });
  return make("table", { className: "analysis" }, make("tr", {}, ...titles), ...body);
}

// Runs `actions[key]` for a key that is pressed alone, unless a form field or a dialog needs it.
function onKeys(actions) {
  addEventListener("keydown", (event) => {
    const isTaken = event.target.closest("form, select, dialog");
    const key = event.key?.length === 1 ? event.key.toLowerCase() : event.key;
    if (isTaken || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, key)) return;
    event.preventDefault();
    actions[key](event);
  });
}
