//! `masume blocks score --checker`: the arguments and exit codes of other tools' checkers.

use super::judge::{judge, refuse_two_pipes, reject, verdict};
use crate::failure::{Failure, Outcome, say};
use crate::input::Source;
use crate::output::Output;
use masume::Error;
use std::io::{ErrorKind, Read};
use std::path::Path;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Checker {
    /// online-judge-tools: INPUT OUTPUT EXPECTED
    Oj,
    /// testlib: INPUT OUTPUT ANSWER [REPORT [-appes]]
    Testlib,
}

/// Any legal answer is right, so no checker reads the expected output.
pub fn oj(board: &Source, answer: &Source) -> Outcome {
    let answer = judge(board, answer)?.1.map_err(|error| reject(answer, &error))?;
    Output::stdout().print(format_args!("Score = {}\n", answer.score().total()))
}

/// testlib's exit status, its words for that, and its name in a report.
struct Verdict(u8, &'static str, &'static str);

const OK: Verdict = Verdict(0, "ok", "accepted");
const WRONG_ANSWER: Verdict = Verdict(1, "wrong answer", "wrong-answer");
const NO_OUTPUT: Verdict = Verdict(2, "wrong output format", "presentation-error");
/// The check itself failed, and the contestant is not to blame.
const FAIL: Verdict = Verdict(3, "FAIL", "fail");

/// The status for arguments that cannot be parsed, if they ask for testlib. The usual 2 would blame
/// the contestant.
pub fn usage_status() -> Option<u8> {
    let words = Vec::from_iter(std::env::args_os());
    let is_testlib = words.iter().any(|word| word == "--checker=testlib")
        || words.windows(2).any(|two| two[0] == "--checker" && two[1] == "testlib");
    is_testlib.then_some(FAIL.0)
}

fn check(board: &Source, output: &Path) -> Outcome<(Verdict, String)> {
    const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";
    let source = Source::new(output);
    refuse_two_pipes(board, &source)?;
    let board = super::read_board(board)?;
    if !source.is_stdin()
        && output.metadata().is_err_and(|error| error.kind() == ErrorKind::NotFound)
    {
        return Ok((NO_OUTPUT, format!("there is no output file {}", source.name)));
    }
    let (mut file, mut start) = (source.open()?, Vec::new());
    source.check(file.by_ref().take(3).read_to_end(&mut start).map_err(Error::from))?;
    let text = start.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&start).chain(file);
    Ok(match verdict(&board, &source, text)? {
        Ok(answer) => (OK, format!("Score = {}", answer.score().total())),
        Err(error) => (WRONG_ANSWER, error.to_string()),
    })
}

pub fn testlib(board: &Source, output: &Path, report: Option<&Path>, xml: bool) -> Outcome {
    #[cfg(unix)]
    crate::allocator::STATUS.store(FAIL.0, std::sync::atomic::Ordering::Relaxed);
    let (Verdict(mut status, words, outcome), message) =
        check(board, output).unwrap_or_else(|failure| (FAIL, failure.plain()));
    let message = Vec::from_iter(message.lines().map(masume::internal::printable)).join("\n");
    say(format_args!("{words} {message}"));
    let escaped = |character| match character {
        '&' | '<' | '>' | '"' | '\u{80}'.. => format!("&#{};", u32::from(character)),
        _ => character.into(),
    };
    let text = if xml {
        format!(
            "<?xml version=\"1.0\" encoding=\"windows-1251\"?><result outcome = \"{outcome}\">{}</result>\n",
            String::from_iter(message.chars().map(escaped))
        )
    } else {
        message
    };
    if let Some(Err(failure)) = report.map(|path| Output::create(path)?.print(text)) {
        say(format_args!("{} {}", FAIL.1, failure.plain()));
        status = FAIL.0;
    }
    if status == OK.0 { Ok(()) } else { Err(Failure::Status(status)) }
}
