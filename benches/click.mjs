// Times a click on a solved contest board until its new score is painted. Start it with benches/run.
import { DESKTOP, cell, close, masume, withWorkbench } from "../tests/browser/harness.js";

const CLICKS = 100;
masume("blocks", "gen", "--seed", "500", "-o", "board");
const answer = masume("blocks", "solve", "board", "--time", "1");
const dots = [...answer.matchAll(/[.+-]/g)].map(({ index }) => [Math.floor(index / 51), index % 51]);

/** In the page: from the next press's release to the end of the frame after the score is written. */
function timeNextClick() {
  window.took = new Promise((done) => {
    addEventListener("pointerup", ({ timeStamp }) => {
      const observer = new MutationObserver(() => {
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => done(performance.now() - timeStamp)));
      });
      observer.observe(document.getElementById("score"), { childList: true });
    }, { once: true });
  });
}

await withWorkbench(["board"], DESKTOP, async (page) => {
  await page.fill("#answer", answer);
  console.log("\n| a click | median, ms | 95th percentile, ms | slowest, ms | target, ms |\n|---|---|---|---|---|");
  for (const shaded of [false, true]) {
    await page.setChecked("#shade", shaded);
    const times = [];
    for (let click = 0; click < CLICKS; click++) {
      const place = await cell(page, "#editor-grid", 50, ...dots[(click * 97) % dots.length]);
      await page.hover("#editor-grid", place);
      await page.waitForTimeout(150);
      await page.evaluate(timeNextClick);
      await page.click("#editor-grid", place);
      times.push(await page.evaluate(() => window.took));
    }
    times.sort((a, b) => a - b);
    const figures = [0.5, 0.95, 1].map((share) => times[Math.ceil(share * CLICKS) - 1].toFixed(0));
    console.log(`| ${shaded ? "with supports shaded" : "plain"} | ${figures.join(" | ")} | 50 |`);
  }
});
await close();
