// The review screen. The next task's card is fetched ahead and shown at once, and answers are sent behind it.
// One request runs at a time, so answers arrive in their order and no response is older than the one before.

import { Outbox, request } from "./outbox.js";

// For so many milliseconds a new card takes no answer. One that comes unasked gets longer: a key may be on its way.
const UNSEEN = 250;
const UNSEEN_IF_UNASKED = 1000;
const LONGEST_PAUSE = 10_000;
const NO_ANSWERS = ["skip", "pass"];

const screen = document.getElementById("screen");
const sending = document.getElementById("sending");
const notices = document.getElementById("notices");
const outbox = new Outbox(`${screen.dataset.user} ${screen.dataset.campaign}`);
const unfolded = new Set();

let waiting = []; // The cards to come.
let undoAt = null;
let isStale = false; // Whether to ask the server for news, and for a card.
let isSaved = false;
let isUndoFresh = false; // Whether the last request was an answer that gave the address of its undo.
let isSigningIn = false;
let trouble = null;
let inFlight = null;
let failures = 0;
let retry;

const part = (id, within = screen) => within.querySelector(`#${id}`);
const address = () => part("above").dataset.address;
const taskOf = (card) => card?.querySelector("[data-task]")?.dataset.task;
const commentOf = (card) => part("comment", card)?.value.trim();
const isUndoing = () => outbox.items.some((item) => item.isUndo);
const notice = (name) => notices.querySelector(`[data-notice=${name}]`);
const filled = (text, values) => text.replace(/{(\w+)}/g, (_, name) => values[name]);

/** The card on the screen, if it has a task that is yet to be answered. */
function asked() {
  const card = part("card");
  return taskOf(card) && !("answered" in card.dataset) ? card : null;
}

// Cards

function replaceKeepingFolds(old, fresh) {
  for (const fold of old.querySelectorAll("details[data-remember]")) unfolded[fold.open ? "add" : "delete"](fold.id);
  for (const fold of fresh.querySelectorAll("details[data-remember]")) fold.open = unfolded.has(fold.id);
  old.replaceWith(fresh);
  htmx.process(fresh);
}

function show(card, pause = UNSEEN) {
  const last = part("last");
  delete card.dataset.answered;
  if (card !== part("card")) replaceKeepingFolds(part("card"), card);
  card.querySelector(".after").replaceChildren(last);
  arrive(card, pause);
}

function arrive(card, pause) {
  placeNotices(card);
  const showing = (card.dataset.unseen = String(performance.now()));
  requestAnimationFrame(() => setTimeout(() => card.dataset.unseen === showing && delete card.dataset.unseen, pause));
  // Left on a button, the focus would let Enter or Space press it again for this task.
  card.focus({ preventScroll: true });
  const { top } = card.getBoundingClientRect();
  if (top < 0 || top > innerHeight / 3) card.scrollIntoView();
  isStale = Boolean(taskOf(card));
  document.dispatchEvent(new CustomEvent("card"));
  // The last answer of the first round of teaching leads straight on to matching again.
  card.querySelector("form[data-send]")?.requestSubmit();
}

function placeNotices(card) {
  card.querySelector(".after").prepend(sending);
  card.querySelector(".answers").prepend(notices);
  notice("gone")?.setAttribute("hidden", "");
}

/** Show a card before all others, as after a refusal or an undo. The one that it displaces comes next. */
function bringBack(card, pause) {
  const held = [asked(), ...waiting].filter((one) => one && one !== card);
  const copy = held.find((one) => taskOf(one) === taskOf(card));
  if (copy && commentOf(copy)) part("comment", card).value = commentOf(copy);
  waiting = held.filter((one) => one !== copy);
  // A refusal that is being read is not pushed aside by another.
  if (waiting[0] === asked() && "refused" in asked().dataset && "refused" in card.dataset) waiting[0] = card;
  else show(card, pause);
}

function advance() {
  if (asked() || isUndoing()) return;
  if (waiting.length) show(waiting.shift());
  else isStale ||= Boolean(taskOf(part("card")));
}

/** Take from a response what is around its card, unless answers wait that it does not know of. */
function takeNews(page) {
  const [above, last] = [part("above", page), part("last", page)];
  if (outbox.items.length) return;
  if (!part("above").contains(document.activeElement)) replaceKeepingFolds(part("above"), above);
  if ("unasked" in last.dataset) return;
  // Changed in place, since replacing a button while it is being pressed would lose the click.
  offerUndo(last.querySelector("small").textContent, !last.hidden);
  undoAt = last.getAttribute("action")?.split("?")[0] ?? null;
}

function offerUndo(label, isOffered) {
  part("last").hidden = !isOffered;
  part("last").querySelector("small").textContent = label;
}

// Requests

async function send(item) {
  if (!item.address) return outbox.remove(item);
  const headers = { "Screen-User": screen.dataset.user };
  if (item.wasSent) headers["Screen-Resent"] = "true";
  // With no card to show, the answer's own response brings one.
  if (asked() || waiting.length || outbox.items.length > 1 || item.screen !== address()) headers.Prefer = "return=minimal";
  item.wasSent = true;
  inFlight = item;
  const response = await request(item.address + item.query, headers, item.fields);
  inFlight = null;
  if (response.outcome === "away" || response.outcome === "signed-out") return response.outcome;
  outbox.remove(item);
  const card = response.page && part("card", response.page);
  isSaved = response.outcome === "done" && !card?.hasAttribute("data-refused");
  isStale = true;
  if (!(isSaved && item.isNoAnswer)) undoAt = response.headers?.get("Undo") ?? null;
  isUndoFresh = Boolean(isSaved && item.card && !item.isNoAnswer && undoAt);
  for (const undo of outbox.items.filter((other) => other.isUndo)) outbox.store(Object.assign(undo, { address: undoAt }));
  if (response.outcome === "failed") fail(item, response.status);
  else if (card) receive(card, response.page, item);
}

function receive(card, page, item) {
  if (item.screen === address()) takeNews(page);
  const wasAsked = item.isUndo || !asked();
  if (isSaved && !item.isUndo) {
    if (taskOf(card)) waiting.push(card);
    else if (!outbox.items.length) show(card);
  } else if (taskOf(card) || !asked()) {
    bringBack(card, wasAsked ? UNSEEN : UNSEEN_IF_UNASKED);
  } else if (!isSaved) {
    asked().prepend(card.querySelector("[role=alert]"));
    show(asked(), UNSEEN_IF_UNASKED);
  }
}

function fail(item, status) {
  const said = notice("failed").querySelector("span");
  said.append(`${filled(item ? said.dataset.lost : said.dataset.stale, { answer: item?.label, status })} `);
  notice("failed").hidden = false;
  if (item?.card) bringBack(item.card, UNSEEN_IF_UNASKED);
  isStale = false;
}

async function refresh() {
  const holds = [asked(), ...waiting].map(taskOf).filter(Boolean);
  isStale = false;
  const headers = { "Screen-Holds": holds.join(" "), ...(isUndoFresh && { "Screen-Has-Undo": "true" }) };
  isUndoFresh = false;
  const response = await request(address(), headers);
  if (response.outcome === "failed") return fail(null, response.status), "failed";
  if (response.outcome !== "done") return (isStale = true), response.outcome;
  const card = part("card", response.page);
  // The queue has another page now, as teaching has once its rule is adopted.
  if (!card) return asked() || outbox.items.length ? undefined : location.reload();
  const gone = part("above", response.page).dataset.gone.split(" ");
  takeNews(response.page);
  const needed = waiting.filter((one) => !gone.includes(taskOf(one)) || "refused" in one.dataset || commentOf(one));
  isStale ||= needed.length < waiting.length;
  waiting = needed;
  // The card on the screen is never taken away, as the next key would answer its successor.
  notice("gone")?.toggleAttribute("hidden", !gone.includes(taskOf(asked())) || "refused" in asked().dataset);
  if (taskOf(card)) waiting.push(card);
  else if (!holds.length && !outbox.items.length) show(card);
}

async function work() {
  if ("working" in screen.dataset) return;
  screen.dataset.working = "";
  clearTimeout(retry);
  try {
    while (outbox.items.length || isStale) {
      tell();
      const outcome = await (outbox.items.length ? send(outbox.items[0]) : refresh());
      if (outcome === "failed" && !outbox.items.length) break;
      trouble = outcome === "failed" ? null : outcome;
      advance();
      if (trouble) {
        retry = setTimeout(work, Math.min(500 * 2 ** failures++, LONGEST_PAUSE));
        break;
      }
      failures = 0;
    }
  } finally {
    delete screen.dataset.working;
    tell();
  }
}

function tell() {
  const count = outbox.items.length;
  const isEmptyHanded = "answered" in part("card").dataset;
  const state = count ? (trouble ? "unsaved" : "saving") : isEmptyHanded ? "loading" : isSaved ? "saved" : "";
  const text = state && filled(sending.dataset[state], { count });
  if (sending.textContent !== text) sending.textContent = text;
  sending.dataset.state = state;
  for (const name of ["away", "signed-out"]) notice(name).hidden = trouble !== name;
}

// What the steward does

function answer(form, button) {
  const card = asked();
  if (!card || "unseen" in card.dataset || isUndoing()) return;
  const fields = [...new FormData(form, button)].filter(([name]) => name !== "csrfmiddlewaretoken");
  const words = [...button.childNodes].filter((node) => node.nodeName !== "KBD").map((node) => node.textContent);
  const label = `${words.join("").trim()}: ${form.dataset.about}`;
  const isNoAnswer = NO_ANSWERS.includes(button.value);
  const { pathname, search } = new URL(form.getAttribute("action"), location);
  outbox.add({ address: pathname, query: search, screen: address(), task: taskOf(card), fields, label, isNoAnswer, card });
  if (!isNoAnswer) offerUndo(label, true);
  card.dataset.answered = "";
  advance();
}

function undo() {
  if (part("last").hidden || isUndoing()) return;
  // While answers are on their way the address is not known, and each gives it as it is saved.
  const label = `${part("undo").lastChild.textContent.trim()}: ${part("last").querySelector("small").textContent}`;
  outbox.add({ address: undoAt, query: new URL(address(), location).search, screen: address(), fields: [], label, isUndo: true });
}

screen.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches("#reply, #last")) return;
  event.preventDefault();
  if (form.matches("#last")) undo();
  else if (event.submitter) answer(form, event.submitter);
  tell();
  work();
});

// A card with no task polls for one, and then htmx replaces the whole screen.
screen.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target === screen && (outbox.items.length || !detail.requestConfig.elt.isConnected)) detail.shouldSwap = false;
});
screen.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target !== screen) return;
  if (!part("card")) return location.reload();
  waiting = [];
  begin();
  if (asked() || part("card").querySelector("form[data-send]")) arrive(part("card"), UNSEEN_IF_UNASKED);
  work();
});

addEventListener("sign-out", () => (outbox.items = []));
addEventListener("online", work);
addEventListener("focus", () => trouble && work());
notice("signed-out").addEventListener("click", ({ target }) => (isSigningIn = target.matches("a")));
addEventListener("beforeunload", (event) => {
  // A request that has set off outlives the page, and is sent again at the next visit to learn what became of it.
  const isUnsent = outbox.items.some((item) => item !== inFlight || trouble) && !(isSigningIn && outbox.isStored);
  if (isUnsent || [asked(), ...waiting].some((card) => card && commentOf(card))) event.preventDefault();
});

function begin() {
  placeNotices(part("card"));
  undoAt = part("last").getAttribute("action")?.split("?")[0] ?? null;
}

begin();
if (outbox.items.some((item) => item.task && item.task === taskOf(part("card")))) part("card").dataset.answered = "";
isStale = Boolean(taskOf(part("card")));
work();
