// The first page: choose a game, its options and the opponents, or go back to an open game.
"use strict";

// Calls the server. A refusal is thrown as an error in the server's words.
async function ask(path, body, method = body ? "POST" : "GET") {
  const request = { method, headers: { "Content-Type": "application/json" }, body: body && JSON.stringify(body) };
  const response = await fetch(`api/${path}`, request).catch(() => {
    throw new Error("The server does not answer. Is witchcore serve still running?");
  });
  const answer = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}

// Wraps a handler, so that its error is shown until the next thing that the person does.
const reporting = (handler) => async (...given) => {
  byId("problem").textContent = "";
  try {
    await handler(...given);
  } catch (error) {
    byId("problem").textContent = error.message;
  }
};

const field = (name, help, control) =>
  make("label", {}, make("span", {}, name, make("small", { className: "faint" }, help)), control);
const choice = (names, selectedIndex, properties = {}) =>
  Object.assign(make("select", properties, ...names.map((name) => make("option", {}, name))), { selectedIndex });

function optionField({ name, help, value, low, high, choices }) {
  let control = make("input", { name, type: "checkbox", checked: value });
  if (choices) control = choice(choices, choices.indexOf(value), { name });
  if (high !== undefined) control = make("input", { name, type: "number", min: low, max: high, value, required: true });
  return field(spoken(name), help, control);
}

function chosenGame() {
  const read = (control) => ({ checkbox: control.checked, number: control.valueAsNumber })[control.type] ?? control.value;
  const controls = [...byId("options").querySelectorAll("[name]")];
  return {
    game: byId("games").querySelector(":checked").value,
    options: Object.fromEntries(controls.map((control) => [control.name, read(control)])),
  };
}

// The person's own choices, by the control's id. They outlive a change of options wherever they still fit.
const picked = {};
let seatsShown = Promise.resolve();

async function showSeats() {
  const game = chosenGame();
  const { teams, opponents, defaults } = await ask("seats", game);
  if (JSON.stringify(game) !== JSON.stringify(chosenGame())) return;
  const select = (id, names, fallback) => {
    const kept = names.indexOf(picked[id]);
    return choice(names, kept < 0 ? fallback : kept, { id, oninput: ({ target }) => (picked[id] = target.value) });
  };
  const seat = select("seat", teams.map((_, number) => `seat ${number}`), 0);
  const rivals = make("div", { className: "fields", id: "rivals" });
  const mine = field("you sit in", "", seat);
  seat.onchange = () => {
    const others = [...teams.keys()].filter((number) => number !== seat.selectedIndex);
    const rival = (number, place) => field(`seat ${number}`, teams[number], select(`bot-${number}`, opponents, defaults[place]));
    mine.querySelector("small").textContent = teams[seat.selectedIndex];
    rivals.replaceChildren(...others.map(rival));
  };
  seat.onchange();
  byId("seats").replaceChildren(mine, rivals);
}

const updateSeats = () => (seatsShown = reporting(showSeats)());

function showOptions(game) {
  const seed = make("input", { id: "deal", type: "text", inputMode: "numeric", placeholder: "random" });
  byId("options").replaceChildren(...game.options.map(optionField), field("seed", "the same seed gives the same cards", seed));
  return updateSeats();
}

function openGame({ id, caption, is_over }) {
  const discard = reporting(async () => {
    if (!is_over && !confirm("Discard this game in progress?")) return;
    await ask(`games/${id}`, undefined, "DELETE");
    await showLobby();
  });
  const link = make("a", { href: `#${id}` }, caption + (is_over ? " (over)" : ""));
  return make("li", { className: "row" }, link, make("button", { onclick: discard }, "Discard"));
}

async function showLobby() {
  const { games, first, open } = await ask("menu");
  byId("open").replaceChildren(...open.map(openGame));
  byId("open-games").hidden = !open.length;
  // After a game, the form is as the person left it.
  if (byId("games").children.length) return;
  const card = (game) => {
    const properties = { type: "radio", name: "game", value: game.name, checked: game.name === first };
    const radio = make("input", { ...properties, onchange: () => showOptions(game) });
    const words = make("span", {}, make("b", {}, radio, ` ${game.title}`), game.summary);
    return make("label", { className: "sheet" }, make("span", { innerHTML: game.cover }), words);
  };
  byId("games").append(...games.map(card));
  await showOptions(games.find((game) => game.name === first));
}

const start = reporting(async () => {
  await seatsShown;
  const opponents = [...byId("rivals").querySelectorAll("select")].map((select) => select.selectedIndex);
  const { id } = await ask("games", { ...chosenGame(), seat: byId("seat").selectedIndex, opponents, seed: byId("deal").value });
  location.hash = id;
});

byId("options").oninput = ({ target }) => target.name && target.checkValidity() && updateSeats();
byId("setup").onsubmit = async (event) => {
  event.preventDefault();
  byId("start").disabled = true;
  await start();
  byId("start").disabled = false;
};
