//! Ctrl-C, and the other signals that end a run early.
//!
//! The process just exits. A file's new content has no name until it is complete, so nothing is
//! left to remove.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

/// The exit status of a process that Ctrl-C ended.
pub const STATUS: u8 = 130;

static POLLED: AtomicBool = AtomicBool::new(false);
static PRESSED: AtomicBool = AtomicBool::new(false);

/// Records a signal, and returns whether it should end the process.
fn ends_the_run() -> bool {
    PRESSED.store(true, SeqCst);
    !POLLED.load(SeqCst)
}

/// Lets the run finish whatever comes, since it is about to change its files.
pub fn ignore_from_now() {
    POLLED.store(true, SeqCst);
}

/// Runs `work`, during which Ctrl-C does nothing but make [`pressed`] true.
pub fn polled<T>(work: impl FnOnce() -> T) -> T {
    POLLED.store(true, SeqCst);
    let result = work();
    POLLED.store(false, SeqCst);
    result
}

pub fn pressed() -> bool {
    PRESSED.load(SeqCst)
}

/// Installs the handlers. They use no thread, which could not start when memory is short.
#[cfg(unix)]
pub fn listen() {
    extern "C" fn on_signal(_: libc::c_int) {
        if ends_the_run() {
            // SAFETY: it takes any status, and runs none of the process's own code.
            unsafe { libc::_exit(STATUS.into()) }
        }
    }
    // The write then fails. A solver that `bench` runs would inherit an ignored signal.
    extern "C" fn on_file_too_large(_: libc::c_int) {}

    let handler = |function: extern "C" fn(libc::c_int)| function as libc::sighandler_t;
    // SAFETY: the handlers make only calls that a signal handler may make.
    unsafe {
        libc::signal(libc::SIGXFSZ, handler(on_file_too_large));
        libc::signal(libc::SIGINT, handler(on_signal));
        libc::signal(libc::SIGTERM, handler(on_signal));
        // Under `nohup` the run should outlive its terminal.
        if libc::signal(libc::SIGHUP, libc::SIG_IGN) != libc::SIG_IGN {
            libc::signal(libc::SIGHUP, handler(on_signal));
        }
    }
}

#[cfg(not(unix))]
pub fn listen() {
    // Without a handler Ctrl-C still ends the process, which is the best that is left.
    _ = ctrlc::set_handler(|| {
        if ends_the_run() {
            std::process::exit(STATUS.into());
        }
    });
}
