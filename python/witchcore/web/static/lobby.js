// The host's page: choose a game, its options and who sits where, and hand out the links.
"use strict";

const PERSON = "a person";
const LONGEST_NAME = 40;

const field = (name, help, control) =>
  make("label", {}, make("span", {}, name, make("small", { className: "faint" }, help)), control);
const choice = (names, selectedIndex, properties = {}) =>
  Object.assign(make("select", properties, ...names.map((name) => make("option", {}, name))), { selectedIndex });

function optionField({ name, help, value, low, high, choices }) {
  let control = make("input", { name, type: "checkbox", checked: value });
  if (choices) control = choices.length ? choice(choices, choices.indexOf(value), { name }) : make("input", { name, type: "text", value });
  if (high !== undefined) control = make("input", { name, type: "number", min: low, max: high, value, required: true });
  control.dataset.kind = typeof value;
  return field(spoken(name), help, control);
}

function chosenGame() {
  const read = (control) => ({ boolean: control.checked, number: Number(control.value) })[control.dataset.kind] ?? control.value;
  const controls = [...byId("options").querySelectorAll("[name]")];
  return {
    game: byId("games").querySelector(":checked").value,
    options: Object.fromEntries(controls.map((control) => [control.name, read(control)])),
  };
}

// The host's own choices, by the control's id. They outlive a change of options wherever they still fit.
const picked = {};
const remember = ({ target }) => (picked[target.id] = target.value);
let seatsShown = Promise.resolve();

function seatField(team, seat, kinds, fallback) {
  const kept = kinds.indexOf(picked[`kind-${seat}`]);
  const kind = choice(kinds, kept < 0 ? fallback : kept, { id: `kind-${seat}`, oninput: remember, ariaLabel: `who plays seat ${seat}` });
  const name = make("input", { id: `name-${seat}`, type: "text", placeholder: "name", maxLength: LONGEST_NAME, oninput: remember });
  Object.assign(name, { value: picked[name.id] ?? "", ariaLabel: `the name in seat ${seat}` });
  kind.onchange = () => (name.hidden = kind.selectedIndex > 0);
  kind.onchange();
  return make("div", { className: "seat" }, make("span", {}, `seat ${seat}`, make("small", { className: "faint" }, team)), kind, name);
}

async function showSeats() {
  const game = chosenGame();
  const { teams, opponents, defaults } = await ask("seats", game);
  if (JSON.stringify(game) !== JSON.stringify(chosenGame())) return;
  const seat = (team, number) => seatField(team, number, [PERSON, ...opponents], number && 1 + defaults[number]);
  byId("seats").replaceChildren(...teams.map(seat));
}

const updateSeats = () => (seatsShown = reporting(showSeats)());

function showOptions(game) {
  const seed = make("input", { id: "deal", type: "text", inputMode: "numeric", placeholder: "random" });
  byId("options").replaceChildren(...game.options.map(optionField), field("seed", "the same seed gives the same cards", seed));
  return updateSeats();
}

const addressOf = ({ key }) => `${location.origin}/table/${key}/`;

function linkRow(link) {
  const whose = link.name ?? "onlookers";
  const text = make("input", { type: "text", readOnly: true, value: addressOf(link), ariaLabel: `the link for ${whose}` });
  const copy = make("button", {}, "Copy");
  copy.onclick = () => {
    text.select();
    // `navigator.clipboard` exists only over HTTPS and on this machine.
    if (document.execCommand("copy")) copy.textContent = "Copied";
  };
  return make("div", { className: "link" }, make("a", { href: text.value, className: link.name ? "" : "faint" }, whose), text, copy);
}

function tableRow({ id, caption, is_over, links }) {
  const discard = reporting(async () => {
    if (!is_over && !confirm("Discard this game in progress?")) return;
    await ask("discard", { id });
    await showLobby();
  });
  const heading = make("div", { className: "row" }, make("b", {}, caption + (is_over ? " (over)" : "")), make("button", { onclick: discard }, "Discard"));
  return make("li", {}, heading, ...links.map(linkRow));
}

async function showLobby() {
  const { games, first, open } = await ask("menu");
  byId("open").replaceChildren(...open.map(tableRow));
  byId("open-games").hidden = !open.length;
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
  const sitter = (row) => (row.querySelector("select").selectedIndex ? row.querySelector("select").selectedIndex - 1 : row.querySelector("input").value);
  const { links } = await ask("open", { ...chosenGame(), seats: [...byId("seats").children].map(sitter), seed: byId("deal").value });
  const people = links.filter((link) => link.name);
  if (people.length === 1) return location.assign(addressOf(people[0]));
  await showLobby();
  byId("open-games").scrollIntoView();
  byId("open").querySelector("a").focus({ preventScroll: true });
});

byId("options").oninput = ({ target }) => target.name && target.checkValidity() && updateSeats();
byId("setup").onsubmit = async (event) => {
  event.preventDefault();
  byId("start").disabled = true;
  await start();
  byId("start").disabled = false;
};
// A table that is opened in this tab offers the way back. Its link alone does not.
sessionStorage.lobby = location.pathname;
addEventListener("pageshow", reporting(showLobby));
