/* exported byId, element, drawCurve, drawSpread */

const byId = (id) => document.getElementById(id);

/** Strings among the children become text, never markup. */
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

const PLOT = { left: 44, right: 390, top: 12, bottom: 130 };

function addShape(svg, tag, attributes, text = "") {
  const shape = document.createElementNS(svg.namespaceURI, tag);
  Object.entries(attributes).forEach(([name, value]) => shape.setAttribute(name, value));
  shape.textContent = text;
  svg.append(shape);
}

/** Draws the axes of two ranges, and returns the functions from values to places. */
function drawAxes(svg, [x0, x1], [y0, y1], unit) {
  const { left, right, top, bottom } = PLOT;
  svg.setAttribute("viewBox", "0 0 400 150");
  addShape(svg, "path", { class: "axis", d: `M${left} ${top}V${bottom}H${right}` });
  addShape(svg, "text", { x: left, y: bottom + 16 }, x0 + unit);
  addShape(svg, "text", { x: right, y: bottom + 16, "text-anchor": "end" }, x1 + unit);
  addShape(svg, "text", { x: left - 6, y: bottom, "text-anchor": "end" }, y0);
  addShape(svg, "text", { x: left - 6, y: top + 4, "text-anchor": "end" }, y1);
  return [
    (x) => left + ((right - left) * (x - x0)) / (x1 - x0 || 1),
    (y) => bottom - ((bottom - top) * (y - y0)) / (y1 - y0 || 1),
  ];
}

function drawCurve(svg, curve) {
  const [end, best] = curve.at(-1);
  const [x, y] = drawAxes(svg, [0, Number((end * 1.06).toPrecision(2))], [curve[0][1], best], " s");
  const steps = curve.map(([seconds, score]) => `H${x(seconds)}V${y(score)}`).join("");
  addShape(svg, "path", { class: "line", d: `M${x(0)} ${y(curve[0][1])}${steps}H${PLOT.right}` });
}

function drawSpread(svg, scores) {
  const low = scores.reduce((a, b) => Math.min(a, b));
  const high = scores.reduce((a, b) => Math.max(a, b));
  const width = Math.ceil((high - low + 1) / Math.min(20, Math.ceil(2 * Math.sqrt(scores.length))));
  const bins = Array(Math.floor((high - low) / width) + 1).fill(0);
  scores.forEach((score) => bins[Math.floor((score - low) / width)]++);
  const [x, y] = drawAxes(svg, [low, low + bins.length * width], [0, Math.max(...bins)], "");
  bins.forEach((count, bin) => {
    const from = low + bin * width;
    addShape(svg, "rect", { x: x(from) + 1, y: y(count), width: x(from + width) - x(from) - 2, height: y(0) - y(count) });
  });
}
