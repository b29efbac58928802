// Plays the game whose id is after the # of the address. The server keeps it, so a reload loses nothing.
"use strict";

const DOUBLE_CLICK_MS = 300;

let shown = null;
let shownAt = 0;
const gamePath = () => `games/${encodeURIComponent(location.hash.slice(1))}`;

function moveButton({ name, label, meaning }, place) {
  const key = make("kbd", { ariaHidden: true }, place < 9 ? place + 1 : "");
  const button = make("button", {}, key, make("b", {}, spoken(label)), make("small", { className: "faint" }, meaning));
  button.dataset.move = name;
  return button;
}

function showRules() {
  const term = ([name, meaning]) => make("li", {}, make("b", {}, `${spoken(name)}: `), meaning);
  byId("rules-text").replaceChildren(...shown.rules.map((text) => make("p", {}, text)), make("ul", {}, ...shown.glossary.map(term)));
  byId("rules").showModal();
}

function show(game) {
  shown = game;
  shownAt = performance.now();
  byId("table").innerHTML = narrow.matches ? game.narrow : game.wide;
  for (const id of ["title", "setting", "question"]) byId(id).textContent = spoken(game[id]);
  byId("game").dataset.version = game.version;
  byId("moves").replaceChildren(...game.moves.map(moveButton));
  byId("advice").replaceChildren();
  byId("hint").disabled = game.is_over;
  byId("undo").disabled = !game.can_undo;
  byId("ending").hidden = !game.is_over;
  byId("seed").textContent = game.is_over ? `The seed was ${game.seed}.` : "";
  for (const file of ["record", "replay"]) byId(file).href = `api/${gamePath()}/${file}`;
  fillLog(game.log.map(logEntry));
  byId("controls").scrollTop = 0;
  byId("question").focus({ preventScroll: true });
}

// Sends one request at a time. If another tab has moved first, it shows the game as it is now.
const send = reporting(async (verb, fields, use) => {
  if (byId("game").ariaBusy === "true") return;
  byId("game").ariaBusy = true;
  const path = gamePath();
  try {
    const answer = await ask(`${path}/${verb}`, { version: shown.version, ...fields });
    if (path === gamePath()) use(answer);
  } catch (error) {
    if (error.status === 409) show(await ask(gamePath()));
    throw error;
  } finally {
    byId("game").ariaBusy = false;
  }
});

const showHint = (rows) => byId("advice").replaceChildren(analysisTable(rows, rows[0].move, "best"));

function focusMove(step) {
  const buttons = [...byId("moves").children];
  const now = buttons.indexOf(document.activeElement);
  buttons.at((now < 0 ? Math.min(step, 0) : now + step) % buttons.length)?.focus();
}

const route = reporting(async () => {
  const page = (isGame) => {
    byId("lobby").hidden = isGame;
    byId("game").hidden = byId("leave").hidden = !isGame;
  };
  const lobby = () => {
    shown = null;
    byId("title").textContent = "witchcore";
    byId("setting").textContent = "Choose a game";
    page(false);
    return showLobby();
  };
  if (!location.hash) return lobby();
  try {
    const game = await ask(gamePath());
    page(true);
    show(game);
    scrollTo(0, 0);
  } catch (error) {
    await lobby();
    throw error;
  }
});

byId("game").onclick = ({ target, detail }) => {
  // The second half of a double click would answer a question that the person has not seen.
  if (detail > 1 && performance.now() - shownAt < DOUBLE_CLICK_MS) return;
  const move = target.closest("[data-move]")?.dataset.move;
  if (move) send("move", { move }, show);
};
byId("hint").onclick = () => send("hint", {}, showHint);
byId("undo").onclick = () => send("undo", {}, show);
byId("help").onclick = showRules;

const pressing = (find) => (event) => shown && !event.repeat && find()?.click();
const digits = [1, 2, 3, 4, 5, 6, 7, 8, 9].map((digit) => [digit, pressing(() => byId("moves").children[digit - 1])]);
onKeys({
  ...Object.fromEntries(digits),
  h: pressing(() => byId("hint")),
  u: pressing(() => byId("undo")),
  r: pressing(() => byId("help")),
  ArrowDown: () => focusMove(1),
  ArrowUp: () => focusMove(-1),
});
narrow.onchange = () => shown && show(shown);
addEventListener("hashchange", route);
route();
