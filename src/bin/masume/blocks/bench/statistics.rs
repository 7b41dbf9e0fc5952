//! What a run's scores come to.

use super::results::{Entry, Results};
use std::collections::HashMap;

/// The mean, and its standard error if there are two values or more.
fn mean_and_error(values: &[f64]) -> (f64, Option<f64>) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (mean, (values.len() > 1).then(|| (squares / (count - 1.0) / count).sqrt()))
}

fn with_error(error: Option<f64>) -> String {
    error.map_or(String::new(), |error| format!(" ± {error:.1} (standard error)"))
}

/// The two-sided 95% point of Student's t distribution.
fn critical_t(freedom: usize) -> f64 {
    let n = freedom as f64;
    // Fisher's expansion is good to 0.01 from five degrees of freedom on.
    let expansion = 1.96 + 2.372 / n + 2.822 / (n * n) + 2.556 / (n * n * n);
    [f64::INFINITY, 12.706, 4.303, 3.182, 2.776].get(freedom).copied().unwrap_or(expansion)
}

pub fn summary(results: &Results) -> String {
    let boards = &results.boards;
    let scores: Vec<f64> = boards.iter().map(|entry| f64::from(entry.score)).collect();
    let (mean, error) = mean_and_error(&scores);
    let blocks: f64 = boards.iter().map(|entry| f64::from(entry.blocks)).sum();
    let share = 100.0 * scores.iter().sum::<f64>() / blocks.max(1.0);
    let failed = boards.iter().filter(|entry| entry.failure.is_some()).count();
    let late = boards.iter().filter(|entry| entry.seconds > results.time_limit).count();
    let score_of = |entry: Option<&Entry>| {
        entry.map_or(String::new(), |e| format!("{} (seed {})", e.score, e.seed))
    };
    let slowest = boards.iter().max_by(|a, b| a.seconds.total_cmp(&b.seconds));
    [
        format!("boards   {} ({failed} failed, {late} late)", boards.len()),
        format!("mean     {mean:.1}{}", with_error(error)),
        format!("lowest   {}", score_of(boards.iter().min_by_key(|entry| entry.score))),
        format!("highest  {}", score_of(boards.iter().max_by_key(|entry| entry.score))),
        format!("scoring  {share:.1}% of the blocks"),
        format!(
            "slowest  {}\n",
            slowest.map_or(String::new(), |e| format!("{:.3} s (seed {})", e.seconds, e.seed))
        ),
    ]
    .join("\n")
}

/// A paired t-test on the boards that both runs have.
pub fn comparison(now: &Results, earlier: &Results) -> String {
    let earlier: HashMap<u64, u32> =
        earlier.boards.iter().map(|entry| (entry.seed, entry.score)).collect();
    let change =
        |entry: &Entry| Some(f64::from(entry.score) - f64::from(*earlier.get(&entry.seed)?));
    let changes: Vec<f64> = now.boards.iter().filter_map(change).collect();
    if changes.is_empty() {
        return "change   no boards in common\n".into();
    }
    let (mean, error) = mean_and_error(&changes);
    let verdict = match error {
        None => "one board cannot tell a change from noise",
        Some(error) if mean.abs() <= critical_t(changes.len() - 1) * error => {
            "within noise (paired t-test, 95%)"
        }
        Some(_) if mean > 0.0 => "better, beyond noise (paired t-test, 95%)",
        Some(_) => "worse, beyond noise (paired t-test, 95%)",
    };
    let (better, worse) = (
        changes.iter().filter(|&&c| c > 0.0).count(),
        changes.iter().filter(|&&c| c < 0.0).count(),
    );
    format!(
        "change   {mean:+.1}{}; better on {better} and worse on {worse} of {}\nverdict  {verdict}\n",
        with_error(error),
        changes.len()
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_the_textbook() {
        let (mean, error) = mean_and_error(&[2.0, 4.0, 9.0]);
        assert_eq!((mean, (error.unwrap() * 1000.0).round()), (5.0, 2082.0));
        for (freedom, t) in [(5, 2.571), (19, 2.093), (99, 1.984)] {
            assert!((critical_t(freedom) - t).abs() < 0.01);
        }
    }
}
