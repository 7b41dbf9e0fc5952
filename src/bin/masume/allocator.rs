//! The system's allocator, except that the process says so and exits when it runs out of memory.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

/// The status to exit with. A judge's checker needs another, so as not to blame the contestant.
pub static STATUS: AtomicU8 = AtomicU8::new(2);

struct Exiting;

#[global_allocator]
static ALLOCATOR: Exiting = Exiting;

fn checked(address: *mut u8) -> *mut u8 {
    if address.is_null() {
        let message = b"error: out of memory\n";
        // SAFETY: the pointer and the length are the message's. Neither call allocates or unwinds.
        unsafe {
            libc::write(2, message.as_ptr().cast(), message.len());
            libc::_exit(STATUS.load(Relaxed).into());
        }
    }
    address
}

// SAFETY: each call goes to the system's allocator as it came, and so does each result.
unsafe impl GlobalAlloc for Exiting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        checked(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        checked(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, address: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        checked(unsafe { System.realloc(address, layout, size) })
    }

    unsafe fn dealloc(&self, address: *mut u8, layout: Layout) {
        unsafe { System.dealloc(address, layout) }
    }
}
