//! `masume groups`

use crate::failure::Outcome;
use crate::input::InputArgs;
use crate::options::{self, Cells, EdgeArg, ThreadsArg};
use crate::output::{OutputArg, push_number};
use crate::picture::{self, PictureArg};
use masume::Grid;
use masume::draw::Scene;
use masume::groups::{self, Connectivity, Group, Groups, Options};
use masume::text::Alphabet;
use serde::Serialize;
use std::io::{self, Write};

/// Find and measure connected groups
///
/// Each character forms its own groups, which are numbered from 1 in reading order. The table gives
/// each group's character, size, perimeter and bounding box, with rows and columns counted from 0.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  echo '3 4 aa.b a..b .b.b' | masume groups")]
pub struct Args {
    /// The characters that form groups [default: all but ., or 1 in a grid of 0 and 1]
    #[arg(long, value_name = "CHARS", value_parser = options::cells, allow_hyphen_values = true)]
    of: Option<Cells>,
    /// Treat those characters as one
    #[arg(long)]
    together: bool,
    /// Whether cells touch by their 4 sides, or by their corners too
    #[arg(long, value_enum, default_value = "4")]
    connect: Connect,
    /// Print only the size of the largest group
    #[arg(long, group = "form")]
    largest: bool,
    /// Print the grid of group numbers, with 0 outside any group
    #[arg(long, group = "form")]
    labels: bool,
    /// Print everything as JSON
    #[arg(long, group = "form")]
    json: bool,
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

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Connect {
    #[value(name = "4")]
    Four,
    #[value(name = "8")]
    Eight,
}

pub fn run(args: Args) -> Outcome {
    args.threads.apply()?;
    let (mut output, picture) = (args.output.open()?, args.picture.open()?);
    let grid = args.input.grid(Alphabet::Any)?;
    let options =
        args.of.as_ref().map_or_else(|| Options::for_text(grid.view()), |of| Options::of(&of.0));
    let connectivity =
        if args.connect == Connect::Four { Connectivity::Four } else { Connectivity::Eight };
    let options = options.together(args.together).connect(connectivity).edge(args.edge.get());
    let groups = groups::find(grid.view(), &options)?;
    picture::draw(picture, |form| Ok(Scene::groups(form, &args.input.source().name, &groups)))?;
    if args.largest {
        writeln!(output, "{}", largest(&groups))?;
    } else if args.labels {
        print_labels(&groups.labels(), &mut output)?;
    } else if args.json {
        print_json(&groups, &mut output)?;
    } else {
        print_table(groups.list(), &mut output)?;
    }
    output.finish()
}

fn largest(groups: &Groups) -> u64 {
    groups.largest().map_or(0, |group| group.size)
}

fn print_labels(labels: &Grid<u32>, output: &mut impl Write) -> io::Result<()> {
    let mut line = Vec::new();
    (0..labels.rows()).try_for_each(|row| {
        line.clear();
        labels.row(row).iter().for_each(|&label| push_number(&mut line, label.into(), b' '));
        line.pop();
        line.push(b'\n');
        output.write_all(&line)
    })
}

fn print_table(list: &[Group], output: &mut impl Write) -> io::Result<()> {
    const HEADINGS: [&str; 8] =
        ["group", "char", "size", "perimeter", "top", "left", "bottom", "right"];
    const CHARACTER: usize = 1;
    let rows = (1..).zip(list).map(|(number, g)| {
        [
            number,
            g.cell.into(),
            g.size,
            g.perimeter,
            g.top.into(),
            g.left.into(),
            g.bottom.into(),
            g.right.into(),
        ]
    });
    let digits = |number: u64| number.max(1).ilog10() as usize + 1;
    let widths = rows.clone().fold(HEADINGS.map(str::len), |widths, row| {
        std::array::from_fn(|i| widths[i].max(digits(row[i])))
    });
    let headings: Vec<String> =
        HEADINGS.iter().zip(widths).map(|(name, width)| format!("{name:>width$}")).collect();
    writeln!(output, "{}", headings.join("  "))?;
    let mut line = Vec::new();
    for row in rows {
        line.clear();
        for (column, (value, width)) in row.into_iter().zip(widths).enumerate() {
            line.resize(
                line.len() + usize::from(column > 0) + width
                    - if column == CHARACTER { 1 } else { digits(value) },
                b' ',
            );
            match column {
                CHARACTER => line.extend([value as u8, b' ']),
                _ => push_number(
                    &mut line,
                    value,
                    if column + 1 == row.len() { b'\n' } else { b' ' },
                ),
            }
        }
        output.write_all(&line)?;
    }
    Ok(())
}

#[derive(Serialize)]
struct Report<'a> {
    rows: usize,
    cols: usize,
    largest: u64,
    groups: Vec<Entry>,
    labels: Vec<&'a [u32]>,
}

#[derive(Serialize)]
struct Entry {
    label: u32,
    character: char,
    size: u64,
    perimeter: u64,
    top: u32,
    left: u32,
    bottom: u32,
    right: u32,
}

fn print_json(groups: &Groups, output: &mut impl Write) -> io::Result<()> {
    let entry = |(label, &Group { cell, size, perimeter, top, left, bottom, right, .. })| Entry {
        label,
        character: char::from(cell),
        size,
        perimeter,
        top,
        left,
        bottom,
        right,
    };
    let labels = groups.labels();
    let report = Report {
        rows: labels.rows(),
        cols: labels.cols(),
        largest: largest(groups),
        groups: (1..).zip(groups.list()).map(entry).collect(),
        labels: (0..labels.rows()).map(|row| labels.row(row)).collect(),
    };
    serde_json::to_writer(&mut *output, &report)?;
    writeln!(output)
}
