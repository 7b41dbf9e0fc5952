//! `--picture`, and drawings on the terminal.

use crate::failure::{Outcome, note};
use crate::output::{Output, OutputArg};
use masume::draw::terminal::Drawing;
use masume::draw::{Form, Scene};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct PictureArg {
    /// Also draw it: .png is the result, .gif the process, and .html a page that plays it
    #[arg(long, value_name = "FILE", value_parser = named_form)]
    picture: Option<(PathBuf, Form)>,
}

fn named_form(name: &str) -> Result<(PathBuf, Form), &'static str> {
    Ok((name.into(), Form::of(name.as_ref()).ok_or("end the name with .png, .gif or .html")?))
}

/// A picture's file, which is replaced only once it is drawn.
pub struct Picture {
    pub form: Form,
    pub output: Output,
}

impl PictureArg {
    pub fn open(&self) -> Outcome<Option<Picture>> {
        let open = |(path, form): &(PathBuf, Form)| {
            Ok(Picture { form: *form, output: Output::create(path)? })
        };
        self.picture.as_ref().map(open).transpose()
    }
}

/// Draws the scene, if a picture was asked for.
pub fn draw(
    picture: Option<Picture>,
    scene: impl FnOnce(Form) -> masume::Result<Scene>,
) -> Outcome {
    let Some(Picture { form, mut output }) = picture else { return Ok(()) };
    let scene = scene(form)?;
    scene.notes().iter().for_each(note);
    scene.write(&mut output)?;
    output.finish()
}

/// Prints a drawing, cropped and in colour only on a terminal.
pub fn print(to: &OutputArg, drawing: impl FnOnce(usize) -> Drawing) -> Outcome {
    let size = terminal_size::terminal_size_of(std::io::stdout()).filter(|_| to.is_stdout());
    let drawing = drawing(size.map_or(usize::MAX, |(width, _)| width.0.into()));
    if to.is_stdout() {
        std::io::Write::write_all(&mut anstream::stdout(), drawing.text.as_bytes())?;
    } else {
        to.open()?.print(anstream::adapter::strip_str(&drawing.text))?;
    }
    drawing.note.iter().for_each(note);
    Ok(())
}
