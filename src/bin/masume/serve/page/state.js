/* global notify */
/* exported state, store, typing, Steps */

const KEY = "masume";
const STEPS_KEPT = 100;

/** All of the user's work. A tab keeps its own, and a new tab starts from the latest of any. */
const state = {
  screen: "blocks",
  blocks: { board: "", answer: "", other: "", seed: "0", size: "50", optimal: false, curve: [] },
  grids: { text: "" },
  histories: { blocks: { past: [], future: [] }, grids: { past: [], future: [] } },
  seconds: "10",
  shade: false,
  zoom: false,
  operation: "groups",
  options: {},
  pen: "#",
  solving: null,
  ...stored(),
};

function stored() {
  try {
    // Another tab's search is not this one's to take up.
    return JSON.parse(sessionStorage.getItem(KEY)) ?? { ...JSON.parse(localStorage.getItem(KEY)), solving: null };
  } catch {
    return null;
  }
}

function storeNow() {
  const forgotten = { blocks: { past: [], future: [] }, grids: { past: [], future: [] } };
  // If all of it does not fit, the steps to undo are left out.
  for (const kept of [state, { ...state, histories: forgotten }]) {
    try {
      const text = JSON.stringify(kept);
      sessionStorage.setItem(KEY, text);
      return localStorage.setItem(KEY, text);
    } catch {
      continue;
    }
  }
  notify("The browser cannot store this much, so a reload would lose it.");
}

let storeTimer;
/** Storing can take longer than a click may, so it waits for a pause. */
function store() {
  clearTimeout(storeTimer);
  storeTimer = setTimeout(storeNow, 300);
}
addEventListener("pagehide", storeNow);

/** The cause of a change in a field. Keys in a row share one, but each paste is a step of its own. */
const typing = (event) => (/^(insertText|insertLine|insertComposition|delete)/.test(event?.inputType) ? event.target.id : undefined);

/** Changes one part of the state in steps that can be undone. `onChange` follows each. */
class Steps {
  constructor(name, onChange) {
    Object.assign(this, { name, onChange, kept: state.histories[name] });
  }

  /** Changes that follow each other with one `cause`, such as typing in a field, are one step. */
  change(changes, cause) {
    if (cause === undefined || cause !== this.cause) this.kept.past.push(state[this.name]);
    this.kept.past.splice(0, this.kept.past.length - STEPS_KEPT);
    this.kept.future.length = 0;
    this.set({ ...state[this.name], ...changes }, cause);
  }

  undo() {
    this.move(this.kept.past, this.kept.future);
  }

  redo() {
    this.move(this.kept.future, this.kept.past);
  }

  move(from, to) {
    if (from.length === 0) return;
    to.push(state[this.name]);
    this.set(from.pop());
  }

  set(value, cause) {
    state[this.name] = value;
    this.cause = cause;
    store();
    this.onChange();
  }
}
