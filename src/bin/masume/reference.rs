//! `masume completions` and `masume manual`, from the definition of the command line.

use crate::failure::{Failure, Outcome};
use crate::output::{Output, OutputArg};
use std::path::{Path, PathBuf};

/// Print completions for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  masume completions bash -o masume.bash")]
pub struct CompletionsArgs {
    shell: clap_complete::Shell,
    #[command(flatten)]
    output: OutputArg,
}

pub fn completions(args: CompletionsArgs, mut command: clap::Command) -> Outcome {
    // clap_complete panics if a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "masume", &mut script);
    args.output.open_text()?.print(String::from_utf8_lossy(&script))
}

/// Print the manual page
#[derive(clap::Args)]
#[command(after_help = "Example:\n  masume manual --dir man1")]
pub struct ManualArgs {
    /// Write a page for every command into this folder
    #[arg(long, conflicts_with = "output")]
    dir: Option<PathBuf>,
    #[command(flatten)]
    output: OutputArg,
}

pub fn manual(args: ManualArgs, command: clap::Command) -> Outcome {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    let Some(dir) = args.dir else { return write_page(&command, args.output.open_text()?) };
    std::fs::create_dir_all(&dir).map_err(|error| Failure::writing(dir.display(), error))?;
    write_pages(&command, &dir)
}

fn write_page(command: &clap::Command, mut output: Output) -> Outcome {
    output.write(|output| clap_mangen::Man::new(command.clone()).render(output))?;
    output.finish()
}

fn write_pages(command: &clap::Command, dir: &Path) -> Outcome {
    let name = clap_mangen::Man::new(command.clone()).get_filename();
    write_page(command, Output::create(&dir.join(name))?)?;
    for command in command.get_subcommands() {
        write_pages(command, dir)?;
    }
    Ok(())
}
