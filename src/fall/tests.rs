use super::Direction::*;
use super::*;
use crate::testing::{check, grids, on_every_backend};
use crate::{Edge, Kind, Neighbours};
use proptest::{collection, sample};

/// Moves blocks one cell at a time until none can move.
fn naive(grid: &mut Grid<u8>, toward: Direction) {
    let (down, right) = match toward {
        Down => (1, 0),
        Up => (-1, 0),
        Left => (0, -1),
        Right => (0, 1),
    };
    let (rows, cols, mut moved) = (grid.rows(), grid.cols(), true);
    while std::mem::take(&mut moved) {
        for (row, col) in (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col))) {
            let next = Edge::Bounded
                .resolve(row as i64 + down, rows)
                .zip(Edge::Bounded.resolve(col as i64 + right, cols));
            if let Some(next) =
                next.filter(|&next| grid[next] == b'.' && !b".-".contains(&grid[(row, col)]))
            {
                (grid[next], grid[(row, col)], moved) = (grid[(row, col)], b'.', true);
            }
        }
    }
}

#[test]
fn matches_single_moves() {
    let directions = collection::vec(sample::select(vec![Down, Up, Left, Right]), 1..5);
    check((grids(b".ab+-"), directions, 0..9u64), |(grid, directions, times)| {
        let mut expected = grid.clone();
        for &toward in (0..times).flat_map(|_| &directions) {
            naive(&mut expected, toward);
        }
        on_every_backend(|| {
            let fall = Fall::new().toward(&directions[..]);
            let landed = fall.rounds(AnyGrid::view(Kind::Characters, &grid), times).unwrap();
            assert_eq!(landed.grid.characters(), Some(expected.view()));
        });
    });
}

#[test]
fn numbers_of_any_width_fall_as_characters_do() {
    let directions = collection::vec(sample::select(vec![Down, Up, Left, Right]), 1..5);
    check((grids(b".ab+-"), directions), |(mut grid, toward)| {
        let number = |&cell: &u8| (i32::from(cell) - i32::from(b'.')) * 1000;
        let numbers =
            |grid: &Grid<u8>| AnyGrid::of(Kind::Signed, grid.map(|cell| number(cell) as u32));
        let fall = Fall::new().toward(&toward[..]).fixed([Value::from(number(&b'-'))]);
        let fallen = fall.apply(numbers(&grid)).unwrap();
        for &toward in &toward {
            naive(&mut grid, toward);
        }
        assert_eq!(fallen, numbers(&grid));
    });
}

#[test]
fn a_cascade_matches_single_moves_and_flood_fills() {
    fn group(grid: &Grid<u8>, first: (usize, usize)) -> Vec<(usize, usize)> {
        let (mut cells, mut done) = (vec![first], 0);
        // No more than the largest `clear` need be found.
        while done < cells.len() && cells.len() < 6 {
            let near = grid.neighbours(cells[done], Neighbours::Four, Edge::Bounded.into());
            cells.extend(Vec::from_iter(
                near.filter(|near| grid[*near] == grid[first] && !cells.contains(near)),
            ));
            done += 1;
        }
        cells
    }
    fn longest_line(grid: &Grid<u8>, (row, col): (usize, usize)) -> usize {
        let reach = |down: isize, right: isize| {
            let at = |step| {
                (row.wrapping_add_signed(step * down), col.wrapping_add_signed(step * right))
            };
            (1..6).take_while(|&step| grid.get(at(step)) == Some(&grid[(row, col)])).count()
        };
        1 + (reach(-1, 0) + reach(1, 0)).max(reach(0, -1) + reach(0, 1))
    }
    let directions = collection::vec(sample::select(vec![Down, Up, Left, Right]), 1..3);
    let cases = (grids(b".abc-"), directions, 1..6usize, proptest::bool::ANY, 0..5u64);
    check(cases, |(start, toward, least, lines, times)| {
        let (mut grid, mut chain) = (start.clone(), 0);
        for &toward in (0..times).flat_map(|_| &toward) {
            loop {
                naive(&mut grid, toward);
                let size = |place| {
                    if lines { longest_line(&grid, place) } else { group(&grid, place).len() }
                };
                let vanishes = |place| b"abc".contains(&grid[place]) && size(place) >= least;
                let cleared = Grid::from_fn(grid.rows(), grid.cols(), |row, col| {
                    if vanishes((row, col)) { b'.' } else { grid[(row, col)] }
                });
                if cleared == grid {
                    break;
                }
                (grid, chain) = (cleared, chain + 1);
            }
        }
        let fall = Fall::new().toward(toward).clear(least as u64).lines(lines);
        let found = fall.rounds(AnyGrid::of(Kind::Characters, start), times);
        assert_eq!(found.unwrap(), Landed { grid: AnyGrid::of(Kind::Characters, grid), chain });
    });
}
