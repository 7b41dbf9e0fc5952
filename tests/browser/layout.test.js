// The reason for a fault is in view, and nothing jumps.
import assert from "node:assert/strict";
import { test } from "node:test";
import { board, clickFree, fill, paste, press, searchEnds, setSeed, shows, textOf, valueOf } from "./actions.js";
import { DESKTOP, PHONE, idle, page, withWorkbench } from "./harness.js";

/** Where these are laid out, however the page is scrolled. */
const places = (...ids) =>
  page.evaluate((ids) => {
    const boxes = ids.map((id) => document.getElementById(id)).map((part) => part.closest(".box") ?? part);
    return boxes.map(({ offsetLeft, offsetTop }) => [offsetLeft, offsetTop]);
  }, ids);

/** Whether its middle can be seen, with nothing over it. */
const isInView = (id) =>
  page.evaluate((id) => {
    const { x, y, width, height } = document.getElementById(id).getBoundingClientRect();
    return document.getElementById(id).contains(document.elementFromPoint(x + width / 2, y + height / 2));
  }, id);

const marked = () => page.locator("[aria-invalid]:visible").evaluateAll((all) => all.map(({ id }) => id));

/** The red of each pixel of a canvas, in a rectangle that is given in cells. */
const reds = (id, cols, [left, top, wide, high]) =>
  page.evaluate(([id, cols, box]) => {
    const canvas = document.getElementById(id);
    const { data } = canvas.getContext("2d").getImageData(...box.map((cells) => (cells * canvas.width) / cols));
    return Array.from(data.filter((_, at) => at % 4 === 0));
  }, [id, cols, [left, top, wide, high]]);

test("on a phone the board holds still, fields can be read, and a comparison comes into view", () =>
  withWorkbench(PHONE, async () => {
    await setSeed(123456789, "40x30");
    const cut = await page.locator("input:visible").evaluateAll((all) => all.filter((input) => input.scrollWidth > input.clientWidth).map(({ id }) => id));
    assert.deepEqual(cut, []);
    const steady = ["editor-grid", "solve", "stop", "answer", "other"];
    const before = await places(...steady);
    await clickFree();
    assert.deepEqual(await places(...steady), before);

    await page.fill("#seconds", "600");
    await page.dblclick("#solve");
    await page.keyboard.press("Enter");
    await page.waitForSelector("#curve .line");
    assert.equal(await page.getAttribute("#stop", "aria-disabled"), "false", "a second press of Solve is no Stop");
    assert.deepEqual(await places(...steady), before);
    await page.click("#stop");
    await searchEnds();
    await page.mouse.down();
    await page.mouse.up();
    assert.equal(await page.getAttribute("#stop", "aria-disabled"), "true", "a second press of Stop is no Solve");

    await press("keep");
    assert.ok(await isInView("both-grid"));
    await page.locator("#answer").press("x");
    await idle();
    assert.deepEqual(await marked(), ["answer"]);
    assert.ok(await isInView("answer-fault"));
    assert.deepEqual(await places(...steady), before);
    await clickFree();
    await shows("#notice", /Mend the fault in the text of Answer/);

    await press("to-grids");
    await press("do-distance");
    await fill("option-start-at", "a");
    assert.ok(await isInView("options-fault"));
  }));

test("an error is beside its cause, marks it, and goes when it is mended", () =>
  withWorkbench(DESKTOP, async () => {
    const judgedSize = page.waitForResponse(/generate/).then((response) => response.finished());
    await page.fill("#size", "16x");
    await judgedSize;
    assert.deepEqual([await marked(), await valueOf("size")], [[], "16x"]);
    await page.focus("#seed");
    await shows("#board-fault", /A size is rows by columns/);
    assert.deepEqual(await marked(), ["size"]);
    await setSeed(0, "16x20");
    assert.deepEqual(await marked(), []);

    await press("to-grids");
    const before = await places("text", "sketch", "option-where");
    await fill("option-min-size", "few");
    assert.match(await textOf("options-fault"), /^“Min size”: give a whole number/);
    assert.deepEqual(await marked(), ["option-min-size"]);
    await fill("option-min-size", "2");
    await page.locator("#text").press("#");
    await idle();
    assert.deepEqual(await marked(), ["text"]);
    assert.ok((await isInView("text-fault")) && (await page.isHidden("#options-fault")));
    assert.deepEqual(await places("text", "sketch", "option-where"), before);
    await page.keyboard.press("Backspace");
    await idle();
    assert.deepEqual(await marked(), []);

    await paste("a-c", "text");
    await fill("option-of", "a-c");
    assert.deepEqual(await marked(), ["option-of"]);
  }));

test("a fault leads to its line, and a wide board shows all its rows", () =>
  withWorkbench(DESKTOP, async () => {
    const rows = board(0).split("\n");
    await paste(rows.with(39, rows[39].replace(/.$/, "?")).join("\n"), "answer");
    await page.click("#answer-fault button");
    const shown = await page.evaluate(() => {
      const { value, selectionStart, selectionEnd, scrollTop, scrollHeight } = document.activeElement;
      return [value.slice(selectionStart, selectionEnd), Math.round((52 * scrollTop) / scrollHeight)];
    });
    assert.deepEqual(shown, ["?", 39]);

    await setSeed(0, "64x1024");
    assert.ok(await page.locator("#editor .frame").evaluate((frame) => frame.clientHeight >= 64 && frame.scrollHeight <= frame.clientHeight));
  }));

test("the keyboard's cursor shows on focus and on a black cell, and a blank grid has lines", () =>
  withWorkbench(DESKTOP, async () => {
    await press("to-grids");
    await paste("##\n##\n", "text");
    const lightest = async (col) => Math.max(...(await reds("sketch-grid", 2, [col, 0.1, 0.15, 0.2])));
    assert.ok((await lightest(0)) < 100);
    await page.focus("#pen");
    await page.keyboard.press("Shift+Tab");
    assert.deepEqual([await lightest(0), (await lightest(1)) < 100], [255, true]);
    await page.keyboard.press("ArrowRight");
    assert.equal(await lightest(1), 255);

    await press("blank");
    const across = await reds("sketch-grid", 16, [4.5, 4.5, 1, 0.1]);
    assert.ok(Math.max(...across) - Math.min(...across) > 30);
  }));
