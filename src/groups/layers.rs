//! What the third axis adds: the contacts between a layer and the one before it.
//!
//! A row touches up to three rows of that layer. Most of those contacts join runs that a nearer cell
//! has joined already, and masks leave them out.

use super::likeness::{Likeness, Members, Values};
use super::sets::Sets;
use super::word::{Word, set_bits};
use super::{Cell, Grouping};
use crate::GridView;
use crate::cpu::vectorised;
use fearless_simd::Level;

/// Joins the runs of the layer that starts at row `top` to those of the layer before it. `words`
/// are those of both.
pub fn link<T: Cell>(
    level: Level,
    grid: GridView<'_, T>,
    top: usize,
    grouping: &Grouping<T>,
    words: &[Word],
    sets: &mut Sets,
) {
    let (stride, axes) = (grid.cols().div_ceil(64), grouping.neighbours.axes());
    let (earlier, own) = words.split_at(words.len() / 2);
    let rows = own.len() / stride;
    let layers = Layers { own, earlier, stride, axes };
    let last = own[own.len() - 1];
    sets.flatten(earlier[0].runs_before as usize..last.runs_to(63) as usize);
    vectorised!(level, simd => if grouping.is_binary() { layers.link(sets, #[inline(always)] |row, other| {
        Members { own: &own[row * stride..][..stride], above: &earlier[other * stride..][..stride] }
    }) } else { layers.link(sets, #[inline(always)] |row, other| {
        Values::new(simd, grid, top + row, Some(top - rows + other))
    }) });
}

/// The words of a layer, and of the one before it.
#[derive(Clone, Copy)]
struct Layers<'a> {
    own: &'a [Word],
    earlier: &'a [Word],
    stride: usize,
    /// Along how many axes a contact may slant.
    axes: usize,
}

impl Layers<'_> {
    /// `like` compares a row of this layer with a row of the earlier one.
    #[inline(always)]
    fn link<L: Likeness>(self, sets: &mut Sets, like: impl Fn(usize, usize) -> L) {
        let Layers { own, earlier, stride, axes } = self;
        for (row, words) in own.chunks_exact(stride).enumerate() {
            for (index, word) in words.iter().enumerate().filter(|(_, word)| word.members != 0) {
                let at = row * stride + index;
                let (behind, level) = (&earlier[at], like(row, row));
                let alike = word.members & level.up(index);
                join_straight(word, behind, alike & !(word.like_above & behind.like_above), sets);

                // Two cells that touch by an edge or a corner are joined already if the cell behind
                // this one, or the cell in front of the other, has their value.
                let open = word.members & !alike;
                if axes == 1 || open == 0 {
                    continue;
                }
                let slants = Slants { word, index, ends: word.ends(words.get(index + 1)) };
                let above = row.checked_sub(1).map(|other| (other, word.like_above));
                let below = own.get(at + stride).map(|below| (row + 1, below.like_above));
                // The cells beside the one behind also touch those above and below it.
                let mut beside = open;
                for side in [above, below] {
                    let Some((other, implied)) = side else { continue };
                    let open = open & !implied;
                    if open == 0 {
                        continue;
                    }
                    let (like, other) = (like(row, other), &earlier[other * stride + index]);
                    let alike = like.up(index);
                    join_straight(word, other, alike & open, sets);
                    beside &= !alike;
                    if axes == 3 {
                        slants.join(other, like, open & !alike, sets);
                    }
                }
                slants.join(behind, level, beside, sets);
            }
        }
    }
}

/// Joins each of these cells to the one in its column of `other`.
#[inline(always)]
fn join_straight(word: &Word, other: &Word, cells: u64, sets: &mut Sets) {
    // Two runs that overlap do so first where one of them starts.
    for bit in set_bits(cells & (word.starts | other.starts)) {
        sets.rejoin(word.runs_to(bit) - 1, other.runs_to(bit) - 1);
    }
}

/// A word, as its contacts with the columns beside each cell need it.
struct Slants<'a> {
    word: &'a Word,
    index: usize,
    ends: u64,
}

impl Slants<'_> {
    /// Joins the `open` cells, which are unlike the one in their column of `other`, to those beside that.
    #[inline(always)]
    fn join(&self, other: &Word, like: impl Likeness, open: u64, sets: &mut Sets) {
        let Slants { word, index, ends } = *self;
        // Only a run that stops just short of the column can be like the cell. Asking that first
        // saves comparing values. At the word's two ends, such a run is in another word.
        let firsts = word.starts & open & (other.ends(None) << 1 | 1);
        let lasts = ends & open & (other.starts >> 1 | 1 << 63);
        if firsts != 0 {
            let carried =
                if firsts & 1 == 1 && index > 0 { like.up_left(index - 1) >> 63 } else { 0 };
            for bit in set_bits(firsts & (like.up_left(index) << 1 | carried)) {
                let back = (other.starts >> bit & 1) as u32;
                sets.rejoin(word.runs_to(bit) - 1, other.runs_to(bit) - 1 - back);
            }
        }
        if lasts != 0 {
            for bit in set_bits(lasts & like.up_right(index)) {
                sets.rejoin(word.runs_to(bit) - 1, other.runs_to(bit));
            }
        }
    }
}
