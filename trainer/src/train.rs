//! The `train` command: where a run starts, its falling rate, and its reports.

use crate::boards::Kind;
use crate::lanes::Lanes;
use crate::parameters::{self, Matrix, matrices};
use crate::selfplay::{Rules, mean};
use crate::trainer::{Deal, Record, Trainer};
use optimiser::search::maths::Random;
use std::path::PathBuf;
use std::time::Instant;

#[derive(clap::Args)]
pub struct Args {
    /// Where to write the weights, at each report
    output: PathBuf,
    /// Weights to start from, in place of random ones. Several are averaged
    #[arg(long, value_name = "FILE")]
    resume: Vec<PathBuf>,
    /// Weights to start from that lack the network's last matrices
    #[arg(long, value_name = "FILE", conflicts_with = "resume")]
    extend: Option<PathBuf>,
    /// How long to train
    #[arg(long, default_value_t = 600.0)]
    seconds: f32,
    /// The seconds between reports
    #[arg(long, default_value_t = 60.0)]
    report: f32,
    /// The learning rate at the start. It falls to zero
    #[arg(long, default_value_t = 0.01)]
    rate: f32,
    /// Multiplies the rate of the matrices whose names start so, as in alignment=8,far=0
    #[arg(long, value_name = "NAME=FACTOR", value_delimiter = ',')]
    factors: Vec<String>,
    /// Picks the boards. Give a resumed run a new one
    #[arg(long, default_value_t = 0)]
    seed: u32,
    #[command(flatten)]
    deal: Deal,
    #[command(flatten)]
    rules: Rules,
}

fn first_weights(args: &Args) -> Result<Vec<Lanes>, String> {
    let mut weights = parameters::random(&mut Random(args.seed.into()));
    if let Some(path) = &args.extend {
        parameters::read_earlier(path, &mut weights)?;
    }
    for (earlier, path) in args.resume.iter().enumerate() {
        let share = 1.0 / (earlier + 1) as f32;
        for (mean, row) in weights.iter_mut().zip(parameters::read(path)?) {
            *mean = *mean * (1.0 - share) + row * share;
        }
    }
    Ok(weights)
}

fn with_factors(mut matrices: Vec<Matrix>, factors: &[String]) -> Result<Vec<Matrix>, String> {
    let names = Vec::from_iter(matrices.iter().map(|matrix| matrix.name));
    for text in factors {
        let parsed = text
            .split_once('=')
            .and_then(|(start, factor)| Some((start, factor.parse::<f32>().ok()?)));
        let Some((start, factor)) =
            parsed.filter(|(start, _)| names.iter().any(|name| name.starts_with(start)))
        else {
            return Err(format!("{text:?} is not NAME=FACTOR with one of {}", names.join(", ")));
        };
        for matrix in matrices.iter_mut().filter(|matrix| matrix.name.starts_with(start)) {
            matrix.rate *= factor;
        }
    }
    Ok(matrices)
}

fn summary(records: &[Record], seconds: f32) -> String {
    let of_kind = |kind| records.iter().filter(move |record| record.kind == kind);
    format!(
        "{:.0} borders a second; contest boards {:.1}, squared error {:.2}; wide boards {:.1}%",
        records.iter().map(|record| record.borders).sum::<usize>() as f32 / seconds,
        mean(of_kind(Kind::Contest).map(|record| record.score)),
        mean(of_kind(Kind::Contest).map(|record| record.squared_error)),
        mean(of_kind(Kind::Wide).map(|record| 100.0 * record.score / record.blocks)),
    )
}

pub fn run(args: &Args) -> Result<(), String> {
    let matrices = with_factors(matrices(), &args.factors)?;
    if args.output.exists() && !args.resume.contains(&args.output) {
        return Err(format!(
            "{0} exists. Go on from it with --resume {0}, or name another file",
            args.output.display()
        ));
    }
    let mut trainer = Trainer::new(first_weights(args)?, matrices, args.seed);
    parameters::write(&args.output, &trainer.model.weights)?;
    let (started, mut records) = (Instant::now(), Vec::new());
    let (mut now, mut reported) = (0.0, 0.0);
    while now < args.seconds {
        let rate = args.rate * (1.0 - now / args.seconds);
        records.extend(trainer.update(&args.deal, &args.rules, rate));
        now = started.elapsed().as_secs_f32();
        if now >= args.seconds.min(reported + args.report) {
            parameters::write(&args.output, &trainer.model.weights)?;
            let summary = summary(&std::mem::take(&mut records), now - reported);
            println!("{now:.0} s, {} updates, rate {rate:.6}: {summary}", trainer.updates);
            reported = now;
        }
    }
    Ok(())
}
