//! The system's allocator, with a record of whether it has refused a request.
//!
//! An allocator cannot tell whether its caller survives a refusal, so it passes each one on. A
//! caller that does not aborts, and the record lets `interrupt` turn that into status 2.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static REFUSED: AtomicBool = AtomicBool::new(false);

struct Recording;

#[global_allocator]
static ALLOCATOR: Recording = Recording;

/// Whether a lack of memory can explain an abort. A thread's start takes memory without the allocator.
pub fn has_run_out() -> bool {
    REFUSED.load(Relaxed) || masume::alloc::is_short()
}

fn recorded(address: *mut u8) -> *mut u8 {
    if address.is_null() {
        REFUSED.store(true, Relaxed);
    }
    address
}

// SAFETY: each call goes to the system's allocator as it came, and so does each result.
unsafe impl GlobalAlloc for Recording {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        recorded(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        recorded(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, address: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        recorded(unsafe { System.realloc(address, layout, size) })
    }

    unsafe fn dealloc(&self, address: *mut u8, layout: Layout) {
        unsafe { System.dealloc(address, layout) }
    }
}
