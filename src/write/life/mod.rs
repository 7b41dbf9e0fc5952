//! An automaton as a file of any form.

mod cells;
mod macrocell;
mod rle;

use crate::hint::hint;
use crate::life::Automaton;
use crate::write;
use crate::{Error, Form, Result, Setting};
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
    /// `form`, if the pattern can be written in it, and otherwise RLE.
    pub fn written_form(&self, form: Form) -> Form {
        match form {
            Form::Cells if self.states() > 2 => Form::Rle,
            _ if PATTERN_FORMS.contains(&form) => form,
            _ => Form::Rle,
        }
    }

    /// Gets ready to write the pattern in its [`Automaton::written_form`]. With `position`, RLE and
    /// macrocell keep its place and generation. They keep the generation anyway under a `B0` rule whose
    /// odd generations are inverted.
    ///
    /// # Errors
    /// If the pattern is too large for that form, or the form cannot hold a position.
    pub fn writer(&self, form: Form, position: bool) -> Result<Writer<'_>> {
        let form = self.written_form(form);
        let needs_parity = self.phases.alternates() && self.is_odd();
        let generation = (position || needs_parity).then_some(self.generation);
        match form {
            Form::Rle => {
                let frame = self.own_frame();
                let runs = self.engine().runs(frame)?;
                let header = rle::Header {
                    frame,
                    rule: self.rule(),
                    states: self.states(),
                    position,
                    generation,
                };
                return Ok(Box::new(move |output| {
                    rle::write(&header, runs, output)?;
                    if let Some(section) = &self.rule.section {
                        output.write_all(section)?;
                    }
                    Ok(())
                }));
            }
            Form::Macrocell => {
                let squares = self.macrocell()?;
                return Ok(Box::new(move |output| {
                    macrocell::write(&squares, &self.rule(), generation, output)
                }));
            }
            _ if position => {
                let cause = "only RLE and macrocell can hold a position";
                return Err(Error::advised(
                    cause,
                    hint!["choose one of them, or leave out ", Setting::named("position")],
                ));
            }
            Form::Cells => {
                let bits = self.bits()?;
                return Ok(Box::new(move |output| {
                    cells::write(&bits, &self.rule.name, generation, output)
                }));
            }
            _ => {}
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
