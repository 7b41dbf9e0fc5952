// The one browser, tab and server that the tests share. MASUME names the command, and CHROMIUM or
// FIREFOX the browser.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

const { MASUME, CHROMIUM, FIREFOX } = process.env;

/** In ms. Only a test that fails waits this long. */
const PATIENCE = 120_000;

export const PHONE = { width: 360, height: 700 };
export const DESKTOP = { width: 1280, height: 860 };

/** For tests in which the layout does not matter, since it is quicker to paint. */
export const SMALL = { width: 800, height: 500 };

export const folder = mkdtempSync(join(tmpdir(), "masume-"));

export const masume = (...words) => execFileSync(MASUME, words, { cwd: folder, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 26 });

/** Writes a file, and gives its path. */
export function write(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

/** Starts `masume serve`. It gives the address, and the first line of what it then says. */
export async function serve(...words) {
  const server = spawn(MASUME, ["serve", ...words], { cwd: folder, stdio: ["ignore", "pipe", "pipe"] });
  process.on("exit", () => server.kill());
  const ended = once(server, "exit");
  const [url] = await once(createInterface(server.stdout), "line");
  const [said] = await once(createInterface(server.stderr), "line");
  return { url, said, end: () => (server.kill(), ended) };
}

/** Without these, Chromium spends more on an emulated GPU than on the pages. */
const CHROMIUM_FLAGS = ["--disable-gpu", "--disable-software-rasterizer", "--disable-smooth-scrolling", "--in-process-gpu"];

// Playwright drives a stock Firefox by WebDriver BiDi. From 1.66 it sends a command that the ESR lacks.
const browser = await (FIREFOX ? firefox.launch({ channel: "moz-firefox", executablePath: FIREFOX }) : chromium.launch({ executablePath: CHROMIUM, args: CHROMIUM_FLAGS }));
const context = await browser.newContext({ viewport: DESKTOP, ...(!FIREFOX && { permissions: ["clipboard-read", "clipboard-write"] }) });
context.setDefaultTimeout(PATIENCE);
const trouble = [];
let own;
// A request that fails is logged too, but the page has its own words for that.
context.on("console", (message) => message.type() === "error" && !message.text().includes("net::ERR_") && trouble.push(message.text()));
context.on("weberror", (error) => trouble.push(error.error().message));
context.on("request", (request) => request.url().startsWith(own) || request.url().startsWith("data:") || trouble.push(request.url()));

export const page = await context.newPage();
const shared = await serve("--port", "0");

export async function close() {
  await Promise.all([browser.close(), shared.end()]);
  rmSync(folder, { recursive: true });
}

/** Opens a page. It must log no error, fit its width, and fetch only what starts with `prefix`. */
async function visit(url, prefix, viewport, use) {
  own = prefix;
  await page.setViewportSize(viewport);
  await page.goto(url);
  await use();
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "it fits its width");
  assert.deepEqual(trouble.splice(0), []);
}

export function withSavedPage(name, viewport, use) {
  const url = pathToFileURL(join(folder, name)).href;
  return visit(url, url, viewport, use);
}

/** Leaves only `stored` in the browser once the page has gone, and has stored what it will. */
export const forgetOnLeaving = (stored) =>
  page.evaluate((stored) => {
    addEventListener("pagehide", () => {
      sessionStorage.clear();
      localStorage.clear();
      if (stored) localStorage.setItem("masume", stored);
    });
  }, stored);

/** Waits until `test` holds in the page, and gives its value. Playwright's own waiting costs several times as much. */
export function until(test, argument, tab = page) {
  return tab.evaluate(`new Promise((done, fail) => {
    const test = ${test};
    const deadline = performance.now() + ${PATIENCE};
    const poll = () => {
      const value = test(${JSON.stringify(argument)});
      if (value) done(value);
      else if (performance.now() > deadline) fail(new Error("it never held: " + test));
      else setTimeout(poll, 10);
    };
    poll();
  })`);
}

/** Waits until the workbench shows all that follows from its last change. */
export const idle = (tab = page) => until(() => document.querySelector("[aria-busy=false]:not([hidden])") !== null, undefined, tab);

/** Opens the workbench with nothing stored. */
export async function withWorkbench(viewport, use, { url } = shared) {
  try {
    await visit(url, `${new URL(url).origin}/`, viewport, () => idle().then(use));
  } finally {
    await forgetOnLeaving();
  }
}

/** Runs a test on a server of its own. */
export async function withOwnServer(words, viewport, use) {
  const server = await serve("--port", "0", ...words);
  try {
    await withWorkbench(viewport, () => use(server), server);
  } finally {
    await server.end();
  }
}
