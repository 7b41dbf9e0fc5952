//! Every constant that trainer/src/tune.rs can tune.

/// A value at the start of something, and at its end.
#[derive(Clone, Copy, Debug)]
pub struct Ramp {
    pub start: f32,
    pub end: f32,
}

impl Ramp {
    /// The value when the share `time` is gone.
    pub fn at(self, time: f32) -> f32 {
        self.start + (self.end - self.start) * time
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    pub plan: Plan,
    pub selection: Selection,
    pub annealing: Annealing,
}

/// How the budget is shared.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    /// The work that a beam has for each piece, which is about twice its width.
    pub beam_unit: f32,
    /// The most generations.
    pub generations: f32,
    /// The share of the generations whose beams start from an edge.
    pub fresh: f32,
    /// The share of each generation that anneals the best board is `polish / √generations`.
    pub polish: f32,
    /// The most points of a beam's random bias for each row, and the columns that it lasts.
    pub bias_points: f32,
    pub bias_columns: f32,
    /// The share of the beams that keep to a random shape, and their points for each row.
    pub shaped: f32,
    pub shape_points: f32,
    /// A node loses `shape_crowding × ln(1 + better nodes of its shape)` points of rank. This falls
    /// to 0 as the budget is used.
    pub shape_crowding: f32,
    /// The leading nodes of a column, of which a beam starts from one.
    pub starts: f32,
    /// A beam from a node crosses `stretch × √(columns of the board)` columns.
    pub stretch: f32,
    /// The nodes of each column that a beam tries to splice onto.
    pub partners: f32,
    /// The best splices that a beam adds to the pool.
    pub splices: f32,
}

/// How a beam chooses its borders.
#[derive(Clone, Copy, Debug)]
pub struct Selection {
    /// For each view, `c` in the penalty `c × ln(1 + better borders that look the same)`.
    pub crowding: [f32; 4],
    /// The rows over the step in the border that the first view sees.
    pub near_rows: f32,
    /// The rows just under the step, which only the last view sees.
    pub recent_rows: f32,
    /// The most promising moves that are valued, for each border that stays.
    pub shortlist: f32,
    pub prospects: Prospects,
}

/// The points that a beam adds to the network's value of a border, in a search of many beams.
#[derive(Clone, Copy, Debug)]
pub struct Prospects {
    /// For each block of an open group that is not the largest of its colour: the first 3, those up
    /// to 12, those up to 40, and the rest.
    pub lesser_block: [f32; 4],
    /// Taken off for each open group.
    pub group_cost: f32,
    /// For each cell of the border in a solid group: a largest one, or one of four blocks or more.
    pub solid_cell: f32,
    /// For each row from the lowest cell of a largest group to its highest.
    pub span: f32,
    /// For each row up to the highest solid group.
    pub height: f32,
    /// The share of the head's output that is left out.
    pub doubt: f32,
}

/// The annealer's constants. Ramps run through one cooling, except `beta`.
#[derive(Clone, Copy, Debug)]
pub struct Annealing {
    pub temperature: Ramp,
    /// Above 1, a cooling spends longer at the hot end.
    pub curve: f32,
    /// The power of a group's size in the energy.
    pub alpha: Ramp,
    /// The size beyond which a group's energy levels off.
    pub saturation: Ramp,
    /// The cost of raising a column's top by a row, in temperatures.
    pub pressure: Ramp,
    /// The reward for a link between columns, in temperatures.
    pub link: f32,
    /// The mean number of pieces in a shift.
    pub reach: f32,
    /// The power of a group's size when whole boards are compared, through all the coolings of a polish.
    pub beta: Ramp,
    /// The columns in a window.
    pub narrowest: f32,
    pub widest: f32,
    /// `sweeps in a cooling = sweeps × √(tries for each column / 20)`.
    pub sweeps: f32,
}

pub const TUNED: Tuning = Tuning {
    plan: Plan {
        beam_unit: 62.0,
        generations: 7.0,
        fresh: 0.36,
        polish: 0.15,
        bias_points: 1.2,
        bias_columns: 4.5,
        shaped: 0.3,
        shape_points: 1.5,
        shape_crowding: 10.0,
        starts: 24.0,
        stretch: 2.2,
        partners: 20.0,
        splices: 30.0,
    },
    selection: Selection {
        crowding: [5.3, 2.5, 1.8, 3.7],
        near_rows: 11.0,
        recent_rows: 9.0,
        shortlist: 1.52,
        prospects: Prospects {
            lesser_block: [0.03, 0.24, 0.17, 0.08],
            group_cost: 0.65,
            solid_cell: 0.15,
            span: 0.26,
            height: 0.2,
            doubt: 0.12,
        },
    },
    annealing: Annealing {
        temperature: Ramp { start: 3.66, end: 0.89 },
        curve: 1.76,
        alpha: Ramp { start: 0.57, end: 0.87 },
        saturation: Ramp { start: 475.0, end: 15250.0 },
        pressure: Ramp { start: 0.35, end: 0.27 },
        link: 0.08,
        reach: 2.72,
        beta: Ramp { start: 0.87, end: 0.94 },
        narrowest: 3.5,
        widest: 6.0,
        sweeps: 0.25,
    },
};
