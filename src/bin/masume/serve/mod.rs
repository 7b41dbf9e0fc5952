//! `masume serve`: the workbench, a page on the loopback address that the library answers.

mod blocks;
mod controls;
mod drawing;
mod grids;
mod guard;
mod http;
mod opened;
mod operations;
mod page;
mod reply;
mod sent;
mod solves;

use crate::failure::{Failure, Outcome, say};
use crate::output::Output;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;

/// Open a workbench in the browser, to edit, compare and solve
///
/// Prints its address, which holds a secret token, and runs until Ctrl-C. Only this machine can
/// reach it.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  masume serve --port 8000")]
pub struct Args {
    /// A blocks board or any grid to start with
    file: Option<PathBuf>,
    /// [default: any free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
}

pub fn run(args: Args) -> Outcome {
    let opened = args.file.as_deref().map(opened::Opened::read).transpose()?;
    let cannot = |error| Failure::new(format!("cannot serve: {error}"));
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, args.port.unwrap_or(0)));
    let listener = listener
        .map_err(|error| Failure::new(format!("cannot listen: {error}; try another --port")))?;
    let guard = guard::Guard::new(listener.local_addr().map_err(cannot)?.port())?;
    let page = page::Page::new(opened)?;
    Output::stdout().print(format_args!("{}\n", guard.url()))?;
    say("Open that address in a browser. Ctrl-C ends the server.");
    http::serve(listener, guard, page).map_err(cannot)
}
