/* global byId, GridView, ask, notify, state, edited */
/* exported Sketch */

/** The grid as it stands, and the pen that draws on it. */
class Sketch {
  /** `request` gives the grid with the flags that read it, and `showFault` shows a fault in the pen. */
  constructor(request, showFault) {
    Object.assign(this, { request, showFault, steps: state.grids, clicks: Promise.resolve() });
    this.view = new GridView(byId("sketch"), "sketch-", { onPick: (row, col) => this.click(row, col) });
    byId("pen").oninput = () => showFault();
  }

  /** Shows what the server said of the grid. Until the user types a pen, it suits that and the operation. */
  show({ scene, pen, eraser, is_volume: isVolume }) {
    // A click can change which value is the commonest, but it must not change the pen.
    if (this.held?.step === this.steps.now) ({ pen, eraser } = this.held);
    this.eraser = eraser;
    byId("layer").hidden = !isVolume;
    Object.assign(byId("pen"), { placeholder: pen ?? "", disabled: !pen });
    byId("pen-hint").textContent = pen ? "Click a cell to draw with the pen" : "The pen cannot draw on this";
    byId("sketch").classList.toggle("void", !scene);
    if (scene) this.view.show(scene, 0);
  }

  /** Each click waits for the text that the one before it makes. */
  click(row, col) {
    const pen = byId("pen").value || byId("pen").placeholder;
    if (!byId("pen").disabled) this.clicks = this.clicks.then(() => this.draw(row, col, pen));
  }

  async draw(row, col, pen) {
    const request = this.request();
    // What the pen has covered in each cell, for as long as nothing else changes the text.
    if (request.text !== this.drawn) this.covered = {};
    const { text, covered, error, field } = await ask("draw", { ...request, row, col, pen, eraser: this.covered[[row, col]] ?? this.eraser });
    if (field === "pen") this.showFault(error, byId("pen"));
    else if (error) notify(error);
    else if (request.text === this.steps.now.text) {
      this.covered[[row, col]] = covered;
      this.drawn = edited(request.text, text);
      this.steps.change({ text: this.drawn });
      this.held = { step: this.steps.now, pen: byId("pen").placeholder, eraser: this.eraser };
    }
  }
}
