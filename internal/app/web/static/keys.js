// Single-key shortcuts. All that they do can also be done with Tab and Enter.
const enabled = document.querySelector("#shortcuts-on");
enabled.checked = localStorage.getItem("shortcuts") !== "off";
enabled.addEventListener("change", () => localStorage.setItem("shortcuts", enabled.checked ? "on" : "off"));

const reply = document.querySelector("[data-takes-typing]");
// The address names the latest answer so that it is in view, and browsers then ignore autofocus.
if (location.hash === "#latest") {
  const focus = () => document.activeElement === document.body && reply?.focus({ preventScroll: true });
  focus();
  addEventListener("load", focus);
}

const current = () => document.activeElement.closest("[data-item]");

function move(by) {
  const items = [...document.querySelectorAll("[data-item]")].filter((item) => item.checkVisibility());
  const from = items.indexOf(current());
  const next = from >= 0 ? items[from + by] : items.find((item) => item.getBoundingClientRect().bottom > 0);
  next?.focus({ preventScroll: true });
  next?.scrollIntoView();
}

function review() {
  const form = current()?.querySelector("[data-review]") ?? document.querySelector("[data-review]");
  if (!form) return;
  form.open = true;
  form.querySelector("[name=decision]").focus();
}

function decide(number) {
  const choice = document.activeElement.closest("[data-review]")?.querySelectorAll("[name=decision]")[number];
  choice?.click();
  choice?.focus();
}

const actions = {
  j: () => move(1),
  k: () => move(-1),
  o: () => current()?.querySelector("[data-open]")?.click(),
  r: review,
  s: () => document.querySelector("[data-key=s]")?.click(),
  i: () => location.assign("/"),
  "/": () => document.querySelector("#find")?.focus(),
  "?": () => document.querySelector("#shortcuts").togglePopover(),
  1: () => decide(0),
  2: () => decide(1),
  3: () => decide(2),
  4: () => decide(3),
};

document.addEventListener("keydown", (event) => {
  const reviewing = event.target.closest("[data-review]");
  if (event.key === "Escape" && reviewing) {
    reviewing.open = false;
    (current() ?? reviewing.querySelector("summary")).focus();
  }
  const typing = event.target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  // In a conversation a letter is the start of a reply, wherever the focus has gone.
  if (reply) return /^\S$/u.test(event.key) ? reply.focus() : undefined;
  if (!enabled.checked || !Object.hasOwn(actions, event.key)) return;
  event.preventDefault();
  actions[event.key]();
});
