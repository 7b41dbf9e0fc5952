//! masume's side of the comparisons. library.py starts it, and sends one job a line, with tabs in
//! `SIDE INPUT OUTPUT JOB ARGUMENT`. It answers with the seconds that the job took in memory.

use masume::count::{self, Count};
use masume::{AnyGrid, Cells, Kind, Neighbours, groups};
use std::error::Error;
use std::fs;
use std::time::Instant;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn cells_of<T: Count>(counts: AnyGrid<'static>) -> Vec<T> {
    match counts.into_cells() {
        Cells::U8(cells) => bytemuck::cast_vec(cells.into_owned()),
        Cells::U16(cells) => bytemuck::cast_vec(cells.into_owned()),
        _ => unreachable!("no job has a radius that large"),
    }
}

fn count_as<T: Count>(grid: &AnyGrid<'_>, radius: u32) -> Outcome<(f64, Vec<u64>)> {
    let query = count::Query::new().radius(radius);
    // Both sides write over an earlier result, so neither is timed on its page faults.
    let mut counts: Vec<T> = cells_of(query.counts(grid)?);
    // A count is over in milliseconds, so both sides get an untimed run to wake the core and caches.
    query.counts_into(grid, &mut counts)?;
    let started = Instant::now();
    query.counts_into(grid, &mut counts)?;
    Ok((started.elapsed().as_secs_f64(), counts.into_iter().map(Into::into).collect()))
}

/// The result is the labels, then each group's size and box.
fn label(grid: &AnyGrid<'_>, neighbours: Neighbours) -> Outcome<(f64, Vec<u64>)> {
    let query = groups::Query::new().of(1).connect(neighbours);
    let mut labels = query.find(grid)?.labels().into_cells();
    let started = Instant::now();
    let groups = query.find(grid)?;
    groups.labels_into(&mut labels)?;
    let seconds = started.elapsed().as_secs_f64();
    let statistics =
        groups.list().iter().flat_map(|g| [g.size as u32, g.top, g.left, g.bottom, g.right]);
    Ok((seconds, labels.into_iter().chain(statistics).map(u64::from).collect()))
}

fn main() -> Outcome<()> {
    if !std::env::args().any(|argument| argument == "--serve") {
        println!("run benches/run for the comparisons");
        return Ok(());
    }
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global()?;
    for line in std::io::stdin().lines() {
        let line = line?;
        let [side, input, output, job, argument] = line.split('\t').collect::<Vec<_>>()[..] else {
            return Err(format!("not a job: {line}").into());
        };
        let cells = fs::read(input)?;
        let grid = AnyGrid::new(side.parse()?, side.parse()?, Kind::Unsigned, cells)?;
        // The peers' inputs lie in NumPy's huge pages. This copy puts ours in huge pages too.
        let grid = &count::Query::new().radius(0).counts(&grid)?;
        let (seconds, result) = match (job, argument.parse()?) {
            ("count", radius @ ..8) => count_as::<u8>(grid, radius)?,
            ("count", radius) => count_as::<u16>(grid, radius)?,
            ("groups", 4) => label(grid, Neighbours::Four)?,
            ("groups", 8) => label(grid, Neighbours::Eight)?,
            _ => return Err(format!("not a job: {line}").into()),
        };
        if !output.is_empty() {
            fs::write(
                output,
                result.iter().flat_map(|&value| (value as u32).to_le_bytes()).collect::<Vec<_>>(),
            )?;
        }
        println!("{seconds}");
    }
    Ok(())
}
