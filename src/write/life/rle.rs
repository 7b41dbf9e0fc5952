//! Run-length encoded patterns.

use crate::life::geometry::{Area, Runs};
use crate::read::life::runs::RLE_PREFIXES;
use std::io::{self, Write};

pub(super) struct Header {
    pub frame: Area,
    pub rule: String,
    pub states: usize,
    pub position: bool,
    pub generation: Option<u128>,
}

pub(super) fn write(header: &Header, runs: Runs<'_>, output: &mut dyn Write) -> io::Result<()> {
    const LINE: usize = 70;
    let Header { frame: Area { top, left, rows, cols }, rule, .. } = header;
    match header.generation {
        Some(generation) if header.position => {
            writeln!(output, "#CXRLE Pos={left},{top} Gen={generation}")?
        }
        Some(generation) => writeln!(output, "#CXRLE Gen={generation}")?,
        None => {}
    }
    writeln!(output, "x = {cols}, y = {rows}, rule = {rule}")?;
    let mut line = Vec::with_capacity(2 * LINE);
    let mut digits = itoa::Buffer::new();
    let mut put = |count: u64, tag: &[u8]| {
        let count = match count {
            0 => return Ok(()),
            1 => "",
            _ => digits.format(count),
        };
        if line.len() + count.len() + tag.len() > LINE {
            line.push(b'\n');
            output.write_all(&line)?;
            line.clear();
        }
        line.extend(count.bytes().chain(tag.iter().copied()));
        io::Result::Ok(())
    };
    let tags = Vec::from_iter((0..header.states).map(|state| tag(state as u8, header.states)));
    let (mut row, mut col) = (0, 0);
    for run in runs {
        put(run.row - row, b"$")?;
        put(run.col - if run.row == row { col } else { 0 }, &tags[0])?;
        put(run.len.into(), &tags[usize::from(run.state)])?;
        (row, col) = (run.row, run.col + u64::from(run.len));
    }
    put(1, b"!")?;
    line.push(b'\n');
    output.write_all(&line)
}

fn tag(state: u8, states: usize) -> Vec<u8> {
    match (state, states) {
        (_, 2) => vec![b"bo"[usize::from(state)]],
        (0, _) => vec![b'.'],
        (1..=24, _) => vec![b'A' + (state - 1)],
        _ => vec![RLE_PREFIXES.start() + (state - 25) / 24, b'A' + (state - 1) % 24],
    }
}
