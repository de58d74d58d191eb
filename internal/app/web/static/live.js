// Keeps an open page true. It polls, since a stream in each of a few tabs would use up the browser's connections.
const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

const offline = Object.assign(document.createElement("p"), {
  className: "notice alert pinned",
  role: "alert",
  textContent: "This page may be out of date: the server does not answer, or you are signed out. Reload it.",
});

// poll returns the body of a good response. Otherwise it says so, since silence would pass for no news.
async function poll(address) {
  try {
    const response = await fetch(address);
    if (response.ok && !response.redirected) {
      offline.remove();
      return await response.text();
    }
  } catch {
    // Told below.
  }
  if (!offline.isConnected) document.querySelector("main").prepend(offline);
  return null;
}

async function refresh(part) {
  let served = part.outerHTML;
  while (part.dataset.refresh) {
    await pause(part.dataset.refresh);
    if (document.hidden) await new Promise((shown) => document.addEventListener("visibilitychange", shown, { once: true }));
    const page = await poll(location.href);
    if (page === null) continue;
    const fresh = new DOMParser().parseFromString(page, "text/html").getElementById(part.id);
    // A reload would break off a form that is being sent, such as a fetch of labels.
    if (document.querySelector("form[aria-busy]")) continue;
    if (!fresh) return location.reload();
    if (fresh.outerHTML === served || part.querySelector("details[open]")) continue;
    const focused = part.contains(document.activeElement) && document.activeElement.id;
    served = fresh.outerHTML;
    part.replaceWith(fresh);
    part = fresh;
    if (focused) document.getElementById(focused)?.focus();
  }
}

async function awaitNews(notice) {
  notice.querySelector("[data-reload]").addEventListener("click", (event) => {
    event.preventDefault();
    location.reload();
  });
  while (notice.hidden) {
    await pause(20);
    const page = await poll(`/v1/feed?topic=label.changed&limit=1&cursor=${notice.dataset.news}`);
    notice.hidden = !JSON.parse(page)?.items.length;
  }
  document.title = `● ${document.title}`;
}

function followStages(list) {
  const events = new EventSource(list.dataset.stages);
  events.addEventListener("stage", (event) => {
    const { stage, duration_ms: took } = JSON.parse(event.data);
    const item = list.querySelector(`[data-stage="${stage}"]`);
    item.className = "passed";
    item.lastElementChild.textContent = `done in ${Math.ceil(took)} ms`;
  });
  events.addEventListener("answer", () => {
    events.close();
    location.reload();
  });
  events.addEventListener("problem", (event) => {
    events.close();
    const textContent = `No answer yet: ${JSON.parse(event.data).detail}. The question is kept; reload to look again.`;
    Object.assign(document.querySelector("#stalled"), { textContent, hidden: false });
  });
}

document.querySelectorAll("[data-refresh]").forEach(refresh);
document.querySelectorAll("[data-news]").forEach(awaitNews);
document.querySelectorAll("[data-stages]").forEach(followStages);
