/* global byId, Viewer, showBench */

const { title, scenes, table } = JSON.parse(byId("data").textContent);
document.title = byId("title").textContent = title;
const viewer = new Viewer();
if (table === null) {
  viewer.open(scenes[0]);
} else if (table.length > 0) {
  byId("name").hidden = false;
  showBench(table, (index) => {
    byId("name").textContent = scenes[index].title;
    viewer.open(scenes[index]);
  });
}
