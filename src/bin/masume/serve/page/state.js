/* global byId, Steps, pack, unpack, isSame, OPERATIONS */
/* exported state, store, storeSettings, isUntouched, landSearch */

const KEY = "masume";
/** Storing can take longer than a click may, so changes wait this long for each other. */
const STORE_DELAY = 300;

const FIRST = {
  settings: { screen: "blocks", seconds: "10", shade: false, zoom: false },
  blocks: { at: 0, list: [{ id: "first", board: "", answer: "", other: "", seed: "0", size: "50", optimal: false, curve: [] }] },
  grids: { at: 0, list: [{ id: "first", text: OPERATIONS.groups.example, operation: "groups", options: {}, reading: {} }] },
};

function read(storage) {
  try {
    return window[storage].getItem(KEY);
  } catch {
    return null;
  }
}

/**
 * The stored text that this tab started from, or last shared. A tab keeps its own work, and a new tab
 * starts from that of the last tab to change any.
 */
let shared = read("sessionStorage") ?? read("localStorage");
const restored = unpack(shared) ?? FIRST;

/**
 * All of the user's work. `search` is the solve that runs: the step that it is `from`, its `best` so far,
 * and that one's `score` once it beats the user's.
 */
const state = {
  settings: { ...FIRST.settings, ...restored.settings },
  blocks: new Steps(restored.blocks),
  grids: new Steps(restored.grids),
  search: null,
};

const isUntouched = ({ now }, { from }) => isSame(now.board, from.board) && isSame(now.answer, from.answer);

/**
 * Makes a step of a search's best answer. It never takes the place of what the user did meanwhile.
 * Then it is not shown, and this gives the name of the button that leads to it.
 */
function landSearch(steps, { from, best, score }) {
  if (isUntouched(steps, { from })) return steps.change(best);
  if (score !== undefined) return steps.insert({ ...from, ...best, id: `${from.id} ${best.curve.at(-1)}` }, from.id);
}

/** The work as it would be if the search ended now, with at most this many steps for each screen. */
function packed(most) {
  const [blocks, grids] = [state.blocks, state.grids].map((steps) => new Steps(steps));
  if (state.search?.best) landSearch(blocks, state.search);
  for (const steps of [blocks, grids]) steps.trim(most);
  return pack({ settings: state.settings, blocks, grids });
}

/** Another tab's steps would be lost when this one stores its own over them. */
function adoptOtherTabs() {
  const text = read("localStorage");
  const theirs = text === shared ? undefined : unpack(text);
  for (const screen of theirs ? ["blocks", "grids"] : []) state[screen].adopt(theirs[screen]);
}

function warn(text) {
  Object.assign(byId("unstored"), { textContent: text, hidden: !text });
}

/** Stores as many steps as fit, and warns if that is not all. */
function write(storages) {
  const all = Math.max(state.blocks.list.length + 1, state.grids.list.length);
  for (let most = all; most > 0; most = Math.floor(most / 2)) {
    try {
      const text = packed(most);
      for (const storage of storages) window[storage].setItem(KEY, text);
      if (storages.includes("localStorage")) shared = text;
      return warn(most === all ? "" : `The browser is short of room, so a reload would keep only ${most - 1} steps to undo.`);
    } catch {
      continue;
    }
  }
  warn("The browser cannot store this much, so a reload would lose it.");
}

let storeTimer;

function storeNow() {
  adoptOtherTabs();
  write(["sessionStorage", "localStorage"]);
  clearTimeout(storeTimer);
  storeTimer = undefined;
  dispatchEvent(new Event("stored"));
}

/** Call it after each change. */
function store() {
  storeTimer ??= setTimeout(storeNow, STORE_DELAY);
}

/** A setting is no work, so changing one must not put this tab's steps in the place of another's. */
function storeSettings() {
  if (read("localStorage") === shared) store();
  else write(["sessionStorage"]);
}

/** A tab in which nothing has changed leaves the other tabs' work as it is. */
function storeIfChanged() {
  if (storeTimer !== undefined) storeNow();
}

// Firefox does not always store from `pagehide`, and a phone may send only the last of these.
for (const name of ["beforeunload", "pagehide", "visibilitychange"]) addEventListener(name, storeIfChanged);

// From here on a reload finds this tab's work, whatever the other tabs store.
write(["sessionStorage"]);
