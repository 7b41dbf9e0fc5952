/* exported Cells */

/** The numbers that a scene sends as a character each. */
function decode(characters) {
  const numbers = [];
  for (const character of characters) {
    const code = character.codePointAt(0);
    numbers.push(code - (code < 0xe000 ? 0x5d : 0x1000));
  }
  return numbers;
}

/** Names the rows or columns from `first` that a square covers, of `count` in all that start at `origin`. */
function span(noun, first, stride, count, origin) {
  const [from, to] = [first, Math.min(first + stride, count) - 1].map((index) => BigInt(origin) + BigInt(index));
  return to > from ? `${noun}s ${from} to ${to}` : `${noun} ${from}`;
}

/** One frame of a scene: what each square shows. A square is known by its index in reading order. */
class Cells {
  constructor(scene, frame) {
    this.scene = scene;
    this.styles = decode(scene.frames[frame].cells);
    this.corner = scene.frames[frame].corner;
    this.blocks = new Map();
    const tracks = decode(scene.tracks.blocks);
    const fallen = scene.tracks.distances[frame];
    for (let at = 0; at < tracks.length; at += 4) {
      const [col, from, to, group] = tracks.slice(at, at + 4);
      this.blocks.set(Math.min(to, from + fallen) * scene.cols + col, { col, from, to, group });
    }
  }

  styleOf(at) {
    return this.scene.styles[this.styles[at]];
  }

  groupOf(at) {
    return this.scene.grouped && this.styleOf(at)?.glyph ? this.styles[at] : this.blocks.get(at)?.group;
  }

  /** The row and column of a square's first cell. */
  placeOf(at) {
    const { cols, stride } = this.scene;
    return [Math.floor(at / cols) * stride, (at % cols) * stride];
  }

  describe(at) {
    const { stride, size, panels, tracks } = this.scene;
    const [row, col] = this.placeOf(at);
    const panel = panels.length > 0 ? panels.find(([, first, end]) => first < col + stride && col < end) : ["", 0, size[1]];
    if (!panel) return "Between the boards";
    const [name, first, end] = panel;
    const rows = span(name ? `${name} board, row` : "Row", row, stride, size[0], this.corner[0]);
    const cols = span("column", Math.max(0, col - first), Math.min(stride, col + stride - first), end - first, this.corner[1]);
    const block = this.blocks.get(at);
    const track = block ? `, in a group of ${tracks.sizes[block.group]}. It starts in row ${block.from} and lands in row ${block.to}` : "";
    return `${rows}, ${cols}: ${this.styleOf(at).label}${track}`;
  }
}
