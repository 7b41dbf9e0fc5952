//! The file that `--save` writes. docs/benchmarking-solvers.md describes it.

use super::boards::{Boards, Id};
use super::trial::Trial;
use crate::failure::{Failure, Outcome};
use crate::input::Source;
use crate::output::Output;
use masume::blocks::{Answer, Board, Size};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::io;
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

/// Files of every earlier version must keep loading.
const FORMAT_VERSION: u64 = 2;

/// A square's size is a number, as in format 1. An oblong's is text.
fn write_size<S: Serializer>(size: &Option<Size>, to: S) -> Result<S::Ok, S::Error> {
    match size {
        Some(size) if size.rows() == size.cols() => size.rows().serialize(to),
        _ => size.map(|size| size.to_string()).serialize(to),
    }
}

fn read_size<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Size>, D::Error> {
    let parse = |value: serde_json::Value| {
        value.as_str().map_or_else(|| value.to_string().parse(), str::parse)
    };
    Option::deserialize(from)?.map(parse).transpose().map_err(de::Error::custom)
}

/// Tells a file's board from another that was saved under the same name.
fn checksum(board: &Board) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(board.to_string().as_bytes());
    crc.sum()
}

#[derive(Serialize, Deserialize)]
pub struct Results {
    format_version: u64,
    pub solver: Vec<String>,
    pub time_limit: f64,
    /// Of generated boards.
    #[serde(serialize_with = "write_size", deserialize_with = "read_size")]
    size: Option<Size>,
    pub boards: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
pub struct Entry {
    #[serde(flatten)]
    pub id: Id,
    #[serde(skip_serializing_if = "Option::is_none")]
    checksum: Option<u32>,
    pub score: u32,
    pub blocks: u32,
    pub seconds: f64,
    pub failure: Option<String>,
    #[serde(rename = "answer", skip_serializing_if = "Option::is_none")]
    saved_answer: Option<Vec<String>>,
    /// For the picture. After a failure, the unchanged board.
    #[serde(skip)]
    pub answer: Option<Answer>,
}

impl Entry {
    pub fn new(id: Id, board: &Board, trial: Trial, saves_answer: bool) -> Entry {
        let legal = trial.answer.as_ref().ok();
        Entry {
            checksum: matches!(id, Id::Name(_)).then(|| checksum(board)),
            id,
            score: legal.map_or(0, |answer| answer.score().total()),
            blocks: board.blocks(),
            seconds: trial.time.as_micros() as f64 / 1e6,
            failure: trial.answer.as_ref().err().cloned(),
            saved_answer: legal
                .filter(|_| saves_answer)
                .map(|answer| answer.to_string().lines().map(String::from).collect()),
            answer: Some(trial.answer.unwrap_or_else(|_| Answer::unchanged(board))),
        }
    }

    /// Checks a saved entry against the board that it is about, and reads its answer.
    fn attach(&mut self, board: &Board) -> Result<(), String> {
        if self.checksum.is_some_and(|saved| saved != checksum(board)) {
            return Err(format!(
                "its {} is not the one in this folder; name the folder that it was made with",
                self.id
            ));
        }
        let read = |rows: &Vec<String>| Answer::read(board, rows.join("\n").as_bytes());
        let answer = self.saved_answer.as_ref().map(read).transpose();
        self.answer =
            answer.map_err(|error| format!("its answer to {} is illegal: {error}", self.id))?;
        Ok(())
    }
}

impl Results {
    pub fn new(
        solver: Vec<String>,
        time: Duration,
        size: Option<Size>,
        boards: Vec<Entry>,
    ) -> Results {
        // A file has the oldest format that can hold it.
        let is_square = size.is_some_and(|size| size.rows() == size.cols());
        let format_version = if is_square { 1 } else { FORMAT_VERSION };
        Results { format_version, solver, time_limit: time.as_secs_f64(), size, boards }
    }

    /// The entry for a board, in results that were loaded.
    pub fn find(&self, id: &Id) -> Option<&Entry> {
        self.boards.binary_search_by_key(&id, |entry| &entry.id).ok().map(|at| &self.boards[at])
    }

    pub fn save(&self, mut output: Output) -> Outcome {
        output.write(|output| Ok(serde_json::to_writer_pretty(output, self)?))?;
        output.write_all(|output| writeln!(output))?;
        output.finish_run()
    }

    pub fn load(path: &Path) -> Outcome<Results> {
        let source = Source::new(path);
        let refuse = |why: String| Failure::new(format!("{}: {why}", source.name));
        let foreign =
            |error| refuse(format!("{error}; name a file that `blocks bench --save` wrote"));
        let decoded = encoding_rs_io::DecodeReaderBytes::new(source.open()?);
        let value: serde_json::Value =
            serde_json::from_reader(io::BufReader::new(decoded)).map_err(foreign)?;
        if let Some(version) = value["format_version"]
            .as_u64()
            .filter(|version| !(1..=FORMAT_VERSION).contains(version))
        {
            return Err(refuse(format!(
                "its format version is {version}, and this masume reads up to {FORMAT_VERSION}; use a newer masume"
            )));
        }
        let mut results = Results::deserialize(value).map_err(foreign)?;
        results.boards.sort_by(|a, b| a.id.cmp(&b.id));
        if let Some(two) = results.boards.windows(2).find(|two| two[0].id == two[1].id) {
            return Err(refuse(format!("it has {} twice; remove one of them", two[0].id)));
        }
        Ok(results)
    }

    /// The seeds from its first to its last, if its boards were generated.
    pub fn seeds(&self) -> Option<Range<u64>> {
        match (&self.boards.first()?.id, &self.boards.last()?.id) {
            (&Id::Seed(first), &Id::Seed(last)) => Some(first..last.saturating_add(1)),
            _ => None,
        }
    }

    /// Keeps only the entries for these boards. There must be some.
    pub fn keep_comparable(&mut self, boards: &Boards) -> Result<(), String> {
        match self.size {
            size if size == boards.size() => {}
            Some(size) if boards.size().is_some() => {
                return Err(format!("its boards have another size; pass --size {size}"));
            }
            Some(_) => return Err("its boards came from seeds; leave out --boards".into()),
            None => return Err("its boards came from a folder; name that with --boards".into()),
        }
        for mut entry in std::mem::take(&mut self.boards) {
            if let Some(board) = boards.get(&entry.id) {
                entry.attach(&board)?;
                self.boards.push(entry);
            }
        }
        if self.boards.is_empty() {
            let what = if self.size.is_some() { "seeds" } else { "boards" };
            return Err(format!(
                "it has none of these {what}; pass the --{what} that it was made with"
            ));
        }
        Ok(())
    }
}
