mod volumes;

use super::*;
use crate::testing::{check, edge_pairs, grids, notes_of, on_every_backend, random_grid};
use crate::{Grid, Kind};
use proptest::prelude::*;
use proptest::sample::select;
use std::ops::ControlFlow;
use std::sync::Arc;

type Place = (usize, usize);

const NONE: f64 = -1.0;

fn text(grid: &Grid<u8>) -> AnyGrid<'static> {
    AnyGrid::of(Kind::Characters, grid.clone())
}

fn table(lengths: &Lengths, like: &Grid<u8>) -> Grid<f64> {
    Grid::from_fn(like.rows(), like.cols(), |row, col| {
        lengths.get((row, col)).map_or(NONE, f64::from)
    })
}

fn is_near(found: f64, expected: f64) -> bool {
    (found - expected).abs() <= 1e-12 * expected.abs()
}

fn assert_near(found: &Grid<f64>, expected: &Grid<f64>) {
    for (place, &length) in expected.indexed() {
        assert!(is_near(found[place], length), "{place:?}: {} for {length}", found[place]);
    }
}

/// The rules of a search, spelt out.
#[derive(Clone, Debug)]
struct Rules {
    connect: Neighbours,
    edges: Axes<Edge>,
    /// With a size of cell, the metric is geodesic.
    spacing: Option<(f64, f64)>,
    /// Of the digits `0` to `2`. Other cells cost 1.
    costs: Option<[f64; 3]>,
    is_careful: bool,
    is_inclusive: bool,
}

impl Rules {
    fn query(&self) -> Query {
        let mut query = Query::new().start("ST").goal('G').connect(self.connect).edge(self.edges);
        query = query.no_corner_cutting(self.is_careful).inclusive(self.is_inclusive);
        if let Some(spacing) = self.spacing {
            query = query.metric(Metric::Geodesic).spacing(spacing);
        }
        match self.costs {
            Some(costs) => query.cost(Cost::Each((b'0'.into()..).zip(costs).collect())),
            None => query,
        }
    }

    /// `None` for a wall.
    fn cost(&self, cell: u8) -> Option<f64> {
        match (cell, self.costs) {
            (b'#', _) => None,
            (b'0'..=b'2', Some(costs)) => {
                Some(costs[usize::from(cell - b'0')]).filter(|&cost| cost >= 0.0)
            }
            _ => Some(1.0),
        }
    }

    /// Each cell that one step leads to, and what the step costs.
    fn steps(&self, grid: &Grid<u8>, from: Place) -> Vec<(Place, f64)> {
        let open = |down: i64, right: i64| {
            let row = self.edges.rows.resolve(from.0 as i64 + down, grid.rows())?;
            let col = self.edges.cols.resolve(from.1 as i64 + right, grid.cols())?;
            Some(((row, col), self.cost(grid[(row, col)])?))
        };
        let step = |(down, right): (i64, i64)| {
            let (own, (to, cost)) = (open(0, 0)?.1, open(down, right)?);
            let is_diagonal = down != 0 && right != 0;
            let cuts_corner = open(down, 0).and(open(0, right)).is_none();
            if is_diagonal && (self.connect == Neighbours::Four || self.is_careful && cuts_corner) {
                return None;
            }
            let length =
                self.spacing.map(|(high, wide)| (down as f64 * high).hypot(right as f64 * wide));
            Some((to, length.map_or(cost, |length| length * (own + cost) / 2.0)))
        };
        (0..9).filter(|&at| at != 4).map(|at| (at / 3 - 1, at % 3 - 1)).filter_map(step).collect()
    }

    /// Takes every step that shortens a way, until none does.
    fn relax(&self, grid: &Grid<u8>, starts: &[u8]) -> Grid<f64> {
        let mut lengths =
            grid.map(
                |cell| {
                    if starts.contains(cell) { u8::from(self.is_inclusive).into() } else { NONE }
                },
            );
        let mut changed = std::collections::VecDeque::from_iter(
            grid.indexed().map(|cell| cell.0).filter(|&place| lengths[place] != NONE),
        );
        while let Some(from) = changed.pop_front() {
            for (to, cost) in self.steps(grid, from) {
                if lengths[to] == NONE || lengths[from] + cost < lengths[to] {
                    lengths[to] = lengths[from] + cost;
                    changed.push_back(to);
                }
            }
        }
        lengths
    }

    fn assert_every_answer(&self, grid: &Grid<u8>) {
        let (query, any, expected) = (self.query(), text(grid), self.relax(grid, b"ST"));
        assert_near(&table(&query.distances(&any).unwrap(), grid), &expected);
        let agree = |found: Option<Length>, expected: Option<f64>| {
            is_near(found.map_or(NONE, f64::from), expected.unwrap_or(NONE))
        };

        let reached = || {
            expected
                .indexed()
                .filter(|cell| *cell.1 != NONE)
                .map(|(place, &length)| (grid[place], length))
        };
        let open = grid.cells().iter().filter_map(|&cell| self.cost(cell)).count();
        let coverage = query.coverage(&any).unwrap();
        assert_eq!(
            (coverage.reached, coverage.unreached),
            (reached().count(), open - reached().count())
        );
        assert!(agree(coverage.farthest, reached().map(|cell| cell.1).reduce(f64::max)));

        let nearest = reached().filter(|cell| cell.0 == b'G').map(|cell| cell.1).reduce(f64::min);
        assert!(agree(query.nearest_goal(&any).unwrap(), nearest));
        let all = crate::distance::search(&query, &any, Wanted::Everything).unwrap();
        assert_near(&table(&all.lengths, grid), &expected);
        assert!(all.coverage == coverage && agree(all.nearest_goal, nearest));
        for path in [query.path(&any).unwrap(), all.path] {
            let cost = |two: &[Place]| {
                let steps = self.steps(grid, two[0]).into_iter().filter(|step| step.0 == two[1]);
                steps.map(|step| step.1).reduce(f64::min).expect("a step joins them")
            };
            let length =
                path.first().map(|&start| expected[start] + path.windows(2).map(cost).sum::<f64>());
            assert!(agree(length.map(Length::Real), nearest));
            assert!(
                path.is_empty()
                    || b"ST".contains(&grid[path[0]]) && grid[path[path.len() - 1]] == b'G'
            );
        }

        let (owners, alone) = (
            query.nearest_starts(&any).unwrap(),
            [b"S", b"T"].map(|start| self.relax(grid, start)),
        );
        for (place, &length) in expected.indexed() {
            let owner = owners.value(place.0, place.1) as u8;
            assert!(if length == NONE {
                owner == grid[place]
            } else {
                is_near(alone[usize::from(owner - b'S')][place], length)
            });
        }
    }
}

fn plain_rules() -> impl Strategy<Value = Rules> {
    let connects = select(vec![Neighbours::Four, Neighbours::Eight]);
    (connects, edge_pairs()).prop_map(|(connect, edges)| Rules {
        connect,
        edges,
        spacing: None,
        costs: None,
        is_careful: false,
        is_inclusive: false,
    })
}

#[test]
fn breadth_first_search_matches_relaxation() {
    let cells = b"#..................................................STGG";
    check((grids(cells), plain_rules()), |(grid, rules)| rules.assert_every_answer(&grid));
}

#[test]
fn dijkstra_matches_relaxation() {
    let cells = b"#..........000000000000111111111111222222222222STGG";
    let cost = || select(vec![-1.0, 0.0, 0.001, 0.5, 1.0, 2.0, 9.0, 5000.0, 1e12]);
    let spacings = select(vec![None, None, Some((1.0, 1.0)), Some((30.0, 0.7))]);
    let costs = proptest::option::weighted(0.8, [cost(), cost(), cost()]);
    check(
        (grids(cells), plain_rules(), spacings, costs, any::<[bool; 2]>()),
        |(grid, rules, spacing, costs, [is_careful, is_inclusive])| {
            let is_inclusive = is_inclusive && spacing.is_none();
            Rules { spacing, costs, is_careful, is_inclusive, ..rules }.assert_every_answer(&grid)
        },
    );
}

/// Grids with starts from none to all, some high enough to be cut into bands.
fn masks(cells: &'static [u8]) -> impl Strategy<Value = Grid<u8>> {
    let sizes =
        select(vec![(1, 1), (1, 70), (2, 2), (70, 1), (3, 200), (9, 64), (5, 129), (40, 17)]);
    (sizes, select(vec![0, 50, 90, 99, 100]), any::<u64>())
        .prop_map(|((rows, cols), percent, seed)| random_grid(rows, cols, cells, percent, seed))
}

#[test]
fn passes_match_relaxation() {
    check((masks(b".ST"), plain_rules()), |(grid, rules)| {
        let expected = Lengths::Steps(rules.relax(&grid, b"ST").map(|&steps| steps as i32));
        on_every_backend(|| assert_eq!(rules.query().distances(&text(&grid)).unwrap(), expected));
    });
}

/// For each cell, the nearest for which `is_target` holds and its distance. A tie goes to the first by column.
fn nearest_by_trying_all(
    grid: &Grid<u8>,
    edges: Axes<Edge>,
    (high, wide): (f64, f64),
    is_target: impl Fn(u8, u8) -> bool,
) -> Grid<(f64, u8)> {
    let gap = |one: usize, other: usize, edge: Edge, side: usize| {
        let gap = one.abs_diff(other);
        (if edge == Edge::Wrap { gap.min(side - gap) } else { gap }) as f64
    };
    Grid::from_fn(grid.rows(), grid.cols(), |row, col| {
        let (mut least, mut nearest) = (f64::INFINITY, grid[(row, col)]);
        for at in 0..grid.cells().len() {
            let other = (at % grid.rows(), at / grid.rows());
            if is_target(grid[(row, col)], grid[other]) {
                let down = gap(row, other.0, edges.rows, grid.rows()) * high;
                let across = gap(col, other.1, edges.cols, grid.cols()) * wide;
                if down * down + across * across < least {
                    (least, nearest) = (down * down + across * across, grid[other]);
                }
            }
        }
        (if least.is_finite() { least.sqrt() } else { NONE }, nearest)
    })
}

fn spacings() -> impl Strategy<Value = (f64, f64)> {
    select(vec![(1.0, 1.0), (30.0, 30.0), (3.0, 0.5), (0.25, 2.0)])
}

#[test]
fn straight_lines_match_trying_every_start() {
    check((masks(b"#ST"), edge_pairs(), spacings()), |(grid, edges, spacing)| {
        let expected = nearest_by_trying_all(&grid, edges, spacing, |_, other| other != b'#');
        let query = Query::new().start("ST").metric(Metric::Euclidean).edge(edges).spacing(spacing);
        let (any, lengths) = (text(&grid), expected.map(|cell| cell.0));
        on_every_backend(|| assert_near(&table(&query.distances(&any).unwrap(), &grid), &lengths));

        let single = table(&query.clone().single_precision(true).distances(&any).unwrap(), &grid);
        assert!(
            lengths
                .indexed()
                .all(|(place, length)| (single[place] - length).abs() <= 2e-7 * length.abs())
        );
        if edges.is_bounded() {
            assert_eq!(query.nearest_starts(&any).unwrap(), text(&expected.map(|cell| cell.1)));
        } else {
            let owners = query.nearest_starts(&any).unwrap();
            let alone = [b'S', b'T'].map(|start| {
                nearest_by_trying_all(&grid, edges, spacing, |_, other| other == start)
            });
            for (place, &length) in lengths.indexed().filter(|cell| *cell.1 != NONE) {
                assert_eq!(
                    alone[owners.value(place.0, place.1) as usize - usize::from(b'S')][place].0,
                    length
                );
            }
        }
    });
}

#[test]
fn inside_matches_trying_every_other_value() {
    check((masks(b"a.bc"), edge_pairs(), spacings()), |(grid, edges, spacing)| {
        let expected =
            nearest_by_trying_all(&grid, edges, spacing, |own, other| own == b'.' || own != other);
        let query =
            Query::new().inside(true).metric(Metric::Euclidean).edge(edges).spacing(spacing);
        on_every_backend(|| {
            assert_near(
                &table(&query.distances(&text(&grid)).unwrap(), &grid),
                &expected.map(|cell| cell.0),
            )
        });
    });
}

#[test]
fn squares_past_32_bits_stay_exact() {
    let grid = AnyGrid::of(Kind::Unsigned, Grid::<u8>::zeroed(2, 70_000));
    let lengths = Query::new().start_at((0, 0)).metric(Metric::Euclidean).distances(&grid).unwrap();
    assert_eq!(lengths.get((1, 69_999)), Some(Length::Real((69_999f64.powi(2) + 1.0).sqrt())));
}

#[test]
fn whole_costs_stay_exact_or_are_refused() {
    let query = Query::new().start_at((0, 0)).goal_at((-1, -1)).cost(Cost::Own);
    let sum = |costs: &str| query.nearest_goal(&costs.parse().unwrap());
    assert_eq!(sum("[[5, 9007199254740992, 1]]").unwrap(), Some(Length::Whole((1 << 53) + 1)));
    assert!(sum("[[5, 9000000000000000000, 9000000000000000000]]").is_err());
}

#[test]
fn a_cost_that_is_no_length_is_a_wall() {
    let grid: AnyGrid = "S.G".parse().unwrap();
    for (cost, expected) in [
        (0.5, Some(Length::Real(1.5))),
        (-0.0, Some(Length::Real(1.0))),
        (-0.5, None),
        (f64::NAN, None),
        (f64::INFINITY, None),
    ] {
        let costs =
            AnyGrid::new(1, 3, Kind::Float, [7.0, cost, 1.0].map(f64::to_bits).to_vec()).unwrap();
        let query = Query::new().start('S').goal('G').cost(Cost::Grid(Arc::new(costs)));
        assert_eq!(query.nearest_goal(&grid).unwrap(), expected, "{cost}");
    }
}

#[test]
fn the_usual_wall_may_be_a_start_or_a_goal() {
    let grid: AnyGrid = "#.S#".parse().unwrap();
    let steps = Lengths::Steps(Grid::new(1, 4, vec![0, 1, 1, 0]).unwrap());
    assert_eq!(Query::new().start('#').distances(&grid).unwrap(), steps);
    let query = Query::new().start('S').goal('#');
    assert_eq!(query.nearest_goal(&grid).unwrap(), Some(Length::Whole(1)));
    assert!(query.wall('#').coverage(&grid).is_err());
}

#[test]
fn a_missing_start_is_noted_and_one_outside_is_refused() {
    let grid: AnyGrid = "#.".parse().unwrap();
    let query = Query::new().start('S').start_at((0, 0));
    assert_eq!(notes_of(|notes| query.clone().watch(notes).coverage(&grid)).len(), 2);
    assert!(
        query.start_at((1, 0)).coverage(&grid).is_err() && Query::new().coverage(&grid).is_err()
    );
}

#[test]
fn the_watcher_can_stop_a_search() {
    let grid = AnyGrid::of(Kind::Unsigned, Grid::<u8>::zeroed(1100, 1100));
    let once_under_way =
        |done| if done > 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    let query = Query::new().start_at((0, 0)).goal_at((-1, -1)).watch(once_under_way);
    assert!(
        query.nearest_goal(&grid).is_err_and(|error| error.kind() == crate::ErrorKind::Stopped)
    );
    assert!(
        query
            .cost(Cost::Own)
            .coverage(&grid)
            .is_err_and(|error| error.kind() == crate::ErrorKind::Stopped)
    );
}

fn to_goal(query: Query, grid: &str) -> Result<Option<f64>> {
    Ok(query.nearest_goal(&grid.parse()?)?.map(f64::from))
}

#[test]
fn a_start_or_goal_without_a_cost_costs_what_the_floor_does() {
    let costs = |floor| Cost::Each(vec![(b'#'.into(), 1.0), (b'.'.into(), floor)]);
    let by_value = Query::new().start('S').goal('G').inclusive(true);
    let by_place = Query::new().start_at((0, 0)).goal_at((0, -1)).inclusive(true);
    for query in [by_value, by_place] {
        assert_eq!(to_goal(query.clone().cost(costs(0.0)), "S.#.G").unwrap(), Some(1.0));
        assert_eq!(to_goal(query.clone().cost(costs(2.5)), "S.#.G").unwrap(), Some(11.0));
        assert_eq!(to_goal(query.cost(costs(-1.0)), "S#G").unwrap(), Some(3.0));
    }
}

#[test]
fn own_costs_need_a_digit_in_every_open_cell_but_the_starts() {
    let query = Query::new().start('S').goal('G');
    let refusal = to_goal(query.clone().cost(Cost::Own), "S23#G").unwrap_err().to_string();
    assert!(refusal.contains("column 4: `G` is no digit"), "{refusal}");
    let listed = Cost::OwnExcept(vec![(b'G'.into(), 0.0), (b'3'.into(), 30.0)]);
    assert_eq!(to_goal(query.cost(listed), "S23G#").unwrap(), Some(32.0));

    let query = Query::new().start_at((0, 0)).goal_at((0, -1));
    let listed = |cost| query.clone().cost(Cost::OwnExcept(vec![(-7, cost), (1 << 40, 9.0)]));
    assert_eq!(to_goal(listed(0.5), "[[1, -7, 20]]").unwrap(), Some(20.5));
    assert!(to_goal(listed(1e16), "[[1, -7, 20]]").is_err());
}

#[test]
fn a_start_is_open_to_places_though_it_looks_like_a_wall() {
    let query = Query::new().start('#').goal_at((0, 2));
    assert_eq!(to_goal(query.clone(), "#.#").unwrap(), Some(0.0));
    assert!(notes_of(|notes| to_goal(query.watch(notes), "#.#")).is_empty());
}

#[test]
fn cells_that_differ_must_matter_unless_there_are_said_to_be_no_walls() {
    let query = Query::new().start_at((0, 0)).goal_at((0, 2));
    for maze in ["[[0, 1, 0], [0, 0, 0]]", "010\n000\n", "0,7,0\n0,0,0\n", ".@.\n..T\n"] {
        assert!(to_goal(query.clone(), maze).is_err(), "{maze}");
        assert!(to_goal(query.clone().metric(Metric::Geodesic), maze).is_err(), "{maze}");
        assert_eq!(to_goal(query.clone().wall(""), maze).unwrap(), Some(2.0));
        assert_eq!(to_goal(query.clone().metric(Metric::Euclidean), maze).unwrap(), Some(2.0));
    }
    for open in ["[[5, 5, 5]]", "S.G", "[[0, 1, 0], [0, 0, null]]"] {
        assert_eq!(to_goal(query.clone(), open).unwrap(), Some(2.0));
    }
}
