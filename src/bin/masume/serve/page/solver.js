/* global byId, signed, START, send, ask, notify, state, store */
/* exported Solver */

/** The objects of a reply that has one a line. */
async function* linesOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

/** Solve, Improve mine and Stop. */
class Solver {
  constructor(screen) {
    this.screen = screen;
    Object.assign(byId("seconds"), { value: state.seconds, max: START.limits.seconds });
    byId("seconds").oninput = () => {
      state.seconds = byId("seconds").value;
      store();
    };
    byId("solve").onclick = () => this.solve("");
    byId("improve").onclick = () => this.solve(state.blocks.answer);
    byId("stop").onclick = () => ask("stop", { id: state.solving.id });
    if (state.solving !== null) this.recover(state.solving);
  }

  /** A reload ends a search, but the server keeps the best answer that it had found. */
  async recover({ id, board }) {
    state.solving = null;
    const { answer, ...result } = await ask("stop", { id });
    if (answer) this.finish(board, { answer, ...result });
  }

  async solve(answer) {
    if (!byId("seconds").reportValidity() || !byId("seconds").value) return;
    const [{ board }, id, curve] = [state.blocks, crypto.getRandomValues(new Uint32Array(1))[0], []];
    const before = this.screen.score ?? 0;
    this.setRunning({ id, board });
    try {
      for await (const line of linesOf(await send("solve", { id, board, answer, seconds: Number(state.seconds) }))) {
        if (line.error) throw new Error(line.error);
        if (line.answer) return this.finish(board, line);
        if (board !== state.blocks.board) byId("stop").click();
        else this.showProgress(line, before, curve);
      }
    } catch (error) {
      // When the page is being left, the search is taken up again after the reload.
      if (error instanceof TypeError) await new Promise((resume) => setTimeout(resume, 500));
      notify(error.message);
    }
    this.setRunning(null);
    this.screen.refresh();
  }

  showProgress({ seconds, score }, before, curve) {
    curve.push([seconds, score]);
    byId("score").textContent = score;
    Object.assign(byId("change"), { textContent: signed(score - before), className: score < before ? "loss" : "" });
    this.screen.showCurve(curve);
  }

  finish(board, { answer, optimal, curve }) {
    this.setRunning(null);
    if (board === state.blocks.board) this.screen.steps.change({ answer, optimal, curve });
    else this.screen.refresh();
  }

  setRunning(solving) {
    const hadFocus = ["solve", "improve", "stop"].includes(document.activeElement.id);
    state.solving = solving;
    store();
    byId("solve").hidden = byId("improve").hidden = solving !== null;
    byId("stop").hidden = solving === null;
    byId("optimal").hidden = true;
    if (hadFocus) byId(solving ? "stop" : "improve").focus({ preventScroll: true });
  }
}
