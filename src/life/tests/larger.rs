//! Larger than Life, against a table of weights for each neighbourhood.

use super::naive::{Naive, Near, aged, naive};
use super::{after, run};
use crate::life::bounds::Bounds;
use crate::testing::{check, random_grid};
use crate::{Edge, Grid};
use proptest::prelude::*;

/// At radius 3. A smaller radius has the middle of the picture, where the shape allows.
const PICTURES: &[(&str, &str)] = &[
    ("M", "1111111 1111111 1111111 1110111 1111111 1111111 1111111"),
    ("B", "0101010 1010101 0101010 1010101 0101010 1010101 0101010"),
    ("D", "1010101 0101010 1010101 0100010 1010101 0101010 1010101"),
    ("+", "0001000 0001000 0001000 1110111 0001000 0001000 0001000"),
    ("X", "1000001 0100010 0010100 0000000 0010100 0100010 1000001"),
    ("*", "1001001 0101010 0011100 1110111 0011100 0101010 1001001"),
    ("#", "0010100 0010100 1111111 0010100 1111111 0010100 0010100"),
    ("A", "1001000 0101000 0011000 1110111 0001100 0001010 0001001"),
    ("3", "0001000 0001000 0001000 1110000 0000100 0000010 0000001"),
    ("N", "0001000 0011100 0111110 1110111 0111110 0011100 0001000"),
    ("C", "0011100 0111110 1111111 1110111 1111111 0111110 0011100"),
    ("2", "0001000 0111110 0111110 1110111 0111110 0111110 0001000"),
    ("H", "1111000 1111100 1111110 1110111 0111111 0011111 0001111"),
    ("G", "1234321 2468642 369c963 48cgc84 369c963 2468642 1234321"),
];
/// How many of the first pictures allow that.
const NESTED: usize = 9;

/// What follows the `N`, and the weights that it means.
type Kernel = (String, Grid<i64>);

fn pictured(index: usize, radius: usize, has_self: bool) -> Kernel {
    let (letter, picture) = PICTURES[index];
    let radius = if index < NESTED { radius } else { 3 };
    let weights = Grid::from_fn(2 * radius + 1, 2 * radius + 1, |row, col| {
        let digit = char::from(picture.as_bytes()[8 * (row + 3 - radius) + col + 3 - radius]);
        i64::from(digit.to_digit(17).unwrap())
            + i64::from((row, col) == (radius, radius) && has_self)
    });
    (letter.into(), weights)
}

fn custom(radius: usize, has_self: bool, bits: u64) -> Kernel {
    let side = 2 * radius + 1;
    let (len, middle) = (side * side - 1, side * side / 2);
    let weights = Grid::from_fn(side, side, |row, col| match row * side + col {
        at if at == middle => has_self.into(),
        at => (bits >> (len + usize::from(at > middle) - 1 - at) & 1) as i64,
    });
    (format!("@{:01$x}", bits % (1 << len), len / 4), weights)
}

fn weighted(radius: usize, is_wide: bool, seed: u64) -> Kernel {
    let codes: &[u8] = if is_wide { &[0, 1, 2, 0x81, 0x7f, 0xff] } else { &[0, 1, 2, 7, 8, 9, 15] };
    let codes = random_grid(2 * radius + 1, 2 * radius + 1, codes, 70, seed);
    let (digits, sign) = if is_wide { (2, 0x80) } else { (1, 0x8) };
    let text = String::from_iter(codes.cells().iter().map(|code| format!("{code:0digits$x}")));
    let weight =
        |&code: &u8| if i64::from(code) < sign { code.into() } else { sign - i64::from(code) };
    (format!("W{text}"), codes.map(weight))
}

/// `kind` is a picture, or after those the custom neighbourhood and the three weighted ones.
fn rules(kind: impl Strategy<Value = usize>) -> impl Strategy<Value = Naive> {
    let list = || proptest::collection::vec((0..14i64, 0..5i64), 1..4);
    let parts = (kind, 1..4usize, any::<bool>(), 2..5u8, [list(), list()], any::<u64>());
    parts.prop_map(|(kind, radius, is_old, count, mut lists, seed)| {
        let has_self = is_old && seed % 2 == 0;
        let mut terms = vec![0, 1, 0, 0];
        let (mut near, weights) = match kind.checked_sub(PICTURES.len()) {
            None => pictured(kind, radius, has_self),
            Some(0) => custom(radius, has_self, seed),
            Some(more) => weighted(radius, more == 2, seed),
        };
        if kind == KINDS - 1 {
            terms = vec![0, 2, 1, 3];
            near += &",0213"[..=usize::from(count)];
        }
        // Only two states may fill the plane.
        for range in &mut lists[1] {
            range.0 += i64::from(count > 2);
        }
        for list in &mut lists {
            list.truncate(if is_old { 1 } else { 3 });
        }
        let [s, b] = lists.each_ref().map(|list| {
            let word = |&(least, more): &(i64, i64)| match (is_old, more) {
                (true, _) => format!("{least}..{}", least + more),
                (_, 0) => least.to_string(),
                _ => format!("{least}-{}", least + more),
            };
            Vec::from_iter(list.iter().map(word)).join(",")
        });
        let middle = if is_old { format!("M{},", u8::from(has_self)) } else { String::new() };
        let radius = weights.rows() as i64 / 2;
        let text = format!("R{radius},C{count},{middle}S{s},B{b},N{near}");
        let next = move |near: Near<'_>| {
            let term =
                |row, col| terms[usize::from(near(row as i64 - radius, col as i64 - radius))];
            let sum: i64 =
                weights.indexed().map(|((row, col), weight)| weight * term(row, col)).sum();
            let is_in = |list: &[(i64, i64)]| {
                list.iter().any(|&(least, more)| (least..=least + more).contains(&sum))
            };
            aged(near(0, 0), is_in(&lists[1]), is_in(&lists[0]), count)
        };
        Naive { radius, ..Naive::new(text, count, next) }
    })
}

const KINDS: usize = PICTURES.len() + 4;

pub fn larger() -> impl Strategy<Value = Naive> {
    rules(0..KINDS)
}

#[test]
fn each_neighbourhood_matches_its_picture() {
    for kind in 0..KINDS {
        check((rules(Just(kind)), any::<u64>()), |(rule, seed)| {
            let soup = random_grid(8, 9, &rule.states(), [8, 30][seed as usize % 2], seed);
            let torus =
                |row: i64, col: i64| soup[(row.rem_euclid(8) as usize, col.rem_euclid(9) as usize)];
            let bounds = Bounds::finite(8, 9, Edge::Wrap);
            assert_eq!(run(&soup, &rule, bounds, 1), naive(&soup, &rule, torus));
        });
    }
}

#[test]
fn empty_space_may_flash_or_stay_alive() {
    for (small, large) in
        [("B017/S1", "R1,C2,S1,B0-1,7"), ("B0123478/S01234678", "R1,C2,S0-4,6-8,B0-4,7-8")]
    {
        let [small, large] =
            [small, large].map(|rule| after(&format!("x=3,y=3,rule={rule}\nb2o$2o$bo!"), 21));
        assert!(large.is_inverted() && large.extent().is_some());
        assert_eq!(large.extent(), small.extent());
        assert_eq!(large.grid().unwrap(), small.grid().unwrap());
    }
}

#[test]
fn a_lone_cell_weighs_on_itself_in_a_gaussian() {
    for (survival, population) in [("S4", 1), ("S0", 0), ("M1,S5..5", 1), ("M1,S4..4", 0)] {
        let left = after(&format!("x=1,y=1,rule=R1,C2,{survival},B9..9,NG\no!"), 1);
        assert_eq!(left.population().to_u64(), Some(population), "{survival}");
    }
}

#[test]
fn a_wide_kernel_counts_past_16_bits() {
    // The middle of a full square has all of the Gaussian's 17^4.
    let rows = "33o$".repeat(33);
    let left = after(&format!("x=33,y=33,rule=R16,C2,S83521,B,NG\n{rows}!"), 1);
    assert_eq!(left.population().to_u64(), Some(1));
}
