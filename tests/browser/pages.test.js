// The pages that `--picture` saves.
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { board, detailsOf, fact } from "./actions.js";
import { DESKTOP, PHONE, folder, masume, page, withSavedPage, write } from "./harness.js";

/** Opens the page that a command draws. */
async function withPage(words, use, viewport = PHONE) {
  const solver = words.includes("--") ? words.splice(words.indexOf("--")) : [];
  masume(...words, "--picture", "page.html", ...solver);
  await withSavedPage("page.html", viewport, use);
}

const pixels = () => page.evaluate(() => document.getElementById("grid").toDataURL());

test("a solution shows its score, and the slider, the keys and play change the frame", async () => {
  masume("blocks", "gen", "--size", "20", "-o", "board");
  await withPage(["blocks", "solve", "board", "--iterations", "20000", "-o", "answer"], async () => {
    assert.equal(`Score = ${await fact("Score")}\n`, masume("blocks", "score", "board", "answer"));
    assert.ok(await page.isVisible("#curve .line"));
    const landed = await pixels();
    await page.fill("#slider", "0");
    assert.equal(await page.textContent("#caption"), "before the fall");
    const start = await pixels();
    assert.notEqual(start, landed);
    await page.keyboard.press("ArrowRight");
    assert.equal(await page.textContent("#caption"), "fallen by 1");
    await page.keyboard.press("ArrowLeft");
    assert.equal(await pixels(), start);
    await page.click("#play");
    await page.waitForSelector('#caption:text-is("landed")');
    assert.equal(await pixels(), landed);
  });
});

test("file names and cells stay text", async () => {
  const name = "<img src=x onerror=alert(1)>&amp;<!--";
  write(name, "</script>\n&&&&&&&&&\n");
  await withPage(["groups", name], async () => {
    assert.equal(await page.textContent("h1"), name);
    await page.hover("#grid", { position: { x: 3, y: 3 } });
    assert.equal(await page.textContent("#details"), "Row 0, column 0: group 1 of “<”: 1 cell, perimeter 4");
  });
});

test("a benchmark's table sorts, and opens each board", async () => {
  await withPage(["blocks", "bench", "--seeds", "0..5", "--size", "12", "--", "cat"], async () => {
    await page.click('th:has-text("Score")');
    await page.click('th:has-text("Score")');
    const scores = (await page.locator("#boards td:nth-child(2)").allTextContents()).map(Number);
    assert.equal(scores.length, 5);
    assert.deepEqual(scores, scores.toSorted((a, b) => b - a));
    await page.locator("#boards tr:last-child").press(" ");
    assert.equal(await page.textContent("#name"), `Seed ${await page.textContent("#boards tr:last-child td")}`);
    assert.equal(Number(await fact("Score")), scores[4]);
    assert.ok((await page.locator("#spread rect").count()) > 0);
  });
});

test("beside a baseline, a benchmark opens its largest loss with both answers", async () => {
  const bench = ["blocks", "bench", "--seeds", "0..4", "--size", "8"];
  masume(...bench, "--time", "5", "--save", "baseline.json", "--keep-answers");
  await withPage([...bench, "--against", "baseline.json", "--", "cat"], async () => {
    const column = async (number) => (await page.locator(`#boards td:nth-child(${number})`).allTextContents()).map((text) => Number(text.replace("−", "-")));
    const [scores, baselines, changes] = await Promise.all([2, 3, 4].map(column));
    assert.deepEqual(changes, scores.map((score, at) => score - baselines[at]).toSorted((a, b) => a - b));
    assert.match(await page.textContent("#verdict"), /^verdict.*change-\d.*worse on 4 of 4$/);
    for (const viewport of [DESKTOP, PHONE]) {
      await page.setViewportSize(viewport);
      for (const part of ["#verdict", "#grid", "#scroll"]) {
        const { y, height } = await page.locator(part).boundingBox();
        assert.ok(y >= 0 && y + height <= viewport.height, `${part} is on the first screen`);
      }
    }
    assert.match(await page.textContent("#bench-notes"), /the baseline had 5 s a board/);
    assert.equal(Number(await fact("Baseline")), baselines[0]);
    assert.equal((await fact("Only on the left")) - (await fact("Only on the right")), changes[0]);
  });
});

test("a benchmark says of a failure only that it failed, and sorts boards with no baseline last", async () => {
  const bench = (seeds) => ["blocks", "bench", "--seeds", seeds, "--size", "8"];
  assert.throws(() => masume(...bench("2..4"), "--save", "failed.json", "--keep-answers", "--picture", "page.html", "--", "false"), { status: 1 });
  await withSavedPage("page.html", PHONE, async () => {
    assert.equal(await fact("Score"), "0");
    assert.doesNotMatch(await page.textContent("#legend"), /scores/);
  });
  await withPage([...bench("0..20"), "--against", "failed.json", "--", "cat"], async () => {
    assert.match(await page.textContent("#notes"), /^Note: the baseline scored 0: it crashed/);
    for (let sort = 0; sort < 2; sort++) {
      assert.deepEqual((await page.locator("#boards td:first-child").allTextContents()).slice(0, 2).toSorted(), ["2", "3"]);
      await page.locator("#scroll").evaluate((box) => (box.scrollTop = 100));
      await page.click('th:has-text("Change")');
      assert.equal(await page.locator("#scroll").evaluate((box) => box.scrollTop), 0);
    }
  });
});

test("a benchmark of many boards lights groups, and a long name leaves the table in view", async () => {
  mkdirSync(join(folder, "many"));
  const rows = board(0, "4").replace(/^./, "o");
  for (let number = 0; number < 26; number++) write(`many/${number ? number : "long".repeat(40)}`, rows);
  await withPage(["blocks", "bench", "--boards", "many", "--", "cat"], async () => {
    assert.match(await detailsOf("", 4, 3, 0), /in a group of/);
    await page.click("#boards tr:has-text('longlong')");
    assert.ok(await page.locator("#scroll").evaluate((box) => box.scrollWidth <= box.clientWidth));
    assert.ok(await page.locator("#boards td").evaluateAll((all) => all.every((cell) => cell.scrollWidth <= cell.clientWidth)), "no name is cut");
  });
});

test("a scaled maze calls no corridor a wall", async () => {
  const row = (at) => (at === 0 ? "S".padEnd(301, ".") : at === 300 ? "G".padEnd(301, "#") : (at % 2 ? "#" : ".").repeat(301));
  write("maze", Array.from({ length: 301 }, (_, at) => row(at)).join("\n"));
  await withPage(["distance", "maze", "--start", "S", "--goal", "G"], async () => {
    assert.match(await detailsOf("", 151, 150, 0), /: cannot be reached, and walls$/);
    assert.match(await detailsOf("", 151, 150, 75), /: wall$/);
    await page.keyboard.press("Home");
    assert.match(await detailsOf("", 151, 0, 75), /: not reached yet, and walls$/);
  }, DESKTOP);
});

test("the keyboard reaches each cell, and Life's places are those of --json", async () => {
  write("glider.rle", "#CXRLE Pos=-9007199254740993,-7\nx = 3, y = 3\n3o$o$bo!");
  const life = ["life", "glider.rle", "--steps", "8"];
  const [, top, left] = masume(...life, "--json").match(/"top":(-?\d+),"left":(-?\d+)/);
  await withPage(life, async () => {
    await page.locator("#grid").press("ArrowRight");
    await page.keyboard.press("ArrowLeft");
    assert.equal(await page.textContent("#details"), `Row ${top}, column ${left}: alive`);
    assert.match(await page.textContent("#caption"), /^generation 8:/);
  });
});

test("a wide grid takes the page's width, its outline covers no cell, and a fraction stays whole", async () => {
  write("wide", `${".".repeat(640)}\n`.repeat(100));
  await withPage(["distance", "wide", "--start-at", "0,0", "--metric", "euclidean", "--spacing", "1.1"], async () => {
    assert.ok((await page.locator("#grid").boundingBox()).width > 1000);
    assert.equal(await page.locator("#grid").evaluate((canvas) => getComputedStyle(canvas).outlineOffset), "0px");
    assert.match(await fact("Farthest"), /\.\d{6}/);
    assert.ok(await page.locator("#facts dd").evaluateAll((all) => all.every((value) => value.offsetHeight < 30)));
  }, DESKTOP);
});

test("a scaled page names the cells under the pointer, and loses no line", async () => {
  const rows = Array.from({ length: 400 }, (_, row) => (row === 301 ? "#" : ".").repeat(400));
  write("line", rows.join("\n"));
  for (const [words, label] of [[["life", "--steps", "0"], "alive"], [["show"], "“#”"]]) {
    const describes = async () => assert.match(await detailsOf("", 200, 150, 175), new RegExp(`^Rows 300 to 301, columns 350 to 351: ${label}`));
    await withPage([...words, "line"], describes, DESKTOP);
  }
});

test("a blinker blinks when only some of its generations are shown", async () => {
  write("blinker", ".....\n..#..\n..#..\n..#..\n.....\n");
  await withPage(["life", "blinker", "--steps", "240"], async () => {
    await page.keyboard.press("Home");
    const pictures = [new Set(), new Set()];
    for (let frame = 0; frame < 8; frame++) {
      const [, generation] = (await page.textContent("#caption")).match(/^generation (\d+): 3 alive$/);
      pictures[generation % 2].add(await pixels());
      await page.keyboard.press("ArrowRight");
    }
    assert.deepEqual(pictures.map(({ size }) => size), [1, 1], "even generations have one picture, and odd ones have one");
    assert.notDeepEqual(...pictures);
    await page.keyboard.press("End");
    assert.equal(await page.textContent("#caption"), "generation 240: 3 alive");
  });
});
