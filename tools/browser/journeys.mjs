// What a user does in a day, in order. Each journey starts from what those before it left.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, afterEach, test } from "node:test";
import { assertNoFaults, browser, ingest, inspect, page } from "./session.mjs";

afterEach(assertNoFaults);
after(() => browser.close());

const see = (text) => page.getByText(text).first().waitFor();
const follow = (name) => page.getByRole("link", { name, exact: true }).first().click();
const press = (name) => page.getByRole("button", { name, exact: true }).click();

async function ask(question) {
  await follow("Ask");
  await page.getByLabel("Question").fill(question);
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: question }).waitFor();
}

let firstAnswer;

test("signing in to an empty install", async () => {
  await page.goto("/");
  await inspect("sign-in");
  await page.getByLabel("Key", { exact: true }).fill(process.env.KEY);
  await press("Sign in");
  await see("No labels yet");
  await inspect("empty install");
});

test("from a question to its highlighted source", async () => {
  for (const file of ["veltrazor-1.xml", "generic.xml", "dorvexa.xml"]) await ingest(file, true);
  await ask("What is the dose of Veltrazor in severe renal impairment?");
  firstAnswer = page.url();
  await see("It is not medical advice");
  await inspect("answer");
  const quoted = await page.locator("blockquote tr", { hasText: "Severe" }).innerText();

  await follow("View in source");
  const marked = page.locator("tr.marked", { hasText: "Severe" });
  assert.equal(await marked.innerText(), quoted);
  await page.waitForFunction(() => scrollY > 0 && Math.abs(document.querySelector("#quote").getBoundingClientRect().top - 400) < 400);
  await inspect("label");

  await page.goto(firstAnswer);
  await follow("Audit steps");
  await page.getByRole("heading", { name: "validate" }).waitFor();
  await inspect("audit");
});

test("a comparison and a refusal", async () => {
  await ask("Compare the contraindications of Veltrazor and Dorvexa");
  const [left, right] = await Promise.all([0, 1].map((n) => page.locator(".source").nth(n).boundingBox()));
  assert.ok(left.y === right.y && left.x + left.width <= right.x, "the labels stand side by side");
  await inspect("comparison");
  await ask("Does Veltrazor cause hair loss?");
  await see("Evidence not found in source document.");
  await inspect("refusal");
});

test("from a new version to the inbox, the redline and a review", async () => {
  await follow("Inbox");
  await see("Nothing to review");
  await ingest("veltrazor-2.xml");
  await follow("Show them");
  await see("pancreatitis");
  await inspect("inbox");

  await page.keyboard.press("j");
  await page.keyboard.press("o");
  await page.getByRole("heading", { name: /v1 to v2/, level: 1 }).waitFor();
  const redline = page.url();
  const dose = page.locator("tr.modified", { hasText: "Severe" });
  assert.notEqual(await dose.locator("del").first().innerText(), await dose.locator("ins").first().innerText());
  await inspect("redline");

  await page.emulateMedia({ media: "print" });
  assert.deepEqual([await dose.isVisible(), await page.getByRole("navigation").count()], [true, 0]);
  await page.emulateMedia({ media: "screen" });

  await page.keyboard.press("s");
  await see("Before: v1");
  await inspect("side by side");

  await dose.getByRole("link", { name: "Uptake" }).click();
  await see("Imaginary Generics LLC");
  await see("0 of 1");
  assert.ok((await page.locator(".bar .lacks").first().boundingBox()).height > 0, "the chart is drawn");
  await inspect("uptake");

  await follow("Inbox");
  await see("pancreatitis");
  await page.waitForLoadState();
  for (const key of ["j", "r", "2", "Enter"]) await page.keyboard.press(key);
  await see("The review is recorded.");
  await see("Nothing to review");
  await page.goto(redline);
  assert.match(await page.getByRole("region", { name: "Reviews" }).innerText(), /action needed\s+key dana/);
});

test("an inbox that is left open renews its line on freshness", async () => {
  await page.clock.install();
  await page.goto("/");
  await page.route("/", async (route) => {
    const response = await route.fetch();
    const body = (await response.text()).replace(/id="freshness"[^>]*>/, "$&The poller has stopped.");
    await route.fulfill({ response, body });
  }, { times: 1 });
  await page.clock.fastForward("02:01");
  await see("The poller has stopped.");
});

test("from a recalled answer to its successor", async () => {
  await page.goto(firstAnswer);
  await see("Superseded.");
  await inspect("superseded answer");
  await follow("Read the answer that replaces it");
  await see("version 2");
});

test("from a sheet to its download", async () => {
  await follow("Bulk");
  const buffer = Buffer.from("Ref,Question\nq1,What are the contraindications of Dorvexa?\n");
  await page.waitForURL("/bulk");
  await page.locator("[type=file]").setInputFiles({ name: "sheet.csv", mimeType: "text/csv", buffer });
  await see("from the column “Question”");
  await inspect("bulk");
  await press("Ask the questions");
  const [download] = await Promise.all([page.waitForEvent("download"), follow("CSV")]);
  assert.match(readFileSync(await download.path(), "utf8"), /q1.*validated/s);
  await inspect("job");
});

test("through a guideline case", async () => {
  await follow("Guideline");
  await page.getByLabel("Question or case").fill("A man with unexplained hoarseness");
  await press("Send");
  await see("How old is the patient?");
  await page.waitForFunction(() => document.activeElement.name === "message");
  await page.keyboard.type("he is 58, with hiccups\n");
  await page.getByRole("heading", { name: /^1\.1\.1/ }).waitFor();
  await inspect("guideline");

  const age = page.locator("details", { hasText: "age 58" });
  await age.getByText("Change").click();
  await age.getByLabel("Words").fill("68");
  await inspect("correcting a fact");
  await age.getByRole("button", { name: "Save" }).click();
  await see("age 68");
  // A letter is no shortcut here, even when the focus is elsewhere.
  await page.keyboard.type("in");
  assert.equal(await page.getByLabel("Reply").inputValue(), "in");
  await press("Confirm the facts");
  await press("Copy");
  await see("Copied");
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /68.*hoarseness/s);
  await inspect("referral note");
  await follow("View in source");
  await page.locator(".recommendation:target").waitFor();
  await inspect("recommendations");
});

test("search, watchlists and status", async () => {
  await page.keyboard.press("/");
  await page.keyboard.type("acute pancreatitis\n");
  await see("came in with v2");
  await inspect("search");
  await page.locator("[data-open]").click();
  await follow("Show when each sentence came in");
  await page.locator(".dated", { hasText: "Acute pancreatitis" }).first().waitFor();
  await inspect("dated label");

  await follow("Watchlists");
  await page.getByLabel("Name", { exact: true }).fill("ours");
  await page.getByLabel("Items, one a line").fill("Veltrazor");
  await press("Make the list");
  await see("1 item, covering");
  await inspect("watchlist");
  for (const view of ["/webhooks", "/labels", "/status"]) {
    await page.goto(view);
    await inspect(view);
  }
  await press("Sign out dana");
  await page.waitForURL("/sign-in");
});
