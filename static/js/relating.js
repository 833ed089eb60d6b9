// The kinds that open under "Related". While they are open, a digit gives that kind as the answer.

const openKinds = () => document.querySelector("#kinds:popover-open");

document.addEventListener("shortcut", (event) => {
  const button = openKinds()?.querySelectorAll("button")[Number(event.detail) - 1];
  if (!button) return;
  event.preventDefault();
  button.click();
});
document.addEventListener("submit", () => openKinds()?.hidePopover(), { capture: true });
