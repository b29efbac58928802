// One link's table. The server keeps the game, and the page asks it what has changed.
"use strict";

const POLL_MS = 600;
const MOVE_MS = 900;
const DOUBLE_CLICK_MS = 300;

let shown = null;
let askedAt = 0;
// The news so far: how many steps it covers, and how many undos the table had had.
let seen = {};
// While the others' moves are being shown, this ends the wait for the next one.
let skip = null;
let looking = Promise.resolve();

function moveButton({ name, label, meaning, number }) {
  const key = make("kbd", { ariaHidden: true }, number < 10 ? number : "");
  const button = make("button", {}, key, make("b", {}, label), make("small", { className: "faint" }, meaning));
  Object.assign(button.dataset, { move: name, number });
  return button;
}

function showRules() {
  const term = ([name, meaning]) => make("li", {}, make("b", {}, `${spoken(name)}: `), meaning);
  byId("rules-text").replaceChildren(...shown.rules.map((text) => make("p", {}, text)), make("ul", {}, ...shown.glossary.map(term)));
  byId("rules").showModal();
}

function tell({ who, what, step }, isLatest) {
  const line = make("p", {}, who && make("b", {}, `${who} `), what);
  byId("log").append(make("li", { className: isLatest ? "latest" : "" }, line));
  seen.step = step;
}

const scrollLog = () => (byId("log").scrollTop = byId("log").scrollHeight);

// Adds the news, and with `isPaced` stops at each picture until it has been seen or skipped.
async function showNews({ log, goes_on, undos }, isPaced) {
  if (!goes_on) {
    byId("log").replaceChildren();
    seen = { step: 0, undos };
  }
  if (log.length) byId("log").querySelectorAll(".latest").forEach((entry) => (entry.className = ""));
  for (const entry of log) {
    tell(entry, goes_on || entry === log.at(-1));
    if (!isPaced || !entry.picture) continue;
    byId("game").classList.add("showing");
    byId("skip").hidden = false;
    byId("table").innerHTML = entry.picture;
    byId("question").textContent = `${entry.who} ${entry.what}`;
    scrollLog();
    isPaced = await new Promise((goOn) => {
      skip = () => goOn(false);
      setTimeout(goOn, MOVE_MS, true);
    });
  }
  skip = null;
  byId("game").classList.remove("showing");
  byId("skip").hidden = true;
  scrollLog();
}

function showRequest({ asker, undecided, name }) {
  const mustAnswer = undecided.includes(name);
  const who = asker === name ? "You have asked" : `${asker} asks`;
  byId("request").hidden = asker === null;
  byId("asking").textContent = `${who} to take back a choice, and all that came after it.${mustAnswer ? "" : ` Waiting for ${undecided.join(", ")}.`}`;
  byId("agree").hidden = !mustAnswer;
  byId("refuse").hidden = name === null;
  byId("refuse").textContent = asker === name ? "Withdraw" : "Refuse";
}

async function show(game) {
  // Someone else's sealed answer must not disturb a person who is choosing.
  const isSameQuestion = shown?.moves.length > 0 && shown.serial === game.serial;
  if (shown?.asker && shown.asker === game.name && !game.asker && game.undos === shown.undos) {
    byId("problem").textContent = "Nothing was taken back.";
  }
  byId("game").hidden = false;
  await showNews(game, !isSameQuestion && !document.hidden);
  shown = game;
  document.title = `${game.moves.length ? "Your move: " : ""}${game.title}`;
  byId("table").innerHTML = game.picture;
  byId("title").textContent = game.title;
  byId("setting").textContent = `${spoken(game.setting)} · ${game.name === null ? "looking on" : `playing as ${game.name}`}`;
  byId("question").textContent = game.question;
  byId("notes").textContent = game.notes.join("; ");
  byId("hint").hidden = byId("undo").hidden = game.name === null;
  byId("hint").disabled = !game.moves.length;
  byId("undo").disabled = !game.can_undo;
  byId("ending").hidden = !game.is_over;
  byId("seed").textContent = game.is_over ? `The seed was ${game.seed}.` : "";
  showRequest(game);
  Object.assign(byId("game").dataset, { revision: game.revision, serial: game.serial });
  if (game.asker || !isSameQuestion) byId("controls").scrollTop = 0;
  if (isSameQuestion) return;
  askedAt = performance.now();
  byId("moves").replaceChildren(...game.moves.map(moveButton));
  byId("advice").replaceChildren();
  if (!byId("rules").open) byId("question").focus({ preventScroll: true });
}

// Brings the page up to date, after any earlier look has ended.
function look(isForced = false) {
  const now = async () => {
    const wishes = { is_narrow: narrow.matches, wants_pictures: byId("paced").checked };
    const game = await ask("look", { ...seen, ...wishes, revision: isForced ? -1 : shown?.revision });
    if (game) await show(game);
  };
  return (looking = looking.then(now, now));
}

async function follow(trouble = "") {
  const problem = byId("problem");
  try {
    await look();
    if (problem.textContent === trouble) problem.textContent = "";
  } catch (error) {
    trouble = problem.textContent = error.message;
    if (error.status === 404) return;
  }
  setTimeout(follow, POLL_MS, trouble);
}

// Sends one request at a time. Even after a refusal, it then shows the game as it is now.
const send = reporting(async (verb, fields, use = () => {}) => {
  if (byId("game").ariaBusy === "true" || skip) return;
  byId("game").ariaBusy = true;
  try {
    use(await ask(verb, { serial: shown.serial, revision: shown.revision, ...fields }));
  } finally {
    await look().finally(() => (byId("game").ariaBusy = false));
  }
});

const showHint = (rows) => byId("advice").replaceChildren(analysisTable(rows, rows[0].move, "best"));

function focusMove(step) {
  const buttons = [...byId("moves").children];
  const now = buttons.indexOf(document.activeElement);
  buttons.at((now < 0 ? Math.min(step, 0) : now + step) % buttons.length)?.focus();
}

byId("game").onclick = ({ target, detail }) => {
  // The second half of a double click would answer a question that the person has not seen.
  if (detail > 1 && performance.now() - askedAt < DOUBLE_CLICK_MS) return;
  const move = target.closest("[data-move]")?.dataset.move;
  if (move) send("move", { move });
};
byId("skip").onclick = () => skip?.();
byId("hint").onclick = () => send("hint", {}, showHint);
byId("undo").onclick = () => send("undo", {});
byId("agree").onclick = () => send("consent", { agrees: true });
byId("refuse").onclick = () => send("consent", { agrees: false });
byId("help").onclick = showRules;
byId("problem").onclick = ({ target }) => (target.textContent = "");
byId("paced").checked = localStorage.paced !== "false";
byId("paced").onchange = ({ target }) => (localStorage.paced = target.checked);
for (const id of ["leave", "again"]) Object.assign(byId(id), { href: sessionStorage.lobby, hidden: !sessionStorage.lobby });

const pressing = (selector) => (event) => {
  const button = document.querySelector(selector);
  if (!event.repeat && button?.offsetParent) button.click();
};
const digits = [1, 2, 3, 4, 5, 6, 7, 8, 9].map((digit) => [digit, pressing(`#moves [data-number="${digit}"]`)]);
const letters = Object.entries({ s: "#skip", h: "#hint", u: "#undo", y: "#agree", n: "#refuse", r: "#help" });
onKeys({
  ...Object.fromEntries(digits),
  ...Object.fromEntries(letters.map(([letter, selector]) => [letter, pressing(selector)])),
  ArrowDown: () => focusMove(1),
  ArrowUp: () => focusMove(-1),
});
narrow.onchange = reporting(() => look(true));
follow();
