//! `masume count`

use crate::failure::Outcome;
use crate::input::InputArgs;
use crate::options::{self, Cells, EdgeArg, ThreadsArg};
use crate::output::{Output, OutputArg, push_number};
use crate::picture::{self, PictureArg};
use masume::count::{self, Count, Neighbourhood, Shape, Stream};
use masume::draw::Scene;
use masume::text::Alphabet;
use masume::{Edge, GridView};
use std::collections::VecDeque;
use std::io::{self, Write};
use std::iter::zip;

/// Count the marked cells around every cell
///
/// By default, the number of `#` in each cell's 3×3 square, the cell included. Counts are separated
/// by spaces when the neighbourhood has more than 9 cells.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  echo '3 4 #.## ..#. #...' | masume count")]
pub struct Args {
    /// The characters to count. All others are then empty [default: # among .]
    #[arg(long, value_name = "CHARS", value_parser = options::cells, allow_hyphen_values = true)]
    mark: Option<Cells>,
    /// How far the neighbourhood reaches
    #[arg(long, value_name = "R", default_value_t = 1)]
    radius: u32,
    /// The neighbourhood's outline
    #[arg(long, value_enum, default_value = "square")]
    shape: ShapeName,
    /// Leave the cell itself out
    #[arg(long)]
    no_self: bool,
    /// Print marks as they are, as Minesweeper does
    #[arg(long)]
    keep_marks: bool,
    /// Print this in place of 0
    #[arg(long, value_name = "CHAR", value_parser = options::cell, default_value = "0")]
    zero: u8,
    #[command(flatten)]
    edge: EdgeArg,
    #[command(flatten)]
    threads: ThreadsArg,
    #[command(flatten)]
    picture: PictureArg,
    #[command(flatten)]
    output: OutputArg,
    #[command(flatten)]
    input: InputArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ShapeName {
    Square,
    Diamond,
    Cross,
}

pub fn run(args: Args) -> Outcome {
    args.threads.apply()?;
    let shape = match args.shape {
        ShapeName::Square => Shape::Square,
        ShapeName::Diamond => Shape::Diamond,
        ShapeName::Cross => Shape::Cross,
    };
    let near = Neighbourhood::new(shape, args.radius)?.with_self(!args.no_self);
    match near.cells() {
        ..0x100 => count_as::<u8>(&args, near),
        0x100..0x1_0000 => count_as::<u16>(&args, near),
        0x1_0000..0x1_0000_0000 => count_as::<u32>(&args, near),
        _ => count_as::<u64>(&args, near),
    }
}

fn count_as<T: Count>(args: &Args, near: Neighbourhood) -> Outcome {
    let (alphabet, marks) = match &args.mark {
        Some(Cells(marks)) => (Alphabet::Any, &marks[..]),
        None => (Alphabet::Marks, &b"#"[..]),
    };
    let (output, picture) = (args.output.open()?, args.picture.open()?);
    let mut printer = Printer { args, marks, spaced: near.cells() > 9, line: Vec::new(), output };
    let (source, mut reader) = (args.input.source(), args.input.reader(alphabet)?);
    let held = (2 * u64::from(near.radius()) + 2).saturating_mul(reader.cols() as u64);

    // A stream whose window would pass the limit is read whole, where the limit is checked.
    if picture.is_some()
        || args.edge.get() == Edge::Wrap
        || held > args.input.flags.max_cells.max(4 * reader.cols() as u64)
    {
        let grid = source.check(reader.into_grid())?;
        let mut marked = vec![0; grid.cells().len()];
        find_marks(grid.cells(), marks, &mut marked);
        let marked = GridView::new(grid.rows(), grid.cols(), &marked)?;
        let counts = count::around::<T>(marked, near, args.edge.get())?;
        picture::draw(picture, |form| Ok(Scene::counts(form, &source.name, &counts)))?;
        (0..grid.rows()).try_for_each(|row| printer.print(grid.row(row), counts.row(row)))?;
        return printer.output.finish();
    }

    let mut stream = Stream::<T>::new(reader.cols(), near)?;
    let (mut marked, mut waiting) = (vec![0; reader.cols()], VecDeque::new());
    while let Some(row) = source.check(reader.next_row())? {
        find_marks(row, marks, &mut marked);
        waiting.extend(args.keep_marks.then(|| row.to_vec()));
        if let Some(counts) = stream.push(&marked)? {
            printer.print(&waiting.pop_front().unwrap_or_default(), counts)?;
        }
    }
    while let Some(counts) = stream.finish() {
        printer.print(&waiting.pop_front().unwrap_or_default(), counts)?;
    }
    printer.output.finish()
}

/// A pass for each mark vectorises, where a search of the marks for each cell would not.
fn find_marks(cells: &[u8], marks: &[u8], marked: &mut [u8]) {
    marked.fill(0);
    for &mark in marks {
        zip(&mut *marked, cells).for_each(|(marked, &cell)| *marked |= u8::from(cell == mark));
    }
}

struct Printer<'a> {
    args: &'a Args,
    marks: &'a [u8],
    spaced: bool,
    line: Vec<u8>,
    output: Output,
}

impl Printer<'_> {
    /// `cells` is needed only to keep marks.
    fn print<T: Count>(&mut self, cells: &[u8], counts: &[T]) -> io::Result<()> {
        let (cells, zero) = (if self.args.keep_marks { cells } else { &[] }, self.args.zero);
        self.line.clear();
        if self.spaced {
            for (col, &count) in counts.iter().enumerate() {
                match (cells.get(col).filter(|cell| self.marks.contains(cell)), count.into()) {
                    (Some(&mark), _) => self.line.extend([mark, b' ']),
                    (None, 0) => self.line.extend([zero, b' ']),
                    (None, count) => push_number(&mut self.line, count, b' '),
                }
            }
            self.line.pop();
        } else {
            let digit = |count: u8| if count == 0 { zero } else { b'0' + count };
            self.line.extend(counts.iter().map(|&count| digit(count.into() as u8)));
            for &mark in self.marks {
                for (shown, &cell) in zip(&mut self.line, cells) {
                    *shown = if cell == mark { mark } else { *shown };
                }
            }
        }
        self.line.push(b'\n');
        self.output.write_all(&self.line)
    }
}
