//! Large buffers. The system may refuse them, and the first touch of a page or a cache line can
//! cost more than the work. Whatever grows with the input is allocated here.

pub(crate) use crate::room::has_room;
pub use crate::room::{is_short, room, threads_that_fit};
use crate::{Error, Result};
use bytemuck::Zeroable;
use std::alloc::{Layout, handle_alloc_error};
use std::marker::PhantomData;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::panic::{self, AssertUnwindSafe};

/// What unwinds when the system refuses this many bytes.
struct Refused(usize);

/// Only [`catch_out_of_memory`] takes a refusal without dropping it. Anywhere else the process
/// aborts, as it does when any other allocation fails.
impl Drop for Refused {
    fn drop(&mut self) {
        handle_alloc_error(Layout::array::<u8>(self.0).unwrap_or(Layout::new::<u8>()))
    }
}

/// Runs `work`, and returns an error where a large allocation by this crate would abort the process.
///
/// Many functions here allocate a grid and return no `Result`. When one is refused its memory, it
/// unwinds to this call, so this needs `panic = "unwind"`, the default. What `work` was changing
/// is then safe to use, but unfinished.
///
/// ```
/// use masume::{BitGrid, Error, catch_out_of_memory};
///
/// let vast = catch_out_of_memory(|| BitGrid::new(usize::MAX, usize::MAX));
/// assert!(matches!(vast, Err(Error::OutOfMemory(_))));
/// ```
///
/// # Errors
/// [`Error::OutOfMemory`].
pub fn catch_out_of_memory<T>(work: impl FnOnce() -> T) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| match payload.downcast() {
        Ok(refused) => Error::OutOfMemory(ManuallyDrop::<Refused>::new(*refused).0),
        Err(other) => panic::resume_unwind(other),
    })
}

#[cold]
pub(crate) fn refused<T>(len: usize) -> ! {
    panic::resume_unwind(Box::new(Refused(len.saturating_mul(size_of::<T>()))))
}

/// Refuses, as an allocation here would, unless the limits on memory leave room for `bytes`. Call
/// it before code that takes about so much, and would abort.
#[inline]
pub fn require(bytes: usize) {
    if !has_room(bytes) {
        refused::<u8>(bytes);
    }
}

/// Refuses work for whose small allocations other code has left no room.
pub fn require_margin() {
    if !crate::room::had_no_limit_just_now() && is_short() {
        refused::<u8>(crate::room::MARGIN);
    }
}

/// Makes room for `more` elements, with some to spare if the vector has to grow.
#[inline]
pub(crate) fn reserve<T>(vector: &mut Vec<T>, more: usize) {
    if more > vector.capacity() - vector.len() {
        grow(vector, more);
    }
}

#[cold]
fn grow<T>(vector: &mut Vec<T>, more: usize) {
    let fits = |len: usize| has_room(len.saturating_mul(size_of::<T>()));
    if fits(more.max(vector.capacity())) && vector.try_reserve(more).is_ok() {
        return;
    }
    // Smaller steps than this would make every push a system call.
    let least = more.max(vector.len() / 16);
    if !fits(least) || vector.try_reserve_exact(least).is_err() {
        refused::<T>(vector.len().saturating_add(more));
    }
}

#[inline]
pub(crate) fn reserve_map<K: Eq + std::hash::Hash, V>(
    map: &mut rustc_hash::FxHashMap<K, V>,
    more: usize,
) {
    if more > map.capacity() - map.len() {
        let len = map.len().saturating_add(more);
        // A table has a power of two of slots, an eighth of them free, and a byte more for each.
        require((len.saturating_mul(16) / 7).saturating_mul(size_of::<(K, V)>() + 1));
        map.try_reserve(more).unwrap_or_else(|_| refused::<(K, V)>(len));
    }
}

#[inline]
pub(crate) fn reserve_heap<T: Ord>(heap: &mut std::collections::BinaryHeap<T>, more: usize) {
    heap.try_reserve(more).unwrap_or_else(|_| refused::<T>(heap.len().saturating_add(more)));
}

#[cfg(feature = "draw")]
pub(crate) fn reserve_text(text: &mut String, more: usize) {
    // SAFETY: no byte of the text changes.
    reserve(unsafe { text.as_mut_vec() }, more);
}

/// Bytes that are written to memory. Writing to a plain `Vec` aborts when it cannot grow.
#[derive(Default)]
pub struct Buffer(pub Vec<u8>);

impl std::io::Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        append(&mut self.0, bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

#[inline]
pub fn push<T>(vector: &mut Vec<T>, element: T) {
    reserve(vector, 1);
    vector.push(element);
}

#[inline]
pub(crate) fn extend<T>(vector: &mut Vec<T>, elements: impl ExactSizeIterator<Item = T>) {
    reserve(vector, elements.len());
    vector.extend(elements);
}

#[inline]
pub(crate) fn append<T: Clone>(vector: &mut Vec<T>, elements: &[T]) {
    reserve(vector, elements.len());
    vector.extend_from_slice(elements);
}

#[inline]
pub(crate) fn resize<T: Clone>(vector: &mut Vec<T>, len: usize, value: T) {
    reserve(vector, len.saturating_sub(vector.len()));
    vector.resize(len, value);
}

/// An empty vector with room for `len` elements.
pub(crate) fn with_capacity<T>(len: usize) -> Vec<T> {
    let mut vector = Vec::new();
    reserve(&mut vector, len);
    prefer_huge_pages(&vector);
    vector
}

#[inline]
pub fn collect<T>(elements: impl ExactSizeIterator<Item = T>) -> Vec<T> {
    let mut vector = with_capacity(elements.len());
    vector.extend(elements);
    vector
}

pub(crate) fn copy<T: Clone>(elements: &[T]) -> Vec<T> {
    let mut vector = with_capacity(elements.len());
    vector.extend_from_slice(elements);
    vector
}

/// `len` zeros. The system supplies them without a pass, and a page costs nothing until it is used.
pub(crate) fn zeroed<T: Zeroable>(len: usize) -> Vec<T> {
    require(len.saturating_mul(size_of::<T>()));
    let vector = bytemuck::try_zeroed_vec(len).unwrap_or_else(|()| refused::<T>(len));
    prefer_huge_pages(&vector);
    vector
}

/// Is refused now if this many bytes would be. It goes before another crate's allocation, which would abort.
pub(crate) fn check_room(bytes: usize) {
    let mut room = Vec::<u8>::new();
    reserve(&mut room, bytes);
    std::hint::black_box(room);
}

/// Values that are about to be replaced, as memory to write to.
///
/// # Safety
/// Nothing uninitialised may be written there.
pub(crate) unsafe fn as_output<T: Copy>(values: &mut [T]) -> &mut [MaybeUninit<T>] {
    // SAFETY: the two types have one layout, and the caller keeps the values valid.
    unsafe { &mut *(std::ptr::from_mut(values) as *mut [MaybeUninit<T>]) }
}

/// Copies `values` into new memory of the same length.
#[inline(always)]
pub(crate) fn written<'a, T: Copy>(memory: &'a mut [MaybeUninit<T>], values: &[T]) -> &'a mut [T] {
    assert_eq!(memory.len(), values.len());
    std::iter::zip(&mut *memory, values).for_each(|(slot, &value)| _ = slot.write(value));
    // SAFETY: every element has just been written.
    unsafe { &mut *(std::ptr::from_mut(memory) as *mut [T]) }
}

/// Sets new memory to zero.
#[inline(always)]
pub(crate) fn cleared<T: Zeroable + Copy>(memory: &mut [MaybeUninit<T>]) -> &mut [T] {
    memory.fill(MaybeUninit::zeroed());
    // SAFETY: every element is now zero, which is a value of `T`.
    unsafe { &mut *(std::ptr::from_mut(memory) as *mut [T]) }
}

/// Call it after freeing about so many bytes, where they must no longer count against the process.
/// The GNU allocator keeps blocks of up to 32 MiB for later.
pub(crate) fn give_back(_freed: usize) {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if _freed >= 4 << 20 {
        // SAFETY: it touches only memory that is free.
        unsafe { libc::malloc_trim(0) };
    }
}

/// Asks for huge pages wherever a whole one fits in the vector's capacity.
pub(crate) fn prefer_huge_pages<T>(_vector: &Vec<T>) {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let start = _vector.as_ptr().cast::<u8>();
        let skipped = start.addr().wrapping_neg() % HUGE_PAGE;
        let len =
            (_vector.capacity() * size_of::<T>()).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
        if len > 0 {
            // SAFETY: the range lies in the vector's allocation, and this advice changes no contents.
            unsafe {
                libc::madvise(start.add(skipped).cast_mut().cast(), len, libc::MADV_HUGEPAGE)
            };
        }
    }
}

/// Writes around the cache, which saves reading each line of a large result before it is replaced.
/// What it writes stays borrowed until it is dropped, and only then is it safe to look at.
/// It stays on its thread, which is the only one that the fence orders.
pub(crate) struct Bypass<'a>(PhantomData<*mut &'a mut [u8]>);

impl<'a> Bypass<'a> {
    /// A smaller result is better left in the cache. Tests bypass it for some tiny ones too.
    pub fn for_result(bytes: usize) -> Option<Bypass<'a>> {
        let is_large = if cfg!(test) { bytes % 3 != 1 } else { bytes >= 8 << 20 };
        is_large.then(|| Bypass(PhantomData))
    }

    /// It is fastest if `line` is a whole cache line.
    #[inline(always)]
    pub fn store(&self, bytes: [u8; 64], line: &'a mut [MaybeUninit<u8>; 64]) {
        #[cfg(target_arch = "x86_64")]
        if line.as_ptr().addr().is_multiple_of(16) {
            use std::arch::x86_64::{__m128i, _mm_stream_si128};
            // SAFETY: the types are 64 plain bytes, `line` is aligned, and it stays borrowed until
            // the fence in `drop`.
            unsafe {
                let parts = std::mem::transmute::<[u8; 64], [__m128i; 4]>(bytes);
                for (index, &part) in parts.iter().enumerate() {
                    _mm_stream_si128(line.as_mut_ptr().cast::<__m128i>().add(index), part);
                }
            }
            return;
        }
        written(line, &bytes);
    }
}

impl Drop for Bypass<'_> {
    fn drop(&mut self) {
        // SAFETY: every x86-64 processor has this instruction.
        #[cfg(target_arch = "x86_64")]
        unsafe {
            std::arch::x86_64::_mm_sfence()
        };
    }
}
