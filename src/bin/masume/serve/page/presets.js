/* exported OPERATIONS, LABELS */

/** The labels that are not simply their flags' names. */
const LABELS = {
  connect: "Neighbours",
  each: "Several grids",
  from: "Form",
  json: "JSON",
  "no-self": "Leave out the cell",
  to: "Result's form",
  where: "Only numbers",
};

/**
 * What the page adds to each command. Its functions get the options that the user chose. `cells` gives
 * what those name as `marks` and as `empty`, for the pen. `presets` also gets what the server said of the
 * grid, and a preset is `false` where it would get in the way of either.
 */
const OPERATIONS = {
  count: {
    title: "Count",
    example: "#.....#...\n..#.......\n.##....#..\n.......##.\n#...#.....\n....#....#\n",
    cells: (chosen) => ({ marks: chosen.mark ?? "#" }),
  },
  bomber: {
    title: "Bomberman",
    example: ".........\n..O......\n......O..\n.........\nO...O....\n........O\n",
    presets: (_, grid) => ({ seconds: !grid.has_seconds && "3" }),
    cells: () => ({ marks: "O" }),
  },
  life: {
    title: "Life",
    example: ".#..........\n..#.........\n###.........\n............\n............\n............\n.........#..\n.........#..\n.........#..\n",
    presets: (chosen) => ({ steps: !chosen.cycle && "12" }),
    cells: (chosen) => ({ marks: chosen.states?.[1] ?? chosen.mark, empty: chosen.states?.[0] }),
  },
  groups: {
    title: "Groups",
    example: "##....###...\n#.....#.#..#\n..##..###..#\n.###........\n..#...#..##.\n.....##..##.\n#...........\n",
    cells: (chosen) => ({ marks: chosen.of, empty: chosen.empty }),
  },
  distance: {
    title: "Distance",
    example: "S..#........\n.#.#.####.#.\n.#...#....#.\n.#####.####.\n.....#.#....\n####.#.#.###\n.......#...G\n",
    presets: (chosen, grid) => {
      const unless = (cell, ...flags) => (grid.characters ?? cell).includes(cell) && !flags.some((flag) => chosen[flag]) && cell;
      return {
        start: unless("S", "start-at", "start-xy", "inside"),
        goal: unless("G", "goal-at", "goal-xy", "inside", "farthest", "reached", "nearest"),
      };
    },
    cells: (chosen) => ({ marks: chosen.wall ?? "#" }),
  },
  fall: {
    title: "Fall",
    example: "a.b..c.a\n.a.b.c..\nb..--..c\n..a...b.\n.c...-..\n........\n",
    cells: (chosen) => ({ empty: chosen.empty }),
  },
};
