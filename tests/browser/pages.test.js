// Drives the saved pages in Chromium.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { PHONE, close, folder, masume, visit } from "./harness.js";

after(close);

/** Opens the page that a command draws. */
async function withPage(words, use) {
  const solver = words.includes("--") ? words.splice(words.indexOf("--")) : [];
  masume(...words, "--picture", "page.html", ...solver);
  const url = pathToFileURL(join(folder, "page.html")).href;
  await visit(url, url, PHONE, use);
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

test("beside a baseline, a benchmark opens its largest loss with both answers", async () => {
  const bench = ["blocks", "bench", "--seeds", "0..4", "--size", "8"];
  masume(...bench, "--save", "baseline.json", "--keep-answers");
  await withPage([...bench, "--against", "baseline.json", "--", "cat"], async (page) => {
    const column = async (number) => (await page.locator(`#boards td:nth-child(${number})`).allTextContents()).map((text) => Number(text.replace("−", "-")));
    const [scores, baselines, changes] = await Promise.all([2, 3, 4].map(column));
    assert.deepEqual(changes, scores.map((score, at) => score - baselines[at]).toSorted((a, b) => a - b));
    assert.equal(Number(await fact(page, "Baseline")), baselines[0]);
    assert.equal((await fact(page, "Only on the left")) - (await fact(page, "Only on the right")), changes[0]);
  });
  await withPage([...bench, "--", "false"], async (page) => assert.equal(await fact(page, "Score"), "0"));
});
