// Editing, solving and comparing on the Blocks screen.
import assert from "node:assert/strict";
import { test } from "node:test";
import { board, clickCell, clickFree, detailsOf, fact, fill, holds, judged, open, paste, press, saved, scoreOf, searchEnds, setSeed, shows, solve, startSolving, textOf, valueOf } from "./actions.js";
import { PHONE, SMALL, masume, page, withOwnServer, withSavedPage, withWorkbench, write } from "./harness.js";

test("a click, a key or a paste changes the answer and its score, and can be undone", async () => {
  write("small", "oo\n.x\n");
  await withOwnServer(["small"], PHONE, async () => {
    await shows("#score", "2");
    await clickCell("#editor-grid", 2, 1, 0);
    await holds("answer", "oo\n+x\n");
    assert.equal(await judged(), 3);
    assert.equal(await textOf("change"), "+1");
    await page.keyboard.press("Enter");
    await holds("answer", "oo\n-x\n");
    await page.keyboard.press("Control+z");
    await holds("answer", "oo\n+x\n");

    await page.check("#shade");
    await shows("#editor-legend li", "worth 1 point");
    await paste("oo\n-x\n");
    assert.equal(await valueOf("answer"), "oo\n-x\n", "a paste works after ticking a checkbox");
    await press("copy");
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "oo\n-x\n");
    assert.equal(`${await saved("#save-answer")}`, "oo\n-x\n");
    await press("keep");
    await press("clear");
    assert.equal(await fact("Only on the right", "both-"), "1");
    assert.match(await detailsOf("both-", 6, 0, 5), /^Right board, row 0, column 1: /);
    assert.match(await detailsOf("fall-", 2, 1, 0), /in a group of 1\. It starts in row 0 and lands in row 1/);

    await fill("answer", "oo\n.<");
    await shows("#editor-legend li", "the first fault");
    assert.match(await textOf("answer-fault"), /^Line 2, column 2: foreign character: `<`/);
    assert.match(await detailsOf("editor-", 2, 1, 1), /^Row 1, column 1: foreign .*line 2, column 2 of the text, counted from 1/);
    assert.equal(await textOf("score"), "0");
    await page.click("#solve");
    await page.waitForSelector("#optimal");
    assert.equal(await judged(), 3);
  });
});

test("a solve shows its score rising, and can be stopped, improved and saved", async () => {
  let score;
  await withWorkbench(SMALL, async () => {
    await setSeed(7);
    const risen = await startSolving();
    write("board", board(7));
    write("taken", await saved("#save-answer"));
    assert.ok(Number(masume("blocks", "score", "board", "taken").match(/\d+/)[0]) >= risen, "Save gives the search's answer");
    await press("keep");
    assert.ok((await scoreOf("other")) >= risen && Number(await textOf("score")) >= risen, "and so does Use mine");
    await press("forget");
    await press("stop");
    await searchEnds();
    assert.ok((await judged()) >= risen);
    assert.ok(await page.isVisible("#curve .line"));

    await fill("answer", (await valueOf("answer")).replace(/[-+](?=[^]{1275})/g, "."));
    const spoiled = await judged();
    await page.click("#improve");
    await page.waitForFunction((low) => Number(document.getElementById("score").value) > low, spoiled);
    await press("stop");
    await searchEnds();
    score = await judged();
    assert.ok(score > spoiled);
    write("saved.html", await saved("#save-blocks >> text=Save page"));
  });
  await withSavedPage("saved.html", PHONE, async () => assert.equal(await fact("Score"), `${score}`));
});

test("a solve that finds nothing better changes nothing, even while it runs", () =>
  withWorkbench(SMALL, async () => {
    const solveAgain = async () => {
      const before = [await valueOf("answer"), await page.innerText(".score")];
      await page.evaluate(() => {
        const line = document.querySelector(".score");
        window.seen = new Set([line.innerText]);
        new MutationObserver(() => window.seen.add(line.innerText)).observe(line, { subtree: true, childList: true, attributes: true });
      });
      await solve();
      assert.deepEqual([await valueOf("answer"), ...(await page.evaluate(() => [...window.seen]))], before);
      await shows("#notice", /no better answer/);
    };
    await setSeed(1, "6");
    await fill("seconds", "60");
    await press("solve");
    await shows("#optimal", "Optimal");
    await solveAgain();

    await setSeed(1, "22");
    write("board", board(1, "22"));
    await paste(masume("blocks", "solve", "board", "--iterations", "2000"), "answer");
    const mine = await valueOf("answer");
    const score = await judged();
    await solve();
    assert.ok((await judged()) > score || (await valueOf("answer")) === mine);
  }));

test("the board can be saved and resized, and without the server an empty answer is saved as the board", () =>
  withOwnServer([], SMALL, async (server) => {
    await paste("oo\n.x\n", "board");
    assert.equal(`${await saved("#save-board")}`, "oo\n.x\n");
    await fill("size", "7");
    await holds("board", board(0, "7"));
    await judged();
    await clickFree();
    await server.end();
    await press("undo");
    assert.deepEqual([await valueOf("answer"), `${await saved("#save-answer")}`], ["", board(0, "7")]);
  }));

test("an answer's file is judged as it is, and a legal second answer shows beside an illegal first", () =>
  withWorkbench(SMALL, async () => {
    await paste("oo\n.x\n", "board");
    await open("open-answer", "wide.txt", Buffer.from("\ufeffoo\n+x\n", "utf16le"));
    assert.equal(await textOf("score"), "0");
    assert.match(await textOf("answer-fault"), /foreign character: the byte 0xFF/);
    write("board", "oo\n.x\n");
    assert.throws(() => masume("blocks", "score", "board", "wide.txt"), /foreign character: the byte 0xFF/);
    await open("open-other", "second.txt", "oo\n+x\n");
    assert.equal(await fact("Score", "both-"), "3");
    assert.match(await textOf("compared"), /no comparison, since yours is illegal/);
    assert.ok(await page.isVisible("#both-grid"));
    await press("swap");
    assert.match(await textOf("other-fault"), /the byte 0xFF/);
    assert.equal(await judged(), 3);
  }));
