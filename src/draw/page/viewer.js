/* global byId, element, drawCurve */
/* exported Viewer */

const css = (colour) => `rgb(${colour.join(" ")})`;

/** Plays one scene at a time. */
class Viewer {
  constructor() {
    this.canvas = byId("grid");
    this.slider = byId("slider");
    this.slider.addEventListener("input", () => this.seek(Number(this.slider.value)));
    byId("play").addEventListener("click", () => this.toggle());
    for (const name of ["pointermove", "pointerdown"]) {
      this.canvas.addEventListener(name, (event) => this.describe(event));
    }
    addEventListener("resize", () => this.draw());
    addEventListener("keydown", (event) => this.press(event));
  }

  open(scene) {
    this.scene = scene;
    const fact = ([name, value]) => element("div", element("dt", name), element("dd", value));
    byId("facts").replaceChildren(...scene.facts.map(fact));
    const key = ({ colour, label }) => {
      const swatch = element("span");
      swatch.style.background = css(colour);
      return element("li", swatch, label);
    };
    const listed = scene.styles.length <= 12 ? [...scene.styles] : [];
    byId("legend").replaceChildren(...listed.sort((a, b) => a.label.localeCompare(b.label)).map(key));
    byId("notes").textContent = scene.notes.map((note) => `Note: ${note}.`).join(" ");
    byId("details").textContent = "Point at a cell for its details.";
    byId("controls").hidden = scene.frames.length < 2;
    byId("progress").hidden = scene.curve.length === 0;
    if (scene.curve.length > 0) drawCurve(byId("curve"), scene.curve);
    this.last = this.slider.max = scene.frames.length - 1;
    this.seek(this.last);
  }

  press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey || this.last === 0) return;
    const target = { ArrowLeft: this.frame - 1, ArrowRight: this.frame + 1, Home: 0, End: this.last }[event.key];
    if (target !== undefined) this.seek(target);
    else if (event.key === " " && event.target.tagName !== "BUTTON") this.toggle();
    else return;
    event.preventDefault();
  }

  seek(frame) {
    this.pause();
    this.show(Math.max(0, Math.min(this.last, frame)));
  }

  pause() {
    clearInterval(this.timer);
    this.timer = undefined;
    byId("play").textContent = "Play";
  }

  toggle() {
    if (this.timer !== undefined) return this.pause();
    if (this.frame === this.last) this.show(0);
    byId("play").textContent = "Pause";
    const advance = () => (this.frame < this.last ? this.show(this.frame + 1) : this.pause());
    this.timer = setInterval(advance, Math.max(80, Math.min(500, 3000 / this.last)));
  }

  show(frame) {
    const { caption, cells } = this.scene.frames[frame];
    const style = (code) => this.scene.styles[code - (code < 0xe000 ? 0x5d : 0x1000)];
    this.cells = Array.from(cells, (character) => style(character.codePointAt(0)));
    this.frame = this.slider.value = frame;
    byId("caption").textContent = caption;
    this.draw();
  }

  draw() {
    const { rows, cols } = this.scene;
    const side = Math.min(byId("viewer").clientWidth / cols, Math.max(240, innerHeight - 190) / rows, 48);
    const zoom = Math.ceil(side * devicePixelRatio);
    Object.assign(this.canvas, { width: cols * zoom, height: rows * zoom });
    Object.assign(this.canvas.style, { width: `${cols * side}px`, height: `${rows * side}px` });
    const pen = this.canvas.getContext("2d");
    Object.assign(pen, { font: `${0.6 * zoom}px system-ui, sans-serif`, textAlign: "center", textBaseline: "middle" });
    const filled = side >= 8 ? zoom - 1 : zoom;
    this.cells.forEach(({ colour, glyph }, at) => {
      const [x, y] = [(at % cols) * zoom, Math.floor(at / cols) * zoom];
      pen.fillStyle = css(colour);
      pen.fillRect(x, y, filled, filled);
      if (side < 16) return;
      pen.fillStyle = 3 * colour[0] + 6 * colour[1] + colour[2] > 1300 ? "#28282e" : "#fff";
      pen.fillText(glyph, x + filled / 2, y + filled / 2, filled - 2);
    });
  }

  describe(event) {
    const { rows, cols, stride } = this.scene;
    const box = this.canvas.getBoundingClientRect();
    const index = (offset, length, count) => Math.max(0, Math.min(count - 1, Math.floor((offset / length) * count)));
    const row = index(event.clientY - box.top, box.height, rows);
    const col = index(event.clientX - box.left, box.width, cols);
    byId("details").textContent = `Row ${row * stride}, column ${col * stride}: ${this.cells[row * cols + col].label}`;
  }
}
