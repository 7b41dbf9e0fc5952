// No work is lost. These run in Firefox too.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { board, clickCell, clickFree, holds, judged, open, paste, press, reload, scoreOf, searchEnds, setSeed, shows, solve, startSolving, textOf, valueOf } from "./actions.js";
import { SMALL, forgetOnLeaving, idle, page, serve, withOwnServer, withWorkbench } from "./harness.js";

async function newTab() {
  const tab = await page.context().newPage();
  await tab.goto(page.url());
  await idle(tab);
  return tab;
}

/** A user's tab runs its last handlers when it closes, and a driver's need not. */
async function closeTab(tab) {
  await tab.goto("about:blank");
  await tab.close();
}

/** Every answer, first or second, that Undo and Redo reach. */
const reachable = (tab = page) =>
  tab.evaluate(() => {
    const [undo, redo, answer, other] = ["undo", "redo", "answer", "other"].map((id) => document.getElementById(id));
    while (!undo.disabled) undo.click();
    const answers = [answer.value, other.value];
    while (!redo.disabled) {
      redo.click();
      answers.push(answer.value, other.value);
    }
    return answers;
  });

test("an old tab does not overwrite a new one's work, and a tab that closes in a solve keeps its best", () =>
  withWorkbench(SMALL, async () => {
    const tab = await newTab();
    const risen = await startSolving(tab);
    await closeTab(tab);
    // The old tab leaves last.
    await reload();
    assert.equal(await valueOf("answer"), "", "it keeps its own work");
    // Looking around in it is no work.
    for (const id of ["to-grids", "to-blocks", "zoom"]) await press(id);
    await reload();
    const reopened = await newTab();
    assert.ok((await judged(reopened)) >= risen);
    const solved = await valueOf("answer", reopened);
    await closeTab(reopened);

    await clickFree();
    await reload();
    assert.ok((await reachable()).includes(solved), "even a change in the old tab keeps it");
  }));

test("another tab's last answer is kept when the two have too many steps", () =>
  withWorkbench(SMALL, async () => {
    const makeSteps = (tab, count, word) =>
      tab.evaluate(([count, word]) => {
        const answer = document.getElementById("answer");
        for (let step = 1; step <= count; step++) {
          answer.value = `${word} ${step}`;
          answer.dispatchEvent(new InputEvent("input", { inputType: "insertText" }));
          answer.dispatchEvent(new FocusEvent("focusout", { bubbles: true }));
        }
      }, [count, word]);
    const tab = await newTab();
    await makeSteps(tab, 480, "theirs");
    await closeTab(tab);
    await makeSteps(page, 60, "mine");
    await reload();
    const found = await reachable();
    assert.deepEqual(["mine 1", "mine 60", "theirs 480", "theirs 1"].map((answer) => found.includes(answer)), [true, true, true, false]);
  }));

test("a solve's answer is a step, whatever happens while it runs", () =>
  withWorkbench(SMALL, async () => {
    await setSeed(7);
    let risen = await startSolving();
    await setSeed(8);
    await shows("#notice", /Undo leads to its answer/);
    await press("undo");
    assert.equal(await valueOf("board"), board(7));
    assert.ok((await judged()) >= risen);

    await setSeed(9);
    risen = await startSolving();
    await press("undo");
    await shows("#notice", /Redo leads to its answer/);
    await press("redo");
    await press("redo");
    assert.equal(await valueOf("board"), board(9));
    assert.ok((await judged()) >= risen);

    await press("clear");
    risen = await startSolving();
    await reload();
    assert.ok((await judged()) >= risen);
  }));

test("an edit during a solve stays, and so does a second answer", () =>
  withWorkbench(SMALL, async () => {
    const solveAndEdit = async () => {
      const risen = await startSolving();
      await clickFree();
      const mine = await valueOf("answer");
      await press("stop");
      await searchEnds();
      assert.equal(await valueOf("answer"), mine);
      return risen;
    };
    const risen = await solveAndEdit();
    assert.ok((await scoreOf("other")) >= risen, "an empty second answer takes the result");

    const second = board(0).replace(".", "-");
    await open("open-other", "second.txt", second);
    const again = await solveAndEdit();
    assert.equal(await valueOf("other"), second);
    await shows("#notice", /Undo leads to its answer/);
    await press("undo");
    assert.ok((await judged()) >= again);
  }));

test("when the server ends in a solve, its best answer stays and no text is blamed", () =>
  withOwnServer([], SMALL, async (server) => {
    const risen = await startSolving();
    await server.end();
    await searchEnds();
    assert.ok((await scoreOf()) >= risen);
    await clickFree();
    assert.ok(await page.isVisible("#offline"));
    assert.equal(await page.locator(".fault:visible, #notice:visible, [aria-invalid]").count(), 0);
  }));

test("a restart finds the work, and a server whose port is busy says what that means", async (t) => {
  let server = await serve();
  try {
    if (/busy/.test(server.said)) return t.skip("another program has the usual port");
    await withWorkbench(SMALL, async () => {
      await setSeed(3, "8");
      await solve();
      const answer = await valueOf("answer");
      const second = await serve();
      await second.end();
      assert.match(second.said, /port 6278 is busy.* separate work for each port/);
      await server.end();
      server = await serve();
      await page.goto(server.url);
      await idle();
      assert.deepEqual([await valueOf("board"), await valueOf("answer")], [board(3, "8"), answer]);
      await press("undo");
      assert.deepEqual([await valueOf("board"), await valueOf("answer")], [board(3, "8"), ""]);
    }, server);
  } finally {
    await server.end();
  }
});

test("answers stay when their board comes, and go when another does", () =>
  withWorkbench(SMALL, async () => {
    const own = board(17, "8");
    const answers = ["+", "-"].map((support) => own.replace(".", support));
    const shown = () => Promise.all(["answer", "other"].map((id) => valueOf(id)));
    await open("open-answer", "a.txt", answers[0]);
    await open("open-other", "b.txt", answers[1]);
    await open("open-board", "board.txt", own);
    assert.deepEqual(await shown(), answers);

    await press("undo");
    await page.fill("#size", "8");
    await page.locator("#seed").selectText();
    await page.keyboard.type("17");
    await holds("board", own);
    await idle();
    assert.deepEqual(await shown(), answers);

    await paste(board(1, "8"), "board");
    assert.deepEqual(await shown(), ["", ""]);
    await shows("#notice", /emptied Answer and Second\. Undo/);
    await page.keyboard.press("Control+z");
    await holds("board", own);
    assert.deepEqual(await shown(), answers);

    await solve();
    await page.locator("#board").selectText();
    await page.keyboard.press("Delete");
    await paste("ox.\n...\n.xo\n...\n");
    await clickCell("#editor-grid", 3, 3, 2);
    assert.deepEqual(await shown(), ["ox.\n...\n.xo\n..+\n", ""]);
  }));

test("the steps of the largest board outlast a reload, and what cannot be stored gets a warning", () =>
  withWorkbench(SMALL, async () => {
    await setSeed(0, "64x1024");
    await page.focus("#editor-grid");
    await page.evaluate((first) => {
      const key = (key) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key }));
      for (let col = 0; col < first; col++) key("ArrowRight");
      for (let edit = 0; edit < 44; edit++) key("Enter");
    }, board(0, "64x1024").indexOf("."));
    await reload();
    const undone = await page.evaluate(() => {
      const [undo, answer] = ["undo", "answer"].map((id) => document.getElementById(id));
      let steps = 0;
      for (; answer.value && !undo.disabled; steps++) undo.click();
      return [steps, answer.value];
    });
    assert.deepEqual(undone, [44, ""]);

    await press("undo");
    assert.ok(await page.isHidden("#unstored"));
    // The steps that can be redone no longer fit beside this.
    await page.evaluate(() => {
      for (let size = 1 << 23; size > 0; size >>= 1) {
        try {
          localStorage.setItem(size, "x".repeat(size));
        } catch {
          continue;
        }
      }
    });
    await setSeed(1, "50");
    await shows("#unstored", /a reload would keep only \d+ steps/);
  }));

test("what the first release stored still opens", () =>
  withWorkbench(SMALL, async () => {
    await forgetOnLeaving(readFileSync(new URL("stored-v1.json", import.meta.url), "utf8"));
    await reload();
    assert.equal(await textOf("line"), "masume distance grid.txt --start S --goal G --connect 8 --path");
    assert.equal(await valueOf("printed"), "S#.\n.*G\n");
    await press("to-blocks");
    assert.deepEqual([await valueOf("answer"), await valueOf("other"), await valueOf("seconds")], ["oo\n+x\n", "oo\n+x\n", "3"]);
    assert.equal(await judged(), 3);
    assert.deepEqual([...new Set(await reachable())], ["", "oo\n+x\n", "oo\n-x\n"]);
  }));

test("what the second release stored still opens", () =>
  withWorkbench(SMALL, async () => {
    await forgetOnLeaving(readFileSync(new URL("stored-v2.json", import.meta.url), "utf8"));
    await reload();
    assert.equal(await textOf("line"), "masume distance maze.txt --start S --goal G --connect 8 --path --verbatim");
    assert.equal(await valueOf("printed"), "S# \n *G\n");
    await press("to-blocks");
    assert.deepEqual([await valueOf("answer"), await valueOf("other"), await valueOf("seconds")], ["oo\n+x\n", "oo\n-x\n", "3"]);
    assert.equal(await judged(), 3);
    assert.ok((await page.isVisible("#optimal")) && (await page.isVisible("#curve .line")));
    assert.deepEqual([...new Set(await reachable())], ["", "oo\n-x\n", "oo\n+x\n"]);
  }));

test("after random edits, solves, undos and reloads, every answer that was shown is within reach", () =>
  withWorkbench(SMALL, async () => {
    let seed = Number(process.env.SEED ?? 1);
    const below = (count) => (seed = (seed * 40271) % 0x7fffffff) % count;
    const moves = [
      ...Array(6).fill(() => clickFree(below(100))),
      ...["undo", "undo", "undo", "redo", "keep", "swap", "clear", "forget"].map((id) => () => press(id)),
      // The next move comes while it runs.
      ...["solve", "improve"].map((id) => () => press(id)),
      () => setSeed(below(1000), "6"),
      async () => paste((await valueOf("board")).replace(/\./g, () => ".+-"[below(3)]), "answer"),
      reload,
    ];
    await setSeed(1, "6");
    await page.fill("#seconds", "0.1");
    const shown = new Set();
    for (let move = 0; move < 40; move++) {
      await moves[below(moves.length)]();
      await idle();
      for (const id of ["answer", "other"]) shown.add(await valueOf(id));
    }
    await searchEnds();
    await reload();
    const found = new Set(await reachable());
    assert.ok(shown.size > 4);
    assert.deepEqual([...shown].filter((answer) => !found.has(answer)), []);
  }));
