//! The `masume` command: arguments in, a library call, output.

#[cfg(unix)]
mod allocator;
mod blocks;
mod commands;
mod failure;
mod flags;
mod input;
mod interrupt;
mod job;
mod limit;
mod options;
mod output;
mod picture;
mod progress;
mod reference;
mod serve;
mod served;
mod show;

use clap::{CommandFactory, Parser, Subcommand};
use failure::Outcome;
use std::process::ExitCode;
use std::time::Instant;

/// Fast operations on grids: text, tables, lists, arrays, images and Life patterns
#[derive(Parser)]
#[command(
    name = "masume",
    version,
    after_help = "Example:\n  echo '3 4 #.## ..#. #...' | masume count"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Operation(commands::Operation),
    Blocks(blocks::Args),
    Show(show::Args),
    Serve(serve::Args),
    Completions(reference::CompletionsArgs),
    Manual(reference::ManualArgs),
}

fn run(command: Command, started: Instant) -> Outcome {
    match command {
        Command::Operation(operation) => operation.run(),
        Command::Blocks(args) => blocks::run(args, started),
        Command::Serve(args) => serve::run(args),
        Command::Show(args) => show::run(args),
        Command::Completions(args) => reference::completions(args, Cli::command()),
        Command::Manual(args) => reference::manual(args, Cli::command()),
    }
}

fn main() -> ExitCode {
    let started = Instant::now();
    interrupt::listen();
    let command = match Cli::try_parse() {
        Ok(cli) => cli.command,
        Err(error) => match blocks::checker::usage_status().filter(|_| error.use_stderr()) {
            Some(status) => {
                failure::say(format_args!("FAIL {error}"));
                return status.into();
            }
            None => error.exit(),
        },
    };
    // The allocator has already exited, unless a size overflowed before it was asked.
    match masume::catch_out_of_memory(|| run(command, started)) {
        Ok(Ok(())) => ExitCode::SUCCESS,
        Ok(Err(failure)) => failure.report(),
        Err(error) => failure::Failure::from(error).report(),
    }
}
