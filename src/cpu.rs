//! How the operations use the processor: which vector instructions, and how many threads.

use crate::alloc;
use fearless_simd::{Level, mask8x64, prelude::*, u8x64};
use rayon::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};

/// The best vector instructions of this CPU. Ask once, on the caller's thread.
pub(crate) fn level() -> Level {
    #[cfg(test)]
    if let Some(level) = crate::testing::FORCED_LEVEL.get() {
        return level;
    }
    static LEVEL: OnceLock<Level> = OnceLock::new();
    *LEVEL.get_or_init(|| {
        // The benchmarks set this to stand in for a CPU without AVX-512.
        #[cfg(target_arch = "x86_64")]
        if std::env::var_os("MASUME_AVX2").is_some()
            && let Some(avx2) = Level::new().as_avx2()
        {
            return Level::Avx2(avx2);
        }
        Level::new()
    })
}

/// Compiles an expression once for each level, and runs it on `$level`. Whatever it calls must be
/// `#[inline(always)]` to be compiled with it.
#[cfg(not(target_arch = "x86_64"))]
macro_rules! vectorised {
    ($level:expr, $simd:pat => $body:expr) => {
        fearless_simd::dispatch!($level, $simd => $body)
    };
}

/// The same with fewer levels, since each is a copy of every kernel to build. Hardly any CPU has
/// SSE4.2 without AVX2, and a debug build leaves out AVX-512 too.
#[cfg(target_arch = "x86_64")]
macro_rules! vectorised {
    ($level:expr, $simd:pat => $body:expr) => {
        match $level {
            #[cfg(any(test, not(debug_assertions)))]
            fearless_simd::Level::Avx512(avx512) => vectorised!(@on avx512, $simd => $body),
            level => match level.as_avx2() {
                Some(avx2) => vectorised!(@on avx2, $simd => $body),
                None => vectorised!(@on level.as_sse2().expect("x86-64 has SSE2"), $simd => $body),
            },
        }
    };
    (@on $token:expr, $simd:pat => $body:expr) => {{
        let token = $token;
        let $simd = token;
        fearless_simd::Simd::vectorize(token, #[inline(always)] || $body)
    }};
}
pub(crate) use vectorised;

/// Fewer cells than this are not worth handing to another thread. Tests split even tiny grids.
const CELLS_FOR_A_THREAD: usize = if cfg!(test) { 1 } else { 1 << 20 };

/// 0 leaves the number to rayon.
static MOST_THREADS: AtomicUsize = AtomicUsize::new(0);

/// Sets the size of rayon's global pool, if this crate comes to start it. With 1 it is never started.
pub fn limit_threads(most: usize) {
    MOST_THREADS.store(most, Ordering::Relaxed);
}

/// The threads of the current pool, or 1 if the global one cannot start.
fn threads() -> usize {
    static IN_GLOBAL_POOL: OnceLock<usize> = OnceLock::new();
    match rayon::current_thread_index() {
        Some(_) => rayon::current_num_threads(),
        None => *IN_GLOBAL_POOL.get_or_init(start_global_pool),
    }
}

/// Rayon would start it on first use, but then panics if a thread cannot start.
fn start_global_pool() -> usize {
    let size = MOST_THREADS.load(Ordering::Relaxed);
    if size == 1 {
        return 1;
    }
    match rayon::ThreadPoolBuilder::new().num_threads(size).build_global() {
        // An error without a source says that the pool is running already.
        Err(error) if std::error::Error::source(&error).is_some() => 1,
        _ => rayon::current_num_threads(),
    }
}

/// How many rows each thread of the current pool should take.
pub(crate) fn band_rows(rows: usize, cols: usize) -> usize {
    let most = rows.saturating_mul(cols) / CELLS_FOR_A_THREAD;
    let bands = if most < 2 { 1 } else { most.min(threads()) };
    rows.div_ceil(bands).max(1)
}

/// Runs `work` on each item, in parallel if there are several.
pub(crate) fn for_each<T: Send>(
    items: impl Iterator<Item = T>,
    work: impl Fn(usize, T) + Send + Sync,
) {
    // Called through a pointer, `work` is compiled once for both of its uses.
    let work: &(dyn Fn(usize, T) + Sync) = &work;
    let mut items = items.peekable();
    let Some(first) = items.next() else { return };
    if items.peek().is_none() {
        return work(0, first);
    }
    let items = Vec::from_iter([first].into_iter().chain(items).map(|item| Mutex::new(Some(item))));
    for_each_index(items.len(), &|index| {
        let item = items[index].lock().ok().and_then(|mut item| item.take());
        work(index, item.expect("each index comes once"));
    });
}

/// It is not generic, so that rayon's code is compiled only once.
fn for_each_index(len: usize, work: &(dyn Fn(usize) + Sync)) {
    if threads() < 2 {
        for index in 0..len {
            work(index);
        }
        return;
    }
    // Rayon would drop all but one of several failed allocations, and a dropped one aborts.
    let caught = |index| alloc::catch_out_of_memory(|| work(index));
    if (0..len).into_par_iter().try_for_each(caught).is_err() {
        alloc::fail();
    }
}

/// Up to 64 bytes as a vector, filled up with zeros.
#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, bytes: &[u8]) -> u8x64<S> {
    match bytes.first_chunk::<64>() {
        Some(chunk) => u8x64::from_slice(simd, chunk),
        None => {
            let mut padded = [0; 64];
            padded[..bytes.len()].copy_from_slice(bytes);
            u8x64::from_slice(simd, &padded)
        }
    }
}

/// Writes as much of a vector as fits.
#[inline(always)]
pub(crate) fn store<S: Simd>(vector: u8x64<S>, bytes: &mut [u8]) {
    match bytes.first_chunk_mut::<64>() {
        Some(whole) => vector.store_slice(whole),
        None => bytes.copy_from_slice(&vector.as_slice()[..bytes.len()]),
    }
}

/// Each lane plus all the lanes before it, wrapping.
#[inline(always)]
pub(crate) fn prefix_sums<S: Simd>(mut lanes: u8x64<S>) -> u8x64<S> {
    lanes += lanes.shift_elements_right::<1>(0);
    lanes += lanes.shift_elements_right::<2>(0);
    lanes += lanes.shift_elements_right::<4>(0);
    lanes += lanes.shift_elements_right::<8>(0);
    lanes += lanes.shift_elements_right::<16>(0);
    lanes + lanes.shift_elements_right::<32>(0)
}

/// Hints that this memory will be read soon. The CPU's own guesses stop at each page.
#[inline(always)]
pub(crate) fn prefetch(_address: *const u8) {
    // SAFETY: a prefetch reads nothing and never faults, whatever the address.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address.cast())
    };
}

/// Sets bit `i` of `words` where `bytes[i]` is `byte`, or where it is not if `equal` is false.
#[inline(always)]
pub(crate) fn pack<S: Simd>(simd: S, bytes: &[u8], byte: u8, equal: bool, words: &mut [u64]) {
    let flip = if equal { 0 } else { !0 };
    for (word, chunk) in words.iter_mut().zip(bytes.chunks(64)) {
        let matches = load(simd, chunk).simd_eq(u8x64::splat(simd, byte)).to_bitmask();
        *word = (matches ^ flip) & (!0 >> (64 - chunk.len()));
    }
}

/// Writes `on` for each set bit of `words`, and `off` for each clear one.
#[inline(always)]
pub(crate) fn unpack<S: Simd>(simd: S, words: &[u64], [off, on]: [u8; 2], bytes: &mut [u8]) {
    for (&word, chunk) in words.iter().zip(bytes.chunks_mut(64)) {
        let mask = mask8x64::from_bitmask(simd, word);
        store(mask.select(u8x64::splat(simd, on), u8x64::splat(simd, off)), chunk);
    }
}
