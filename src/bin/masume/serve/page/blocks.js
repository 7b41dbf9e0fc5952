/* global byId, signed, drawCurve, GridView, Viewer, showLegend */
/* global latest, notify, showFault, copy, openInto, addSaveButtons, state, store, typing, Steps */
/* exported BlocksScreen */

const NEXT_SUPPORT = { ".": "+", "+": "-", "-": "." };
/** What a search said of an answer does not hold for the next. */
const UNSOLVED = { optimal: false, curve: [] };

/** The board, its answer and a second answer, as text and as pictures. */
class BlocksScreen {
  constructor() {
    this.steps = new Steps("blocks", () => this.refresh());
    const onPick = (row, col) => this.cycle(row, col);
    this.editor = new GridView(byId("editor"), "editor-", { onPick, onLight: (group) => this.fall.grid.light(group) });
    this.fall = new Viewer(byId("fall"), byId("fall"), "fall-", { onLight: (group) => this.editor.light(group) });
    this.both = new Viewer(byId("both"), byId("both"), "both-");
    this.ask = Object.fromEntries(["generate", "blocks", "supports", "compare"].map((path) => [path, latest(path)]));

    const changes = {
      // An answer may be pasted before its board, so typing keeps it.
      board: (board) => ({ board, seed: "", ...UNSOLVED }),
      answer: (answer) => ({ answer, ...UNSOLVED }),
      other: (other) => ({ other }),
    };
    for (const [name, change] of Object.entries(changes)) {
      byId(name).oninput = (event) => {
        // A board that is pasted over one with a legal answer is a new board.
        if (name === "board" && !typing(event) && this.answer !== undefined) this.openBoard(byId(name).value);
        else this.steps.change(change(byId(name).value), typing(event));
      };
      openInto(`open-${name}`, (text) => {
        if (!text.trim()) notify(`That file is empty.${name === "board" ? "" : " As an answer it would score 0."}`);
        else if (name === "board") this.openBoard(text);
        else this.steps.change(change(text));
      });
    }
    byId("seed").oninput = byId("size").oninput = () => this.generate();
    for (const name of ["shade", "zoom"]) {
      byId(name).checked = state[name];
      byId(name).onchange = () => {
        state[name] = byId(name).checked;
        store();
        this.refresh();
      };
    }
    const clicks = {
      undo: () => this.steps.undo(),
      redo: () => this.steps.redo(),
      clear: () => this.steps.change(changes.answer("")),
      copy: () => copy(this.answer ?? state.blocks.answer),
      keep: () => this.steps.change({ other: this.answer ?? state.blocks.answer }),
      swap: () => this.steps.change({ ...changes.answer(state.blocks.other), other: this.answer ?? state.blocks.answer }),
      forget: () => this.steps.change({ other: "" }),
    };
    for (const [id, onclick] of Object.entries(clicks)) byId(id).onclick = onclick;
    addSaveButtons(byId("save-blocks"), () => ["blocks", state.blocks.other.trim() ? "compare" : "blocks", state.blocks]);
  }

  openBoard(board, more = { seed: "" }, cause = undefined) {
    this.steps.change({ board, answer: "", other: "", ...more, ...UNSOLVED }, cause);
  }

  async generate() {
    const [seed, size] = [byId("seed").value, byId("size").value];
    const reply = await this.ask.generate(seed.trim() && size.trim() ? { seed, size } : undefined);
    if (reply?.error) notify(reply.error);
    else if (reply) this.openBoard(reply.board, { seed, size }, "seed");
  }

  cycle(row, col) {
    if (!byId("blocks-fault").hidden) notify("Mend the fault in the text first, or undo.");
    if (this.answer === undefined) return;
    const at = row * (this.answer.indexOf("\n") + 1) + col;
    const next = NEXT_SUPPORT[this.answer[at]];
    if (!next) return;
    // The next click may come before the reply to this one.
    this.answer = this.answer.slice(0, at) + next + this.answer.slice(at + 1);
    this.steps.change({ answer: this.answer, ...UNSOLVED });
  }

  async refresh() {
    const { board, answer, other, optimal, curve } = state.blocks;
    for (const name of ["board", "answer", "other", "seed", "size"]) {
      if (byId(name).value !== state.blocks[name]) byId(name).value = state.blocks[name];
    }
    byId("undo").disabled = this.steps.kept.past.length === 0;
    byId("redo").disabled = this.steps.kept.future.length === 0;
    byId("swap").disabled = byId("forget").disabled = !other.trim();
    if (answer !== this.answer || board !== this.board) this.answer = undefined;
    this.ask.supports();

    const reply = await this.ask.blocks({ board, answer });
    if (!reply) return;
    this.answer = reply.answer;
    showFault("blocks-fault", reply.error ?? reply.fault);
    byId("editor").classList.toggle("stale", Boolean(reply.error));
    byId("fall").hidden = !reply.answer;
    byId("optimal").hidden = !optimal;
    this.showScore(reply.score, board === this.board);
    this.board = board;
    if (state.solving === null) this.showCurve(curve);
    if (reply.answer) this.fall.open(reply.scene);
    if (reply.scene && !(state.shade && reply.answer && this.isShaded)) this.showEditor(reply.scene, Boolean(reply.fault));
    // The score is painted before the slower pictures are asked for.
    const shown = state.blocks;
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
    if (shown !== state.blocks) return;
    this.compare(reply.answer && other.trim() ? { board, answer, other } : undefined);
    if (state.shade && reply.answer) this.shade({ board, answer }, reply.scene);
  }

  showScore(score, isSameBoard) {
    const change = isSameBoard && score !== undefined && this.score !== undefined ? score - this.score : undefined;
    // Drawing the same answer again leaves its change in place.
    if (change !== 0 || this.scored !== this.answer) {
      Object.assign(byId("change"), { textContent: change === undefined ? "" : signed(change), className: change < 0 ? "loss" : "" });
    }
    Object.assign(this, { score, scored: this.answer });
    byId("score").textContent = score ?? "–";
  }

  showCurve(curve) {
    byId("progress").hidden = curve.length === 0;
    if (curve.length > 0) drawCurve(byId("curve"), curve);
  }

  showEditor(scene, hasLegend) {
    this.isShaded = false;
    this.editor.smallest = state.zoom ? 26 : 0;
    this.editor.show(scene, 0);
    showLegend(byId("editor-legend"), hasLegend ? scene : { legend: [] });
  }

  async shade(position, plain) {
    // The old shading stays for a moment, which is calmer than a flash of none.
    const timer = setTimeout(() => this.showEditor(plain, false), 150);
    const reply = await this.ask.supports(position);
    clearTimeout(timer);
    if (reply?.error) notify(reply.error);
    if (reply) this.showEditor(reply.scene ?? plain, !reply.error);
    this.isShaded ||= Boolean(reply?.scene);
  }

  async compare(request) {
    const reply = await this.ask.compare(request);
    if (!reply && request) return;
    byId("comparison").hidden = !reply;
    showFault("comparison-fault", reply?.error);
    byId("both").hidden = !reply?.scene;
    if (reply?.scene) this.both.open(reply.scene);
  }
}
