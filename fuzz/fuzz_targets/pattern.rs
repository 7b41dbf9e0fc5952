use masume::text::{Format, Pattern, ReadOptions};

/// Any bytes give an error, or a pattern that can be written as RLE and read back as itself.
pub fn check(data: &[u8], format: Format) {
    let options = ReadOptions::new().max_cells(1 << 14);
    // Detection has to survive the same bytes.
    _ = Pattern::read(data, None, None, &options);
    let Ok(pattern) = Pattern::read(data, Some(format), None, &options) else { return };
    let Ok(life) = pattern.start(None, None) else { return };
    let mut rle = Vec::new();
    pattern.write(&life, Format::Rle, &mut rle).unwrap();
    let again = Pattern::read(&rle[..], None, None, &options).unwrap().start(None, None).unwrap();
    assert_eq!(
        (again.cells(), again.rule(), again.edge()),
        (life.cells(), life.rule(), life.edge())
    );
}
