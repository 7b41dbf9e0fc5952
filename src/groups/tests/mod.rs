mod labels;
mod rasters;
mod volumes;

use super::*;
use crate::testing::{check, edge_pairs, grids, on_every_backend, random_grid};
use crate::{AnyGrid, Kind};
use crate::{Edge, Neighbours};
use proptest::prelude::*;

/// A flood fill from each cell in reading order.
fn naive(grid: &Grid<u8>, grouping: &Grouping) -> (Grid<u32>, Vec<Group>) {
    let (rows, cols) = (grid.rows(), grid.cols());
    let is_member = |place| grouping.listed.contains(&grid[place]) == grouping.listed_are_members;
    let like = |(row, col): (usize, usize), (down, right): (i64, i64)| {
        let other = (
            grouping.edges.rows.resolve(row as i64 + down, rows)?,
            grouping.edges.cols.resolve(col as i64 + right, cols)?,
        );
        (is_member(other) && (grouping.together || grid[other] == grid[(row, col)]))
            .then_some(other)
    };
    let offsets = [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)];
    let touching = &offsets[..if grouping.neighbours.axes() == 2 { 8 } else { 4 }];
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
            cell: grid[first].into(),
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

fn grouping() -> impl Strategy<Value = Grouping> {
    let members = proptest::sample::select(vec![
        Grouping::of_all_but(b"."),
        Grouping::of(b"ab"),
        Grouping::of(&[0]),
        Grouping::of_all_but(b""),
    ]);
    (members, any::<bool>(), any::<bool>(), edge_pairs()).prop_map(
        |(grouping, together, eight, edge)| {
            let neighbours = if eight { Neighbours::Eight } else { Neighbours::Four };
            grouping.together(together).connect(neighbours).edges(edge)
        },
    )
}

fn assert_matches_flood_fill((grid, grouping): (Grid<u8>, Grouping)) {
    let (labels, list) = naive(&grid, &grouping);
    on_every_backend(|| {
        let groups = Groups::new(grid.view(), &grouping).unwrap();
        assert_eq!(groups.labels(), labels);
        assert_eq!(groups.list(), list);
    });
}

#[test]
fn matches_a_flood_fill_on_two_values() {
    check((grids(b".a"), grouping()), assert_matches_flood_fill);
}

#[test]
fn matches_a_flood_fill_on_many_values() {
    check((grids(b".ab\0"), grouping()), assert_matches_flood_fill);
}

#[test]
fn wide_cells_group_as_bytes_do() {
    fn assert_same<T: Cell + std::fmt::Debug>(
        grid: &Grid<u8>,
        grouping: &Grouping,
        widen: fn(u8) -> T,
    ) {
        let (labels, list) = naive(grid, grouping);
        let Grouping { listed_are_members, together, neighbours, edges, stack, .. } = *grouping;
        let listed = grouping.listed.iter().map(|&value| widen(value)).collect();
        let grouping = Grouping { listed, listed_are_members, together, neighbours, edges, stack };
        on_every_backend(|| {
            let groups = Groups::new(grid.map(|&cell| widen(cell)).view(), &grouping).unwrap();
            assert_eq!(groups.labels(), labels);
            let found = groups.list().iter().map(|group| (group.cell, group.perimeter));
            assert!(
                found
                    .eq(list.iter().map(|group| (widen(group.cell as u8).into(), group.perimeter)))
            );
        });
    }
    // The values differ only in their highest byte.
    check((grids(b".ab\0"), grouping()), |(grid, grouping)| {
        assert_same(&grid, &grouping, |cell| u16::from(cell) << 8);
        assert_same(&grid, &grouping, |cell| u64::from(cell) << 56);
    });
}

#[test]
fn matches_a_flood_fill_where_groups_wind_far() {
    for (percent, neighbours) in [(41, Neighbours::Four), (59, Neighbours::Eight)] {
        let grid = random_grid(300, 300, b".a", percent, 1);
        assert_matches_flood_fill((grid, Grouping::of(b"a").connect(neighbours)));
    }
}

#[test]
fn groups_meet_across_a_seam_and_across_a_corner() {
    let count = |text: &str, neighbours| {
        let grouping = Grouping::of(b"#").edges(Edge::Wrap.into()).connect(neighbours);
        Groups::new(text.parse::<AnyGrid>().unwrap().characters().unwrap(), &grouping)
            .unwrap()
            .list()
            .len()
    };
    assert_eq!(count("#.#\n...\n#.#", Neighbours::Four), 1);
    assert_eq!(count("#..\n...\n..#", Neighbours::Four), 2);
    assert_eq!(count("#..\n...\n..#", Neighbours::Eight), 1);
}

#[test]
fn labels_do_not_overflow_16_bits() {
    let chessboard = Grid::from_fn(400, 400, |row, col| ((row + col) % 2) as u8);
    let groups = Groups::new(chessboard.view(), &Grouping::of(&[0])).unwrap();
    assert_eq!(groups.labels()[(399, 399)], 80_000);
}

#[test]
fn empty_grids_have_no_groups() {
    for (rows, cols) in [(0, 0), (0, 3), (3, 0)] {
        let groups = Groups::new(
            Grid::<u8>::zeroed(rows, cols).view(),
            &Grouping::of(&[0]).edges(Edge::Wrap.into()),
        )
        .unwrap();
        assert_eq!((groups.largest(), groups.labels().rows()), (None, rows));
    }
}

fn places(labels: &Grid<u32>, label: usize) -> impl Iterator<Item = (usize, usize)> + '_ {
    labels.indexed().filter(move |cell| *cell.1 as usize == label).map(|cell| cell.0)
}

/// Walks over each group on the plane that the torus tiles, and looks for a cell met in two tiles.
fn naive_wraps(labels: &Grid<u32>, count: usize, grouping: &Grouping) -> Vec<Wraps> {
    let of_group = |label: usize| {
        let (mut met, mut wraps) = (labels.map(|_| None), Wraps::default());
        let mut pending =
            Vec::from_iter(places(labels, label).take(1).map(|at| (at.0 as i64, at.1 as i64)));
        while let Some((y, x)) = pending.pop() {
            let place = grouping
                .edges
                .rows
                .resolve(y, labels.rows())
                .zip(grouping.edges.cols.resolve(x, labels.cols()));
            let Some(place) = place.filter(|&place| labels[place] as usize == label) else {
                continue;
            };
            if met[place].is_none() {
                pending.extend(
                    Neighbours::Eight.offsets()[..4 * grouping.neighbours.axes()]
                        .iter()
                        .map(|by| (y + by.0, x + by.1)),
                );
            }
            let first = *met[place].get_or_insert((y, x));
            wraps.vertical |= first.0 != y;
            wraps.horizontal |= first.1 != x;
        }
        wraps
    };
    (1..=count).map(of_group).collect()
}

fn naive_filled(grid: &Grid<u8>, grouping: &Grouping) -> Grid<u8> {
    let others = Grouping::of_all_but(b"ab").together(true).edges(grouping.edges);
    let ((labels, regions), mut filled) = (naive(grid, &others), grid.clone());
    for (label, wraps) in (1..).zip(naive_wraps(&labels, regions.len(), &others)) {
        let at_edge = |place| grid.neighbours(place, Neighbours::Four, grouping.edges).count() < 4;
        let left = |(row, col)| grid[(row, (col + grid.cols() - 1) % grid.cols())];
        let value = places(&labels, label).map(left).find(|cell| b"ab".contains(cell));
        if wraps == Wraps::default() && !places(&labels, label).any(at_edge) {
            for place in places(&labels, label) {
                filled[place] = value.unwrap();
            }
        }
    }
    filled
}

#[test]
fn filters_and_measures_match_their_definitions() {
    let filters = (
        any::<bool>(),
        0..4u64,
        proptest::option::of(1..30u64),
        any::<bool>(),
        proptest::option::of(0..4usize),
    );
    let grids = prop_oneof![grids(b".a"), grids(b".abc")];
    check(
        (grids, grouping(), filters),
        |(grid, grouping, (fill_holes, min_size, max_size, inner, top))| {
            let edge = grouping.edges;
            let grouping =
                Grouping { listed: b"ab".to_vec(), listed_are_members: true, ..grouping };
            // Holes among values that are apart have a test of their own.
            let fill_holes = fill_holes && (grouping.together || !grid.cells().contains(&b'b'));
            let mut kept = if fill_holes { naive_filled(&grid, &grouping) } else { grid.clone() };
            let (labels, list) = naive(&kept, &grouping);
            let at_edge = |place| grid.neighbours(place, Neighbours::Four, edge).count() < 4;
            let mut chosen = Vec::from_iter(1..=list.len());
            chosen.retain(|&label| {
                (min_size..=max_size.unwrap_or(u64::MAX)).contains(&list[label - 1].size)
            });
            chosen.retain(|&label| !inner || !places(&labels, label).any(at_edge));
            chosen.sort_by_key(|&label| std::cmp::Reverse(list[label - 1].size));
            chosen.truncate(top.unwrap_or(usize::MAX));
            for cell in labels.indexed().filter(|cell| !chosen.contains(&(*cell.1 as usize))) {
                kept[cell.0] = b'.';
            }

            let (labels, list) = naive(&kept, &grouping);
            let value = |(row, col): (usize, usize)| (7 * row + col) as i128 % 23 - 9;
            let values = AnyGrid::of(
                Kind::Signed,
                Grid::from_fn(grid.rows(), grid.cols(), |row, col| value((row, col)) as u16),
            );
            let each = (1..=list.len()).map(|label| Vec::from_iter(places(&labels, label)));
            let (centroids, summaries): (Vec<_>, Vec<_>) = each
                .map(|cells| {
                    let mean = |of: &dyn Fn((usize, usize)) -> i128| {
                        cells.iter().map(|&at| of(at)).sum::<i128>() as f64 / cells.len() as f64
                    };
                    let all = || cells.iter().map(|&at| value(at));
                    let (least, greatest) = (all().min().unwrap(), all().max().unwrap());
                    (
                        [mean(&|at| at.0 as i128), mean(&|at| at.1 as i128)],
                        Summary { sum: all().sum(), mean: mean(&value), least, greatest },
                    )
                })
                .unzip();
            let wraps = naive_wraps(&labels, list.len(), &grouping);

            let any = AnyGrid::of(Kind::Characters, grid);
            let mut query = Query::new()
                .together(grouping.together)
                .connect(grouping.neighbours)
                .edge(edge)
                .fill_holes(fill_holes)
                .min_size(min_size)
                .inner(inner);
            query = query.of("ab").max_size(max_size.unwrap_or(u64::MAX));
            query = query.top(top.map_or(u64::MAX, |top| top as u64));
            on_every_backend(|| {
                let (groups, labelling) = (query.find(&any).unwrap(), query.label(&any).unwrap());
                let facts = |group: &Group| {
                    (group.cell, group.size, group.perimeter, group.top, group.right)
                };
                assert!(groups.list().iter().map(facts).eq(list.iter().map(|g| (
                    g.cell,
                    g.size,
                    g.perimeter,
                    g.top,
                    g.right
                ))));
                let mut reused = labels.map(|_| 9);
                labelling.labels_into(reused.cells_mut()).unwrap();
                assert_eq!((&groups.labels(), &reused), (&labels, &labels));
                assert_eq!(query.keep(&any).unwrap().characters().unwrap(), kept.view());
                assert_eq!((&labelling.centroids(), &labelling.wraps()), (&centroids, &wraps));
                assert_eq!(labelling.summaries(&values).unwrap(), summaries);
            });
        },
    );
}

#[test]
fn where_the_empty_value_forms_groups_another_is_the_blank() {
    let query = Query::new().of('.').top(1);
    let kept = query.keep(&"..x.".parse().unwrap()).unwrap();
    assert_eq!(kept.characters().unwrap().cells(), b"..xx");
}
