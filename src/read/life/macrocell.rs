//! Golly's macrocell files, which list the distinct squares of a quadtree.

use super::runs::note_state;
use crate::life::Pattern;
use crate::life::pattern::Placing;
use crate::life::seed::Seed;
use crate::life::sparse::{HIGHEST_LEVEL, Macrocell, Square};
use crate::lines::Lines;
use crate::{Result, alloc};
use std::io::Read;

/// Eight rows of `.` and `*`, each ended by `$`. What is left out is dead.
fn parse_leaf(text: &str) -> Option<Square> {
    let mut rows = [0; 8];
    for (row, cells) in text.split_terminator('$').enumerate() {
        let bits = rows.get_mut(row).filter(|_| cells.len() <= 8)?;
        for (col, cell) in cells.chars().enumerate() {
            *bits |= (".*".find(cell)? as u8) << col;
        }
    }
    Some(Square::Bits(rows))
}

/// A level and four numbers: states on level 1, and otherwise earlier squares of the level below.
fn parse_node(text: &str, earlier: &[Square]) -> Option<Square> {
    let mut numbers = text.split_ascii_whitespace().map(|word| word.parse::<u32>().ok());
    let level =
        u8::try_from(numbers.next()??).ok().filter(|level| (1..=HIGHEST_LEVEL).contains(level))?;
    let children = [numbers.next()??, numbers.next()??, numbers.next()??, numbers.next()??];
    let is_child = |&child: &u32| match level {
        1 => child < 256,
        _ => {
            child == 0
                || earlier.get(child as usize - 1).is_some_and(|child| child.level() + 1 == level)
        }
    };
    let square = if level == 1 {
        Square::States(children.map(|state| state as u8))
    } else {
        Square::Node(level, children)
    };
    (numbers.next().is_none() && children.iter().all(is_child)).then_some(square)
}

pub(super) fn read(mut lines: Lines<impl Read>, mut pattern: Pattern) -> Result<Pattern> {
    let mut squares = Vec::new();
    // Whether each square is a child of a later one.
    let mut is_used = vec![true];
    let mut has_frames = false;
    let mut has_text = false;
    while let Some(line) = lines.next_with_text()? {
        let (bytes, text) = (line.text.trim_ascii_end(), String::from_utf8_lossy(line.trimmed()));
        has_text = true;
        let square = match text.split_once([' ', '\t']).unwrap_or((&text, "")) {
            ("#R", rule) => {
                pattern.state_rule(line.number, bytes, rule);
                continue;
            }
            ("#G", generation) => {
                let error = || line.fault(0, "this generation cannot be read", "write it like `#G 10`, below 2^100");
                pattern.generation = super::parse_generation(generation.trim()).ok_or_else(error)?;
                continue;
            }
            (word, _) if word.starts_with(['#', '[']) => {
                has_frames |= word == "#FRAMES";
                continue;
            }
            _ if text.starts_with(['.', '*', '$']) => parse_leaf(&text).ok_or_else(|| {
                line.fault(0, "this is not a leaf", "give up to 8 rows of up to 8 `.` and `*`, each ended by `$`")
            })?,
            _ => parse_node(&text, &squares).ok_or_else(|| {
                let fix = format!("give a level up to {HIGHEST_LEVEL}, and four earlier squares of the level below");
                line.fault(0, "this is not a node", fix)
            })?,
        };
        match square {
            Square::States(states) => {
                let state = states.into_iter().fold(0, u8::max);
                note_state(&mut pattern.highest, state, line.number, bytes, 0);
            }
            Square::Node(_, children) => {
                for child in children {
                    is_used[child as usize] = true;
                }
            }
            Square::Bits(_) => {}
        }
        alloc::push(&mut squares, square);
        alloc::push(&mut is_used, false);
    }
    super::check_not_empty(has_text, "start it with `[M2]`")?;
    // The form has no end marker. In a whole file, every square but the last is some square's child.
    if is_used[..squares.len()].contains(&false) {
        if has_frames {
            let cause = "this is a timeline of several patterns";
            return Err(lines.error_at_end(cause, "save one frame of it from Golly"));
        }
        let cause = "the last square does not hold all the others, so the file may be cut short";
        return Err(lines.error_at_end(cause, "fetch or save it again"));
    }
    let cells = Seed::of_macrocell(Macrocell(squares), pattern.highest.is_none())?;
    pattern.placing = Placing::At((0, 0));
    Ok(pattern.with_cells(cells))
}
