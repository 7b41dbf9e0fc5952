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

use crate::failure::{Failure, Outcome, note, say};
use crate::output::Output;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;

/// A browser stores the work under the page's port, so a restart must take the same one.
const USUAL_PORT: u16 = 6278;

/// Open a workbench in the browser, to edit, compare and solve
///
/// Prints its address, which holds a secret token, and runs until Ctrl-C. Only this machine can
/// reach it.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  masume serve --port 8000")]
pub struct Args {
    /// A blocks board or any grid to start with
    file: Option<PathBuf>,
    /// The port, or 0 for any free one. A browser keeps separate work for each [default: 6278]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
}

pub fn run(args: Args) -> Outcome {
    let opened = args.file.as_deref().map(opened::Opened::read).transpose()?;
    let cannot = |error| Failure::new(format!("cannot serve: {error}"));
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let mut listener = bind(args.port.unwrap_or(USUAL_PORT));
    if listener.is_err() && args.port.is_none() {
        note(format!(
            "port {USUAL_PORT} is busy, so this takes another. A browser keeps separate work for each port: yours from {USUAL_PORT} is not shown here, and to find what you do here again, give this address's port as --port"
        ));
        listener = bind(0);
    }
    let listener = listener
        .map_err(|error| Failure::new(format!("cannot listen: {error}; try another --port")))?;
    let guard = guard::Guard::new(listener.local_addr().map_err(cannot)?.port())?;
    let page = page::Page::new(opened)?;
    Output::stdout().print(format_args!("{}\n", guard.url()))?;
    say("Open that address in a browser. Ctrl-C ends the server.");
    http::serve(listener, guard, page).map_err(cannot)
}
