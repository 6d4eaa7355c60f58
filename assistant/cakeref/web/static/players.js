// The players' page. The server draws its parts, and this only puts them in place and sends what is tapped.

import { element, remembered, request, say, sentence } from "./common.js";

const SILENCE = 10_000; // The server sends a heartbeat every few seconds, so a stream this quiet has died.
const RETRY_AFTER = 1500;
const REMARK_LASTS = 8000;
const HOLD_BACK = 600;
const NO_COLOUR = "none";

const parts = new Map([...document.querySelectorAll("[data-part]")].map((part) => [part.dataset.part, part]));
const dialog = element("form");
const colour = remembered("localStorage", "colour");
const choice = { colour: colour === NO_COLOUR ? null : colour, room: null, ruling: null };
let shown = {};
let roomTapped = false;
let stream = null;
let timer = 0;
let remarkTimer = 0;

function disconnect() {
  clearTimeout(timer);
  stream?.close();
  stream = null;
}

function connect() {
  disconnect();
  if (document.hidden) return;
  stream = new EventSource(`events?choice=${encodeURIComponent(JSON.stringify(choice))}`);
  stream.addEventListener("message", ({ data }) => {
    heard();
    show(JSON.parse(data));
  });
  stream.addEventListener("heartbeat", heard);
  stream.addEventListener("error", lost);
  timer = setTimeout(lost, SILENCE);
}

function heard() {
  clearTimeout(timer);
  timer = setTimeout(lost, SILENCE);
  showConnection("");
}

async function lost() {
  disconnect();
  document.body.classList.add("stale");
  const { status, text } = await request("vacancy", { milliseconds: 3000 });
  if (stream) return;
  showConnection(text || sentence("offline"));
  if (status !== 403) timer = setTimeout(connect, RETRY_AFTER);
}

/** What is on the page may be out of date, and must look so. */
function showConnection(trouble) {
  say(element("connection"), trouble);
  document.body.classList.toggle("stale", Boolean(trouble));
}

function show(state) {
  const before = shown;
  shown = state;
  for (const [name, part] of parts) {
    const html = state[name]?.trim() ?? "";
    if (html === (before[name]?.trim() ?? "")) continue;
    const focused = part.contains(document.activeElement) && document.activeElement.dataset.room;
    part.innerHTML = html; // The server has escaped every name in it.
    if (name === "offers" && before.offers?.trim()) holdBack(part);
    if (focused) part.querySelector(`[data-room="${focused}"]`)?.focus({ preventScroll: true });
  }
  if (roomTapped) parts.get("moves").scrollIntoView({ block: "nearest", behavior: "smooth" });
  roomTapped = false;
  document.body.classList.toggle("no-game", !state.game);
  const myTurn = Boolean(choice.colour) && state.turn === choice.colour;
  element("your-turn").hidden = !myTurn || Boolean(state.offers?.trim());
  if (before.game === undefined) return;
  const newRuling = state.unanswered?.some((ruling) => !before.unanswered?.includes(ruling));
  if (newRuling || (myTurn && before.turn !== state.turn)) {
    if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(newRuling ? [150, 80, 150] : 120);
    scrollTo(0, 0);
  }
  const staleHint = dialog.querySelector(".hint") && (state.turn !== before.turn || newRuling);
  if (state.game !== before.game || staleHint) dialog.close();
  if ((newRuling || state.game !== before.game) && (choice.room || choice.ruling)) choose({ room: null, ruling: null });
}

/** A tap that was meant for the last ruling must not answer the one that has just taken its place. */
function holdBack(part) {
  for (const button of part.children) {
    button.disabled = true;
    setTimeout(() => button.removeAttribute("disabled"), HOLD_BACK);
  }
}

function choose(changes) {
  Object.assign(choice, changes);
  if ("colour" in changes) {
    remembered("localStorage", "colour", choice.colour ?? NO_COLOUR);
    document.body.classList.remove("choosing");
  }
  if (changes.ruling) scrollTo(0, 0);
  roomTapped = Boolean(changes.room);
  connect();
}

function complain(reply) {
  const place = (dialog.open && dialog.querySelector(".warning")) || element("remark");
  say(place, reply.text || sentence("not-sent"));
  clearTimeout(remarkTimer);
  remarkTimer = setTimeout(say, REMARK_LASTS, element("remark"), "");
}

async function send(input, button) {
  button.disabled = true;
  const reply = await request("input", { method: "POST", body: JSON.stringify(input), milliseconds: 30_000 });
  button.disabled = false;
  if (!reply.ok) return complain(reply);
  say(element("remark"), "");
  dialog.close();
  if (choice.ruling) choose({ ruling: null });
}

async function openForm(wanted) {
  const reply = await request(`form?of=${encodeURIComponent(wanted)}`);
  if (!reply.ok) return complain(reply);
  dialog.innerHTML = reply.text;
  const [game, ...cards] = (remembered("localStorage", "hand") ?? "").split(" ");
  for (const box of dialog.querySelectorAll(".hand input"))
    box.checked = game === shown.game && cards.includes(box.value);
  if (!dialog.open) dialog.showModal();
}

async function askForHint(form, button) {
  const hand = new FormData(form).getAll("card");
  remembered("localStorage", "hand", [shown.game, ...hand].join(" "));
  button.disabled = true;
  const body = JSON.stringify({ game: shown.game, colour: choice.colour, hand });
  const reply = await request("hint", { method: "POST", body, milliseconds: 30_000 });
  button.disabled = false;
  if (!(dialog.open && form.isConnected)) return;
  if (!reply.ok) return complain(reply);
  dialog.innerHTML = reply.text;
  dialog.querySelector("h2").focus();
}

function filledIn(form) {
  const input = JSON.parse(form.dataset.input);
  for (const field of form.querySelectorAll("[name]")) {
    const value = { checkbox: field.checked, number: field.valueAsNumber }[field.type] ?? field.value;
    const [name, key] = field.name.split(".");
    input[name] = key ? { ...input[name], [key]: value } : value;
  }
  return input;
}

function press(target) {
  const { input, form, choice: picked, room, step, close } = target.dataset;
  if (input) send(JSON.parse(input), target);
  else if (form) openForm(form);
  else if (picked) choose(JSON.parse(picked));
  else if (room) choose({ room: String(choice.room) === room ? null : room.split(",").map(Number), ruling: null });
  else if (step) target.parentElement.querySelector("input").stepUp(Number(step));
  else if (close !== undefined) dialog.close();
}

document.addEventListener("click", ({ target }) => {
  const pressed = target.closest("button, [data-room]");
  if (pressed) press(pressed);
});
document.addEventListener("keydown", (event) => {
  if (!event.target.dataset?.room || !["Enter", " "].includes(event.key)) return;
  event.preventDefault();
  press(event.target);
});
dialog.addEventListener("submit", (event) => {
  const [form, button] = [event.target, event.target.querySelector(".primary")];
  event.preventDefault();
  if (form.matches(".hand")) askForHint(form, button);
  else send(filledIn(form), button);
});
element("change-colour").addEventListener("click", () => {
  document.body.classList.add("choosing");
  parts.get("colours").scrollIntoView({ block: "center" });
});
document.addEventListener("visibilitychange", () => {
  document.body.classList.add("stale");
  connect();
});
addEventListener("online", connect);
document.body.classList.toggle("choosing", colour === null && innerWidth < 900); // A TV has no colour, and nobody to say so.
connect();
