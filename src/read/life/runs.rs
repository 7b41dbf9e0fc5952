//! The body of an RLE or MCell file: counts, cells and row ends.

use crate::hint::hint;
use crate::life::geometry::{Area, Run};
use crate::life::pattern::Highest;
use crate::life::run_list::RunList;
use crate::read::alphabet::describe_character;
use crate::{Error, Position, Result};

/// The letters before `A` to `X` that add 24 states each.
pub const RLE_PREFIXES: std::ops::RangeInclusive<u8> = b'p'..=b'y';
pub const MCELL_PREFIXES: std::ops::RangeInclusive<u8> = b'a'..=b'j';

pub fn note_state(highest: &mut Highest, state: u8, number: u64, line: &[u8], at: usize) {
    if state > highest.as_ref().map_or(1, |highest| highest.0) {
        *highest = Some((state, Position::new(number, line, at)));
    }
}

#[derive(Default)]
pub struct Body {
    pub runs: RunList,
    pub highest: Highest,
    /// The box from the origin to the last live row and column.
    pub reach: Area,
    pub is_mcell: bool,
    pub started: bool,
    pub ended: bool,
    row: u64,
    col: u64,
    count: Option<u64>,
    live: u64,
}

impl Body {
    /// Reads a line from byte `from`. At most `max_cells` may be alive.
    pub fn read(&mut self, number: u64, line: &[u8], from: usize, max_cells: u64) -> Result<()> {
        let prefixes = if self.is_mcell { MCELL_PREFIXES } else { RLE_PREFIXES };
        let mut bytes =
            (from..).zip(&line[from..]).filter(|(_, byte)| !byte.is_ascii_whitespace()).peekable();
        while let Some((at, &byte)) = bytes.next() {
            let error = |cause: &str, fix: &str| Error::at(number, line, at, cause, fix);
            let too_far = || {
                let fix = "correct the number";
                error("the pattern is past the limit of 2^64 rows and columns", fix)
            };
            self.started = true;
            if byte.is_ascii_digit() {
                let tens = self.count.unwrap_or(0).checked_mul(10);
                self.count = Some(
                    tens.and_then(|tens| tens.checked_add((byte - b'0').into()))
                        .ok_or_else(too_far)?,
                );
                continue;
            }
            let count = self.count.take();
            let len = count.unwrap_or(1);
            if len == 0 {
                return Err(error("a run has the count 0", "remove the run"));
            }
            let state = match byte {
                _ if prefixes.contains(&byte) => {
                    match bytes.next_if(|(_, letter)| matches!(letter, b'A'..=b'X')) {
                        Some((_, letter)) => (byte - prefixes.start() + 1)
                            .checked_mul(24)
                            .and_then(|base| base.checked_add(letter - b'A' + 1))
                            .ok_or_else(|| {
                                error("this state is past 255", "correct the two letters")
                            })?,
                        None => 1,
                    }
                }
                b'b' | b'.' => 0,
                b'o' => 1,
                b'A'..=b'X' => byte - b'A' + 1,
                b'$' => {
                    (self.row, self.col) = (self.row.checked_add(len).ok_or_else(too_far)?, 0);
                    continue;
                }
                b'!' if count.is_none() => {
                    self.ended = true;
                    break;
                }
                b'!' => {
                    let fix = "put `b`, `o` or `$` after it";
                    return Err(error("a count has nothing to repeat", fix));
                }
                _ => {
                    let cause = format!("{} is not part of RLE", describe_character(&line[at..]));
                    let fix =
                        "use only counts, `b`, `o`, `$` and `!`, or `.` and `A` to `X` for states";
                    return Err(error(&cause, fix));
                }
            };
            let col = self.col;
            self.col = col.checked_add(len).ok_or_else(too_far)?;
            if state > 0 {
                self.live = self.live.saturating_add(len);
                let Some(len) = u32::try_from(len).ok().filter(|_| self.live <= max_cells) else {
                    let cause = "the pattern is larger than the limit on cells";
                    let error = Error::too_many_cells(cause).placed(number, line, at);
                    return Err(error.with_more(hint![", or correct the number"]));
                };
                self.runs.push(Run { row: self.row, col, len, state });
                note_state(&mut self.highest, state, number, line, at);
                (self.reach.rows, self.reach.cols) =
                    (u128::from(self.row) + 1, self.reach.cols.max(self.col.into()));
            }
        }
        Ok(())
    }
}
