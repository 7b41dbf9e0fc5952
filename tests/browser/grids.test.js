// The Grids screen takes what the commands take, and gives what they give.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { clickCell, detailsOf, fill, holds, open, paste, press, reload, saved, textOf, valueOf } from "./actions.js";
import { SMALL, folder, idle, masume, page, withWorkbench, write } from "./harness.js";

const onGrids = (use) => withWorkbench(SMALL, () => press("to-grids").then(use));

/** Sets options as their controls do, which is quicker than by mouse and keys. */
async function choose(options) {
  await page.evaluate((options) => {
    for (const [flag, value] of Object.entries(options)) {
      const input = document.getElementById(`option-${flag}`);
      input[input.type === "checkbox" ? "checked" : "value"] = value;
      for (const name of ["input", "change"]) input.dispatchEvent(new Event(name));
    }
  }, options);
  await idle();
}

/** Checks that the page shows what its command line prints, and gives that line. */
async function agrees() {
  const { line, printed, text, faults } = await page.evaluate(() => {
    const [line, printed, text] = ["line", "printed", "text"].map((id) => document.getElementById(id));
    const faults = Array.from(document.querySelectorAll("#grids .fault, #no-result"), (fault) => fault.textContent).join("");
    return { line: line.textContent, printed: printed.value, text: text.value, faults };
  });
  assert.equal(faults, "");
  write("grid.txt", text);
  assert.equal(printed, execSync(line.replace("masume", '"$MASUME"'), { cwd: folder, encoding: "utf8", stdio: "pipe" }));
  return line;
}

/** A `.npy` file of doubles. */
function npy(rows) {
  const header = `{'descr': '<f8', 'fortran_order': False, 'shape': (${rows.length}, ${rows[0].length}), }`.padEnd(117) + "\n";
  return Buffer.concat([Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header}`, "latin1"), Buffer.from(new Float64Array(rows.flat()).buffer)]);
}

test("every flag of every operation has a control, and each operation gives what its command line prints", () =>
  onGrids(async () => {
    const SERVERS_OWN = ["help", "max-cells", "max-memory", "output", "picture", "rules", "threads"];
    const options = {
      count: { radius: "2", shape: "disc", "no-self": true, edge: "bounded,wrap" },
      bomber: { seconds: "1e9", edge: "wrap" },
      life: { steps: "7", rule: "B36/S23", to: "rle" },
      groups: { "min-size": "2", "fill-holes": true, measure: "axes,crofton" },
      distance: { metric: "geodesic", cost: "#=9", "start-at": "0,1 2,0", path: true },
      fall: { toward: "left,down", fixed: "''", clear: "2" },
    };
    assert.deepEqual(await page.locator("#operations button").evaluateAll((all) => all.map(({ id }) => id.slice(3))), Object.keys(options));
    for (const [name, chosen] of Object.entries(options)) {
      await press(`do-${name}`);
      const flags = Array.from(masume(name, "--help").matchAll(/^ {2}(?:-\w, | {4})--([a-z-]+)/gm), ([, flag]) => flag);
      const controls = await page.locator("[id^=option-]:visible").evaluateAll((all) => all.map(({ id }) => id.slice(7)));
      assert.deepEqual(controls.toSorted(), flags.filter((flag) => !SERVERS_OWN.includes(flag)).toSorted());
      assert.match(await agrees(), new RegExp(` ${name} `));
      await choose(chosen);
      const line = await agrees();
      for (const flag of Object.keys(chosen)) assert.ok(line.includes(`--${flag}`), line);
      assert.ok(await page.isVisible("#result-grid"));
    }
    await reload();
    assert.match(await agrees(), /--clear 2/);
    assert.equal((await saved("#save-grids >> text=Save picture")).toString("latin1", 1, 4), "PNG");
    await page.selectOption("#option-to", "npy");
    assert.equal((await saved("#save-result")).toString("latin1", 1, 6), "NUMPY");
  }));

test("a grid without S and G gets no preset Start or Goal", () =>
  onGrids(async () => {
    await press("do-distance");
    await open("open-grid", "costs.npy", npy([[0.25, 0.75], [0.5, 1.5]]));
    await choose({ cost: "own", "start-at": "0,0" });
    assert.doesNotMatch(await agrees(), /--goal/);
    for (const costs of ["191\n111\n", "19#\n111\n"]) {
      await paste(costs, "text");
      assert.doesNotMatch(await agrees(), /--goal/);
    }
  }));

test("another grid is read afresh, and an edited file gets a name of its own", () =>
  onGrids(async () => {
    await paste("1,2\n3,4\n", "text");
    await choose({ where: ">100", verbatim: true });
    await paste("5,0\n0,6\n", "text");
    assert.equal(await agrees(), "masume groups grid.txt");
    await choose({ verbatim: true });
    await open("open-grid", "column.csv", "10\n10\n7\n");
    assert.equal(await agrees(), "masume groups column.csv");

    await choose({ from: "csv" });
    await clickCell("#sketch-grid", 1, 2, 0);
    await holds("text", "10\n10\n10\n");
    await page.locator("#text").press("Control+End");
    await page.keyboard.type("3");
    await idle();
    write("edited-column.csv", await saved("#save-text"));
    assert.equal(await agrees(), "masume groups edited-column.csv --from csv");
  }));

test("a value may have quotes and spaces, and an error in one marks its own field", () =>
  onGrids(async () => {
    await choose({ total: "'size*perimeter'", "min-size": "5 ", measure: "axes, crofton", of: "'#'" });
    assert.equal(await agrees(), "masume groups grid.txt --of '#' --min-size 5 --total 'size*perimeter' --measure 'axes,crofton'");
    const faults = {
      groups: [["total", "weight"], ["connect", "6"], ["edge", "wrap,wrap,wrap"], ["spacing", "1,2,3"], ["spacing", "0"]],
      life: [["rule", "B9x"], ["rule", "B3/S23:T5"]],
      count: [["radius", "1,1,1"], ["edge", "wrap,wrap,wrap"]],
      distance: [["start-at", "99,0"], ["goal-at", "0,99"], ["spacing", "2"], ["connect", "26"], ["start-xy", "5,5"]],
    };
    for (const [name, wrong] of Object.entries(faults)) {
      await press(`do-${name}`);
      for (const [flag, value] of wrong) {
        await choose({ [flag]: value });
        const marked = await page.locator("[aria-invalid]").evaluateAll((all) => all.map(({ id }) => id));
        assert.deepEqual(marked, [`option-${flag}`], `${name}: ${await textOf("no-result")}`);
        await page.evaluate(() => document.getElementById("undo").click());
      }
    }
  }));

test("a file is read from its own bytes and name, and so is a second file", () =>
  onGrids(async () => {
    await open("open-grid", "column.csv", "10\n10\n7\n");
    assert.match(await agrees(), / column.csv/);
    await open("option-values", "heights.npy", npy([[0.5], [1.5], [4]]));
    assert.match(await agrees(), /--values heights.npy/);
    await page.click('[aria-label="Close Values"]');

    await open("open-grid", "fractions.npy", npy([[0.2, 0.7], [0.9, 0.1]]));
    assert.match(await textOf("reading-fault"), /“Only numbers”/);
    assert.ok(await page.isHidden("#printed"), "the last file's result has gone");
    await fill("option-where", ">0.5");
    assert.match(await agrees(), / fractions.npy/);

    const noise = Buffer.from(Uint8Array.from({ length: 1 << 20 }, (_, at) => Math.imul(at, at * 0x9e3779b1) >>> 24));
    write("noise.pgm", Buffer.concat([Buffer.from("P5 1024 1024 255\n"), noise]));
    masume("fall", "noise.pgm", "--repeat", "0", "--to", "png", "-o", "made.png");
    await open("open-grid", "grey.png", readFileSync(join(folder, "made.png")));
    await choose({ where: ">254", count: true });
    assert.ok(await page.isDisabled("#pen"));
    assert.match(await agrees(), / grey.png/);

    await press("example");
    await press("do-life");
    await open("open-grid", "glider.cells", ".O\n..O\nOOO\n");
    assert.match(await agrees(), / glider.cells/);
    await press("example");
    await press("do-count");
    await open("option-kernel", "kernel.txt", "0 1 0\n1 -4 1\n0 1 0\n");
    assert.match(await agrees(), /--kernel kernel.txt/);
    await press("do-distance");
    await paste("S..G\n", "text");
    await open("option-cost-file", "costs.csv", "1,20,30,4\n");
    assert.equal(await valueOf("printed"), "54\n");

    await page.setInputFiles("#open-grid + input", { name: "huge.txt", mimeType: "text/plain", buffer: Buffer.alloc((4 << 20) + 1) });
    await page.waitForSelector("#text-fault:has-text('huge.txt was not opened')");
  }));

test("advice names a control that is there, and presets give way", () =>
  onGrids(async () => {
    await press("do-distance");
    await page.check("#option-farthest");
    await idle();
    assert.doesNotMatch(await agrees(), /--goal/);
    await choose({ farthest: false, path: true });
    await paste("#####\n#S# #\n#  G#\n#####\n", "text");
    assert.match(await textOf("text-fault"), /“Verbatim”/);
    await page.getByLabel("Verbatim").check();
    await holds("printed", "#####\n#S# #\n#**G#\n#####\n");

    await press("example");
    await press("do-life");
    await choose({ cycle: true });
    assert.doesNotMatch(await agrees(), /--steps/);

    await press("do-groups");
    await paste("#.\n..\n\n#.\n.#\n", "text");
    await choose({ volume: true, count: true });
    assert.equal(await valueOf("printed"), "2\n");
    assert.ok(await page.isVisible("#layer"));
    await clickCell("#sketch-grid", 2, 0, 1);
    await holds("text", "##\n..\n\n#.\n.#\n");
  }));

test("the pen suits the grid and the operation, and a click leaves the rest of the text", () =>
  onGrids(async () => {
    const draw = async (cols, row, col, expected) => {
      await clickCell("#sketch-grid", cols, row, col);
      await holds("text", expected);
      await idle();
    };
    await press("do-bomber");
    await paste("2 4 5\nO...\n....\n", "text");
    await draw(4, 1, 3, "2 4 5\nO...\n...O\n");
    assert.equal(await textOf("result-caption"), "second 5");

    await press("do-groups");
    await paste("0 1 0\n1 1 0\n", "text");
    await draw(3, 1, 2, "0 1 0\n1 1 1\n");
    await choose({ count: true });
    assert.equal(await valueOf("printed"), "1\n");

    await paste("1,1,0,2\n0,0,0,2\n3,0,NA,0\n", "text");
    await choose({ of: "3,2" });
    await draw(4, 0, 2, "1,1,3,2\n0,0,0,2\n3,0,NA,0\n");
    assert.equal(await detailsOf("sketch-", 4, 2, 2), "Row 2, column 2: missing");
    await choose({ of: "" });

    await press("do-distance");
    await paste("191\n111\n", "text");
    await draw(3, 0, 1, "111\n111\n");
    await draw(3, 1, 1, "111\n101\n");
    await draw(3, 0, 1, "191\n101\n");
    await paste("191\n919\n", "text");
    await draw(3, 0, 1, "101\n919\n");
    await draw(3, 0, 1, "191\n919\n");
    await paste("#####\n#S G#\n#####\n", "text");
    await choose({ verbatim: true });
    await draw(5, 1, 2, "#####\n#S#G#\n#####\n");
    await draw(5, 1, 2, "#####\n#S G#\n#####\n");
    await draw(5, 0, 2, "## ##\n#S G#\n#####\n");

    await press("do-groups");
    await press("blank");
    const blank = await valueOf("text");
    await fill("pen", "<");
    await draw(16, 0, 0, blank.replace(".", "<"));
    await press("undo");
    await press("do-bomber");
    await draw(16, 0, 0, blank.replace(".", "O"));

    await press("do-life");
    await paste("_bb\n_a_\n", "text");
    await choose({ rule: "B2/S/C3", states: "_ab" });
    await draw(3, 0, 0, "abb\n_a_\n");
    await draw(3, 1, 1, "abb\n___\n");
    assert.match(await agrees(), /--states _ab/);
  }));
