use crate::boards::{CONTEST, Recipe, generated};
use crate::lanes::Lanes;
use crate::model::Model;
use crate::parameters::{self, decode, encode, matrices};
use crate::score::single_beam;
use crate::selfplay::{Game, Rules};
use crate::trainer::{Deal, Trainer};
use crate::{Command, train};
use clap::Parser;
use optimiser::search::maths::Random;
use optimiser::search::network::weights::{SHIPPED, at};
use std::path::Path;

#[derive(Parser)]
pub struct Options {
    #[command(flatten)]
    pub deal: Deal,
    #[command(flatten)]
    pub rules: Rules,
}

impl Options {
    pub fn of(flags: &str) -> Options {
        Options::parse_from(["trainer"].into_iter().chain(flags.split_whitespace()))
    }
}

#[test]
fn weights_read_back_within_a_step_of_their_row() {
    let weights = parameters::random(&mut Random(0));
    let read = decode(&encode(&weights)).unwrap();
    for (index, (Lanes(row), read)) in weights.iter().zip(read).enumerate() {
        let largest = row.iter().fold(0.0f32, |largest, weight| largest.max(weight.abs()));
        let step = largest / if index < at::LOOKAHEAD_IN { 2000.0 } else { 250.0 };
        assert!(row.iter().zip(read).all(|(weight, read)| (weight - read).abs() <= step));
    }
}

#[test]
fn a_short_run_from_random_weights_learns() {
    let options = Options::of("--boards 2 --wide 0 --unusual 0 --width 8");
    let mut trainer = Trainer::new(parameters::random(&mut Random(0)), matrices(), 0);
    let score = |model: &Model| {
        (0..10).map(|seed| single_beam(&generated(seed, 50, 50), &model.fixed, 16)).sum::<u32>()
            / 10
    };
    let before = score(&trainer.model);
    for _ in 0..120 {
        trainer.update(&options.deal, &options.rules, 0.01);
    }
    let after = score(&trainer.model);
    assert!(before < 350 && after > 450, "from {before} to {after}");
}

#[test]
fn the_pulls_of_rivals_cancel_without_a_drift() {
    let (rules, random) = (Options::of("--width 8 --samples 5").rules, &mut Random(0));
    let weights = Model::new(parameters::random(random)).fixed;
    let game = Game::play(Recipe { cols: 6, ..CONTEST }.board(random), &weights, &rules, random);
    let all = game.rivals(&rules, None);
    assert!(all.iter().any(|rivals| rivals.pulls.iter().any(|pull| pull.abs() > 0.5)));
    assert!(all.iter().all(|rivals| rivals.pulls.iter().sum::<f32>().abs() < 1e-3));
}

/// Runs `train`. Each name that ends in `.txt` is a file in `folder`.
fn train(folder: &Path, arguments: &str) -> Result<(), String> {
    let word = |word: &str| if word.ends_with(".txt") { folder.join(word) } else { word.into() };
    let words = ["trainer", "train"].into_iter().chain(arguments.split(' ')).map(word);
    let Command::Train(args) = Command::parse_from(words) else { unreachable!() };
    train::run(&args)
}

#[test]
fn a_run_resumes_from_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, read) =
        (folder.path(), |name| std::fs::read_to_string(folder.path().join(name)).unwrap());
    std::fs::write(folder.join("shipped.txt"), SHIPPED).unwrap();
    train(folder, "same.txt --resume shipped.txt --seconds 0").unwrap();
    assert!(train(folder, "same.txt --seconds 0").unwrap_err().contains("--resume"));
    let diverging = "same.txt --resume same.txt --seconds 1e-6 --boards 1 --width 4 --rate nan";
    assert!(train(folder, diverging).unwrap_err().contains("finite"));
    assert_eq!(decode(&read("same.txt")), decode(SHIPPED));

    let one_update = "--seconds 1e-6 --boards 1 --width 4 --wide 0 --rate 20";
    train(folder, &format!("same.txt --resume same.txt {one_update} --factors far=0")).unwrap();
    let (before, after) = (decode(SHIPPED).unwrap(), decode(&read("same.txt")).unwrap());
    assert_ne!(before[..at::FAR_GROUP], after[..at::FAR_GROUP]);
    assert_eq!(before[at::FAR_GROUP..], after[at::FAR_GROUP..]);

    let earlier = Vec::from_iter(SHIPPED.lines().take(1 + at::BLOCK_KIND)).join("\n");
    std::fs::write(folder.join("earlier.txt"), earlier).unwrap();
    assert!(train(folder, "new.txt --resume earlier.txt").unwrap_err().contains("another network"));
    train(folder, "new.txt --extend earlier.txt --seconds 0").unwrap();
    let extended = decode(&read("new.txt")).unwrap();
    assert_eq!(extended[..at::BLOCK_KIND], before[..at::BLOCK_KIND]);
    assert!(
        extended[at::BLOCK_KIND..at::FAR_GROUP].as_flattened().iter().all(|&weight| weight == 0.0)
    );
    assert!(train(folder, "other.txt --factors farther=2").unwrap_err().contains("far-groups"));

    train(folder, "mean.txt --resume shipped.txt --resume new.txt --seconds 0").unwrap();
    let mean = decode(&read("mean.txt")).unwrap();
    assert_eq!(mean[at::BLOCK_KIND], before[at::BLOCK_KIND].map(|weight| weight / 2.0));
}

#[test]
fn the_documented_commands_are_accepted() {
    let page = include_str!("../../docs/training.md").replace("\\\n", "");
    let commands = Vec::from_iter(page.lines().filter(|line| line.starts_with("trainer ")));
    assert!(commands.len() >= 3);
    for command in commands {
        let words = command.split_whitespace().take_while(|&word| word != "#");
        assert!(Command::try_parse_from(words).is_ok(), "{command}");
    }
}
