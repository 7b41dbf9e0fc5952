// Drives the served workbench in Chromium.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { DESKTOP, PHONE, cell, close, folder, masume, visit, withWorkbench } from "./harness.js";

after(close);

const write = (name, text) => writeFileSync(join(folder, name), text);
const shows = (page, selector, text) => page.locator(selector).and(page.getByText(text, { exact: true })).waitFor();
const holds = (page, id, value) => page.waitForFunction(([id, value]) => document.getElementById(id).value === value, [id, value]);

/** Waits until the page has the score that `blocks score` gives its texts, and returns it. */
async function judged(page) {
  write("board", await page.inputValue("#board"));
  write("answer", (await page.inputValue("#answer")) || (await page.inputValue("#board")));
  const score = masume("blocks", "score", "board", "answer").match(/\d+/)[0];
  await shows(page, "#score", score);
  return Number(score);
}

test("a click, a key or a paste changes the answer and its score, and can be undone", async () => {
  write("small", "oo\n.x\n");
  await withWorkbench(["small"], PHONE, async (page) => {
    await shows(page, "#score", "2");
    await page.click("#editor-grid", await cell(page, "#editor-grid", 2, 1, 0));
    await holds(page, "answer", "oo\n+x\n");
    assert.equal(await judged(page), 3);
    assert.equal(await page.textContent("#change"), "+1");
    await page.keyboard.press("Enter");
    await holds(page, "answer", "oo\n-x\n");
    await page.keyboard.press("Control+z");
    await holds(page, "answer", "oo\n+x\n");

    await page.check("#shade");
    await shows(page, "#editor-legend li", "worth 1 point");
    await page.click("#copy");
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "oo\n+x\n");
    await page.click("#keep");
    await page.click("#clear");
    await shows(page, "#both-facts dt:text-is('Only on the right') + dd", "1");
    await page.hover("#fall-grid", await cell(page, "#fall-grid", 2, 1, 0));
    assert.match(await page.textContent("#fall-details"), /in a group of 1\. It starts in row 0 and lands in row 1/);

    await page.fill("#answer", "<b\n.x");
    await shows(page, "#editor-legend li", "the first fault");
    assert.match(await page.textContent("#blocks-fault"), /answer:1:1: foreign character[^]*<b/);
    assert.equal(await page.textContent("#score"), "0");
    await page.click("#solve");
    await page.waitForSelector("#optimal");
    assert.equal(await judged(page), 3);
  });
});

test("a solve shows its score rising, can be stopped and improved, and a reload loses nothing", async () => {
  await withWorkbench([], DESKTOP, async (page) => {
    await page.fill("#seed", "7");
    await holds(page, "board", masume("blocks", "gen", "--seed", "7"));
    const unchanged = await judged(page);
    const rising = () => page.waitForFunction((low) => Number(document.getElementById("score").value) > low, unchanged);
    await page.fill("#seconds", "600");
    await page.click("#solve");
    await rising();
    await page.click("#stop");
    await page.waitForSelector("#solve");
    const stopped = await judged(page);
    assert.ok(stopped > unchanged);
    await page.waitForSelector("#curve .line", { state: "visible" });

    const answer = await page.inputValue("#answer");
    await page.fill("#answer", answer.replace(/[-+](?=[^]{1275})/g, "."));
    const spoiled = await judged(page);
    await page.fill("#seconds", "1");
    await page.click("#improve");
    await page.waitForSelector("#improve");
    const improved = await judged(page);
    assert.ok(improved > spoiled);

    await page.reload();
    await shows(page, "#score", `${improved}`);
    await page.click("#clear");
    await shows(page, "#score", `${unchanged}`);
    await page.fill("#seconds", "600");
    await page.click("#solve");
    await rising();
    await page.reload();
    await rising();
    assert.ok((await judged(page)) > unchanged);

    const [saved] = await Promise.all([page.waitForEvent("download"), page.click("#save-blocks >> text=Save page")]);
    await saved.saveAs(join(folder, "saved.html"));
    const [url, score] = [pathToFileURL(join(folder, "saved.html")).href, await page.textContent("#score")];
    await visit(url, url, PHONE, (offline) => shows(offline, "dt:text-is('Score') + dd", score));
  });
});

test("each operation gives what its command line prints", async () => {
  const options = {
    count: { radius: "2", shape: "disc", "no-self": true },
    bomber: { seconds: "1e9", edge: "wrap" },
    life: { steps: "7", rule: "B36/S23" },
    groups: { "min-size": "2", "fill-holes": true, print: "labels" },
    distance: { connect: "8", print: "path" },
    fall: { toward: "left,down", fixed: "-c", clear: "2" },
  };
  await withWorkbench([], PHONE, async (page) => {
    const agrees = async () => {
      await page.waitForSelector('#outcome[aria-busy="false"]');
      write("grid.txt", await page.inputValue("#text"));
      const line = (await page.textContent("#line")).replace("masume", '"$MASUME"');
      assert.equal(await page.inputValue("#printed"), execSync(line, { cwd: folder, encoding: "utf8", stdio: "pipe" }));
      return line;
    };
    await page.click("#to-grids");
    for (const [name, chosen] of Object.entries(options)) {
      await page.click(`#do-${name}`);
      assert.match(await agrees(), new RegExp(` ${name} `));
      for (const [flag, value] of Object.entries(chosen)) {
        const field = page.locator(`#option-${flag}`);
        const isChoice = await field.evaluate((input) => input.tagName === "SELECT");
        await (value === true ? field.check() : isChoice ? field.selectOption(value) : field.fill(value));
        assert.match(await agrees(), new RegExp(`--${flag === "print" ? value : flag}`));
      }
      assert.ok(await page.isVisible("#result-grid"));
    }

    await page.click("#do-groups");
    write("numbers.json", "[[10, 10], [0, 7]]");
    masume("fall", "numbers.json", "--repeat", "0", "--to", "npy", "-o", "numbers.npy");
    await page.setInputFiles("#open-grid + input", join(folder, "numbers.npy"));
    await holds(page, "printed", "1 1\n0 0\n");
    await page.fill("#text", "<.\n..");
    await page.fill("#pen", "<");
    await shows(page, "#drawing", "Click a cell to draw with the pen");
    await page.click("#sketch-grid", await cell(page, "#sketch-grid", 2, 1, 0));
    await holds(page, "printed", "1 0\n1 0\n");
    await page.reload();
    await holds(page, "printed", "1 0\n1 0\n");
    const [saved] = await Promise.all([page.waitForEvent("download"), page.click("#save-grids >> text=Save picture")]);
    assert.equal(readFileSync(await saved.path()).toString("latin1", 1, 4), "PNG");
  });
});

test("pastes, edits and other tabs lose nothing during a solve", async () => {
  await withWorkbench([], DESKTOP, async (page) => {
    const board = masume("blocks", "gen");
    await holds(page, "board", board);
    const paste = async (text) => {
      await page.evaluate((text) => navigator.clipboard.writeText(text), text);
      await page.click("h1");
      await page.keyboard.press("Control+v");
      await holds(page, "answer", text);
    };
    await page.fill("#seconds", "600");
    await page.click("#solve");
    const [first, second] = ["+", "-"].map((support) => board.replace(".", support));
    await paste(first);
    await paste(second);
    await page.click("#undo");
    await holds(page, "answer", first);

    await page.waitForFunction(() => JSON.parse(localStorage.getItem("masume"))?.solving);
    const other = await page.context().newPage();
    await other.goto(page.url());
    await holds(other, "board", board);
    await other.close();
    await page.click("#stop");
    await page.waitForSelector("#both");
    assert.equal(await page.inputValue("#answer"), first);
    await judged(page);
  });
});
