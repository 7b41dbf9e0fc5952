//! Any bytes give an error, or a grid that reads back as itself. The first byte picks the flags.
#![no_main]

use masume::internal::{Alphabet, ReadOptions, Reader};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&flags, text)) = data.split_first() else { return };
    let flags = usize::from(flags);
    let alphabet = [Alphabet::Any, Alphabet::Marks, Alphabet::Bombs, Alphabet::Blocks][flags % 4];
    let header = [None, None, Some(true), Some(false)][flags / 4 % 4];
    let options =
        ReadOptions::new().alphabet(alphabet).header(header).verbatim(flags / 16 % 4 == 3);
    if let Ok(grid) = Reader::new(text, &options).and_then(Reader::into_grid) {
        assert!(grid.rows() > 0 && grid.cols() > 0);
        let literal = ReadOptions::new().header(Some(false)).verbatim(true);
        let again = Reader::new(grid.to_string().as_bytes(), &literal).and_then(Reader::into_grid);
        assert_eq!(again.unwrap(), grid);
    }
});
