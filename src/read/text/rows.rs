//! Checks that rows make one grid, of the size that its size line gives.

use super::ReadOptions;
use super::size::{Size, integers};
use super::style::{Style, indent_of, is_fence};
use crate::Setting;
use crate::error::counted;
use crate::hint::hint;
use crate::{Error, Hint, Result};

pub(crate) const SAME_WIDTH: &str = "give every row the same number of cells";

const SAME_HEIGHT: &str = "give every layer as many rows, with a blank line between layers";

pub(crate) fn ragged(found: usize, expected: u64) -> Error {
    let cause = format!("this row has {}, where {expected} should be", counted(found, "cell"));
    Error::advised(cause, SAME_WIDTH)
}

pub(super) fn shape(rows: u64, cols: u64) -> String {
    format!("{} of {}", counted(rows, "row"), counted(cols, "cell"))
}

#[derive(Clone, Debug)]
pub(crate) struct Rows<S> {
    pub style: S,
    pub size: Option<Size>,
    pub fenced: bool,
    /// The width of the first row.
    pub cols: usize,
    pub count: u64,
    last_line: u64,
    /// Whether each row has a blank line after it. This is known from the second row on.
    spaced: Option<bool>,
    closed: bool,
    parts: Parts,
    /// Whether the parts are layers.
    is_volume: bool,
}

/// How blank lines cut the rows. Equal parts are more likely several grids or layers than one grid.
#[derive(Clone, Debug, Default)]
struct Parts {
    /// The rows above the first blank line, or 0 while there is none.
    rows: u64,
    first_blank: Option<u64>,
    are_unequal: bool,
    /// The fault to give if they stay equal.
    fault: Option<Error>,
}

impl Parts {
    /// Takes the row that follows `count` others.
    fn add(&mut self, count: u64, after_blank: bool) {
        if after_blank && self.rows == 0 {
            self.rows = count;
        }
        self.are_unequal |= self.rows > 0 && after_blank != count.is_multiple_of(self.rows);
    }
}

impl<S: Style> Rows<S> {
    pub fn new(style: S, size: Option<Size>, fenced: bool, options: &ReadOptions) -> Rows<S> {
        let parts = Parts::default();
        Rows {
            style,
            size,
            fenced,
            cols: 0,
            count: 0,
            last_line: 0,
            spaced: None,
            closed: false,
            parts,
            is_volume: options.is_volume,
        }
    }

    /// Takes a line that is certain to be a row as it stands, without copying it.
    #[inline(always)]
    pub fn accept_plain(&mut self, number: u64, text: &[u8]) -> bool {
        let plain = text.len() == self.cols
            && self.spaced == Some(false)
            && number == self.last_line + 1
            && !self.fenced
            && self.size.as_ref().is_none_or(|size| self.count < size.rows)
            && self.style.is_plain(text);
        if plain {
            self.count += 1;
            self.last_line = number;
        }
        plain
    }

    /// Takes any line without keeping its cells, and returns whether it was a row.
    pub fn check(&mut self, number: u64, text: &[u8]) -> Result<bool> {
        Ok(self.accept_plain(number, text)
            || self.accept(number, text, |style| style.width(number, text))?)
    }

    /// Takes any line, and returns whether it was a row. `read` takes its cells and counts them.
    pub fn accept(
        &mut self,
        number: u64,
        text: &[u8],
        read: impl FnOnce(&S) -> Result<usize>,
    ) -> Result<bool> {
        if self.style.is_blank(text) {
            return Ok(false);
        }
        if self.fenced && !self.closed && is_fence(text) {
            self.closed = true;
            return Ok(false);
        }
        let starts_part = self.count > 0 && number > self.last_line + 1;
        let after_blank = starts_part && !self.is_volume;
        let width = read(&self.style);
        let is_row = width.as_ref().is_ok_and(|&width| width == self.cols);
        let is_full = self.count > 0 && self.size.as_ref().is_some_and(|it| it.rows == self.count);
        let is_size = || integers(text).is_some_and(|numbers| numbers.len() > 1);
        let is_other_text = match self.size {
            Some(_) => is_full && (!is_row || after_blank && self.spaced != Some(true)),
            None if after_blank && self.spaced == Some(false) => true,
            None if after_blank && self.count == 1 => !is_row,
            None => !is_row && self.count > 0 && !self.style.is_separated() && is_size(),
        };
        let fault = |cause: &str, fix: Hint| Error::at(number, text, indent_of(text), cause, fix);
        let is_cut = self.size.is_none() && self.spaced == Some(!after_blank);
        let second_grid = || {
            let cause = "there is a second grid, or other text, after the last row";
            let one_grid = "keep one grid in a file";
            if is_row && after_blank {
                fault(
                    cause,
                    hint![
                        one_grid,
                        ", or pass ",
                        Setting::named("volume"),
                        " if they are its layers"
                    ],
                )
            } else {
                fault(cause, one_grid.into())
            }
        };
        if is_cut && is_row && !S::IS_TEXT && !self.closed {
            self.parts.fault.get_or_insert_with(second_grid);
        } else if self.closed || is_other_text {
            return Err(second_grid());
        } else if is_full {
            let rows = counted(self.count, "row");
            let cause = format!("the size line says {rows}, but there are more");
            return Err(fault(&cause, "correct the size line, or remove the extra rows".into()));
        } else if is_cut && S::IS_TEXT {
            let cause = "a blank line follows some rows but not others, as if there were two grids";
            return Err(fault(cause, "keep one grid, without blank lines".into()));
        }
        let width = width?;
        if self.count == 0 {
            self.cols = width;
        } else if !is_row {
            return Err(self.ragged(number, text, width, self.cols as u64));
        } else if self.is_volume {
            self.parts.add(self.count, starts_part);
            if self.parts.are_unequal {
                let cause = format!(
                    "the first layer has {}, and the layers differ in height from here",
                    counted(self.parts.rows, "row")
                );
                return Err(fault(&cause, SAME_HEIGHT.into()));
            }
        } else {
            self.spaced = Some(after_blank);
            self.parts.add(self.count, after_blank);
            if after_blank {
                self.parts.first_blank.get_or_insert(number - 1);
            }
        }
        self.count += 1;
        self.last_line = number;
        Ok(true)
    }

    /// A volume's layers and the rows in each, once all its rows have been checked.
    pub fn stack(&self) -> Option<[usize; 2]> {
        let parts = self.count.checked_div(self.parts.rows).unwrap_or(1);
        let layers = self.size.as_ref().map_or(parts, |size| size.layers);
        self.is_volume.then(|| [layers as usize, (self.count / layers) as usize])
    }

    /// Refuses a last layer that is too short, and blank lines that are not where the size puts the layers.
    fn check_layers(&self, complete: bool) -> Result<()> {
        let rows = self.parts.rows;
        match &self.size {
            Some(size) if rows > 1 && rows.saturating_mul(size.layers) != size.rows => {
                let cause = format!(
                    "the size line says {}, but the blank lines make layers of {}",
                    spelt(size),
                    counted(rows, "row")
                );
                Err(size.fault(cause, "correct the size line, or the rows"))
            }
            None if complete && rows > 0 && !self.count.is_multiple_of(rows) => {
                let cause = format!(
                    "the last layer has {}, where {rows} should be",
                    counted(self.count % rows, "row")
                );
                Err(Error::at(self.last_line, b"", 0, cause, SAME_HEIGHT))
            }
            _ => Ok(()),
        }
    }

    /// The first of the blank lines that stand between some rows of a table and not others.
    pub fn stray_blank_line(&self) -> Option<u64> {
        self.parts.first_blank.filter(|_| self.parts.fault.is_some())
    }

    pub fn ragged(&self, number: u64, text: &[u8], found: usize, expected: u64) -> Error {
        let offset = self.style.offset(text, found.min(expected as usize)).min(text.len());
        ragged(found, expected).placed(number, text, offset)
    }

    /// Whether the rows so far, which are all of them if `complete`, can be a grid of this shape.
    pub fn have_shape(&self, rows: u64, cols: u64, complete: bool) -> bool {
        self.count > 0
            && cols == self.cols as u64
            && (rows == self.count || !complete && rows > self.count)
    }

    /// Checks the shape of the rows so far, which are all of them if `complete`.
    pub fn check_size(&self, complete: bool) -> Result<()> {
        if self.is_volume {
            self.check_layers(complete)?;
        }
        if let Parts { fault: Some(fault), rows, are_unequal: false, .. } = &self.parts
            && complete
            && self.count.is_multiple_of(*rows)
        {
            return Err(fault.clone());
        }
        let Some(size @ &Size { rows, cols, .. }) = self.size.as_ref() else { return Ok(()) };
        let found = match complete {
            _ if self.have_shape(rows, cols, complete) => return Ok(()),
            _ if self.count == 0 => "there are no rows".into(),
            true => format!("the grid has {}", shape(self.count, self.cols as u64)),
            false => format!("the rows have {}", counted(self.cols, "cell")),
        };
        let could_be_volume = |size: &Size| matches!(size.numbers[..], [layers, rows, cols] if self.have_shape(layers.saturating_mul(rows), cols, complete));
        let swapped = "the numbers look swapped: ";
        let fix = match self.have_shape(cols, rows, complete) {
            _ if self.count == 0 => hint!["put at least one row under it"],
            false if !self.is_volume && could_be_volume(size) => {
                hint![
                    "correct the size line, or pass ",
                    Setting::named("volume"),
                    " if it is `LAYERS ROWS COLS`"
                ]
            }
            _ if self.is_volume && size.numbers.len() < 3 => {
                hint!["write a volume's size line as `LAYERS ROWS COLS`"]
            }
            false => hint!["correct the size line, or the rows"],
            _ if self.is_volume => hint!["correct the size line, or the rows"],
            _ if size.is_width_first => {
                hint![swapped, "the height is first, so pass ", Setting::with("header", "yes")]
            }
            _ => hint![
                swapped,
                format!("start with `{cols} {rows}`, or pass "),
                Setting::with("header", "wh")
            ],
        };
        Err(size.fault(format!("the size line says {}, but {found}", spelt(size)), fix))
    }
}

fn spelt(size: &Size) -> String {
    match size.layers {
        0 | 1 => shape(size.rows, size.cols),
        layers => format!("{layers} layers of {}", shape(size.rows / layers, size.cols)),
    }
}
