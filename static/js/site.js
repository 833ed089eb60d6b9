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
  if (xhr.status === 413) {
    Object.assign(unreachable, { textContent: "The file is over the limit on uploads.", hidden: false });
    return;
  }
  const cause = xhr.status ? `The server answered with error ${xhr.status}` : "The server did not answer";
  changeFailed ||= requestConfig.verb !== "get";
  unreachable.textContent = changeFailed
    ? `${cause}, so that may not have been saved. Try it again: it will count only once.`
    : `${cause}, so this page may be out of date.`;
  unreachable.hidden = false;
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
    const label = button.textContent;
    // A moment later, because a disabled button's name and value are not sent.
    setTimeout(() => Object.assign(button, { textContent: button.dataset.busy, disabled: true }));
    addEventListener("pageshow", () => Object.assign(button, { textContent: label, disabled: false }), { once: true });
  }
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
