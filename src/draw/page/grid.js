/* global element, css */
/* exported GridView */

const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const HINT = "Point at a cell for its details.";

/** One frame of a scene on a canvas. The cell under the pointer is described, and its group lit. */
class GridView {
  /** `onPick` makes the cells answer to a click, and to the arrow keys with Enter or Space. */
  constructor(parent, prefix, { onPick, onLight } = {}) {
    this.canvas = element("canvas", { id: `${prefix}grid`, role: onPick ? "application" : "img", ariaLabel: "The grid" });
    this.details = element("p", { id: `${prefix}details`, className: "details" }, HINT);
    this.frame = element("div", { className: "frame" }, this.canvas);
    Object.assign(this, { onPick, onLight, smallest: 0 });
    parent.append(this.frame, this.details);
    for (const name of ["pointermove", "pointerdown"]) {
      this.canvas.addEventListener(name, (event) => this.point(this.cellAt(event)));
    }
    // A finger always leaves, and the details of what it touched should stay.
    this.canvas.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && this.point(undefined));
    if (onPick) {
      Object.assign(this.canvas, { tabIndex: 0, ariaLabel: "The grid. Arrow keys move, and Enter changes a cell." });
      this.details.ariaLive = "polite";
      this.canvas.addEventListener("click", (event) => this.pick(this.cellAt(event)));
      this.canvas.addEventListener("keydown", (event) => this.press(event));
    }
    addEventListener("resize", () => this.draw());
  }

  show(scene, frame) {
    if (scene.rows !== this.scene?.rows || scene.cols !== this.scene?.cols) this.pointed = undefined;
    this.scene = scene;
    const index = (code) => code - (code < 0xe000 ? 0x5d : 0x1000);
    this.cells = Array.from(scene.frames[frame].cells, (character) => index(character.codePointAt(0)));
    this.blocks = new Map();
    for (const [col, from, to, group] of scene.tracks.blocks) {
      this.blocks.set(Math.min(to, from + scene.tracks.distances[frame]) * scene.cols + col, { col, from, to, group });
    }
    this.describe();
    this.draw();
  }

  groupOf(at) {
    return this.scene.grouped && this.scene.styles[this.cells[at]]?.glyph ? this.cells[at] : this.blocks.get(at)?.group;
  }

  cellAt({ clientX, clientY }) {
    const { rows, cols } = this.scene;
    const box = this.canvas.getBoundingClientRect();
    const index = (offset, length, count) => Math.max(0, Math.min(count - 1, Math.floor((offset / length) * count)));
    return index(clientY - box.top, box.height, rows) * cols + index(clientX - box.left, box.width, cols);
  }

  point(at) {
    if (at === this.pointed) return;
    this.pointed = at;
    this.describe();
    this.draw();
  }

  pick(at) {
    const { cols, stride } = this.scene;
    this.point(at);
    this.onPick(Math.floor(at / cols) * stride, (at % cols) * stride);
  }

  press(event) {
    const { rows, cols } = this.scene;
    const [at, move] = [this.pointed ?? 0, MOVES[event.key]];
    if (move && this.pointed === undefined) this.point(0);
    else if (move) {
      const within = (index, count) => Math.max(0, Math.min(count - 1, index));
      const [row, col] = [within(Math.floor(at / cols) + move[0], rows), within((at % cols) + move[1], cols)];
      this.point(row * cols + col);
      if (this.smallest) this.frame.scrollTo(col * this.side - this.frame.clientWidth / 2, row * this.side - this.frame.clientHeight / 2);
    } else if (event.key === "Enter" || event.key === " ") this.pick(at);
    else return;
    event.preventDefault();
  }

  describe() {
    const { cols, stride, styles, tracks } = this.scene;
    const [at, block] = [this.pointed, this.blocks.get(this.pointed)];
    const before = this.lit;
    this.lit = this.groupOf(at);
    if (this.lit !== before) this.onLight?.(this.lit);
    if (at === undefined) this.details.textContent = HINT;
    else {
      const place = `Row ${Math.floor(at / cols) * stride}, column ${(at % cols) * stride}`;
      const track = block && `, in a group of ${tracks.sizes[block.group]}. It starts in row ${block.from} and lands in row ${block.to}`;
      this.details.textContent = `${place}: ${styles[this.cells[at]].label}${track ?? ""}`;
    }
  }

  /** Lights a group that is pointed at in another view. */
  light(group) {
    this.lit = group;
    this.draw();
  }

  draw() {
    if (!this.scene || this.frame.clientWidth === 0) return;
    const { rows, cols, styles } = this.scene;
    const fitted = Math.min(this.frame.clientWidth / cols, Math.max(240, innerHeight - 230) / rows, 48);
    const side = (this.side = Math.max(fitted, this.smallest));
    // Browsers refuse a canvas much over 16,000 pixels wide.
    const zoom = Math.min(Math.ceil(side * devicePixelRatio), Math.floor(16000 / cols));
    Object.assign(this.canvas, { width: cols * zoom, height: rows * zoom });
    Object.assign(this.canvas.style, { width: `${cols * side}px`, height: `${rows * side}px` });
    const pen = this.canvas.getContext("2d");
    Object.assign(pen, { font: `${0.6 * zoom}px system-ui, sans-serif`, textAlign: "center", textBaseline: "middle" });
    const corner = (at) => [(at % cols) * zoom, Math.floor(at / cols) * zoom];
    const [filled, colours] = [side >= 8 ? zoom - 1 : zoom, styles.map(({ colour }) => css(colour))];
    this.cells.forEach((style, at) => {
      const [[x, y], { colour, glyph }] = [corner(at), styles[style]];
      pen.globalAlpha = this.lit === undefined || this.groupOf(at) === this.lit ? 1 : 0.25;
      pen.fillStyle = colours[style];
      pen.fillRect(x, y, filled, filled);
      if (side < 16 || !glyph) return;
      pen.fillStyle = 3 * colour[0] + 6 * colour[1] + colour[2] > 1300 ? "#28282e" : "#fff";
      pen.fillText(glyph, x + filled / 2, y + filled / 2, filled - 2);
    });
    if (this.pointed === undefined || !(this.onPick || this.blocks.has(this.pointed))) return;
    Object.assign(pen, { globalAlpha: 1, strokeStyle: "#28282e", lineWidth: Math.max(1.5, zoom / 12) });
    pen.strokeRect(...corner(this.pointed), filled, filled);
    const block = this.blocks.get(this.pointed);
    pen.setLineDash([zoom / 4, zoom / 6]);
    for (const row of block ? [block.from, block.to] : []) pen.strokeRect(...corner(row * cols + block.col), filled, filled);
  }
}
