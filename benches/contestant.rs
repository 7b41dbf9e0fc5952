//! masume's side of the comparisons. library.py starts it, and sends one job a line, with tabs in
//! `SIDE INPUT OUTPUT JOB ARGUMENT`. It answers with the seconds that the job took in memory.

use masume::count::{self, Count, Neighbourhood, Shape};
use masume::groups::{self, Connectivity, Options};
use masume::{Edge, GridView};
use std::error::Error;
use std::fs;
use std::time::Instant;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn count_as<T: Count>(grid: GridView<'_, u8>, radius: u32) -> Outcome<(f64, Vec<u64>)> {
    let near = Neighbourhood::new(Shape::Square, radius)?;
    // Both sides write over an earlier result, so neither is timed on its page faults.
    let mut counts = count::around::<T>(grid, near, Edge::Bounded)?.into_cells();
    // A count is over in milliseconds, so both sides get an untimed run to wake the core and caches.
    count::around_into(grid, near, Edge::Bounded, &mut counts)?;
    let started = Instant::now();
    count::around_into(grid, near, Edge::Bounded, &mut counts)?;
    Ok((started.elapsed().as_secs_f64(), counts.into_iter().map(Into::into).collect()))
}

/// The result is the labels, then each group's size and box.
fn label(grid: GridView<'_, u8>, connectivity: Connectivity) -> Outcome<(f64, Vec<u64>)> {
    let options = Options::of(&[1]).connect(connectivity);
    let mut labels = groups::find(grid, &options)?.labels().into_cells();
    let started = Instant::now();
    let groups = groups::find(grid, &options)?;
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
        let grid = GridView::new(side.parse()?, side.parse()?, &cells)?;
        // The peers' inputs lie in NumPy's huge pages. This copy puts ours in huge pages too.
        let grid = count::around::<u8>(grid, Neighbourhood::new(Shape::Square, 0)?, Edge::Bounded)?;
        let grid = grid.view();
        let (seconds, result) = match (job, argument.parse()?) {
            ("count", radius @ ..8) => count_as::<u8>(grid, radius)?,
            ("count", radius) => count_as::<u16>(grid, radius)?,
            ("groups", 4) => label(grid, Connectivity::Four)?,
            ("groups", 8) => label(grid, Connectivity::Eight)?,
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
