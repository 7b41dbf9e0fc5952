//! A row of floats, with arithmetic that the compiler turns into vector code.

use bytemuck::{Pod, Zeroable};
use optimiser::search::Backend;
use optimiser::search::simd::{Kernel, LANES, Vector, from_fn};
use std::ops::{Add, AddAssign, Mul};
use std::sync::LazyLock;
use std::sync::atomic::{Ordering, compiler_fence};

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Lanes(pub [f32; LANES]);

pub const ZERO: Lanes = Lanes([0.0; LANES]);

impl Lanes {
    /// The fence costs nothing, but it keeps the compiler to these lanes. It would otherwise
    /// vectorise a loop over rows across the rows, with slow gathers.
    #[inline(always)]
    fn from_fn(lane: impl Fn(usize) -> f32) -> Lanes {
        let lanes = Lanes(from_fn(lane));
        compiler_fence(Ordering::Release);
        lanes
    }

    #[inline(always)]
    pub fn clamp(self, low: f32, high: f32) -> Lanes {
        // Unlike `f32::clamp`, each of these is one instruction.
        let raised: [f32; LANES] = from_fn(|i| if self.0[i] > low { self.0[i] } else { low });
        Lanes::from_fn(|i| if raised[i] < high { raised[i] } else { high })
    }

    /// The gradient of `input`, if this is the gradient of `input.clamp(low, high)`.
    #[inline(always)]
    pub fn through_clamp(self, input: Lanes, low: f32, high: f32) -> Lanes {
        Lanes::from_fn(|i| if (input.0[i] > low) & (input.0[i] < high) { self.0[i] } else { 0.0 })
    }

    #[inline(always)]
    pub fn sum(self) -> f32 {
        self.0.iter().sum()
    }
}

impl Add for Lanes {
    type Output = Lanes;

    #[inline(always)]
    fn add(self, other: Lanes) -> Lanes {
        Lanes::from_fn(|i| self.0[i] + other.0[i])
    }
}

impl AddAssign for Lanes {
    #[inline(always)]
    fn add_assign(&mut self, other: Lanes) {
        *self = *self + other;
    }
}

impl Mul for Lanes {
    type Output = Lanes;

    #[inline(always)]
    fn mul(self, other: Lanes) -> Lanes {
        Lanes::from_fn(|i| self.0[i] * other.0[i])
    }
}

impl Mul<f32> for Lanes {
    type Output = Lanes;

    #[inline(always)]
    fn mul(self, factor: f32) -> Lanes {
        Lanes::from_fn(|i| self.0[i] * factor)
    }
}

/// Adds each of `rows` to one of `sums`, as far as both go.
#[inline(always)]
pub fn add_rows(sums: &mut [Lanes], rows: &[Lanes]) {
    for (sum, &row) in sums.iter_mut().zip(rows) {
        *sum += row;
    }
}

pub static BACKEND: LazyLock<Backend> = LazyLock::new(Backend::fastest);

/// Runs `work`, compiled for the best vectors of this CPU. Mark it `#[inline(always)]`.
#[inline]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    struct Work<F>(F);

    impl<T, F: FnOnce() -> T> Kernel for Work<F> {
        type Output = T;

        #[inline(always)]
        fn run<V: Vector>(self) -> T {
            self.0()
        }
    }
    BACKEND.run(Work(work))
}
