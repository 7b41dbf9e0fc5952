//! What a run's scores come to.

use super::results::{Entry, Results};
use super::student::{critical_t, mean_and_error};

fn with_error(error: Option<f64>) -> String {
    error.map_or(String::new(), |error| format!(" ± {error:.1} (standard error)"))
}

pub fn summary(results: &Results) -> String {
    let boards = &results.boards;
    let scores: Vec<f64> = boards.iter().map(|entry| f64::from(entry.score)).collect();
    let (mean, error) = mean_and_error(&scores);
    let blocks: f64 = boards.iter().map(|entry| f64::from(entry.blocks)).sum();
    let share = 100.0 * scores.iter().sum::<f64>() / blocks.max(1.0);
    let failed = boards.iter().filter(|entry| entry.failure.is_some()).count();
    let late = boards.iter().filter(|entry| entry.seconds > results.time_limit).count();
    let score_of =
        |entry: Option<&Entry>| entry.map_or(String::new(), |e| format!("{} ({})", e.score, e.id));
    let slowest = boards.iter().max_by(|a, b| a.seconds.total_cmp(&b.seconds));
    [
        format!("boards   {} ({failed} failed, {late} late)", boards.len()),
        format!("mean     {mean:.1}{}", with_error(error)),
        format!("lowest   {}", score_of(boards.iter().min_by_key(|entry| entry.score))),
        format!("highest  {}", score_of(boards.iter().max_by_key(|entry| entry.score))),
        format!("scoring  {share:.1}% of the blocks"),
        format!(
            "slowest  {}\n",
            slowest.map_or(String::new(), |e| format!("{:.3} s ({})", e.seconds, e.id))
        ),
    ]
    .join("\n")
}

/// A paired t-test on the boards that both runs have, and the largest losses.
pub fn comparison(now: &Results, earlier: &Results) -> String {
    const LOSSES_SHOWN: usize = 5;
    let mut pairs = Vec::from_iter(
        now.boards.iter().filter_map(|entry| Some((entry, earlier.find(&entry.id)?))),
    );
    let change = |(now, then): &(&Entry, &Entry)| i64::from(now.score) - i64::from(then.score);
    let changes = Vec::from_iter(pairs.iter().map(|pair| change(pair) as f64));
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
    let better = changes.iter().filter(|&&change| change > 0.0).count();
    let worse = changes.iter().filter(|&&change| change < 0.0).count();
    pairs.sort_by_key(change);
    let losses = pairs.iter().take(worse.min(LOSSES_SHOWN)).map(|pair @ (now, then)| {
        format!("loss     {} ({}: {} against {})\n", change(pair), now.id, now.score, then.score)
    });
    let losses = String::from_iter(losses);
    format!(
        "change   {mean:+.1}{}; better on {better} and worse on {worse} of {}\nverdict  {verdict}\n{losses}",
        with_error(error),
        changes.len()
    )
}
