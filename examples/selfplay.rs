//! Plays boards with the optimiser's own beam, and prints what trainer/ learns from.
//! docs/training.md has the method.

use clap::Parser;
use masume::blocks::{Board, Size};
use masume::search::beam::bias::Bias;
use masume::search::beam::border::Border;
use masume::search::beam::{Beam, middle};
use masume::search::maths::Random;
use masume::search::model::pieces::{Column, Piece, all_pieces};
use masume::search::network::features::{
    Features, ROLES, SCAN_ROWS, SIZE_BUCKETS, SIZE_CAP, group_row, part,
};
use masume::search::network::fixed::{OUTPUT_SCALE, POOL_LIMIT, SIZED_SCALE, Weights};
use masume::search::network::lookahead::{self, Inputs};
use masume::search::network::weights::{at, decode, layout_hash};
use masume::search::network::{GROUP_LIMIT, Network, POINT, RUN_LIMIT, first_guess};
use masume::search::simd::{LANES, Row};
use masume::search::tuning::TUNED;
use masume::search::{self, Backend};
use rayon::prelude::*;
use serde_json::{Value, json};
use std::error::Error;
use std::io::Write;

/// The share of a child's own error that corrects its estimate.
const LAMBDA: f32 = 0.98;

/// Reads weights on standard input, and prints a line of JSON for each board.
#[derive(Parser)]
struct Args {
    /// Print the network's layout, and play nothing
    #[arg(long)]
    layout: bool,
    /// The first board's seed
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[arg(long, default_value_t = 1)]
    boards: u64,
    #[arg(long, default_value = "50")]
    size: Size,
    /// The beam's width
    #[arg(long, default_value_t = 32)]
    width: usize,
    /// The steps of each board to learn from
    #[arg(long, default_value_t = 0)]
    steps: usize,
    /// The borders to take from each of them
    #[arg(long, default_value_t = 8)]
    samples: usize,
}

/// One step of a beam.
struct Step {
    /// For each child that was valued: its parent's rank, and its value in points.
    children: Vec<(usize, f32)>,
    /// The children that stayed, each with its border.
    chosen: Vec<(usize, Border)>,
}

fn play(
    board: &[Column],
    pieces: &[Piece],
    weights: &Weights,
    width: usize,
    salt: u32,
) -> Vec<Step> {
    let (mut beam, mut network) =
        (Beam::new(Backend::fastest(), TUNED.selection), Network::new(weights));
    beam.start(pieces, &[], Bias::default(), salt);
    let step = |piece| {
        beam.advance(board, &mut network, piece, width);
        let parents = beam.moves.iter().map(|step| step.parent());
        Step {
            children: parents
                .zip(beam.values.iter().map(|&value| value as f32 / POINT as f32))
                .collect(),
            chosen: beam
                .chosen
                .iter()
                .map(|parent| parent.index as usize)
                .zip(beam.borders().copied())
                .collect(),
        }
    };
    pieces.iter().map(step).collect()
}

/// For each border that stayed: by how much its best child says that it was undervalued, against
/// the others of its step. It is `None` if no child was valued.
fn errors(steps: &[Step]) -> Vec<Vec<Option<f32>>> {
    let mut errors: Vec<_> = steps.iter().map(|step| vec![None; step.chosen.len()]).collect();
    for index in (1..steps.len()).rev() {
        let (step, mut children) = (&steps[index - 1], steps[index].children.clone());
        for (&(child, _), error) in steps[index].chosen.iter().zip(&errors[index]) {
            children[child].1 += LAMBDA * error.unwrap_or(0.0);
        }
        let own: &mut [Option<f32>] = &mut errors[index - 1];
        for (parent, value) in children {
            let error = value - step.children[step.chosen[parent].0].1;
            own[parent] = Some(own[parent].map_or(error, |best| best.max(error)));
        }
        let mean = own.iter().flatten().sum::<f32>() / own.iter().flatten().count() as f32;
        own.iter_mut().flatten().for_each(|error| *error -= mean);
    }
    errors
}

/// A border after `piece`, as rows of the feature table.
fn describe(border: &Border, piece: &Piece, cols: usize) -> Value {
    let mut features = Features::EMPTY;
    features.describe::<Row>(&[*border], piece.blocks_placed());
    let (ids, summary) = (features.group_ids(), features.summaries[0]);
    let run = |(run, id): (usize, &u8)| {
        let inputs = part::OF_RUN_INPUT
            .iter()
            .zip(&features.run_rows)
            .map(|(first, rows)| first + usize::from(rows[run]));
        let group = ids.iter().take_while(|&other| other != id).count();
        Vec::from_iter(inputs.chain([
            features.down_rows[run].into(),
            features.up_rows[run].into(),
            group,
        ]))
    };
    let open = ids.iter().map(|&id| [features.row_of_group(id), features.sizes[usize::from(id)]]);
    let closed = (0..2).filter(|&colour| summary.closed[colour]).map(|colour| {
        let size = border.largest[colour].min(SIZE_CAP) as u8;
        [group_row(colour as u8, 2, size), size]
    });
    let in_middle = middle::contains(piece.next_column(), cols);
    let penalty = if in_middle { middle::penalty(border, summary.closed) } else { 0 };
    json!({
        "runs": Vec::from_iter(features.run_groups().iter().enumerate().map(run)),
        "groups": Vec::from_iter(open.chain(closed)),
        "step_rows": [part::SLACK + summary.slack_row, part::TOP + summary.top_row],
        "column": piece.next_column(),
        "guess": (first_guess(border, &summary) - penalty) as f32 / POINT as f32,
    })
}

/// The lookahead's inputs for each row of each column, and of one more.
fn lookahead_inputs(board: &[Column]) -> Vec<Vec<Vec<usize>>> {
    let column = |column| {
        let inputs = Inputs::new(board, column);
        let row = |row| {
            let mut set = Vec::new();
            inputs.common(|input| set.push(input));
            inputs.of_row(row, |input| set.push(input));
            set
        };
        (0..lookahead::layer_rows(board)).map(row).collect()
    };
    (0..=board.len()).map(column).collect()
}

fn game(args: &Args, weights: &Weights, seed: u64) -> Value {
    let board = search::columns(Board::random(seed, args.size).grid().cells(), args.size.cols());
    let (pieces, mut random) = (all_pieces(&board), Random(seed));
    let steps = play(&board, &pieces, weights, args.width, random.bits() as u32);
    let (errors, mut samples) = (errors(&steps), Vec::new());
    for lesson in 0..args.steps {
        let index = random.below(steps.len());
        let Step { children, chosen } = &steps[index];
        let mut known = Vec::from_iter(
            chosen.iter().zip(&errors[index]).filter_map(|(chosen, &error)| Some((chosen, error?))),
        );
        for _ in 0..args.samples.min(known.len()) {
            let ((child, border), error) = known.swap_remove(random.below(known.len()));
            let mut sample = describe(border, &pieces[index], board.len());
            (sample["step"], sample["value"], sample["error"]) =
                (lesson.into(), children[*child].1.into(), error.into());
            samples.push(sample);
        }
    }
    json!({
        "score": steps[steps.len() - 1].chosen[0].1.score(),
        "samples": samples,
        "inputs": (args.steps > 0).then(|| lookahead_inputs(&board)),
        "stages": Vec::from_iter((0..board.len()).map(|column| lookahead::stage(&board, column))),
        "columns_left": Vec::from_iter((0..board.len()).map(|column| lookahead::columns_left(&board, column))),
    })
}

fn layout() -> Value {
    json!({
        "hash": format!("{:016x}", layout_hash()),
        "lanes": LANES,
        "hidden": lookahead::HIDDEN,
        "roles": ROLES,
        "size_buckets": SIZE_BUCKETS,
        "scan_rows": SCAN_ROWS,
        "run_limit": RUN_LIMIT,
        "group_limit": GROUP_LIMIT,
        "pool_limit": POOL_LIMIT,
        "output_scale": OUTPUT_SCALE,
        "sized_scale": SIZED_SCALE,
        "group_part": part::GROUP,
        "first_rows": {
            "groups": at::TABLE,
            "runs": at::TABLE + part::SHAPE - part::GROUP,
            "scans": at::TABLE + part::DOWN_GATE - part::GROUP,
            "steps": at::TABLE + part::SLACK - part::GROUP,
            "stages": at::STAGE,
            "head_bias": at::BIAS,
            "mix": at::MIX,
            "head_in": at::HEAD_IN,
            "outputs": at::HEAD_OUT,
            "lookahead_in": at::LOOKAHEAD_IN,
            "deep": at::DEEP,
            "deep_bias": at::DEEP_BIAS,
            "lookahead_out": at::LOOKAHEAD_OUT,
        },
        "rows": at::COUNT,
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    let (args, mut output) = (Args::parse(), std::io::stdout());
    if args.layout {
        return Ok(writeln!(output, "{}", layout())?);
    }
    let text = std::io::read_to_string(std::io::stdin())?;
    let weights =
        Weights::new(&decode(&text).ok_or("the weights are damaged, or for another layout")?);
    let seeds = (args.seed..args.seed + args.boards).into_par_iter();
    let games: Vec<String> = seeds.map(|seed| game(&args, &weights, seed).to_string()).collect();
    Ok(writeln!(output, "{}", games.join("\n"))?)
}
