//! The board as columns of rigid pieces, and the drops that supports can give them.

use crate::search::simd::set_bits;

/// The cells of each colour in one column. Bit 0 is the row on the floor.
pub type Column = [u64; 2];

/// The rows below `row`, which may be 64.
#[inline(always)]
pub fn below(row: u8) -> u64 {
    if row >= 64 { !0 } else { (1 << row) - 1 }
}

/// The rows up to the highest block.
pub fn height(board: &[Column]) -> usize {
    64 - board.iter().fold(0, |all, [o, x]| all | o | x).leading_zeros() as usize
}

/// The number of blocks, which no score can pass.
pub fn blocks(board: &[Column]) -> u32 {
    board.iter().map(|[o, x]| (o | x).count_ones()).sum()
}

/// The maximal runs of set bits, lowest first.
#[inline(always)]
pub fn runs(mut mask: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let run = mask & !mask.wrapping_add(mask & mask.wrapping_neg());
        mask ^= run;
        (run != 0).then_some(run)
    })
}

/// A maximal stack of blocks with no dot inside. It falls as one.
#[derive(Clone, Debug, Default)]
pub struct Piece {
    pub column: usize,
    /// The row of its lowest block before the fall.
    pub row: u8,
    pub len: u8,
    /// The dots directly under it.
    pub gap: u8,
    /// The blocks under it in its column.
    pub blocks_under: u8,
    /// Whether it is the top piece of its column.
    pub last: bool,
    /// Its cells, moved down to row 0.
    pub cells: Column,
    /// The same cells as runs of one colour, lowest first.
    pub runs: Vec<(usize, u64)>,
}

impl Piece {
    /// The column of the piece after it.
    pub fn next_column(&self) -> usize {
        self.column + usize::from(self.last)
    }

    /// The blocks of that column that have landed once this piece has.
    pub fn blocks_placed(&self) -> u8 {
        if self.last { 0 } else { self.blocks_under + self.len }
    }

    /// The set of distances that it can drop, when the piece under it drops by `under`.
    #[inline(always)]
    pub fn drops(&self, under: u8) -> u64 {
        let held_by_minus = below(self.gap);
        let resting_on_pluses = below(self.gap + 1) << under;
        held_by_minus | resting_on_pluses
    }
}

/// The pieces of a column, lowest first. A column of dots has a single empty piece.
pub fn pieces(column: usize, cells: Column) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let (mut top, mut blocks_under) = (0, 0);
    for stack in runs(cells[0] | cells[1]) {
        let (row, len) = (stack.trailing_zeros() as u8, stack.count_ones() as u8);
        let cells = cells.map(|colour| (colour & stack) >> row);
        let mut runs: Vec<_> =
            (0..2).flat_map(|colour| runs(cells[colour]).map(move |run| (colour, run))).collect();
        runs.sort_by_key(|&(_, run)| run);
        let gap = row - top;
        pieces.push(Piece { column, row, len, gap, blocks_under, last: false, cells, runs });
        top = row + len;
        blocks_under += len;
    }
    let top_piece = pieces.pop().unwrap_or(Piece { column, ..Piece::default() });
    pieces.push(Piece { last: true, ..top_piece });
    pieces
}

/// The pieces of every column, from the left.
pub fn all_pieces(board: &[Column]) -> Vec<Piece> {
    board.iter().enumerate().flat_map(|(column, &cells)| pieces(column, cells)).collect()
}

/// How far each of a column's pieces dropped to land as `landed`.
pub fn drops_to(pieces: &[Piece], landed: Column) -> Vec<u8> {
    let rows: Vec<usize> = set_bits(landed[0] | landed[1]).collect();
    let drop = |piece: &Piece| Some(piece.row - *rows.get(usize::from(piece.blocks_under))? as u8);
    pieces.iter().map(|piece| drop(piece).unwrap_or(0)).collect()
}

/// The board after its pieces drop this far. Pieces beyond `drops` fall as far as they can.
pub fn land(pieces: &[Piece], drops: &[u8]) -> Vec<Column> {
    let mut landed = vec![[0; 2]; pieces.last().map_or(0, |piece| piece.column + 1)];
    let mut under = 0;
    for (index, piece) in pieces.iter().enumerate() {
        let drop = drops.get(index).copied().unwrap_or(under + piece.gap);
        for (landed, cells) in landed[piece.column].iter_mut().zip(piece.cells) {
            *landed |= cells << (piece.row - drop);
        }
        under = if piece.last { 0 } else { drop };
    }
    landed
}

/// The columns of a board whose characters are given row by row, from the top.
pub fn columns(cells: &[u8], cols: usize) -> Vec<Column> {
    let mut columns = vec![[0; 2]; cols];
    for row in cells.chunks(cols) {
        for ([o, x], &cell) in columns.iter_mut().zip(row) {
            (*o, *x) = (*o << 1 | u64::from(cell == b'o'), *x << 1 | u64::from(cell == b'x'));
        }
    }
    columns
}

/// Writes into the characters of `board` the supports that make it land as `landed`.
pub fn add_supports(cells: &mut [u8], board: &[Column], landed: &[Column]) {
    let (rows, cols) = (cells.len() / board.len(), board.len());
    for (column, (&before, &after)) in board.iter().zip(landed).enumerate() {
        let mut set = |row: u8, cell| cells[(rows - 1 - usize::from(row)) * cols + column] = cell;
        let pieces = pieces(column, before);
        let mut under = 0;
        for (piece, drop) in pieces.iter().zip(drops_to(&pieces, after)) {
            if drop < under {
                set(piece.row - 1 - drop, b'-');
            } else {
                let pluses = piece.gap - (drop - under);
                for row in piece.row - pluses..piece.row {
                    set(row, b'+');
                }
            }
            under = drop;
        }
    }
}
