// Conveniences for forms, each of which also works without this script.
for (const field of document.querySelectorAll("[name=reviewer]")) field.value ||= localStorage.getItem("reviewer") ?? "";

// Without a key, the name last typed into a review is all that says whose changes are "mine".
const mine = document.querySelector("[data-mine]");
if (mine && localStorage.getItem("reviewer")) {
  const address = new URL(mine.href);
  address.searchParams.set("assignee", localStorage.getItem("reviewer"));
  mine.href = address;
  mine.hidden = false;
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  // A second press would record a second review, or start a second job.
  if (form.ariaBusy) return event.preventDefault();
  form.ariaBusy = "true";
  if (form.elements.reviewer) localStorage.setItem("reviewer", form.elements.reviewer.value);
});
addEventListener("pageshow", () => {
  for (const form of document.forms) form.ariaBusy = null;
});

// A reply that is half typed goes along with the edit of a fact, and comes back with the page. It is kept no longer than that.
const draft = document.querySelector("[data-takes-typing]");
if (draft) {
  draft.value ||= sessionStorage.getItem("draft:" + location.pathname) ?? "";
  sessionStorage.removeItem("draft:" + location.pathname);
  document.addEventListener("submit", ({ target }) => {
    if (target !== draft.form && target.closest("aside") && draft.value) sessionStorage.setItem("draft:" + location.pathname, draft.value);
  });
}

document.querySelector("[data-enter-sends]")?.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  event.target.form.requestSubmit();
});

for (const button of document.querySelectorAll("[data-copy]")) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    const text = document.getElementById(button.dataset.copy);
    try {
      await navigator.clipboard.writeText(text.textContent);
      button.textContent = "Copied";
    } catch {
      // Browsers keep the clipboard from pages that are served without HTTPS.
      getSelection().selectAllChildren(text);
      button.textContent = "Selected: now copy it";
    }
  });
}

const sheetForm = document.querySelector("[data-preview]");
if (sheetForm) {
  const drop = sheetForm.querySelector(".drop");
  const reading = sheetForm.querySelector("#reading");
  let latest = 0;

  const preview = async () => {
    if (!sheetForm.elements.sheet.files.length) return reading.replaceChildren();
    const turn = ++latest;
    const body = new FormData(sheetForm);
    body.set("preview", "true");
    reading.textContent = "Reading the sheet…";
    let shown = ["The sheet could not be sent."];
    try {
      const page = new DOMParser().parseFromString(await (await fetch(sheetForm.action, { method: "POST", body })).text(), "text/html");
      const problem = page.querySelector("main > [role=alert]");
      shown = problem ? [problem] : page.querySelector("#reading").childNodes;
    } catch {
      // The message above stands.
    }
    if (turn === latest) reading.replaceChildren(...shown);
  };

  sheetForm.addEventListener("change", preview);
  drop.addEventListener("dragover", (event) => {
    event.preventDefault();
    drop.classList.add("over");
  });
  drop.addEventListener("dragleave", () => drop.classList.remove("over"));
  drop.addEventListener("drop", (event) => {
    event.preventDefault();
    drop.classList.remove("over");
    sheetForm.elements.sheet.files = event.dataTransfer.files;
    preview();
  });
}
