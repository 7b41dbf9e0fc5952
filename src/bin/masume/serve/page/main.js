/* global byId, START, ask, state, store, BlocksScreen, Solver, GridsScreen */

const screens = { blocks: new BlocksScreen(), grids: new GridsScreen() };
new Solver(screens.blocks);

function showScreen(shown) {
  state.screen = shown;
  store();
  for (const name of Object.keys(screens)) {
    byId(name).hidden = name !== shown;
    byId(`to-${name}`).ariaPressed = name === shown;
  }
  screens[shown].refresh();
}

for (const name of Object.keys(screens)) byId(`to-${name}`).onclick = () => showScreen(name);
for (const field of document.querySelectorAll("textarea, input")) Object.assign(field, { spellcheck: false, autocapitalize: "off" });

addEventListener("keydown", (event) => {
  // A field of text has its own undo.
  const isTyping = event.target.matches("textarea, input:not([type=checkbox], [type=range])");
  if (isTyping || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
  event.preventDefault();
  screens[state.screen].steps[event.shiftKey ? "redo" : "undo"]();
});

// Text that is pasted outside any field is an answer, or on the other screen a grid.
addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text");
  if (!text || event.target.matches("textarea, input")) return;
  const field = byId(state.screen === "blocks" ? "answer" : "text");
  field.value = text;
  field.oninput();
});

// The file from the command line is opened once, so that a reload keeps the work on it.
if (START.opened && state.run !== START.run) {
  const { text, is_board: isBoard } = START.opened;
  state.screen = isBoard ? "blocks" : "grids";
  if (!isBoard) screens.grids.steps.change({ text });
  else if (text !== state.blocks.board) screens.blocks.openBoard(text);
}
state.run = START.run;

async function start() {
  if (state.blocks.board === "" && state.blocks.seed !== "") state.blocks.board = (await ask("generate", state.blocks)).board ?? "";
  showScreen(state.screen);
}
start();
