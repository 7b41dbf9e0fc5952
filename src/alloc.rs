//! Allocating the buffers that grow with the input, so that a failure need not abort the process.
//!
//! A failed allocation here unwinds to [`catch_out_of_memory`]. That spares every function that
//! makes a grid a `Result` of its own.

use crate::pages::prefer_huge_pages;
use crate::{Error, ErrorKind, Result};
use bytemuck::Zeroable;
use std::collections::TryReserveError;
use std::panic::{self, AssertUnwindSafe};

/// What unwinds when an allocation fails.
struct Failed;

/// [`catch_out_of_memory`] forgets this payload, so it is dropped only if something else caught the
/// panic. The process then aborts, as it does when any other allocation fails.
impl Drop for Failed {
    fn drop(&mut self) {
        eprintln!("memory allocation failed");
        std::process::abort();
    }
}

/// Runs `work`, and returns an error where a large allocation by this crate would abort the process.
///
/// It needs `panic = "unwind"`, the default. After an error, what `work` was changing is safe to
/// use, but unfinished.
///
/// ```
/// use masume::{BitGrid, ErrorKind, catch_out_of_memory};
///
/// let vast = catch_out_of_memory(|| BitGrid::new(usize::MAX, usize::MAX));
/// assert_eq!(vast.unwrap_err().kind(), ErrorKind::OutOfMemory);
/// ```
///
/// # Errors
/// [`ErrorKind::OutOfMemory`].
pub fn catch_out_of_memory<T>(work: impl FnOnce() -> T) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        if !payload.is::<Failed>() {
            panic::resume_unwind(payload);
        }
        std::mem::forget(payload);
        Error::new(ErrorKind::OutOfMemory, "out of memory")
    })
}

#[cold]
pub fn fail() -> ! {
    panic::resume_unwind(Box::new(Failed))
}

/// Unwinds if a collection's `try_reserve` failed.
#[inline]
pub fn check(reserved: std::result::Result<(), TryReserveError>) {
    if reserved.is_err() {
        fail();
    }
}

/// Makes room for `more` elements, with some to spare if the vector has to grow.
#[inline]
pub fn reserve<T>(vector: &mut Vec<T>, more: usize) {
    check(vector.try_reserve(more));
}

/// As [`Vec::push`].
#[inline]
pub fn push<T>(vector: &mut Vec<T>, element: T) {
    reserve(vector, 1);
    vector.push(element);
}

#[inline]
pub fn extend<T>(vector: &mut Vec<T>, elements: impl ExactSizeIterator<Item = T>) {
    reserve(vector, elements.len());
    vector.extend(elements);
}

/// As [`Vec::extend_from_slice`].
#[inline]
pub fn append<T: Clone>(vector: &mut Vec<T>, elements: &[T]) {
    reserve(vector, elements.len());
    vector.extend_from_slice(elements);
}

#[inline]
pub fn resize<T: Clone>(vector: &mut Vec<T>, len: usize, value: T) {
    reserve(vector, len.saturating_sub(vector.len()));
    vector.resize(len, value);
}

/// An empty vector with room for `len` elements.
pub fn with_capacity<T>(len: usize) -> Vec<T> {
    let mut vector = Vec::new();
    reserve(&mut vector, len);
    prefer_huge_pages(&vector);
    vector
}

/// As [`Iterator::collect`].
#[inline]
pub fn collect<T>(elements: impl ExactSizeIterator<Item = T>) -> Vec<T> {
    let mut vector = with_capacity(elements.len());
    vector.extend(elements);
    vector
}

pub fn copy<T: Clone>(elements: &[T]) -> Vec<T> {
    let mut vector = with_capacity(elements.len());
    vector.extend_from_slice(elements);
    vector
}

/// `len` zeros. The system supplies them without a pass, and a page costs nothing until it is used.
pub fn zeroed<T: Zeroable>(len: usize) -> Vec<T> {
    let vector = bytemuck::try_zeroed_vec(len).unwrap_or_else(|()| fail());
    prefer_huge_pages(&vector);
    vector
}
