//! `--picture`, and drawings on the terminal.

use crate::failure::{Failure, Outcome, note};
use crate::input::Source;
use crate::output::{Output, OutputArg};
use anstream::{AutoStream, ColorChoice};
use masume::draw::{Form, Scene};
use masume::internal::terminal::Drawing;
use std::io::{self, Write};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct PictureArg {
    /// Also draws it: .png is the result, .gif the process, and .html a page that plays it
    #[arg(long, value_name = "FILE", value_parser = named_form, value_hint = clap::ValueHint::AnyPath)]
    picture: Option<(PathBuf, Form)>,
}

fn named_form(name: &str) -> Result<(PathBuf, Form), &'static str> {
    Ok((name.into(), Form::of(name.as_ref()).ok_or("end the name with .png, .gif or .html")?))
}

/// A picture's file. It is replaced only once it is drawn, and the result is delivered.
pub struct Picture {
    pub form: Form,
    pub output: Output,
    /// `None` until it is drawn.
    drawn: Option<Outcome>,
}

impl PictureArg {
    /// The picture that goes with `result`, if one was asked for. It must not replace an input.
    pub fn open(&self, result: &Output, inputs: &[Source]) -> Outcome<Option<Picture>> {
        let Some((path, form)) = self.picture.clone() else { return Ok(None) };
        let output = Output::create_beside(&path, &[result], inputs)?;
        Ok(Some(Picture { form, output, drawn: None }))
    }
}

impl Picture {
    /// Writes the picture with `write`. A failure waits for [`finish`], so that it costs no result.
    pub fn write(&mut self, write: impl FnOnce(&mut Output) -> Outcome) {
        self.drawn = Some(write(&mut self.output));
    }

    /// As [`Picture::write`], for a scene.
    pub fn draw(&mut self, scene: impl FnOnce(Form) -> masume::Result<Scene>) {
        let form = self.form;
        self.write(|output| {
            let scene = scene(form).map_err(|error| Failure::in_file(&output.name, error))?;
            for text in scene.notes() {
                note(text);
            }
            output.write_all(|output| scene.write(output))
        });
    }
}

/// Ends a run whose result was `written`, or failed. The picture follows only a result that stands.
pub fn finish(result: Output, written: Outcome, picture: Option<Picture>) -> Outcome {
    match written.and_then(|()| result.finish_run()) {
        Ok(()) | Err(Failure::ClosedPipe) => {}
        Err(failure) => return Err(failure),
    }
    match picture {
        Some(Picture { output, drawn: Some(drawn), .. }) => {
            drawn.and_then(|()| output.finish_run())
        }
        _ => Ok(()),
    }
}

/// Writes a drawing, cropped and in colour only on a terminal.
pub fn print(
    to: &OutputArg,
    drawing: impl FnOnce(usize) -> Drawing,
    output: &mut dyn Write,
) -> io::Result<()> {
    let terminal = to.path().is_none().then(io::stdout);
    let size = terminal.as_ref().and_then(terminal_size::terminal_size_of);
    let drawing = drawing(size.map_or(usize::MAX, |(width, _)| width.0.into()));
    if terminal.is_some_and(|terminal| AutoStream::choice(&terminal) != ColorChoice::Never) {
        output.flush().and_then(|()| anstream::stdout().write_all(drawing.text.as_bytes()))?
    } else {
        write!(output, "{}", anstream::adapter::strip_str(&drawing.text))?
    }
    if let Some(cropped) = drawing.note {
        note(cropped);
    }
    Ok(())
}
