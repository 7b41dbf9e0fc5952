/* global byId, element, signed, drawSpread */
/* exported showBench */

const share = ({ score, blocks }) => (100 * score) / Math.max(1, blocks);

const change = ({ score, baseline }) => (baseline === null ? null : score - baseline);

/** Each column's heading, the value that sorts it, and the text that shows it. */
function columnsOf(boards) {
  const baseline = [
    ["Baseline", (board) => board.baseline, (board) => board.baseline ?? ""],
    ["Change", change, (board) => (board.baseline === null ? "" : signed(change(board)))],
  ];
  return [
    [boards[0].name === null ? "Seed" : "Board", (board) => BigInt(board.seed), (board) => board.name ?? board.seed],
    ["Score", (board) => board.score, (board) => (board.failure ? "0 (failed)" : board.score)],
    ...(boards.some((board) => board.baseline !== null) ? baseline : []),
    ["Share", share, (board) => `${share(board).toFixed(1)}%`],
    ["Seconds", (board) => board.seconds, (board) => board.seconds.toFixed(2)],
  ];
}

function showBench({ table: boards, lines, notes }, open) {
  const columns = columnsOf(boards);
  const leading = ["verdict", "change"].flatMap((name) => lines.filter(([own]) => own === name));
  const terms = (lines) => lines.flatMap(([name, value]) => [element("dt", name), element("dd", value)]);
  byId("verdict").append(...terms(leading));
  byId("report").append(...terms(lines.filter((line) => !leading.includes(line))));
  byId("bench-notes").textContent = notes.map((note) => `Note: ${note}.`).join(" ");
  byId("name").hidden = byId("scroll").hidden = byId("bench").hidden = false;
  drawSpread(byId("spread"), boards.map((board) => board.score));

  const rows = boards.map((board, index) => {
    const row = element("tr", { tabIndex: 0 }, ...columns.map(([, , text]) => element("td", text(board))));
    row.onclick = () => {
      if (row.ariaCurrent) return;
      for (const other of rows) other.row.ariaCurrent = other.row === row ? "true" : null;
      open(index);
    };
    // Space then goes on to play it.
    row.addEventListener("keydown", ({ key }) => (key === "Enter" || key === " ") && row.click());
    return { board, row };
  });
  const headings = columns.map(([name, value]) => {
    const heading = element("th", element("button", name));
    heading.addEventListener("click", () => {
      const way = heading.ariaSort === "ascending" ? -1 : 1;
      for (const other of headings) other.ariaSort = null;
      heading.ariaSort = way > 0 ? "ascending" : "descending";
      const lacks = ({ board }) => value(board) === null;
      rows.sort((a, b) => lacks(a) - lacks(b) || way * Number(value(a.board) - value(b.board)));
      for (const { row } of rows) byId("boards").append(row);
      byId("scroll").scrollTop = 0;
    });
    return heading;
  });
  byId("headings").append(...headings);
  // Beside a baseline, the largest loss comes first.
  headings[Math.max(0, columns.findIndex(([name]) => name === "Change"))].click();
  rows[0].row.click();
}
