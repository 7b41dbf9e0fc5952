use crate::groups::{Grouping, Labelling, Measure, Query, measure};
use crate::testing::{
    Volume, check, edges, neighbours, offsets, on_every_backend, random_grid, volumes,
};
use crate::{AnyGrid, Kind, Neighbours};
use proptest::prelude::*;

/// The cells of a group, and whether it goes right round each axis.
struct Flooded {
    cells: Vec<usize>,
    wraps: [bool; 3],
}

/// The groups in reading order. `joins` is asked of two cells' values, or of one twice.
fn flood(volume: &Volume, steps: &[[i64; 3]], joins: impl Fn(u8, u8) -> bool) -> Vec<Flooded> {
    let mut unrolled = vec![None::<[i64; 3]>; volume.cells.len()];
    let mut groups = Vec::new();
    for (first, &value) in volume.cells.iter().enumerate() {
        if unrolled[first].is_some() || !joins(value, value) {
            continue;
        }
        let mut group = Flooded { cells: Vec::new(), wraps: [false; 3] };
        let mut pending = vec![(first, [0i64; 3])];
        while let Some((at, place)) = pending.pop() {
            if let Some(known) = unrolled[at].replace(place) {
                group.wraps = [0, 1, 2].map(|axis| group.wraps[axis] || known[axis] != place[axis]);
                unrolled[at] = Some(known);
                continue;
            }
            group.cells.push(at);
            for step in steps {
                let next = volume.moved(at, *step).filter(|&to| joins(value, volume.cells[to]));
                pending.extend(next.map(|to| (to, [0, 1, 2].map(|axis| place[axis] + step[axis]))));
            }
        }
        groups.push(group);
    }
    groups
}

fn faces() -> Vec<[i64; 3]> {
    Vec::from_iter(
        offsets([1; 3]).into_iter().filter(|by| by.iter().map(|it| it.abs()).sum::<i64>() == 1),
    )
}

fn is_enclosed(volume: &Volume, group: &Flooded) -> bool {
    group.cells.iter().all(|&at| faces().into_iter().all(|by| volume.moved(at, by).is_some()))
}

#[test]
fn labels_and_measures_match_a_flood_fill() {
    check(
        (volumes(&[0, 1, 1, 2]), neighbours(), any::<bool>()),
        |(volume, (connect, steps), together)| {
            let expected = flood(&volume, &steps, |a, b| b != 0 && (together || a == b));
            let mut labels = vec![0; volume.cells.len()];
            for (label, group) in (1..).zip(&expected) {
                for &at in &group.cells {
                    labels[at] = label;
                }
            }
            let query = Query::new().connect(connect).together(together).edge(volume.edges());
            let grid = volume.grid();
            on_every_backend(|| assert_eq!(query.label(&grid).unwrap().labels().cells(), labels));

            let groups = query.find(&grid).unwrap();
            let wanted = [Measure::Centroid, Measure::Wraps, Measure::Mass];
            let found = groups.labelling().measures(&wanted, Some(&grid)).unwrap();
            let layers = groups.labelling().layer_ranges();
            for (index, (group, flooded)) in groups.list().iter().zip(&expected).enumerate() {
                let cells = || flooded.cells.iter().copied();
                let is_open =
                    |at: usize, by| volume.moved(at, by).is_none_or(|to| labels[to] != labels[at]);
                let surface =
                    cells().map(|at| faces().into_iter().filter(|&by| is_open(at, by)).count());
                assert_eq!(
                    (group.size, group.perimeter),
                    (cells().count() as u64, surface.sum::<usize>() as u64)
                );

                let along = |axis: usize| {
                    cells().map(|at| volume.place(at)).map(move |place| place[axis] as u32)
                };
                let ranges =
                    [0, 1, 2].map(|axis| [along(axis).min().unwrap(), along(axis).max().unwrap()]);
                assert_eq!(
                    [layers[index], [group.top, group.bottom], [group.left, group.right]],
                    ranges
                );

                let mean = |weight: &dyn Fn(usize) -> f64| {
                    let moment = |axis: usize| {
                        cells().map(|at| weight(at) * volume.place(at)[axis] as f64).sum::<f64>()
                    };
                    [0, 1, 2].map(|axis| moment(axis) / cells().map(weight).sum::<f64>())
                };
                let [row, col] = found.centroids.as_ref().unwrap()[index];
                assert_eq!(
                    [found.centroid_layers.as_ref().unwrap()[index], row, col],
                    mean(&|_| 1.0)
                );
                assert_eq!(
                    found.centres_of_mass.as_ref().unwrap()[index],
                    mean(&|at| volume.cells[at].into())
                );

                let wraps = found.wraps.as_ref().unwrap()[index];
                let round_layers = found.wraps_layers.as_ref().unwrap()[index];
                assert_eq!([round_layers, wraps.vertical, wraps.horizontal], flooded.wraps);
            }
            let inner = expected.iter().filter(|group| is_enclosed(&volume, group));
            assert_eq!(query.inner(true).label(&grid).unwrap().count(), inner.count());
        },
    );
}

#[test]
fn holes_match_a_flood_fill() {
    check(volumes(&[7, 0]), |volume| {
        let mut filled = volume.clone();
        for region in flood(&volume, &faces(), |_, value| value == 0) {
            if is_enclosed(&volume, &region) && region.wraps == [false; 3] {
                for &at in &region.cells {
                    filled.cells[at] = 7;
                }
            }
        }
        // With one value, its innermost enclosure is the hole.
        for by_value in [false, true] {
            let query = Query::new().fill_holes(true).by_value(by_value).edge(volume.edges());
            assert_eq!(query.keep(&volume.grid()).unwrap(), filled.grid());
        }
    });
}

#[test]
fn a_slanted_rod_has_one_long_axis() {
    let cells = Vec::from_iter((0..125).map(|at| u8::from(at % 31 == 0)));
    let rod = AnyGrid::new(25, 5, Kind::Unsigned, cells).unwrap().with_layers(5, 5).unwrap();
    let axes = Query::new().by_value(true).label(&rod).unwrap().ellipses()[0];
    // Each coordinate has the variance 2.
    assert!((axes.major - (20.0f64 * 6.0).sqrt()).abs() < 1e-9 && axes.minor < 1e-6, "{axes:?}");
}

#[test]
fn a_turned_grid_measures_as_one_in_reading_order() {
    let sides = prop_oneof![[1..2usize, 7..30, 1..3], [2..6usize, 4..9, 1..3]];
    check(
        (sides, [edges(), edges(), edges()], 1..=3usize, any::<(bool, u64)>()),
        |(sides, edges, axes, (together, seed))| {
            let [layers, rows, cols] = sides;
            let grid = random_grid(layers * rows, cols, b".ab", 30, seed);
            let neighbours =
                [Neighbours::Six, Neighbours::Eighteen, Neighbours::TwentySix][axes - 1];
            let grouping = Grouping::of(b"ab")
                .together(together)
                .connect(neighbours)
                .edges(<(_, _, _)>::from(edges).into());
            let grouping = Grouping { stack: (layers > 1).then_some([layers, rows]), ..grouping };
            let values = AnyGrid::of(
                Kind::Unsigned,
                random_grid(layers * rows, cols, &[1, 5, 9], 30, !seed),
            );
            let values = match grouping.stack {
                Some(_) => values.with_layers(layers, rows).unwrap(),
                None => values,
            };
            let describe = |mut labelling: Labelling| {
                labelling.meaning.frame = values.frame().clone();
                labelling.retain(|group| group % 3 != 1);
                let grids = (labelling.labels(), labelling.kept(grid.view(), 0));
                let boxes = (measure(grid.view(), &labelling, u64::from), labelling.layer_ranges());
                let outlines =
                    (labelling.outlines([1.0, 2.0, 4.0]), labelling.crofton_perimeters());
                let places =
                    (labelling.moments([1, 2, 3]), labelling.centroids(), labelling.wrapped_axes());
                let lengths = Vec::from_iter(
                    labelling
                        .ellipses_with([1.0, 2.0, 4.0])
                        .iter()
                        .map(|it| (1e6 * it.major).round()),
                );
                (
                    grids,
                    boxes,
                    outlines,
                    places,
                    lengths,
                    labelling.at_edge(),
                    labelling.summaries(&values).unwrap(),
                )
            };
            let turned = Labelling::new(grid.view(), &grouping).unwrap();
            assert!(!turned.turn.is_none() || grid.cells().len() < 13);
            assert_eq!(
                describe(turned),
                describe(Labelling::turned_if(false, grid.view(), &grouping).unwrap())
            );
        },
    );
}
