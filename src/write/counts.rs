//! Counts as the judges and Minesweeper show them.

use super::{Form, push_number};
use crate::count::Count;
use crate::grid::each_width;
use crate::{AnyGrid, Grid, Kind, Value, alloc};
use std::io::{self, Write};
use std::iter::zip;

/// Shows counts as digits side by side, or with spaces between them, and marks in place of their own.
#[derive(Clone, Debug)]
pub struct CountStyle {
    spaced: bool,
    zero: u8,
    line: Vec<u8>,
}

impl CountStyle {
    /// Without `spaced`, no count may pass 9. `zero` is the character for 0.
    pub fn new(spaced: bool, zero: u8) -> CountStyle {
        CountStyle { spaced, zero, line: Vec::new() }
    }

    /// Whether there are spaces between the counts.
    pub fn is_spaced(&self) -> bool {
        self.spaced
    }

    /// One row, with its line end. Where `kept` has a character other than NUL, that is shown.
    pub fn line<T: Count>(&mut self, counts: &[T], kept: &[u8]) -> &[u8] {
        if self.spaced {
            let kept =
                |col: usize| kept.get(col).filter(|&&mark| mark != 0).map(|&mark| mark.into());
            return self.spaced_line(counts, Kind::Characters, kept, |_| false);
        }
        let digit = |&count: &T| match count.into() as u8 {
            0 => self.zero,
            count => count.wrapping_add(b'0'),
        };
        self.line.clear();
        alloc::extend(&mut self.line, counts.iter().map(digit));
        for (shown, &mark) in zip(&mut self.line, kept) {
            *shown = if mark == 0 { *shown } else { mark };
        }
        alloc::push(&mut self.line, b'\n');
        &self.line
    }

    fn spaced_line<T: Count>(
        &mut self,
        counts: &[T],
        kind: Kind,
        kept: impl Fn(usize) -> Option<Value>,
        is_missing: impl Fn(usize) -> bool,
    ) -> &[u8] {
        let line = &mut self.line;
        line.clear();
        for (col, &count) in counts.iter().enumerate() {
            match (kept(col), count.into()) {
                _ if is_missing(col) => alloc::append(line, b"NA"),
                (Some(mark), _) if kind == Kind::Characters => alloc::push(line, mark as u8),
                (Some(mark), _) => push_number(line, mark),
                (None, 0) => alloc::push(line, self.zero),
                (None, count) => push_number(line, count.into()),
            }
            alloc::push(line, b' ');
        }
        line.pop();
        alloc::push(line, b'\n');
        line
    }

    /// Writes all rows. `kept` is the grid that was counted and its marks, to show those. Spaced
    /// counts are always text, and others are a grid of characters in any `form`.
    pub fn write_all(
        &mut self,
        counts: &AnyGrid<'_>,
        kept: Option<(&AnyGrid<'_>, &Grid<u8>)>,
        form: Form,
        mut output: impl Write,
    ) -> io::Result<()> {
        let kind = kept.map_or(Kind::Characters, |(grid, _)| grid.kind());
        // A missing cell takes two characters in text.
        self.spaced |= form == Form::Text && counts.missing().is_some();
        let is_text = self.spaced || form == Form::Text;
        let zero = if kind == Kind::Characters { 0 } else { b'0' };
        let mut characters = Vec::new();
        for row in 0..counts.rows() {
            if is_text && counts.is_after_layer(row) {
                writeln!(output)?;
            }
            let mark = |col| {
                let (grid, marks) = kept?;
                (marks[(row, col)] != 0).then(|| grid.value(row, col))
            };
            let is_missing = |col| counts.is_missing(row, col);
            let line = each_width!(counts.cells(), cells => {
                let cells = counts.shaped(cells).row(row);
                if self.spaced {
                    self.spaced_line(cells, kind, mark, is_missing)
                } else {
                    let cols = 0..kept.map_or(0, |_| cells.len());
                    self.line(cells, &alloc::collect(cols.map(|col| mark(col).map_or(0, |mark| mark as u8 + zero))))
                }
            });
            if is_text {
                output.write_all(line)?
            } else {
                alloc::append(&mut characters, &line[..counts.cols()])
            }
        }
        if is_text {
            return Ok(());
        }
        let grid = AnyGrid::new(counts.rows(), counts.cols(), Kind::Characters, characters);
        grid.map_err(io::Error::other)?
            .like(counts)
            .with_empty_missing()
            .into_owned()
            .with_digits_as_integers(true)
            .write(form, output)
    }
}
