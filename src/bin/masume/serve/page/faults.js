/* global byId, element */
/* exported notify, FaultSlot */

let noticeTimer;

/** Says something that needs no mending, for about as long as it takes to read. */
function notify(text) {
  Object.assign(byId("notice"), { textContent: text, hidden: false });
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (byId("notice").hidden = true), 3000 + 60 * text.length);
}

/** How a size, a number, a list or a test ends while it is still being typed. */
const UNFINISHED = /\d[xX×e^,.]$|^-$|[<>=!]$/;

const isBeingTyped = (field) => field === document.activeElement && field.matches("input") && UNFINISHED.test(field.value);

/** Selects a character of a text, and brings it into view. Both numbers count from 1. */
function goTo(field, line, column) {
  const at = field.value.split("\n", line - 1).reduce((sum, { length }) => sum + length + 1, column - 1);
  field.setSelectionRange(at, at + 1);
  field.focus();
  const { lineHeight, fontSize } = getComputedStyle(field);
  field.scrollTo(0.6 * parseFloat(fontSize) * column - field.clientWidth / 2, parseFloat(lineHeight) * (line - 1));
}

/** A place for one error, beside the fields that can cause it. */
class FaultSlot {
  constructor(paragraph) {
    this.paragraph = paragraph;
    Object.assign(paragraph, { className: "fault", role: "alert", hidden: true });
  }

  /** Shows an error and marks its field. Without an error, it clears both. */
  show(error, field) {
    this.field?.removeAttribute("aria-invalid");
    this.field?.removeEventListener("blur", this.onBlur);
    this.field = field;
    this.onBlur = () => this.show(error, field);
    const waits = error && field && isBeingTyped(field);
    if (waits) field.addEventListener("blur", this.onBlur);
    const text = (waits ? "" : (error ?? "")).replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
    const [place = "", line, column] = (field?.matches("textarea") && text.match(/^Line (\d+), column (\d+)/)) || [];
    const link = place && element("button", { type: "button", onclick: () => goTo(field, line, column) }, place);
    this.paragraph.replaceChildren(link, text.slice(place.length));
    this.paragraph.hidden = !text;
    if (text) field?.setAttribute("aria-invalid", "true");
  }
}
