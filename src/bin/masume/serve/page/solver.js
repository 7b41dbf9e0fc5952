/* global byId, START, send, ask, linesOf, notify, isBlank, isSame, isUntouched, newId, state, store, storeSettings, landSearch */
/* exported Solver */

/** Solve, Improve mine and Stop. */
class Solver {
  constructor(screen) {
    this.screen = screen;
    this.steps = state.blocks;
    Object.assign(byId("seconds"), { value: state.settings.seconds, max: START.limits.seconds });
    byId("seconds").oninput = () => {
      state.settings.seconds = byId("seconds").value;
      storeSettings();
    };
    byId("solve").onclick = () => this.solve(true);
    byId("improve").onclick = () => this.solve(false);
    byId("stop").onclick = () => this.stop();
    this.setSearch(null);
  }

  /** The buttons keep their places and the focus, so a second press lands on the same one. */
  setSearch(search) {
    state.search = search;
    byId("solve").ariaDisabled = byId("improve").ariaDisabled = search !== null;
    byId("stop").ariaDisabled = search === null;
  }

  async solve(afresh) {
    if (state.search || !byId("seconds").reportValidity()) return;
    this.steps.seal();
    const from = this.steps.now;
    const id = newId();
    const response = send("solve", { id, board: from.board, answer: from.answer, afresh, seconds: Number(state.settings.seconds) });
    const search = { id, from, response };
    this.setSearch(search);
    try {
      for await (const line of linesOf(await response)) this.take(line, search);
    } catch (error) {
      // A stream that breaks off throws a TypeError, and the next request tells if the server is gone.
      if (!(error instanceof TypeError)) notify(error.message);
    }
    this.setSearch(null);
    if (search.best) this.finish(search);
    else this.screen.refresh();
  }

  /** Each line has the score so far, and its answer if that is new and beats the user's. The last has the whole curve. */
  take({ error, seconds, score, answer, curve, optimal }, search) {
    if (error) throw new Error(error);
    const { from, best } = search;
    search.best = {
      answer: answer ?? (best ?? from).answer,
      optimal: optimal || from.optimal,
      curve: curve ?? [...(best?.curve ?? []).filter(isRise), [seconds, score]],
    };
    if (answer) {
      search.score = search.best.curve.at(-1)[1];
      store();
    }
    if (curve) return;
    if (!isSame(this.steps.now.board, from.board)) return this.stop();
    this.screen.showCurve(search.best.curve);
    this.screen.showScore();
  }

  /** The server knows of a search only once it has begun to reply. */
  stop() {
    const { id, response } = state.search ?? {};
    response?.then(() => ask("stop", { id }), () => {});
  }

  finish(search) {
    this.steps.seal();
    const button = landSearch(this.steps, search);
    if (search.score === undefined && isUntouched(this.steps, search)) notify("The search found no better answer, so yours stays.");
    if (!button) return;
    const { board, other } = this.steps.now;
    if (button === "Undo" && isSame(board, search.from.board) && isBlank(other)) {
      notify("You changed your answer during the search, so its result is the second answer.");
      this.steps.change({ other: search.best.answer });
    } else {
      notify(`The search has ended. ${button} leads to its answer.`);
      this.steps.onChange();
    }
  }
}

const isRise = ([, score], at, curve) => at === 0 || score > curve[at - 1][1];
