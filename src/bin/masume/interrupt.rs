//! Ctrl-C.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, Once};

/// The exit status of a process that Ctrl-C ended.
pub const STATUS: u8 = 130;

static POLLED: AtomicBool = AtomicBool::new(false);
static PRESSED: AtomicBool = AtomicBool::new(false);
static TEMPORARY_FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn listen() {
    static LISTENING: Once = Once::new();
    // Without a handler Ctrl-C still ends the process, which is the best that is left.
    LISTENING.call_once(|| _ = ctrlc::set_handler(handle));
}

fn handle() {
    if POLLED.load(Ordering::Relaxed) {
        return PRESSED.store(true, Ordering::Relaxed);
    }
    for path in TEMPORARY_FILES.lock().iter().flat_map(|paths| paths.iter()) {
        _ = std::fs::remove_file(path);
    }
    std::process::exit(STATUS.into());
}

/// Removes this file if Ctrl-C ends the process.
pub fn remove_on_exit(path: &Path) {
    listen();
    if let Ok(mut paths) = TEMPORARY_FILES.lock() {
        paths.push(path.to_owned());
    }
}

/// Runs `work`, during which Ctrl-C does nothing but make [`pressed`] true.
pub fn polled<T>(work: impl FnOnce() -> T) -> T {
    POLLED.store(true, Ordering::Relaxed);
    listen();
    let result = work();
    POLLED.store(false, Ordering::Relaxed);
    result
}

pub fn pressed() -> bool {
    PRESSED.load(Ordering::Relaxed)
}
