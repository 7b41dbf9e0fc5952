use super::*;
use crate::search::maths::Random;
use crate::testing::check;
use proptest::prelude::*;

/// Runs every operation on the same random operands, and names each result.
struct Everything(u64);

impl Kernel for Everything {
    type Output = Vec<String>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Vec<String> {
        let (random, mut results) = (&mut Random(self.0), Vec::new());
        macro_rules! record {
            ($($result:expr),* $(,)?) => { $(results.push(format!("{} = {:?}", stringify!($result), $result));)* };
        }
        // Lanes of all magnitudes, up to the limits.
        let mut row = || {
            Row(std::array::from_fn(|_| {
                (random.bits() as i16).saturating_mul(2).max(-32767) >> random.below(12)
            }))
        };
        let rows = [row(), row(), row()];
        let (a, b, c) = (V::load(&rows[0]), V::load(&rows[1]), V::load(&rows[2]));
        record!(
            a.add(b).store(),
            a.sub(b).store(),
            a.add_saturating(b).store(),
            a.max(b).store(),
            a.shift_lanes(rows[1].0[0]).store(),
            a.mul_fraction(b).store()
        );
        record!(
            a.clamp(V::splat(-7), V::splat(900)).store(),
            a.to_bytes(),
            V::dot([b, c, a], &rows)
        );

        let (weights, inputs) = matrix_and_inputs(random);
        let [first, second] = Matrix::new(&weights, rows[0]).times::<V>([&inputs[0], &inputs[1]]);
        record!(first.store(), second.store());

        let mask = [random.bits(), random.bits() & random.bits(), !0, 0][random.below(4)];
        let mut bytes: [u8; 64] = std::array::from_fn(|_| random.bits() as u8 & 0x83);
        let indices: [u8; 32] = std::array::from_fn(|_| random.below(64) as u8);
        record!(
            V::find(&bytes, bytes[0]),
            V::look_up(&bytes, &indices),
            V::look_up(&inputs[0], &indices.map(|index| index % 32))
        );
        V::fill(&mut bytes, mask, 200);
        let mut list = [0; 64];
        V::positions(mask, 192, &mut list);
        assert!(set_bits(mask).zip(list).all(|(bit, position)| usize::from(position) == 192 + bit));

        let mut sets = from_fn(|member| 1 << member);
        for _ in 0..3 {
            V::unite(&mut sets, (random.bits() & random.bits() & random.bits()) as u16);
        }
        record!(bytes, sets, V::lowest_members(&sets));
        results
    }
}

/// Weights that keep to `Matrix::MOST_SUM`, and come close to it.
fn matrix_and_inputs(random: &mut Random) -> ([[i8; LANES]; LANES], [[u8; LANES]; 2]) {
    let weights = std::array::from_fn(|_| {
        std::array::from_fn(|output| [16, -16, random.below(33) as i8 - 16][output % 3])
    });
    (weights, [[127; LANES], std::array::from_fn(|_| random.below(128) as u8)])
}

#[test]
fn each_operation_matches_the_portable_one() {
    check(any::<u64>(), |seed| {
        let expected = Everything(seed).run::<Row>();
        for backend in Backend::available() {
            for (found, expected) in backend.run(Everything(seed)).iter().zip(&expected) {
                assert_eq!(found, expected, "{backend:?}");
            }
        }
    });
}

#[test]
fn the_portable_matrix_is_a_plain_product() {
    check(any::<u64>(), |seed| {
        let (weights, inputs) = matrix_and_inputs(&mut Random(seed));
        let product = |inputs: [u8; LANES]| {
            let sum = |output: usize| {
                (0..LANES)
                    .map(|i| i32::from(inputs[i]) * i32::from(weights[i][output]))
                    .sum::<i32>()
            };
            Row(from_fn(|output| sum(output).clamp(-32768, 32767) as i16))
        };
        assert_eq!(
            Row::products(&Matrix::new(&weights, Row::default()), inputs.each_ref()),
            inputs.map(product)
        );
    });
}

/// The tests above would pass on a CPU whose back end was never found.
#[cfg(target_arch = "aarch64")]
#[test]
fn neon_is_used_where_the_cpu_has_it() {
    assert_eq!(
        matches!(Backend::fastest().0, Level::Neon),
        std::arch::is_aarch64_feature_detected!("dotprod")
    );
}
