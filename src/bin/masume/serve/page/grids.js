/* global byId, element, GridView, Viewer, OPERATIONS, flagsOf */
/* global latest, notify, showFault, copy, download, openInto, addSaveButtons, state, store, typing, Steps */
/* exported GridsScreen */

/** A longer result would make the page slow. */
const MOST_PRINTED = 200_000;

/** A grid, an operation with its options, and the result. */
class GridsScreen {
  constructor() {
    this.steps = new Steps("grids", () => this.refresh());
    this.sketch = new GridView(byId("sketch"), "sketch-", { onPick: (row, col) => this.draw(row, col) });
    this.result = new Viewer(byId("result"), byId("result"), "result-");
    this.ask = { grid: latest("grid"), run: latest("run") };
    for (const [name, { title }] of Object.entries(OPERATIONS)) {
      byId("operations").append(element("button", { type: "button", id: `do-${name}`, onclick: () => this.choose(name) }, title));
    }
    byId("text").oninput = (event) => this.steps.change({ text: byId("text").value }, typing(event));
    byId("pen").oninput = () => {
      state.pen = byId("pen").value;
      store();
    };
    openInto("open-grid", (text) => this.steps.change({ text }));
    byId("blank").onclick = () => this.steps.change({ text: `${".".repeat(16)}\n`.repeat(12) });
    byId("example").onclick = () => this.useExample();
    byId("undo-grid").onclick = () => this.steps.undo();
    byId("copy-line").onclick = () => copy(byId("line").textContent);
    byId("save-text").onclick = () => download("grid.txt", new Blob([state.grids.text]));
    addSaveButtons(byId("save-grids"), () => [state.operation, "run", this.request()]);
    state.grids.text ||= OPERATIONS[state.operation].example;
    this.showOptions();
  }

  get chosen() {
    return (state.options[state.operation] ??= { ...OPERATIONS[state.operation].initial });
  }

  useExample() {
    const { example, pen } = OPERATIONS[state.operation];
    state.pen = pen ?? "#";
    this.steps.change({ text: example });
  }

  /** An example gives way to the next operation's, and the user's own grid stays. */
  choose(name) {
    const isExample = state.grids.text === OPERATIONS[state.operation].example;
    state.operation = name;
    this.showOptions();
    if (isExample) this.useExample();
    else this.run();
  }

  showOptions() {
    const { purpose, options } = OPERATIONS[state.operation];
    for (const name of Object.keys(OPERATIONS)) byId(`do-${name}`).ariaPressed = name === state.operation;
    byId("purpose").textContent = purpose;
    byId("options").replaceChildren(...options.map((option) => this.field(option)));
  }

  field([flag, label, kind]) {
    const value = this.chosen[flag];
    let input;
    if (kind === true) input = element("input", { type: "checkbox", checked: Boolean(value) });
    else if (Array.isArray(kind)) input = element("select", ...kind.map((name) => element("option", name)), { value: value ?? kind[0] });
    else input = element("input", { value: value ?? "", placeholder: kind, size: Math.max(4, kind.length), autocapitalize: "off" });
    input.id = `option-${flag || "print"}`;
    input.oninput = () => {
      this.chosen[flag] = kind === true ? input.checked : input.value;
      this.run();
    };
    return kind === true ? element("label", input, ` ${label}`) : element("label", `${label} `, input);
  }

  /** Puts the pen's character in a cell, or takes it out. */
  draw(row, col) {
    if (!this.rows) return notify("Only a grid of characters can be drawn on. Edit this one as text.");
    if (!/^[!-~]$/.test(state.pen)) return notify("The pen needs one printable ASCII character.");
    const at = row * (this.rows.indexOf("\n") + 1) + col;
    this.rows = this.rows.slice(0, at) + (this.rows[at] === state.pen ? this.empty : state.pen) + this.rows.slice(at + 1);
    this.steps.change({ text: this.rows });
  }

  async refresh() {
    const { text } = state.grids;
    if (byId("text").value !== text) byId("text").value = text;
    if (text !== this.rows) this.rows = null;
    byId("pen").value = state.pen;
    byId("undo-grid").disabled = this.steps.kept.past.length === 0;
    this.run();
    const reply = await this.ask.grid({ text });
    if (!reply) return;
    Object.assign(this, { rows: reply.rows, empty: reply.empty });
    byId("sketch").hidden = !reply.scene;
    byId("drawing").textContent = reply.rows ? "Click a cell to draw with the pen" : "";
    if (reply.scene) this.sketch.show(reply.scene, 0);
  }

  request() {
    return { command: state.operation, flags: flagsOf(OPERATIONS[state.operation].options, this.chosen), text: state.grids.text };
  }

  async run() {
    store();
    byId("outcome").ariaBusy = true;
    const slow = setTimeout(() => byId("outcome").classList.add("stale"), 300);
    const reply = await this.ask.run(this.request());
    clearTimeout(slow);
    if (!reply) return;
    const { error, scene, printed, line, notes } = reply;
    showFault("grids-fault", error);
    Object.assign(byId("outcome"), { hidden: Boolean(error), className: "", ariaBusy: false });
    if (error) return;
    byId("result").hidden = !scene;
    if (scene) this.result.open(scene);
    if (printed.length > MOST_PRINTED) notes.push("only the start of the text is shown, and the command prints it all");
    byId("remarks").textContent = notes.map((note) => `Note: ${note}.`).join(" ");
    byId("printed").value = printed.slice(0, MOST_PRINTED);
    byId("line").textContent = line;
  }
}
