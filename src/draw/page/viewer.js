/* global element, css, GridView */
/* exported Viewer, showLegend */

function showLegend(list, scene) {
  const entry = ([colour, label]) => {
    if (!colour) return element("li", label);
    const swatch = element("span");
    swatch.style.background = css(colour);
    return element("li", swatch, label);
  };
  list.replaceChildren(...scene.legend.map(entry));
}

/** Plays one scene at a time on `stage`, with its facts in `side`. Its ids start with `prefix`. */
class Viewer {
  constructor(stage, side, prefix = "", options = {}) {
    const part = (tag, name, ...children) => element(tag, { id: prefix + name, className: name }, ...children);
    this.grid = new GridView(stage, prefix, options);
    this.play = part("button", "play", { type: "button", onclick: () => this.toggle() });
    this.slider = part("input", "slider", { type: "range", min: 0, ariaLabel: "Frame" });
    this.slider.addEventListener("input", () => this.seek(Number(this.slider.value)));
    this.caption = part("output", "caption");
    this.controls = part("div", "controls", this.play, this.slider, this.caption);
    this.grid.frame.after(this.controls);
    Object.assign(this, { facts: part("dl", "facts"), legend: part("ul", "legend"), notes: part("p", "notes") });
    side.append(this.facts, this.legend, this.notes);
  }

  open(scene) {
    this.scene = scene;
    const fact = ([name, value]) => element("div", element("dt", name), element("dd", value));
    this.facts.replaceChildren(...scene.facts.map(fact));
    showLegend(this.legend, scene);
    this.notes.textContent = scene.notes.map((note) => `Note: ${note}.`).join(" ");
    this.controls.hidden = scene.frames.length < 2;
    this.last = this.slider.max = scene.frames.length - 1;
    this.seek(this.last);
  }

  press(event) {
    if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey || this.last === 0) return;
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
    this.play.textContent = "Play";
  }

  toggle() {
    if (this.timer !== undefined) return this.pause();
    if (this.frame === this.last) this.show(0);
    this.play.textContent = "Pause";
    const advance = () => (this.frame < this.last ? this.show(this.frame + 1) : this.pause());
    this.timer = setInterval(advance, Math.max(80, Math.min(500, 3000 / this.last)));
  }

  show(frame) {
    this.frame = this.slider.value = frame;
    this.caption.textContent = this.scene.frames[frame].caption;
    this.grid.show(this.scene, frame);
  }
}
