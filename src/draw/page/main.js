/* global byId, Viewer, drawCurve, showBench */

const { title, scenes, table } = JSON.parse(byId("data").textContent);
document.title = byId("title").textContent = title;
const viewer = new Viewer(byId("viewer"), byId("about"));
addEventListener("keydown", (event) => viewer.press(event));
if (table === null) {
  viewer.open(scenes[0]);
  byId("progress").hidden = scenes[0].curve.length === 0;
  if (scenes[0].curve.length > 0) drawCurve(byId("curve"), scenes[0].curve);
} else if (table.length > 0) {
  byId("name").hidden = false;
  showBench(table, (index) => {
    byId("name").textContent = scenes[index].title;
    viewer.open(scenes[index]);
  });
}
