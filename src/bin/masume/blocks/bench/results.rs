//! The file that `--save` writes. docs/benchmarking-solvers.md describes it.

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
fn write_size<S: Serializer>(size: &Size, to: S) -> Result<S::Ok, S::Error> {
    if size.rows() == size.cols() { size.rows().serialize(to) } else { to.collect_str(size) }
}

fn read_size<'de, D: Deserializer<'de>>(from: D) -> Result<Size, D::Error> {
    let value = serde_json::Value::deserialize(from)?;
    value.as_str().map_or_else(|| value.to_string().parse(), str::parse).map_err(de::Error::custom)
}

#[derive(Serialize, Deserialize)]
pub struct Results {
    format_version: u64,
    pub solver: Vec<String>,
    pub time_limit: f64,
    #[serde(serialize_with = "write_size", deserialize_with = "read_size")]
    size: Size,
    pub boards: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub seed: u64,
    pub score: u32,
    pub blocks: u32,
    pub seconds: f64,
    pub failure: Option<String>,
    /// Kept for the picture. After a failure, the unchanged board.
    #[serde(skip)]
    pub answer: Option<Answer>,
}

impl Entry {
    pub fn new(seed: u64, board: &Board, trial: Trial) -> Entry {
        Entry {
            seed,
            score: trial.answer.as_ref().map_or(0, |answer| answer.score().total()),
            blocks: board.blocks(),
            seconds: trial.time.as_micros() as f64 / 1e6,
            failure: trial.answer.as_ref().err().cloned(),
            answer: Some(trial.answer.unwrap_or_else(|_| Answer::unchanged(board))),
        }
    }
}

impl Results {
    pub fn new(solver: Vec<String>, time: Duration, size: Size, boards: Vec<Entry>) -> Results {
        Results {
            // A file has the oldest format that can hold it.
            format_version: if size.rows() == size.cols() { 1 } else { FORMAT_VERSION },
            solver,
            time_limit: time.as_secs_f64(),
            size,
            boards,
        }
    }

    pub fn save(&self, mut output: Output) -> Outcome {
        output.write(|output| Ok(serde_json::to_writer_pretty(output, self)?))?;
        output.print("\n")
    }

    /// Loads results, which must share boards with a run of this size and these seeds.
    pub fn load_comparable(path: &Path, size: Size, seeds: &Range<u64>) -> Outcome<Results> {
        let source = Source::new(Some(path));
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
        let results = Results::deserialize(value).map_err(foreign)?;
        if results.size != size {
            return Err(refuse(format!(
                "its boards have another size; pass --size {}",
                results.size
            )));
        }
        if !results.boards.iter().any(|entry| seeds.contains(&entry.seed)) {
            return Err(refuse(
                "it has none of these seeds; pass the --seeds that it was made with".into(),
            ));
        }
        Ok(results)
    }
}
