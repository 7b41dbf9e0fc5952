//! Writing large results quickly. The first touch of a page can cost more than the work.

use bytemuck::Zeroable;
use std::mem::MaybeUninit;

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
    for (slot, &value) in std::iter::zip(&mut *memory, values) {
        slot.write(value);
    }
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

/// Returns free memory to the system after about `_freed` bytes were freed, so that they no longer
/// count against a limit. The GNU allocator would keep blocks of up to 32 MiB for later.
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
