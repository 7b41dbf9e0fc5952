//! Hensel's letters, which tell apart the arrangements of a number of neighbours: `2-a` or `34q`.

use super::compass::{E, MOORE, N, NE, NW, S, SE, SW, W};

/// One arrangement for each letter. The others are its turns and mirror images. Five to seven
/// neighbours take the letter of the three to one that are missing.
const LETTERS: &[(char, &[usize])] = &[
    ('c', &[NW]),
    ('e', &[N]),
    ('c', &[NW, NE]),
    ('e', &[N, W]),
    ('a', &[NW, N]),
    ('i', &[W, E]),
    ('k', &[NW, E]),
    ('n', &[NE, SW]),
    ('c', &[NW, NE, SW]),
    ('e', &[N, W, E]),
    ('a', &[NW, N, W]),
    ('i', &[NW, N, NE]),
    ('k', &[N, E, SW]),
    ('n', &[NW, NE, W]),
    ('j', &[N, NE, W]),
    ('q', &[N, NE, SW]),
    ('r', &[NW, W, E]),
    ('y', &[NW, E, SW]),
    ('c', &[NW, NE, SW, SE]),
    ('e', &[N, W, E, S]),
    ('a', &[NW, N, NE, W]),
    ('i', &[NW, NE, W, E]),
    ('k', &[NW, N, E, SW]),
    ('n', &[NW, N, NE, SW]),
    ('j', &[N, W, E, SW]),
    ('q', &[N, NE, E, SW]),
    ('r', &[NW, N, W, E]),
    ('y', &[NW, NE, E, SW]),
    ('t', &[NW, W, E, SW]),
    ('w', &[N, NE, W, SW]),
    ('z', &[NE, W, E, SW]),
];

/// The letter of each ring of neighbours, whose bits go clockwise. None and all have no letter.
fn letters() -> [Option<char>; 256] {
    let mut letters = [None; 256];
    for &(letter, places) in LETTERS {
        let ring: u8 = (0..8).map(|bit| u8::from(places.contains(&MOORE[bit])) << bit).sum();
        for image in [ring, ring.reverse_bits().rotate_left(1)] {
            for turned in [0, 2, 4, 6].map(|eighths| image.rotate_left(eighths)) {
                letters[usize::from(turned)] = Some(letter);
                if places.len() < 4 {
                    letters[usize::from(!turned)] = Some(letter);
                }
            }
        }
    }
    letters
}

/// Which rings of `neighbours` cells a text such as `2-a34q` names. Only a ring of 8 has letters.
pub fn parse(mut text: &str, neighbours: usize) -> Option<[bool; 256]> {
    let (letters, mut named) = (letters(), [false; 256]);
    while let Some(first) = text.chars().next() {
        let count = first.to_digit(neighbours as u32 + 1)?;
        let end = text[1..].find(|c: char| c.is_ascii_digit()).map_or(text.len(), |at| at + 1);
        let listed = text[1..end].strip_prefix('-').unwrap_or(&text[1..end]);
        let rings = || (0..256).filter(|ring: &usize| ring.count_ones() == count);
        let is_known = |letter| rings().any(|ring| letters[ring] == Some(letter));
        if end > 1 && (neighbours < 8 || listed.is_empty() || !listed.chars().all(is_known)) {
            return None;
        }
        let is_negated = listed.len() + 1 < end || listed.is_empty();
        for ring in rings() {
            named[ring] |=
                letters[ring].is_some_and(|letter| listed.contains(letter)) != is_negated;
        }
        text = &text[end..];
    }
    Some(named)
}
