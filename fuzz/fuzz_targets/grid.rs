use masume::internal::{Alphabet, ReadOptions};
use masume::read::{self, Form, Options};

/// Any bytes give an error, or grids that can be written and read back as themselves. The first
/// byte picks the options.
pub fn check(data: &[u8], form: Option<Form>) {
    let Some((&flags, file)) = data.split_first() else { return };
    let flags = usize::from(flags);
    let alphabet = [Alphabet::Any, Alphabet::Marks, Alphabet::Bombs, Alphabet::Blocks][flags % 4];
    let text = ReadOptions::new().alphabet(alphabet).max_cells(1 << 14);
    let mut options = Options::default();
    options.form = form;
    options.test = (flags & 16 != 0).then(|| ">0.5".parse().unwrap());
    options.text = match flags / 4 % 4 {
        3 => text.width_first(),
        header => text.header([None, Some(true), Some(false)][header]),
    };
    let options = options.volume(flags & 64 != 0);
    let inputs = match flags & 32 {
        0 => read::open(file, &options).map(|input| vec![input]),
        _ => read::each(file, &options),
    };
    for input in inputs.into_iter().flatten() {
        // The box around a pattern without live cells is the only grid without cells.
        let is_pattern = input.pattern().is_some();
        let Some(grid) = input.into_grid().ok().filter(|grid| !is_pattern || grid.rows() > 0)
        else {
            continue;
        };
        let mut array = Vec::new();
        grid.write(Form::Npy, &mut array).unwrap();
        let options = Options::default().volume(grid.is_volume());
        assert_eq!(read::open(&array[..], &options).unwrap().into_grid().unwrap(), grid);
    }
}
