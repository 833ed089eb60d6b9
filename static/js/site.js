// What every page does: folds that survive a swap, word of requests that failed, and buttons that ask first.

let unfolded = new Set();
document.addEventListener("htmx:beforeSwap", () => {
  unfolded = new Set([...document.querySelectorAll("details[data-remember][open]")].map((fold) => fold.id));
});
document.addEventListener("htmx:afterSwap", () => {
  for (const id of unfolded) document.getElementById(id)?.setAttribute("open", "");
});

// To replace a button while it is being pressed would lose the click. The next poll brings the same news.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.requestConfig.elt.matches("[hx-trigger^=every]") && detail.target.matches(":active")) detail.shouldSwap = false;
});

const unreachable = document.getElementById("unreachable");
let changeFailed = false;
function reportFailure(event) {
  const { requestConfig, xhr } = event.detail;
  const { status } = xhr;
  const texts = unreachable.dataset;
  changeFailed ||= requestConfig.verb !== "get" && status !== 413;
  // The same request would get the same refusal, as when the page is too old or its subject is gone.
  const isFinal = status >= 400 && status < 500 && ![408, 429].includes(status);
  const passing = changeFailed ? (status ? texts.unsavedError : texts.unsaved) : status ? texts.staleError : texts.stale;
  const text = status === 413 ? texts.tooLarge : isFinal ? texts.refused : passing;
  Object.assign(unreachable, { textContent: text.replace("{status}", status), hidden: false });
}
for (const name of ["htmx:sendError", "htmx:timeout", "htmx:responseError"]) document.addEventListener(name, reportFailure);
document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
  if (detail.xhr.status >= 400) return;
  changeFailed &&= detail.requestConfig.verb === "get";
  unreachable.hidden = !changeFailed;
});

document.addEventListener("submit", (event) => {
  const button = event.submitter;
  if (button?.dataset.confirm && !confirm(button.dataset.confirm)) event.preventDefault();
  if (button?.dataset.busy) {
    // A moment later, because a disabled button's name and value are not sent.
    setTimeout(() => Object.assign(button, { textContent: button.dataset.busy, disabled: true }));
  }
});

// What outbox.js keeps can quote records, and must not be left for the browser's next user.
document.getElementById("sign-out")?.addEventListener("submit", (event) => {
  const { user, unsent } = event.target.dataset;
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(`unsent ${user} `));
  if (keys.length && !confirm(unsent.replace("{count}", keys.length))) return event.preventDefault();
  for (const key of keys) localStorage.removeItem(key);
  dispatchEvent(new CustomEvent("sign-out"));
});

document.addEventListener("change", ({ target }) => {
  for (const hint of document.querySelectorAll(`[data-shown-by="${CSS.escape(target.id)}"]`)) {
    hint.hidden = hint.dataset.shownFor !== target.value;
  }
});

document.addEventListener("change", ({ target }) => {
  if (!target.dataset.ticks) return;
  for (const box of document.getElementsByName(target.dataset.ticks)) box.checked = target.checked;
});

// Some browsers keep a page for Back although told not to, and its reader may have signed out since.
addEventListener("pagehide", ({ persisted }) => persisted && document.body.replaceChildren());
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  sessionStorage.setItem("came back", "");
  location.reload();
});

// Back fetches a page anew, with another token. By the last form's token the server still knows a repeat of that form.
const cameBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward" || "came back" in sessionStorage;
const tokenBeforeBack = cameBack && sessionStorage.getItem("last token");
sessionStorage.removeItem("came back");
document.addEventListener("submit", ({ target, defaultPrevented }) => {
  const token = [...target.querySelectorAll("[name=csrfmiddlewaretoken]")].at(-1);
  if (defaultPrevented || !token) return;
  sessionStorage.setItem("last token", token.value);
  // Django checks the last of several.
  if (tokenBeforeBack) token.before(Object.assign(token.cloneNode(), { value: tokenBeforeBack }));
});
