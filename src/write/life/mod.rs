//! An automaton as a file of any form.

mod cells;
mod macrocell;
mod rle;

use crate::error::refuse;
use crate::hint::hint;
use crate::life::Automaton;
use crate::write;
use crate::{Form, Result, Setting};
use std::io::{self, Write};

/// Writes a result that is known to be within the limits. The output should have a buffer.
pub type Writer<'a> = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + 'a>;

/// The forms in which an automaton can be written.
pub const PATTERN_FORMS: &[Form] = &[
    Form::Text,
    Form::Table,
    Form::List,
    Form::Npy,
    Form::Tiff,
    Form::Png,
    Form::Rle,
    Form::Macrocell,
    Form::Cells,
];

impl Automaton {
    /// The form that stands in for that of a pattern's file: the same one if the pattern can be
    /// written in it, and otherwise RLE.
    pub fn written_form(&self, form: Form) -> Form {
        match form {
            Form::Cells if self.states() > 2 => Form::Rle,
            _ if PATTERN_FORMS.contains(&form) => form,
            _ => Form::Rle,
        }
    }

    /// Gets ready to write the pattern. With `position`, RLE and macrocell keep its position and
    /// generation. They keep the generation anyway under a `B0` rule whose odd generations are inverted.
    ///
    /// # Errors
    /// If the form cannot hold the pattern's states or its position, or the pattern is too large for it.
    pub fn writer(&self, form: Form, position: bool) -> Result<Writer<'_>> {
        if self.written_form(form) != form {
            let (states, name) = (self.states(), form.name());
            let cause = format!("a pattern of {states} states cannot be written as {name}");
            return refuse(cause, "write rle or mc");
        }
        let needs_parity = self.phases.alternates() && self.is_odd();
        let generation = (position || needs_parity).then_some(self.generation);
        if form == Form::Rle {
            let (frame, states) = (self.own_frame(), self.states());
            let runs = self.engine().runs(frame)?;
            let header = rle::Header { frame, rule: self.rule(), states, position, generation };
            return Ok(Box::new(move |output| {
                rle::write(&header, runs, output)?;
                if let Some(section) = &self.rule.section {
                    output.write_all(section)?;
                }
                Ok(())
            }));
        }
        if form == Form::Macrocell {
            let (squares, rule) = (self.macrocell()?, self.rule());
            return Ok(Box::new(move |output| {
                macrocell::write(&squares, &rule, generation, output)
            }));
        }
        if position {
            let fix = hint!["choose one of them, or leave out ", Setting::named("position")];
            return refuse("only RLE and macrocell can hold a position", fix);
        }
        if form == Form::Cells {
            let (bits, rule) = (self.bits()?, &self.rule.name);
            return Ok(Box::new(move |output| cells::write(&bits, rule, generation, output)));
        }
        if self.states() == 2
            && self.look.fixed.is_none()
            && self.look.meaning.missing.is_none()
            && form != Form::Tiff
        {
            let bits = self.bits()?;
            return Ok(Box::new(move |output| write::bits(&bits, self.look.states, form, output)));
        }
        let grid = self.grid()?;
        Ok(Box::new(move |output| grid.write(form, output)))
    }
}
