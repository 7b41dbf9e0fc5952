//! Straight-line distances from a list of starts that lie outside the grid.
//!
//! The grid is halved again and again, as in the filtering algorithm for k-means. A block keeps only
//! the sites that can be the nearest to one of its cells, so small blocks have few, however far off
//! the sites are.

use std::ops::Range;

/// A layer, a row and a column, counted from the grid's first cell.
pub type Site = [f64; 3];

/// Lowers each distance of a grid with these `sides` to that from the nearest site. It reorders the sites.
pub fn lower_to_sites(
    distances: &mut [f64],
    sides: [usize; 3],
    spacing: [f64; 3],
    sites: &mut [Site],
) {
    let reach = distances.iter().copied().fold(0.0, f64::max);
    if reach > 0.0 {
        Lowering { distances, sides, spacing, reach }.lower(sides.map(|side| 0..side), sites);
    }
}

struct Lowering<'a> {
    distances: &'a mut [f64],
    sides: [usize; 3],
    spacing: [f64; 3],
    /// A site that is further than this from a cell cannot lower it.
    reach: f64,
}

impl Lowering<'_> {
    fn square(&self, a: Site, b: Site) -> f64 {
        (0..3).map(|axis| ((a[axis] - b[axis]) * self.spacing[axis]).powi(2)).sum()
    }

    fn lower(&mut self, block: [Range<usize>; 3], sites: &mut [Site]) {
        const FEW_SITES: usize = 2;
        const FEW_CELLS: usize = 64;
        let sites = self.candidates(&block, sites);
        if sites.is_empty() {
            return;
        }
        if sites.len() <= FEW_SITES || block.iter().map(Range::len).product::<usize>() <= FEW_CELLS
        {
            return self.try_each(block, sites);
        }
        let length = |axis: &usize| (block[*axis].len() - 1) as f64 * self.spacing[*axis];
        let axis = (0..3).max_by(|a, b| length(a).total_cmp(&length(b))).unwrap_or(0);
        let Range { start, end } = block[axis];
        for half in [start..start.midpoint(end), start.midpoint(end)..end] {
            let mut block = block.clone();
            block[axis] = half;
            self.lower(block, sites);
        }
    }

    /// The sites in reach of the block, less those that lose in all of it to the site nearest its centre.
    fn candidates<'s>(&self, block: &[Range<usize>; 3], sites: &'s mut [Site]) -> &'s mut [Site] {
        let low = block.each_ref().map(|range| range.start as f64);
        let high = block.each_ref().map(|range| (range.end - 1) as f64);
        let centre = [0, 1, 2].map(|axis| low[axis].midpoint(high[axis]));
        let squares = sites.iter().map(|&site| (self.square(site, centre), site));
        let Some((_, best)) = squares.min_by(|a, b| a.0.total_cmp(&b.0)) else { return sites };
        let mut kept = 0;
        for index in 0..sites.len() {
            let site = sites[index];
            // If it loses in the corner that lies its way from the best site, it loses everywhere.
            let corner =
                [0, 1, 2].map(|axis| if site[axis] > best[axis] { high[axis] } else { low[axis] });
            let nearest = [0, 1, 2].map(|axis| site[axis].clamp(low[axis], high[axis]));
            let can_win = site == best || self.square(site, corner) < self.square(best, corner);
            if can_win && self.square(site, nearest) <= self.reach * self.reach {
                sites.swap(kept, index);
                kept += 1;
            }
        }
        &mut sites[..kept]
    }

    fn try_each(&mut self, [layers, rows, cols]: [Range<usize>; 3], sites: &[Site]) {
        for layer in layers {
            for row in rows.clone() {
                let first = (layer * self.sides[1] + row) * self.sides[2];
                for col in cols.clone() {
                    let cell = [layer as f64, row as f64, col as f64];
                    let least = sites
                        .iter()
                        .map(|&site| self.square(site, cell))
                        .fold(f64::INFINITY, f64::min);
                    self.distances[first + col] = self.distances[first + col].min(least.sqrt());
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::check;
    use proptest::collection::vec;

    #[test]
    fn matches_trying_every_site() {
        let sites = vec([-3..8i32, -40..60, -40..60], 0..60);
        check(
            ([1..4usize, 1..20, 1..20], [1..4u8, 1..4, 1..4], sites, 5..200u8),
            |(sides, spacing, sites, before)| {
                let spacing = spacing.map(f64::from);
                let mut sites = Vec::from_iter(sites.iter().map(|site| site.map(f64::from)));
                let nearest = |at: usize| {
                    let cell = [at / sides[2] / sides[1], at / sides[2] % sides[1], at % sides[2]];
                    let square = |site: &[f64; 3], axis: usize| {
                        ((site[axis] - cell[axis] as f64) * spacing[axis]).powi(2)
                    };
                    sites
                        .iter()
                        .map(|site| (0..3).map(|axis| square(site, axis)).sum::<f64>().sqrt())
                        .fold(f64::from(before), f64::min)
                };
                let expected = Vec::from_iter((0..sides.iter().product()).map(nearest));
                let mut distances = vec![f64::from(before); expected.len()];
                super::lower_to_sites(&mut distances, sides, spacing, &mut sites);
                assert_eq!(distances, expected);
            },
        );
    }
}
