/* global byId, START, ask, isSame, UNSEEDED, state, store, storeSettings, BlocksScreen, Solver, GridsScreen */

const screens = { blocks: new BlocksScreen(), grids: new GridsScreen() };
new Solver(screens.blocks);
const shown = () => screens[state.settings.screen];

function showMoves() {
  byId("undo").disabled = !shown().steps.canMove(-1);
  byId("redo").disabled = !shown().steps.canMove(1);
}

function showScreen(name) {
  state.settings.screen = name;
  for (const other of Object.keys(screens)) {
    byId(other).hidden = other !== name;
    byId(`to-${other}`).ariaPressed = other === name;
  }
  showMoves();
  shown().refresh();
}

function listen() {
  for (const [name, screen] of Object.entries(screens)) {
    screen.steps.onChange = () => {
      store();
      showMoves();
      screen.refresh();
    };
    byId(`to-${name}`).onclick = () => {
      showScreen(name);
      storeSettings();
    };
  }
  byId("undo").onclick = () => shown().steps.move(-1);
  byId("redo").onclick = () => shown().steps.move(1);
  // Storing may bring in another tab's steps.
  addEventListener("stored", showMoves);
  addEventListener("focusout", () => shown().steps.seal());

  addEventListener("keydown", (event) => {
    const by = { z: event.shiftKey ? 1 : -1, y: 1 }[event.key?.toLowerCase()];
    // A field's own undo would bring back its text, but not the answers that went with it.
    if (!by || !(event.ctrlKey || event.metaKey) || event.altKey || event.target.matches("#seconds, #pen")) return;
    event.preventDefault();
    shown().steps.move(by);
  });

  // Text that is pasted outside any field for text is an answer, or on the other screen a grid.
  addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text");
    if (text && !event.target.matches?.(":read-write")) shown().paste(text);
  });
}

/** The file from the command line is opened once, so that a reload keeps the work on it. */
function openGiven({ file, is_board: isBoard }) {
  state.settings.run = START.run;
  state.settings.screen = isBoard ? "blocks" : "grids";
  if (!isBoard) screens.grids.setText(file);
  else if (!isSame(file, state.blocks.now.board)) screens.blocks.setBoard(file, UNSEEDED);
  store();
}

async function start() {
  for (const field of document.querySelectorAll("textarea, input")) Object.assign(field, { spellcheck: false, autocapitalize: "off", autocomplete: "off" });
  const { board, seed, size } = state.blocks.now;
  if (board === "" && seed !== "") state.blocks.amend({ board: (await ask("generate", { seed, size })).board ?? "" });
  if (START.opened && state.settings.run !== START.run) openGiven(START.opened);
  listen();
  showScreen(state.settings.screen);
}
start();
