// A task's form: the digits that sort a group's records and choose a golden record's values, and the comment box.

function colourParts() {
  for (const [at, select] of document.querySelectorAll("select[name=part]").entries()) {
    const cells = select.closest("table").querySelectorAll(`tr > :nth-child(${at + 2})`);
    for (const cell of cells) cell.dataset.part = select.selectedIndex % 4;
  }
}

function moveToNextPart(digit) {
  const selects = [...document.querySelectorAll("select[name=part]")];
  const select = selects[digit - 1];
  if (!select) return;
  // Among the letters that other records have, and the first that none has.
  const taken = new Set(selects.filter((other) => other !== select).map((other) => other.selectedIndex));
  const free = selects.findIndex((_, at) => !taken.has(at));
  const places = [...taken, free].sort((one, other) => one - other);
  const from = taken.has(select.selectedIndex) ? select.selectedIndex : free;
  select.selectedIndex = places[(places.indexOf(from) + 1) % places.length];
  colourParts();
}

function chooseValue(digit) {
  const rows = [...document.querySelectorAll("#reply [role=radiogroup]")];
  const row = document.activeElement.closest("[role=radiogroup]") ?? rows[0];
  if (!row) return;
  if (digit === 0) return row.querySelector("input:not([type])").focus();
  const radio = row.querySelectorAll("[data-option]")[digit - 1];
  if (!radio) return;
  radio.checked = true;
  (rows[rows.indexOf(row) + 1] ?? row).querySelector(":checked").focus();
}

document.addEventListener("shortcut", (event) => {
  if (!/^\d$/.test(event.detail) || !document.getElementById("reply")) return;
  event.preventDefault();
  moveToNextPart(Number(event.detail));
  chooseValue(Number(event.detail));
});
// Typing chooses the box, and emptying it gives the choice back to what had it before.
const chosenBeforeTyping = new WeakMap();
document.addEventListener("input", ({ target }) => {
  if (!target.name?.startsWith("typed-")) return;
  const row = target.closest("[role=radiogroup]");
  const own = row.querySelector("[type=radio][value=typed]");
  if (!own.checked) chosenBeforeTyping.set(row, row.querySelector(":checked"));
  const before = chosenBeforeTyping.get(row) ?? row.querySelector("[type=radio][value=keep]") ?? own;
  (target.value.trim() ? own : before).checked = true;
});
document.addEventListener("change", colourParts);
document.addEventListener("card", colourParts);
colourParts();

document.addEventListener("keydown", (event) => {
  if (event.target.id !== "comment" || event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  if (event.target.value.trim()) document.getElementById("add-comment").click();
  // So that the next key answers, and is not typed.
  event.target.blur();
});
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const { elt, formData } = detail.requestConfig;
  if (elt.id !== "add-comment" || detail.isError || !detail.xhr.responseURL.endsWith("/comment/")) return;
  const box = elt.closest("#comments").querySelector("textarea");
  if (!detail.xhr.response.includes('role="alert"') && box.value === formData.get("text")) box.value = "";
});
