// What a user does in a page, and sees there.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { idle, masume, page, until, write } from "./harness.js";

/** Waits until a visible element has this text, or one that matches. */
export function shows(selector, text) {
  const hasText = ({ selector, text, pattern }) =>
    [...document.querySelectorAll(selector)].some((part) => part.checkVisibility() && (pattern ? RegExp(pattern).test(part.textContent) : part.textContent === text));
  return until(hasText, text instanceof RegExp ? { selector, pattern: text.source } : { selector, text });
}

export const holds = (id, value) => until(([id, value]) => document.getElementById(id).value === value, [id, value]);

export const valueOf = (id, tab = page) => tab.evaluate((id) => document.getElementById(id).value, id);

export const textOf = (id, tab = page) => tab.evaluate((id) => document.getElementById(id).textContent, id);

export const fact = (name, prefix = "") => page.locator(`#${prefix}facts dt:text-is("${name}") + dd`).textContent();

export const board = (seed, size = "50") => masume("blocks", "gen", "--seed", `${seed}`, "--size", size);

/** Presses a button as the keyboard does. */
export async function press(id, tab = page) {
  await tab.evaluate((id) => (document.getElementById(id).focus({ preventScroll: true }), document.getElementById(id).click()), id);
  await idle(tab);
}

const select = (id, tab = page) => tab.evaluate((id) => (document.getElementById(id).focus(), document.getElementById(id).select()), id);

/** Types over the whole of a field. */
export async function fill(id, text, tab = page) {
  await tab.evaluate(([id, text]) => {
    document.getElementById(id).focus();
    document.getElementById(id).select();
    document.execCommand("insertText", false, text);
  }, [id, text]);
  await idle(tab);
}

export async function reload() {
  await page.reload();
  await idle();
}

/** Pastes wherever the focus is, or over the whole of a field. */
export async function paste(text, id) {
  if (id) await select(id);
  await page.evaluate((text) => {
    const put = (event) => (event.clipboardData.setData("text/plain", text), event.preventDefault());
    addEventListener("copy", put, { once: true });
    window.pasted = new Promise((done) => addEventListener("paste", () => setTimeout(done), { once: true }));
  }, text);
  await page.keyboard.press("Control+c");
  await page.keyboard.press("Control+v");
  await page.evaluate(() => window.pasted);
  await idle();
}

/** Opens a file with the button that has this id. With `content`, it is written first. */
export async function open(id, name, content) {
  const path = write(name, content);
  await page.setInputFiles(`#${id} + input`, path);
  await shows(`.file-name, #${id}`, name);
  await idle();
}

/** Scrolls a cell of a canvas into view, and gives its x and y there. */
export const cell = (canvas, cols, row, col) =>
  page.evaluate(([canvas, cols, row, col]) => {
    const place = () => {
      const { x, y, width } = document.querySelector(canvas).getBoundingClientRect();
      return [x + ((col + 0.5) * width) / cols, y + ((row + 0.5) * width) / cols];
    };
    if (document.elementFromPoint(...place()) !== document.querySelector(canvas)) scrollBy(0, place()[1] - innerHeight / 2);
    return place();
  }, [canvas, cols, row, col]);

export async function clickCell(canvas, cols, row, col) {
  await page.mouse.click(...(await cell(canvas, cols, row, col)));
  await idle();
}

/** Clicks the answer's `nth` cell that can take a support. */
export async function clickFree(nth = 0) {
  const rows = await valueOf("board");
  const pitch = rows.indexOf("\n") + 1;
  const free = [...rows.matchAll(/\./g)];
  const { index } = free[nth % free.length];
  await clickCell("#editor-grid", pitch - 1, Math.floor(index / pitch), index % pitch);
}

export async function detailsOf(prefix, cols, row, col) {
  // Firefox sends no event if the pointer is there already.
  await page.mouse.move(0, 0);
  await page.mouse.move(...(await cell(`#${prefix}grid`, cols, row, col)));
  return textOf(`${prefix}details`);
}

export async function setSeed(seed, size) {
  if (size) await fill("size", size);
  await fill("seed", `${seed}`);
  await holds("board", board(seed, (await valueOf("size")) || "50"));
  await idle();
}

/** The score that `blocks score` gives the page's texts. */
export async function scoreOf(id = "answer", tab = page) {
  const rows = await valueOf("board", tab);
  write("board", rows);
  write("answer", (await valueOf(id, tab)) || rows);
  return Number(masume("blocks", "score", "board", "answer").match(/\d+/)[0]);
}

/** Checks that the page shows that score, and gives it. */
export async function judged(tab = page) {
  await idle(tab);
  const score = await scoreOf("answer", tab);
  assert.equal(await textOf("score", tab), `${score}`);
  return score;
}

export async function searchEnds(tab = page) {
  await until(() => document.getElementById("stop").ariaDisabled === "true", undefined, tab);
  await idle(tab);
}

export async function solve(tab = page) {
  await fill("seconds", "0.1", tab);
  await press("solve", tab);
  await searchEnds(tab);
}

/** Starts a search that will not end by itself, and gives a score that it has shown above the one before. */
export async function startSolving(tab = page) {
  const before = Number(await textOf("score", tab));
  await fill("seconds", "600", tab);
  await press("solve", tab);
  const risen = (before) => Number(document.getElementById("score").value) > before && document.getElementById("score").value;
  return Number(await until(risen, before, tab));
}

/** The bytes of the file that a button saves. */
export async function saved(selector) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(selector)]);
  return readFileSync(await download.path());
}
