//! Conversions to and from `ndarray`, none of which copies a cell.

use super::{AnyGrid, Cells, Grid, Kind};
use crate::{Error, Result};
use ndarray::{Array2, ArrayView2};
use std::borrow::Cow;

fn not_in_reading_order() -> Error {
    Error::invalid("the array is not stored row by row; call `as_standard_layout` first")
}

impl<T> From<Grid<T>> for Array2<T> {
    fn from(Grid { rows, cols, cells }: Grid<T>) -> Array2<T> {
        Array2::from_shape_vec((rows, cols), cells).expect("a grid has rows × cols cells")
    }
}

/// Fails unless the array is stored row by row.
impl<T> TryFrom<Array2<T>> for Grid<T> {
    type Error = Error;

    fn try_from(array: Array2<T>) -> Result<Grid<T>> {
        let (rows, cols) = array.dim();
        if !array.is_standard_layout() {
            return Err(not_in_reading_order());
        }
        // An array that was sliced in place still holds the cells that it left out.
        let (mut cells, first) = array.into_raw_vec_and_offset();
        cells.drain(..first.unwrap_or(0));
        cells.truncate(rows * cols);
        Grid::new(rows, cols, cells)
    }
}

macro_rules! convert {
    ($($number:ty: $kind:ident $width:ident,)*) => {$(
        /// Borrows the array. Fails unless it is stored row by row.
        impl<'a> TryFrom<ArrayView2<'a, $number>> for AnyGrid<'a> {
            type Error = Error;

            fn try_from(array: ArrayView2<'a, $number>) -> Result<AnyGrid<'a>> {
                let numbers = array.to_slice().ok_or_else(not_in_reading_order)?;
                let cells = Cells::$width(Cow::Borrowed(bytemuck::cast_slice(numbers)));
                AnyGrid::new(array.nrows(), array.ncols(), Kind::$kind, cells)
            }
        }

        /// Borrows the grid. Fails unless its cells have this type. Characters are `u8`.
        impl<'a> TryFrom<&'a AnyGrid<'_>> for ArrayView2<'a, $number> {
            type Error = Error;

            fn try_from(grid: &'a AnyGrid<'_>) -> Result<Self> {
                match grid.cells() {
                    Cells::$width(cells) if grid.kind() == Kind::$kind || (grid.kind(), Kind::$kind) == (Kind::Characters, Kind::Unsigned) => {
                        let shape = (grid.rows(), grid.cols());
                        let view = ArrayView2::from_shape(shape, bytemuck::cast_slice(cells));
                        view.map_err(|error| Error::invalid(error.to_string()))
                    }
                    _ => Err(Error::invalid(concat!("the cells are not ", stringify!($number)))),
                }
            }
        }
    )*};
}

convert! {
    u8: Unsigned U8, u16: Unsigned U16, u32: Unsigned U32, u64: Unsigned U64,
    i8: Signed U8, i16: Signed U16, i32: Signed U32, i64: Signed U64,
    f32: Float U32, f64: Float U64,
}

#[cfg(test)]
mod tests {
    use super::*;
    use ndarray::{array, s};

    #[test]
    fn cells_stay_where_they_are() {
        let array = array![[1i16, -2], [3, 4]];
        let grid = AnyGrid::try_from(array.view()).unwrap();
        assert_eq!(grid.value(0, 1), -2);
        assert_eq!(ArrayView2::<i16>::try_from(&grid).unwrap().as_ptr(), array.as_ptr());
        assert!(ArrayView2::<u16>::try_from(&grid).is_err());
        assert!(AnyGrid::try_from(array.t()).is_err());

        let address = array.as_ptr();
        assert_eq!(Array2::from(Grid::try_from(array).unwrap()).into_owned().as_ptr(), address);
    }

    #[test]
    fn a_slice_keeps_only_its_own_rows() {
        let middle = array![[1, 2], [3, 4], [5, 6]].slice_move(s![1..2, ..]);
        assert_eq!(Grid::try_from(middle).unwrap().cells(), [3, 4]);
    }
}
