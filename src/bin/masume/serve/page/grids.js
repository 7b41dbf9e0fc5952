/* global byId, element, Viewer, START, rounds, TextBox, state, OPERATIONS, OptionsPanel, inPageWords, labelOf, unquoted, Sketch */
/* global isBlank, copy, download, saveReply, addSaveButtons */
/* exported GridsScreen */

/** A longer result would make the page slow. */
const MOST_PRINTED = 200_000;
/** A result fades when its successor has taken this many ms. */
const RESULT_PATIENCE = 300;
/** How errors speak of an option, where that is not by its label. */
const SUBJECTS = { spacing: /spacing|size of a cell/, rule: /\brule\b|its bounds/, "start-xy": /start at/, "goal-xy": /goal at/ };
const BLANK = `${".".repeat(16)}\n`.repeat(12);

/** A grid, an operation with its options, and the result. */
class GridsScreen {
  constructor() {
    this.steps = state.grids;
    this.newRound = rounds();
    /** What the server last said of the grid. */
    this.grid = {};
    this.box = new TextBox("text", "open-grid", (...change) => this.setText(...change));
    this.sketch = new Sketch(() => this.gridRequest(), (error, field) => this.box.showFault(error, field));
    this.result = new Viewer(byId("result"), byId("result"), "result-");
    this.options = new OptionsPanel(byId("options"), (flag, value, cause) => this.setOption(flag, value, cause));
    this.reading = new OptionsPanel(byId("reading"), (flag, value, cause) => {
      this.steps.change({ reading: { ...this.steps.now.reading, [flag]: value } }, cause);
    });
    for (const { name } of START.commands) {
      byId("operations").append(element("button", { type: "button", id: `do-${name}`, onclick: () => this.choose(name) }, OPERATIONS[name].title));
    }
    const clicks = {
      blank: () => this.replace({ text: BLANK, reading: {} }),
      example: () => this.replace({ text: OPERATIONS[this.steps.now.operation].example, reading: {} }),
      "copy-line": () => copy(byId("line").textContent),
      "save-text": () => download(this.steps.now.text, "grid.txt"),
      "save-result": () => saveReply(`result.${(this.chosen.to ?? "text").replace("text", "txt")}`, "run", { ...this.runRequest(), whole: true }),
    };
    for (const [id, onclick] of Object.entries(clicks)) byId(id).onclick = onclick;
    addSaveButtons(byId("save-grids"), () => ({ name: this.steps.now.operation, path: "run", request: this.runRequest() }));
  }

  /** The operation's options that the user has filled in. */
  get chosen() {
    const { options, operation } = this.steps.now;
    return Object.fromEntries(Object.entries(options[operation] ?? {}).filter(([, value]) => value));
  }

  /** The options with their presets, where the user has neither filled nor emptied the field. */
  get values() {
    const { options, operation } = this.steps.now;
    return { ...OPERATIONS[operation].presets?.(this.chosen, this.grid), ...options[operation] };
  }

  paste(text) {
    this.setText(text);
  }

  /** Another grid is read afresh. Flags that were set beside an empty box are meant for it. */
  setText(text, cause, isEdit) {
    if (isEdit || isBlank(this.steps.now.text)) this.steps.change({ text }, cause);
    else this.replace({ text, reading: {} });
  }

  /** A pen that was typed for one grid or operation may not suit the next. */
  replace(changes) {
    byId("pen").value = "";
    this.steps.change(changes);
  }

  setOption(flag, value, cause) {
    const { options, operation } = this.steps.now;
    this.steps.change({ options: { ...options, [operation]: { ...options[operation], [flag]: value } } }, cause);
  }

  /** An example gives way to the next operation's, and the user's own grid stays. */
  choose(name) {
    const { text, operation } = this.steps.now;
    this.replace({ operation: name, text: text === OPERATIONS[operation].example ? OPERATIONS[name].example : text });
  }

  gridRequest() {
    const { text, operation, reading } = this.steps.now;
    const typed = Object.entries(this.chosen).map(([flag, value]) => [flag, unquoted(`${value}`)]);
    return { command: operation, text, flags: this.reading.request(reading).flags, ...OPERATIONS[operation].cells(Object.fromEntries(typed)) };
  }

  runRequest() {
    const { flags, files } = this.options.request(this.values);
    const grid = this.gridRequest();
    return { ...grid, flags: [...flags, ...grid.flags], files };
  }

  showCommand(command) {
    const { name, purpose, controls } = (this.command = command);
    for (const other of START.commands) byId(`do-${other.name}`).ariaPressed = other.name === name;
    this.options.build(controls.filter(({ reads }) => !reads), controls, `${purpose}.`);
    this.reading.build(controls.filter(({ reads }) => reads), controls, "These say how to read the grid, where its text leaves that open.");
  }

  async refresh() {
    const ask = this.newRound();
    const { text, operation, reading } = this.steps.now;
    if (operation !== this.command?.name) this.showCommand(START.commands.find(({ name }) => name === operation));
    this.box.show(text);
    this.options.show(this.values);
    this.reading.show(reading);
    byId("grids").ariaBusy = true;
    ask.after(RESULT_PATIENCE).then(() => byId("outcome").classList.toggle("stale", byId("grids").ariaBusy === "true"));

    this.grid = await ask("grid", this.gridRequest());
    this.sketch.show(this.grid);
    this.options.show(this.values);
    const reply = isBlank(text) ? {} : await ask("run", this.runRequest());
    this.showFault(reply);
    byId("outcome").className = reply.line ? "" : "void";
    if (reply.line) this.showResult(reply);
    byId("grids").ariaBusy = false;
  }

  /**
   * The flag that an error is about: the one that the server names, or else the option that the error
   * speaks of first, or else one that its advice names.
   */
  flagAtFault({ error = "", field }) {
    if (field?.startsWith("--")) return field.slice(2);
    const placeOf = (flag) => error.search(SUBJECTS[flag] ?? RegExp(`(?<![-\\w])${labelOf(flag)}\\b`, "i"));
    const spoken = Object.keys(this.chosen).filter((flag) => this.chosen[flag] !== true && flag !== "of" && placeOf(flag) >= 0);
    const [first] = spoken.sort((a, b) => placeOf(a) - placeOf(b) || b.length - a.length);
    if (first && !this.grid.error && !/^(line|row) \d/.test(error)) return first;
    const named = Array.from(error.matchAll(/--([a-z][a-z-]*)/g), ([, flag]) => flag);
    const given = { ...this.values, ...this.steps.now.reading };
    return named.find((flag) => given[flag]) ?? (field ? undefined : named[0]);
  }

  showFault(reply) {
    const error = reply.error && !reply.isOffline ? inPageWords(reply.error, this.command.controls) : undefined;
    const flag = this.flagAtFault(reply);
    const panel = [this.options, this.reading].find(({ fields }) => fields.has(flag));
    for (const each of [this.options, this.reading]) each.showFault(each === panel ? error : undefined, flag);
    this.box.showFault(!panel && reply.field === "grid" ? error : undefined);
    byId("no-result").textContent = error ? `There is none: ${error}.` : "";
  }

  showResult({ scene, printed, line, notes }) {
    byId("result").hidden = !scene;
    if (scene) this.result.open(scene);
    if (printed === null) notes.push("this result is not text, and “Save result” gives it");
    else if (printed.length > MOST_PRINTED) notes.push("only the start of the text is shown, and “Save result” gives it all");
    const { text } = this.steps.now;
    if (text.isEdited) notes.push(`the command line needs ${text.name}, which “Save” under the grid gives`);
    byId("remarks").textContent = notes.map((note) => `Note: ${inPageWords(note, this.command.controls)}.`).join(" ");
    byId("printed").value = (printed ?? "").slice(0, MOST_PRINTED);
    byId("line").textContent = line;
  }
}
