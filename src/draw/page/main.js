/* global byId, Viewer, drawCurve, showBench */

const { title, scenes, bench } = JSON.parse(byId("data").textContent);
document.title = byId("title").textContent = title;
const viewer = new Viewer(byId("viewer"), byId("about"));
byId("main").classList.toggle("wide", !bench && scenes[0].cols > 3 * scenes[0].rows);
addEventListener("keydown", (event) => viewer.press(event));
if (bench === null) {
  viewer.open(scenes[0]);
  byId("progress").hidden = scenes[0].curve.length === 0;
  if (scenes[0].curve.length > 0) drawCurve(byId("curve"), scenes[0].curve);
} else if (bench.table.length > 0) {
  showBench(bench, (index) => {
    byId("name").textContent = scenes[index].title;
    viewer.open(scenes[index]);
  });
}
