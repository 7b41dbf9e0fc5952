/* exported drawCurve, drawSpread */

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
  svg.replaceChildren();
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

/**
 * Most of a score comes at once, and the late gains are small. So the time is logarithmic, and the
 * first hundredth of it and any score under nine tenths of the best are left out.
 */
function drawCurve(svg, curve) {
  const [end, best] = curve.at(-1);
  const [first, last] = [end / 100, end].map((seconds) => Number(seconds.toPrecision(2)));
  const early = curve.findLast(([seconds]) => seconds <= first) ?? curve[0];
  const shown = curve.filter(([, score]) => score >= Math.max(early[1], 0.9 * best));
  const [, y] = drawAxes(svg, [first, last], [Math.min(shown[0][1], best - 1), best], " s");
  const { left, right, bottom } = PLOT;
  const x = (seconds) => left + ((right - left) * Math.log10(Math.max(1, (100 * seconds) / end || 1))) / 2;
  addShape(svg, "text", { x: (left + right) / 2, y: bottom + 16, "text-anchor": "middle" }, `${Number((end / 10).toPrecision(2))} s`);
  const steps = shown.map(([seconds, score]) => `H${x(seconds)}V${y(score)}`).join("");
  // It rises from the axis, so that a single score is a step too.
  addShape(svg, "path", { class: "line", d: `M${x(shown[0][0])} ${bottom}${steps}H${right}` });
  svg.setAttribute("aria-label", `The best score reaches ${best} in ${last} seconds`);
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
