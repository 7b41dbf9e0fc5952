// Drives the pages in Chromium. tests/cli/pictures.rs starts it, and sets MASUME and CHROMIUM.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const folder = mkdtempSync(join(tmpdir(), "masume-"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

const masume = (...words) => execFileSync(process.env.MASUME, words, { cwd: folder, encoding: "utf8", stdio: "pipe" });

/** Opens the page that a command draws. It must log no error and fetch nothing. */
async function withPage(words, use) {
  masume(...words, "--picture", "page.html");
  const page = await browser.newPage({ viewport: { width: 375, height: 700 } });
  const url = pathToFileURL(join(folder, "page.html")).href;
  const trouble = [];
  page.on("console", (message) => message.type() === "error" && trouble.push(message.text()));
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("request", (request) => request.url() !== url && trouble.push(request.url()));
  await page.goto(url);
  await use(page);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "it fits a phone");
  assert.deepEqual(trouble, []);
  await page.close();
}

const fact = (page, name) => page.locator(`dt:text-is("${name}") + dd`).textContent();
const pixels = (page) => page.evaluate(() => document.getElementById("grid").toDataURL());

test("a solution shows its score, and the slider, the keys and play change the frame", async () => {
  masume("blocks", "gen", "--size", "20", "-o", "board");
  await withPage(["blocks", "solve", "board", "--iterations", "20000", "-o", "answer"], async (page) => {
    assert.equal(`Score = ${await fact(page, "Score")}\n`, masume("blocks", "score", "board", "answer"));
    assert.ok(await page.isVisible("#curve .line"));
    const landed = await pixels(page);
    await page.fill("#slider", "0");
    assert.equal(await page.textContent("#caption"), "before the fall");
    const start = await pixels(page);
    assert.notEqual(start, landed);
    await page.keyboard.press("ArrowRight");
    assert.equal(await page.textContent("#caption"), "fallen by 1");
    await page.keyboard.press("ArrowLeft");
    assert.equal(await pixels(page), start);
    await page.click("#play");
    await page.waitForSelector('#caption:text-is("landed")');
    assert.equal(await pixels(page), landed);
  });
});

test("file names and cells stay text", async () => {
  const name = "<img src=x onerror=alert(1)>&amp;<!--";
  writeFileSync(join(folder, name), "</script>\n&&&&&&&&&\n");
  await withPage(["groups", name], async (page) => {
    assert.equal(await page.textContent("h1"), name);
    await page.hover("#grid", { position: { x: 3, y: 3 } });
    assert.equal(await page.textContent("#details"), "Row 0, column 0: group 1 of “<”: 1 cell, perimeter 4");
  });
});

test("a benchmark's table sorts, and opens each board", async () => {
  await withPage(["blocks", "bench", "--seeds", "0..5", "--size", "12", "--time", "0.05"], async (page) => {
    await page.click('th:has-text("Score")');
    await page.click('th:has-text("Score")');
    const scores = (await page.locator("#boards td:nth-child(2)").allTextContents()).map(Number);
    assert.equal(scores.length, 5);
    assert.deepEqual(scores, scores.toSorted((a, b) => b - a));
    await page.click("#boards tr:last-child");
    assert.equal(Number(await fact(page, "Score")), scores[4]);
    assert.ok((await page.locator("#spread rect").count()) > 0);
  });
});
