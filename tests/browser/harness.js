// What the browser tests share. tests/cli/pictures.rs starts them, and sets MASUME and CHROMIUM.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

export const folder = mkdtempSync(join(tmpdir(), "masume-"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });

export async function close() {
  await browser.close();
  rmSync(folder, { recursive: true });
}

export const masume = (...words) => execFileSync(process.env.MASUME, words, { cwd: folder, encoding: "utf8", stdio: "pipe" });

export const PHONE = { width: 375, height: 700 };
export const DESKTOP = { width: 1280, height: 860 };

/** Opens a page. It must log no error, fit its width, and fetch only what starts with `own`. */
export async function visit(url, own, viewport, use) {
  const context = await browser.newContext({ viewport, permissions: ["clipboard-read", "clipboard-write"] });
  const page = await context.newPage();
  const trouble = [];
  page.on("console", (message) => message.type() === "error" && trouble.push(message.text()));
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("request", (request) => request.url().startsWith(own) || trouble.push(request.url()));
  try {
    await page.goto(url);
    await use(page);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "it fits its width");
  } finally {
    await context.close();
    assert.deepEqual(trouble, []);
  }
}

/** Starts `masume serve`, and visits it. */
export async function withWorkbench(words, viewport, use) {
  const server = spawn(process.env.MASUME, ["serve", ...words], { cwd: folder, stdio: ["ignore", "pipe", "ignore"] });
  try {
    const [url] = await once(createInterface(server.stdout), "line");
    await visit(url, `${new URL(url).origin}/`, viewport, use);
  } finally {
    server.kill();
  }
}

/** Where a cell of a canvas is, for a click or a hover. */
export async function cell(page, canvas, cols, row, col) {
  const side = (await page.locator(canvas).boundingBox()).width / cols;
  return { position: { x: (col + 0.5) * side, y: (row + 0.5) * side } };
}
