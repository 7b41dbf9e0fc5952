//! What each cell costs to cross.

use crate::grid::{Lookup, each_width};
use crate::hint::hint;
use crate::option::{Argument, Given, Takes};
use crate::{AnyGrid, BitGrid, Error, Kind, Result, Setting, Value, alloc};
use std::sync::Arc;

/// Where the cost of a cell comes from. A negative, infinite or missing cost makes it a wall.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Cost {
    /// Its own number or digit. Any other open cell must be a start, which costs 0.
    Own,
    /// As [`Cost::Own`], but these values have these costs.
    OwnExcept(Vec<(Value, f64)>),
    /// A cost for each of these values, and 1 for the rest. A start or a goal that is not listed
    /// costs what the empty cell costs.
    Each(Vec<(Value, f64)>),
    /// A second grid of the same size.
    Grid(Arc<AnyGrid<'static>>),
}

impl Argument for Cost {
    fn takes() -> Takes {
        Takes::Costs
    }

    fn of(name: &str, given: Given) -> Result<Cost> {
        match given {
            Given::Costs { own: true, pairs } if pairs.is_empty() => Ok(Cost::Own),
            Given::Costs { own: true, pairs } => Ok(Cost::OwnExcept(pairs)),
            Given::Costs { own: false, pairs } => Ok(Cost::Each(pairs)),
            _ => Err(Error::invalid(format!("{name} must be 'own', or a cost for each value"))),
        }
    }
}

/// The cost of every cell, in reading order. What a cell costs that is a wall means nothing.
pub enum Costs {
    /// Each costs 1.
    Even,
    Whole(Vec<u64>),
    Real(Vec<f64>),
}

impl Costs {
    /// The 64 bits of each cell's cost, unless all are equal.
    pub fn bits(&self) -> Option<&[u64]> {
        match self {
            Costs::Even => None,
            Costs::Whole(costs) => Some(costs),
            Costs::Real(costs) => Some(bytemuck::cast_slice(costs)),
        }
    }

    /// The least and the greatest cost of an open cell.
    pub fn range(&self, walls: &BitGrid) -> (f64, f64) {
        fn of<T: Copy>(costs: &[T], walls: &BitGrid, real: impl Fn(T) -> f64) -> (f64, f64) {
            let mut open = walls.clone();
            open.invert();
            let rows = costs.chunks(open.cols()).enumerate();
            let costs =
                rows.flat_map(|(row, costs)| open.runs(row).flat_map(move |cols| &costs[cols]));
            let widen = |(least, most): (f64, f64), cost: f64| {
                (if cost < least { cost } else { least }, if cost > most { cost } else { most })
            };
            let (least, most) = costs.map(|&cost| real(cost)).fold((f64::MAX, 0.0), widen);
            (least.min(most), most)
        }
        match self {
            Costs::Even => (1.0, 1.0),
            Costs::Whole(costs) => of(costs, walls, |cost| cost as i64 as f64),
            Costs::Real(costs) => of(costs, walls, |cost| cost),
        }
    }
}

impl Cost {
    /// The values that are given a cost, each with that cost.
    pub(super) fn pairs(&self) -> &[(Value, f64)] {
        match self {
            Cost::OwnExcept(pairs) | Cost::Each(pairs) => pairs,
            Cost::Own | Cost::Grid(_) => &[],
        }
    }

    /// The cost of every cell. Those that cannot be crossed are added to `walls`. `starts` and
    /// `goals` are indices.
    pub(super) fn of_cells(
        &self,
        grid: &AnyGrid<'_>,
        [starts, goals]: [&[usize]; 2],
        must_be_real: bool,
        walls: &mut BitGrid,
    ) -> Result<Costs> {
        let has_fraction =
            self.pairs().iter().any(|&(_, cost)| !is_wall(cost) && cost.fract() != 0.0);
        let mut table = Table { must_be_real: must_be_real || has_fraction, walls };
        let pairs = match self {
            Cost::Own if grid.kind() != Kind::Characters => return Ok(table.own(grid)),
            Cost::Grid(numbers) => return table.beside(grid, numbers),
            _ => self.pairs(),
        };
        // From there on, a float may be a neighbour of the number that was typed.
        const EXACT: f64 = (1u64 << 53) as f64;
        if !table.must_be_real && pairs.iter().any(|&(_, cost)| !is_wall(cost) && cost >= EXACT) {
            let cause = "a listed cost of 2^53 or more is too large to be exact";
            return Err(Error::advised(cause, "give such costs as a grid of whole numbers"));
        }

        let is_own = !matches!(self, Cost::Each(_));
        let mut pairs = pairs.to_vec();
        if is_own && grid.kind() == Kind::Characters {
            pairs.splice(..0, (0..10u8).map(|digit| ((b'0' + digit).into(), digit.into())));
        }
        let listed = lookup(grid, &pairs);
        let value_at = |at: usize| grid.value(at / grid.cols(), at % grid.cols());
        let is_unlisted = |&at: &usize| listed.get(value_at(at)).is_none();
        // A start or a goal is only a sign on the floor, so it is never a wall for want of a cost.
        let unlisted = if is_own { 0.0 } else { 1.0 };
        let floor = listed.get(grid.empty()).filter(|&cost| !is_wall(cost)).unwrap_or(unlisted);
        let mut costs = match grid.kind() {
            Kind::Characters if is_own => {
                check_all_have_costs(grid, &listed, starts, table.walls)?;
                table.listed(grid, &listed, |_| 0)
            }
            _ if is_own => return Ok(table.listed(grid, &listed, |value| value)),
            _ => table.listed(grid, &listed, |_| 1),
        };
        for at in starts.iter().chain(goals).copied().filter(is_unlisted) {
            match &mut costs {
                Costs::Even => {}
                Costs::Whole(costs) => costs[at] = floor as u64,
                Costs::Real(costs) => costs[at] = floor,
            }
        }
        Ok(costs)
    }
}

/// The listed cost of each value that a cell of one grid can hold.
struct Listed {
    costs: Lookup<Option<f64>>,
    /// The bits that such a cell has.
    mask: u64,
}

impl Listed {
    #[inline(always)]
    fn get(&self, value: Value) -> Option<f64> {
        self.costs.get(value as u64 & self.mask)
    }
}

fn lookup(grid: &AnyGrid<'_>, pairs: &[(Value, f64)]) -> Listed {
    let mask = u64::MAX >> (64 - 8 * grid.cells().width());
    let held = pairs.iter().filter(|&&(value, _)| grid.can_hold(value));
    let pairs = Vec::from_iter(held.map(|&(value, cost)| (value as u64 & mask, Some(cost))));
    Listed { costs: Lookup::new(&pairs, None), mask }
}

/// Refuses an open character that is neither listed nor a start.
fn check_all_have_costs(
    grid: &AnyGrid<'_>,
    listed: &Listed,
    starts: &[usize],
    walls: &BitGrid,
) -> Result<()> {
    let others = Vec::from_iter((0..256).filter(|&value| listed.get(value).is_none()));
    let mut lacking = grid.bits(&others);
    lacking.remove(walls);
    for &at in starts {
        lacking.set(at / grid.cols(), at % grid.cols(), false);
    }
    let Some(at) = lacking.ones().next() else { return Ok(()) };
    let cell = grid.kind().show(grid.value(at / grid.cols(), at % grid.cols()));
    let cause = format!("`{cell}` is no digit, so it has no cost of its own");
    let fix = hint![
        "give ",
        Setting::named("cost"),
        format!(" one, as in `own,{cell}=0`, or name it in "),
        Setting::named("wall")
    ];
    Err(grid.frame().fault(at, grid.cols(), &cause, fix))
}

fn is_wall(cost: f64) -> bool {
    !(0.0..f64::INFINITY).contains(&cost)
}

/// The whole cost that stands for a wall.
const WALL: u64 = u64::MAX;

fn whole_cost(value: Value) -> u64 {
    if value < 0 { WALL } else { value.min(i64::MAX.into()) as u64 }
}

fn mapped<T>(grid: &AnyGrid<'_>, cost: impl Fn(Value) -> T) -> Vec<T> {
    let kind = grid.kind();
    each_width!(grid.cells(), cells => alloc::collect(cells.iter().map(|&cell| cost(kind.value(cell)))))
}

/// Makes [`Costs`], and finds the walls among them.
struct Table<'a> {
    must_be_real: bool,
    walls: &'a mut BitGrid,
}

impl Table<'_> {
    /// Each cell costs its own number.
    fn own(&mut self, grid: &AnyGrid<'_>) -> Costs {
        if self.must_be_real || grid.kind() == Kind::Float {
            let kind = grid.kind();
            let costs = each_width!(grid.cells(), cells => alloc::collect(cells.iter().map(|&cell| kind.float(cell))));
            return self.real(costs);
        }
        self.whole(mapped(grid, whole_cost))
    }

    fn beside(&mut self, grid: &AnyGrid<'_>, costs: &AnyGrid<'_>) -> Result<Costs> {
        let extent = (costs.frame(), [costs.rows(), costs.cols()]);
        grid.frame().check_beside([grid.rows(), grid.cols()], "the costs", extent)?;
        if let Some(missing) = costs.missing() {
            self.walls.add(missing);
        }
        Ok(self.own(&costs.numbers()?))
    }

    /// Each cell has its listed cost, or else what `unlisted` gives for its value.
    fn listed(
        &mut self,
        grid: &AnyGrid<'_>,
        listed: &Listed,
        unlisted: impl Fn(Value) -> Value,
    ) -> Costs {
        if self.must_be_real {
            let cost = |value| listed.get(value).unwrap_or_else(|| unlisted(value) as f64);
            return self.real(mapped(grid, cost));
        }
        self.whole(mapped(grid, |value| match listed.get(value) {
            Some(cost) if is_wall(cost) => WALL,
            Some(cost) => cost as i64 as u64,
            None => whole_cost(unlisted(value)),
        }))
    }

    fn whole(&mut self, mut costs: Vec<u64>) -> Costs {
        self.find_walls(&mut costs, |cost| cost == WALL);
        Costs::Whole(costs)
    }

    fn real(&mut self, mut costs: Vec<f64>) -> Costs {
        self.find_walls(&mut costs, is_wall);
        Costs::Real(costs)
    }

    fn find_walls<T: Copy + Default>(&mut self, costs: &mut [T], is_wall: impl Fn(T) -> bool) {
        let cols = self.walls.cols();
        for (at, cost) in costs.iter_mut().enumerate().filter(|(_, cost)| is_wall(**cost)) {
            self.walls.set(at / cols, at % cols, true);
            *cost = T::default();
        }
    }
}
