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
  async recover(solving) {
    state.solving = null;
    const result = await ask("stop", { id: solving.id });
    if (result.answer) this.finish(solving, result);
  }

  async solve(answer) {
    if (!byId("seconds").reportValidity()) return;
    const [{ board }, id, curve] = [state.blocks, crypto.getRandomValues(new Uint32Array(1))[0], []];
    const before = this.screen.score ?? 0;
    const solving = { id, board, mine: state.blocks.answer };
    this.setRunning(solving);
    try {
      for await (const line of linesOf(await send("solve", { id, board, answer, seconds: Number(state.seconds) }))) {
        if (line.error) throw new Error(line.error);
        if (line.answer) return this.finish(solving, line);
        if (board !== state.blocks.board) byId("stop").click();
        else this.showProgress(line, before, curve, solving.mine === state.blocks.answer);
      }
    } catch (error) {
      // When the page is being left, the search is taken up again after the reload.
      if (error instanceof TypeError) await new Promise((resume) => setTimeout(resume, 500));
      notify(error.message);
    }
    this.setRunning(null);
    this.screen.refresh();
  }

  showProgress({ seconds, score }, before, curve, isUnedited) {
    curve.push([seconds, score]);
    this.screen.showCurve(curve);
    // After an edit, the score is the user's own again.
    if (!isUnedited) return;
    byId("score").textContent = score;
    Object.assign(byId("change"), { textContent: signed(score - before), className: score < before ? "loss" : "" });
  }

  /** The result never takes the place of what the user did in the meantime. */
  finish({ board, mine }, { answer, optimal, curve }) {
    const { steps } = this.screen;
    this.setRunning(null);
    if (board !== state.blocks.board) {
      const at = steps.kept.past.findLastIndex((step) => step.board === board);
      if (at >= 0) steps.kept.past.splice(at + 1, 0, { ...steps.kept.past[at], answer, optimal, curve });
      notify("The search has stopped, since the board changed. Undo leads back to its answer.");
      this.screen.refresh();
    } else if (mine !== state.blocks.answer) {
      steps.change({ other: answer });
      notify("You changed your answer during the search, so its result is the second answer.");
    } else steps.change({ answer, optimal, curve });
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
