//! `masume blocks score`

use super::checker::{self, Checker};
use super::judge::{judge, reject};
use crate::failure::Outcome;
use crate::input::Source;
use crate::job::JSON;
use crate::output::OutputArg;
use masume::Form;
use masume::blocks::{Answer, Score};
use std::path::PathBuf;

/// Check an answer and print its score
///
/// The answer is read as a judge would read it: rows separated by white space, and nothing else
/// forgiven. An illegal one gets its reason, `Score = 0` and status 1.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  masume blocks gen -o board.txt && masume blocks score board.txt board.txt"
)]
pub struct Args {
    /// The board, or - for standard input
    board: PathBuf,
    /// The answer, or - for standard input
    answer: PathBuf,
    /// With --checker: the expected output, which is not read
    #[arg(requires = "checker")]
    expected: Option<PathBuf>,
    /// With --checker testlib: a file for the verdict's message
    #[arg(requires = "checker")]
    report: Option<PathBuf>,
    /// With --checker testlib: -appes, to write that file as XML
    #[arg(requires = "checker", allow_hyphen_values = true, value_parser = ["-appes", "-APPES"], hide_possible_values = true)]
    appes: Option<String>,
    /// With --checker testlib: taken as testlib takes it, and not used
    #[arg(long, value_name = "NAME", requires = "checker")]
    testset: Option<String>,
    /// With --checker testlib: likewise
    #[arg(long, value_name = "NAME", requires = "checker")]
    group: Option<String>,
    /// Take another tool's arguments, and give its exit codes
    #[arg(long, value_enum, conflicts_with_all = ["json", "output"])]
    checker: Option<Checker>,
    /// Print the score and its parts as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    output: OutputArg,
}

pub fn run(args: Args) -> Outcome {
    let (board, answer) = (Source::new(&args.board), Source::new(&args.answer));
    let (report, is_xml) = (args.report.as_deref(), args.appes.is_some());
    match args.checker {
        Some(Checker::Oj) => return checker::oj(&board, &answer),
        Some(Checker::Testlib) => return checker::testlib(&board, &args.answer, report, is_xml),
        None => {}
    }
    let is_json = args.output.form(None, JSON)? == Some(Form::List) || args.json;
    let output = args.output.open()?;
    let (board, verdict) = judge(&board, &answer)?;
    let rejection = verdict.as_ref().err().map(|error| reject(&answer, error));
    let score = verdict.as_ref().map_or(Score::default(), Answer::score);
    let printed = if is_json {
        let report = serde_json::json!({
            "score": score.total(),
            "o": score.o,
            "x": score.x,
            "blocks": board.blocks(),
            "supports": score.supports,
            "fault": verdict.err().map(|error| error.to_string()),
        });
        output.print(format_args!("{report}\n"))
    } else {
        output.print(format_args!("Score = {}\n", score.total()))
    };
    rejection.map_or(printed, Err)
}
