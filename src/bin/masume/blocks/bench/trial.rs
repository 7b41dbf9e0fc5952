//! One run of anyone's solver on one board.

use crate::interrupt;
use masume::blocks::{Answer, Board};
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

const MOST_OUTPUT: usize = 1 << 20;
const MOST_LOG: u64 = 1 << 28;

const FLOODED: &str = "it flooded its output";

pub struct Trial {
    pub time: Duration,
    /// The answer, or why there is none.
    pub answer: Result<Answer, String>,
}

/// A solver that is ended, with all that it started, when this is dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        // SAFETY: `killpg` takes no pointers. The group is the one that `run` made for this child.
        #[cfg(unix)]
        unsafe {
            libc::killpg(self.0.id() as libc::pid_t, libc::SIGKILL)
        };
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// Fails only if the solver cannot be started at all.
pub fn run(solver: &[OsString], board: &Board, time: Duration) -> io::Result<Trial> {
    // Files, so that neither side can block the other. But the answer needs a pipe, since a solver
    // that opens `/dev/stdout` would empty a file each time.
    let (mut input, mut log) = (tempfile::tempfile()?, tempfile::tempfile()?);
    input.write_all(board.to_string().as_bytes())?;
    input.rewind()?;
    let mut command = Command::new(&solver[0]);
    command.args(&solver[1..]).stdin(input).stdout(Stdio::piped()).stderr(log.try_clone()?);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);

    // A judge would allow nothing, but this clock also runs while the process starts and ends.
    let patience = time.saturating_add(time / 10 + Duration::from_millis(50));
    let started = Instant::now();
    let mut running = Running(command.spawn()?);
    let (pipe, output) = (running.0.stdout.take(), Arc::new(Mutex::new(Vec::new())));
    let reader = std::thread::Builder::new().spawn({
        let output = output.clone();
        move || pipe.map(|pipe| gather(pipe, &output))
    })?;
    let printed = || output.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    let mut ending: Result<ExitStatus, String> = loop {
        let status = running.0.try_wait()?;
        if printed().len() > MOST_OUTPUT || log.metadata()?.len() > MOST_LOG {
            break Err(FLOODED.into());
        }
        if started.elapsed() > patience {
            let limit = patience.as_secs_f64();
            break Err(format!("it was still running after {limit:.3} s; --time sets the limit"));
        }
        match status {
            Some(status) => break Ok(status),
            None if interrupt::pressed() => break Err("it was interrupted".into()),
            None => std::thread::sleep(Duration::from_millis(2)),
        }
    };
    let time = started.elapsed();
    drop(running);

    // A process that has left the solver's group may keep the pipe open for ever.
    let ended = Instant::now();
    while !reader.is_finished() && ended.elapsed() < Duration::from_secs(2) {
        std::thread::sleep(Duration::from_micros(200));
    }
    if printed().len() > MOST_OUTPUT {
        ending = Err(FLOODED.into());
    }
    let answer = match ending {
        Ok(status) if status.success() => Answer::read(board, &printed()[..])
            .map_err(|error| format!("its answer is illegal: {error}")),
        Ok(status) => Err(format!("it crashed ({status}){}", last_words(&mut log)?)),
        Err(reason) => Err(reason),
    };
    Ok(Trial { time, answer })
}

/// Reads until the end, or until there is too much.
fn gather(pipe: impl Read, output: &Mutex<Vec<u8>>) {
    let (mut pipe, mut buffer) = (pipe.take(MOST_OUTPUT as u64 + 1), [0; 1 << 14]);
    while let (Ok(len @ 1..), Ok(mut output)) = (pipe.read(&mut buffer), output.lock()) {
        output.extend_from_slice(&buffer[..len]);
    }
}

fn last_words(log: &mut File) -> io::Result<String> {
    let mut tail = Vec::new();
    log.seek(SeekFrom::Start(log.metadata()?.len().saturating_sub(200)))?;
    log.take(200).read_to_end(&mut tail)?;
    let words = String::from_utf8_lossy(&tail).split_whitespace().collect::<Vec<_>>().join(" ");
    Ok(if words.is_empty() { words } else { format!(": {words}") })
}
