/* global byId, signed, drawCurve, GridView, Viewer, showLegend, rounds, notify, TextBox, state, store, storeSettings */
/* global isBlank, isSame, isUntouched, textOf, copy, download, addSaveButtons, Comparison */
/* exported BlocksScreen, UNSEEDED */

const NEXT_SUPPORT = { ".": "+", "+": "-", "-": "." };
/** What a search said of an answer does not hold for the next. */
const UNSOLVED = { optimal: false, curve: [] };
/** No seed gave a board that was typed or opened. */
const UNSEEDED = { seed: "", size: "" };
/** The old shading stays for this many ms, which is calmer than a flash of none. */
const SHADING_PATIENCE = 150;

/** The board, its answer and a second answer, as text and as pictures. */
class BlocksScreen {
  constructor() {
    this.steps = state.blocks;
    this.newRound = rounds();
    this.newSeedRound = rounds();
    const onPick = (row, col) => this.cycle(row, col);
    this.editor = new GridView(byId("editor"), "editor-", { onPick, onLight: (group) => this.fall.grid.light(group) });
    this.fall = new Viewer(byId("fall"), byId("fall"), "fall-", { onLight: (group) => this.editor.light(group) });
    this.boxes = {
      board: new TextBox("board", "open-board", (file, cause) => this.setBoard(file, UNSEEDED, cause)),
      answer: new TextBox("answer", "open-answer", (file, cause) => this.setAnswer(file, cause)),
      other: new TextBox("other", "open-other", (file, cause) => this.setOther(file, cause)),
    };
    this.comparison = new Comparison(this.boxes.other);
    byId("seed").oninput = byId("size").oninput = ({ target }) => this.generate(target);
    for (const name of ["shade", "zoom"]) {
      byId(name).checked = state.settings[name];
      byId(name).onchange = () => {
        state.settings[name] = byId(name).checked;
        storeSettings();
        this.refresh();
      };
    }
    const clicks = {
      clear: () => this.setAnswer(""),
      copy: () => copy(textOf(this.mine)),
      "save-board": () => download(this.steps.now.board, "board.txt"),
      "save-answer": () => download(this.mine, "answer.txt"),
      keep: () => this.setOther(this.mine),
      swap: () => this.steps.change({ answer: this.steps.now.other, other: this.mine, ...UNSOLVED }),
      forget: () => this.setOther(""),
    };
    for (const [id, onclick] of Object.entries(clicks)) byId(id).onclick = onclick;
    addSaveButtons(byId("save-blocks"), () => {
      const { board, other } = this.steps.now;
      return { name: "blocks", path: isBlank(other) ? "blocks" : "compare", request: { board, answer: this.mine, other } };
    });
  }

  /** The search that runs, if it has beaten the user's answer and the user has not changed that since. */
  get leader() {
    return state.search?.score !== undefined && isUntouched(this.steps, state.search) ? state.search : undefined;
  }

  /** The answer whose score is shown, as plain rows if it is known to be legal. An empty field stands for the board. */
  get mine() {
    const { board, answer } = this.steps.now;
    return this.leader?.best.answer ?? this.rows ?? (isBlank(answer) ? textOf(board) : answer);
  }

  paste(text) {
    this.setAnswer(text);
  }

  /** The step remembers the last board that could be read, until it is known which answers were to that. */
  setBoard(board, more, cause) {
    const base = this.steps.base(cause);
    this.steps.change({ board, before: base.before ?? base.board, ...more, ...UNSOLVED }, cause);
  }

  setAnswer(answer, cause) {
    if (answer !== this.steps.now.answer) this.steps.change({ answer, ...UNSOLVED }, cause);
  }

  setOther(other, cause) {
    this.comparison.isWanted = cause === undefined;
    this.steps.change({ other }, cause);
  }

  async generate(typedIn) {
    const ask = this.newSeedRound();
    if (!typedIn.value.trim()) return this.boxes.board.showFault();
    const [seed, size] = [byId("seed").value || "0", byId("size").value || "50"];
    const { board, error, field } = await ask("generate", { seed, size });
    if (board) this.setBoard(board, { seed, size }, "seed");
    else if (field) this.boxes.board.showFault(error, byId(field));
  }

  cycle(row, col) {
    if (this.faultyBox) return notify(`Mend the fault in the text of ${this.faultyBox} first, or undo.`);
    const at = row * (this.rows?.indexOf("\n") + 1) + col;
    const next = NEXT_SUPPORT[this.rows?.[at]];
    if (!next) return;
    // The next click may come before the reply to this one.
    this.rows = this.rows.slice(0, at) + next + this.rows.slice(at + 1);
    this.setAnswer(this.rows);
  }

  showStep() {
    const step = this.steps.now;
    for (const [name, box] of Object.entries(this.boxes)) box.show(step[name]);
    for (const name of ["seed", "size"]) {
      const isBeingTyped = byId(name) === document.activeElement && step[name] === this.shown?.[name];
      if (!isBeingTyped) byId(name).value = step[name];
    }
    byId("swap").disabled = byId("forget").disabled = isBlank(step.other);
    if (!state.search) this.showCurve(step.curve);
    if (step.board !== this.shown?.board || (step.answer !== this.shown.answer && step.answer !== this.rows)) this.rows = undefined;
    this.shown = step;
  }

  async refresh() {
    const ask = this.newRound();
    byId("blocks").ariaBusy = true;
    this.showStep();
    if (this.steps.now.before != null) await this.dropOutdated(ask);
    const { board, answer, other } = this.steps.now;
    const shading = state.settings.shade && ask("supports", { board, answer });
    const reply = await ask("blocks", { board, answer });
    this.showVerdict(reply, board);
    if (reply.scene) await this.showEditor(reply, reply.answer && shading, ask);
    await this.comparison.show(reply.scene && !isBlank(other) && ask("compare", { board, answer, other }), reply.fault);
    byId("blocks").ariaBusy = false;
  }

  /** Empties the answers that were to the board before. Those that came ahead of their board stay. */
  async dropOutdated(ask) {
    const { before, board, answer, other } = this.steps.now;
    const { fields } = await ask("outdated", { before, board, answer, other });
    if (!fields) return;
    this.steps.amend({ before: null, ...Object.fromEntries(fields.map((field) => [field, ""])) });
    const emptied = fields.map((field) => (field === "answer" ? "Answer" : "Second")).join(" and ");
    if (emptied) notify(`The board has changed, so the page emptied ${emptied}. Undo brings it all back.`);
    store();
    this.showStep();
  }

  showVerdict({ error, isOffline, fault, answer, score, scene }, board) {
    const boardFault = isOffline ? undefined : error;
    if (!isOffline) this.rows = answer ?? undefined;
    this.faultyBox = (boardFault && "Board") || (fault && "Answer");
    // An empty board is about to be filled.
    this.boxes.board.showFault(isBlank(board) ? undefined : boardFault);
    this.boxes.answer.showFault(fault?.error);
    byId("editor").classList.toggle("stale", !scene);
    byId("fall").classList.toggle("void", !answer);
    if (answer) this.fall.open(scene);
    const last = this.scored;
    const isSameBoard = last && isSame(board, last.board);
    // Drawing the same answer again leaves its change in place.
    const change = isSameBoard && (answer && answer === last.answer ? last.change : score - last.score);
    this.scored = { score, change, board, answer, optimal: answer && this.steps.now.optimal };
    this.showScore();
  }

  showScore() {
    const { leader, scored = {} } = this;
    const { score, change, optimal } = leader ? { score: leader.score, change: leader.score - scored.score } : scored;
    byId("score").textContent = score ?? "–";
    Object.assign(byId("change"), { textContent: change ? signed(change) : "", className: change < 0 ? "loss" : "" });
    byId("optimal").hidden = !optimal;
  }

  showCurve(curve) {
    byId("progress").classList.toggle("void", curve.length === 0);
    if (curve.length > 0) drawCurve(byId("curve"), curve);
  }

  async showEditor({ scene, shape, fault }, shading, ask) {
    const show = (shown, hasLegend) => {
      this.editor.smallest = state.settings.zoom ? 26 : 0;
      this.editor.show(shown, 0, shape);
      showLegend(byId("editor-legend"), hasLegend ? shown : { legend: [] });
    };
    if (!shading) return show(scene, Boolean(fault));
    if (!(await Promise.race([shading, ask.after(SHADING_PATIENCE)]))) show(scene, false);
    const shaded = await shading;
    if (shaded.error) notify(shaded.error);
    show(shaded.scene ?? scene, !shaded.error);
  }
}
