use masume::internal::Alphabet;
use masume::internal::read::{pattern, with_alphabet};
use masume::read::{self, Header, Options};
use masume::{Form, Kind};

/// Any bytes give an error, or grids that can be written and read back as themselves. The first
/// two bytes pick the options.
pub fn check(data: &[u8], form: Option<Form>) {
    let &[flags, more, ref file @ ..] = data else { return };
    let flags = usize::from(flags);
    let alphabet = [Alphabet::Any, Alphabet::Marks, Alphabet::Bombs, Alphabet::Blocks][flags % 4];
    let mut options = with_alphabet(Options::new(), alphabet)
        .max_cells(1 << 14)
        .volume(flags & 64 != 0)
        .ignore_rest(flags & 128 != 0)
        .verbatim(more & 3 == 3);
    if let Some(form) = form {
        options = options.from_(form);
    }
    if let Some(&header) =
        [Header::Yes, Header::No, Header::WidthFirst].get((flags / 4 % 4).wrapping_sub(1))
    {
        options = options.header(header);
    }
    if flags & 16 != 0 {
        options = options.where_(">0.5".parse().unwrap());
    }
    if more & 4 != 0 {
        options = options.missing("1,-9".parse().unwrap());
    }
    if more & 8 != 0 {
        options = options.skip(1);
    }
    if more & 16 != 0 {
        options = options.name("grid.csv");
    }
    let inputs = match flags & 32 {
        0 => read::open(file, &options).map(|input| vec![input]),
        _ => read::each(file, &options),
    };
    for input in inputs.into_iter().flatten() {
        // The box around a pattern without live cells is the only grid without cells.
        let is_pattern = pattern(&input).is_some();
        let Some(grid) = input.into_grid().ok().filter(|grid| !is_pattern || grid.rows() > 0)
        else {
            continue;
        };
        let mut array = Vec::new();
        if grid.write(Form::Npy, &mut array).is_err() {
            // Only floats have NaN, and they hold no characters and not every integer.
            assert!(grid.missing().is_some());
            continue;
        }
        let options = Options::default().volume(grid.is_volume());
        let again = read::open(&array[..], &options).unwrap().into_grid().unwrap();
        assert_eq!(again.shape(), grid.shape());
        // With missing cells an array holds floats, and whole floats come back as integers.
        if grid.missing().is_none() && grid.kind() != Kind::Float {
            assert_eq!(again, grid);
        }
    }
}
