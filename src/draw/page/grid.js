/* global element, Cells, paint, outline */
/* exported GridView */

const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const HINT = "Point at a cell for its details. Rows and columns count from 0.";
/** In CSS pixels, as in the style sheet. The padding of both sides leaves room for the outline. */
const LARGEST_SIDE = 48;
const PADDING = 2;
/** Browsers refuse a canvas that is much wider. */
const WIDEST_CANVAS = 16000;

const within = (index, count) => Math.max(0, Math.min(count - 1, index));

/** One frame of a scene on a canvas. The cell under the pointer is described, and its group lit. */
class GridView {
  /** The arrow keys point at cells too. `onPick` makes them answer to a click, Enter or Space. */
  constructor(parent, prefix, { onPick, onLight } = {}) {
    const ariaLabel = `The grid. Arrow keys move${onPick ? ", and Enter changes a cell" : ""}.`;
    this.canvas = element("canvas", { id: `${prefix}grid`, role: "application", tabIndex: 0, ariaLabel });
    this.details = element("p", { id: `${prefix}details`, className: "details", ariaLive: "polite" }, HINT);
    this.frame = element("div", { className: "frame" }, this.canvas);
    Object.assign(this, { onPick, onLight, smallest: 0, cursor: 0 });
    parent.append(this.frame, this.details);
    for (const name of ["pointermove", "pointerdown"]) {
      this.canvas.addEventListener(name, (event) => this.cells && this.point(this.cellAt(event)));
    }
    // A finger always leaves, and the details of what it touched should stay.
    this.canvas.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && this.rest());
    this.canvas.addEventListener("click", (event) => this.cells && this.pick(this.cellAt(event)));
    this.canvas.addEventListener("keydown", (event) => this.cells && this.press(event));
    this.canvas.addEventListener("focus", () => this.pointed === undefined && this.rest());
    this.canvas.addEventListener("blur", () => this.rest());
    new ResizeObserver(() => this.draw()).observe(this.frame);
  }

  /** The frame around the canvas takes the proportions of `shape`. */
  show(scene, frame, shape = scene) {
    if (scene.rows !== this.scene?.rows || scene.cols !== this.scene?.cols) Object.assign(this, { pointed: undefined, cursor: 0 });
    this.scene = scene;
    this.cells = new Cells(scene, frame);
    this.frame.style.setProperty("--rows", shape.rows);
    this.frame.style.setProperty("--cols", shape.cols);
    this.frame.style.setProperty("--least", `${shape.rows * Math.max(this.smallest, 1)}px`);
    this.describe();
    this.draw();
  }

  cellAt({ clientX, clientY }) {
    const { rows, cols } = this.scene;
    const box = this.canvas.getBoundingClientRect();
    const index = (offset, length, count) => within(Math.floor((offset / length) * count), count);
    return index(clientY - box.top, box.height, rows) * cols + index(clientX - box.left, box.width, cols);
  }

  point(at) {
    if (at === this.pointed) return;
    this.pointed = at;
    this.describe();
    this.draw();
  }

  /** Points at the keyboard's cell while the keyboard is here, and otherwise at none. */
  rest() {
    if (this.cells) this.point(this.canvas.matches(":focus-visible") ? this.cursor : undefined);
  }

  pick(at) {
    this.cursor = at;
    this.point(at);
    this.onPick?.(...this.cells.placeOf(at));
  }

  press(event) {
    const at = this.pointed ?? this.cursor;
    if (event.key in MOVES) this.move(at, MOVES[event.key]);
    else if (this.onPick && (event.key === "Enter" || event.key === " ")) this.pick(at);
    else return;
    event.preventDefault();
  }

  move(from, [down, right]) {
    const { rows, cols } = this.scene;
    const row = within(Math.floor(from / cols) + down, rows);
    const col = within((from % cols) + right, cols);
    this.cursor = row * cols + col;
    this.point(this.cursor);
    this.frame.scrollTo(col * this.side - this.frame.clientWidth / 2, row * this.side - this.frame.clientHeight / 2);
  }

  describe() {
    const before = this.lit;
    this.lit = this.cells.groupOf(this.pointed);
    if (this.lit !== before) this.onLight?.(this.lit);
    this.details.textContent = this.pointed === undefined ? HINT : this.cells.describe(this.pointed);
  }

  /** Lights a group that is pointed at in another view. */
  light(group) {
    this.lit = group;
    this.draw();
  }

  /** Asks for a painting. Those that are asked for in one task share one. */
  draw() {
    if (this.isDue) return;
    this.isDue = true;
    queueMicrotask(() => {
      this.isDue = false;
      if (this.cells) this.paint();
    });
  }

  paint() {
    const { rows, cols } = this.scene;
    const { width, height } = this.frame.getBoundingClientRect();
    if (width === 0) return;
    const fitted = Math.min(Math.floor(width - PADDING) / cols, Math.floor(height - PADDING) / rows, LARGEST_SIDE);
    // With less than a pixel of the screen for a square, the browser would leave some out.
    const side = (this.side = Math.max(fitted, this.smallest, 1 / devicePixelRatio));
    const zoom = Math.min(Math.ceil(side * devicePixelRatio), Math.floor(WIDEST_CANVAS / cols));
    if (this.canvas.width !== cols * zoom || this.canvas.height !== rows * zoom) Object.assign(this.canvas, { width: cols * zoom, height: rows * zoom });
    Object.assign(this.canvas.style, { width: `${cols * side}px`, height: `${rows * side}px` });
    const pen = this.canvas.getContext("2d");
    paint(pen, this.cells, { zoom, side, lit: this.lit });
    const block = this.cells.blocks.get(this.pointed);
    for (const row of block ? [block.from, block.to] : []) outline(pen, row, block.col, zoom, { isDashed: true });
    if (this.pointed !== undefined && (this.onPick || block || this.canvas.matches(":focus-visible"))) outline(pen, Math.floor(this.pointed / cols), this.pointed % cols, zoom);
  }
}
