use super::*;
use crate::testing::{check, edges, grids, on_every_backend, random_grid};
use proptest::prelude::*;

/// A flood fill from each cell in reading order.
fn naive(grid: &Grid<u8>, options: &Options) -> (Grid<u32>, Vec<Group>) {
    let (rows, cols) = (grid.rows(), grid.cols());
    let is_member = |place| options.listed.contains(&grid[place]) == options.listed_are_members;
    let like = |(row, col): (usize, usize), (down, right): (i64, i64)| {
        let other = (
            options.edge.resolve(row as i64 + down, rows)?,
            options.edge.resolve(col as i64 + right, cols)?,
        );
        (is_member(other) && (options.together || grid[other] == grid[(row, col)])).then_some(other)
    };
    let offsets = [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)];
    let touching = &offsets[..if options.connectivity == Connectivity::Eight { 8 } else { 4 }];
    let (mut labels, mut list) = (grid.map(|_| 0), Vec::new());
    for first in (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col))) {
        if !is_member(first) || labels[first] != 0 {
            continue;
        }
        let (mut cells, mut stack) = (Vec::new(), vec![first]);
        while let Some(place) = stack.pop() {
            if std::mem::replace(&mut labels[place], list.len() as u32 + 1) == 0 {
                cells.push(place);
                stack.extend(touching.iter().filter_map(|&offset| like(place, offset)));
            }
        }
        let open_sides =
            |&place| offsets[..4].iter().filter(|&&by| like(place, by).is_none()).count() as u64;
        let (ys, xs) = (cells.iter().map(|c| c.0 as u32), cells.iter().map(|c| c.1 as u32));
        list.push(Group {
            cell: grid[first],
            size: cells.len() as u64,
            perimeter: cells.iter().map(open_sides).sum(),
            top: ys.clone().min().unwrap(),
            left: xs.clone().min().unwrap(),
            bottom: ys.max().unwrap(),
            right: xs.max().unwrap(),
        });
    }
    (labels, list)
}

fn options() -> impl Strategy<Value = Options> {
    let members = proptest::sample::select(vec![
        Options::of_all_but(b"."),
        Options::of(b"ab"),
        Options::of(&[0]),
        Options::of_all_but(b""),
    ]);
    (members, any::<bool>(), any::<bool>(), edges()).prop_map(|(options, together, eight, edge)| {
        let connectivity = if eight { Connectivity::Eight } else { Connectivity::Four };
        options.together(together).connect(connectivity).edge(edge)
    })
}

fn assert_matches_flood_fill((grid, options): (Grid<u8>, Options)) {
    let (labels, list) = naive(&grid, &options);
    on_every_backend(|| {
        let groups = find(grid.view(), &options).unwrap();
        assert_eq!(groups.labels(), labels);
        assert_eq!(groups.list(), list);
    });
}

#[test]
fn matches_a_flood_fill_on_two_values() {
    check((grids(b".a"), options()), assert_matches_flood_fill);
}

#[test]
fn matches_a_flood_fill_on_many_values() {
    check((grids(b".ab\0"), options()), assert_matches_flood_fill);
}

#[test]
fn wide_cells_group_as_bytes_do() {
    fn assert_same<T: Cell + std::fmt::Debug>(
        grid: &Grid<u8>,
        options: &Options,
        widen: fn(u8) -> T,
    ) {
        let (labels, list) = naive(grid, options);
        let Options { listed_are_members, together, connectivity, edge, .. } = *options;
        let listed = options.listed.iter().map(|&value| widen(value)).collect();
        let options = Options { listed, listed_are_members, together, connectivity, edge };
        on_every_backend(|| {
            let groups = find(grid.map(|&cell| widen(cell)).view(), &options).unwrap();
            assert_eq!(groups.labels(), labels);
            let found = groups.list().iter().map(|group| (group.cell, group.perimeter));
            assert!(found.eq(list.iter().map(|group| (widen(group.cell), group.perimeter))));
        });
    }
    // The values differ only in their highest byte.
    check((grids(b".ab\0"), options()), |(grid, options)| {
        assert_same(&grid, &options, |cell| u16::from(cell) << 8);
        assert_same(&grid, &options, |cell| u64::from(cell) << 56);
    });
}

#[test]
fn matches_a_flood_fill_where_groups_wind_far() {
    for (percent, connectivity) in [(41, Connectivity::Four), (59, Connectivity::Eight)] {
        let grid = random_grid(300, 300, b".a", percent, 1);
        assert_matches_flood_fill((grid, Options::of(b"a").connect(connectivity)));
    }
}

#[test]
fn groups_meet_across_a_seam_and_across_a_corner() {
    let count = |text: &str, connectivity| {
        let options = Options::of(b"#").edge(Edge::Wrap).connect(connectivity);
        find(text.parse::<Grid<u8>>().unwrap().view(), &options).unwrap().list().len()
    };
    assert_eq!(count("#.#\n...\n#.#", Connectivity::Four), 1);
    assert_eq!(count("#..\n...\n..#", Connectivity::Four), 2);
    assert_eq!(count("#..\n...\n..#", Connectivity::Eight), 1);
}

#[test]
fn labels_do_not_overflow_16_bits() {
    let chessboard = Grid::from_fn(400, 400, |row, col| ((row + col) % 2) as u8);
    let groups = find(chessboard.view(), &Options::of(&[0])).unwrap();
    assert_eq!(groups.labels()[(399, 399)], 80_000);
}

#[test]
fn empty_grids_have_no_groups() {
    for (rows, cols) in [(0, 0), (0, 3), (3, 0)] {
        let groups =
            find(Grid::<u8>::zeroed(rows, cols).view(), &Options::of(&[0]).edge(Edge::Wrap))
                .unwrap();
        assert_eq!((groups.largest(), groups.labels().rows()), (None, rows));
    }
}
