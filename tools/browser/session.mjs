// Starts Chromium, and checks each page that a journey stops at. browser_test.go sets the environment.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

const require = createRequire(path.join(process.env.PACKAGES, "package.json"));
const { chromium } = require("playwright-core");
const axe = require("axe-core").source;

export const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
});
const context = await browser.newContext({ baseURL: process.env.SERVER, permissions: ["clipboard-read", "clipboard-write"] });
context.setDefaultTimeout(45_000);
export const page = await context.newPage();

const faults = [];
page.on("console", (message) => message.type() === "error" && faults.push(`${page.url()}: ${message.text()}`));
page.on("pageerror", (error) => faults.push(`${page.url()}: ${error}`));
page.on("request", (request) => request.url().startsWith(process.env.SERVER) || faults.push(`asked for ${request.url()}`));

const looks = [
  { colorScheme: "light", width: 1280 },
  { colorScheme: "dark", width: 375 },
];

// inspect notes serious accessibility findings and sideways scrolling, in light on a desk and in dark on a phone.
export async function inspect(name) {
  await page.waitForLoadState();
  await page.evaluate(axe);
  for (const { colorScheme, width } of looks.toReversed()) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    const { violations } = await page.evaluate(() => axe.run({ preload: false, resultTypes: ["violations"] }));
    for (const { id, impact, nodes } of violations) {
      if (impact === "serious" || impact === "critical") faults.push(`${name}, ${colorScheme}: ${id} at ${nodes[0].html}`);
    }
    if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth)) faults.push(`${name} is wider than ${width}px`);
  }
}

export function assertNoFaults() {
  assert.deepEqual(faults.splice(0), []);
}

// ingest sends one of the test's label files, and returns when it is answerable.
export async function ingest(file, backfill = false) {
  const post = async (route, type, body) => {
    const headers = { Authorization: `Bearer ${process.env.KEY}`, "Content-Type": type };
    const response = await fetch(process.env.SERVER + route, { method: "POST", headers, body });
    assert.ok(response.ok, `${route}: ${response.status}`);
    return response.json();
  };
  const { sha256 } = await post(`/v1/documents?backfill=${backfill}`, "application/xml", readFileSync(path.join(process.env.LABELS, file)));
  await post("/v1/documents/wait", "application/json", JSON.stringify({ sha256: [sha256], until: "answerable" }));
}
