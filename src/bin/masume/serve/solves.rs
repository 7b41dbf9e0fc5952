//! Searches that run for a page. Each sends its best answer as that improves, so that the page
//! has it whatever happens next, and ends when its page closes.

use super::blocks::Position;
use super::reply::{self, Progress, Refusal, Reply};
use crate::limit;
use hyper::StatusCode;
use masume::blocks::{Answer, SolveOptions};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};
use tokio::sync::mpsc;

#[derive(Deserialize)]
pub struct Start {
    /// The page's own name for this search.
    id: u64,
    seconds: f64,
    /// Whether to start from the board, and not from the answer.
    #[serde(default)]
    afresh: bool,
    #[serde(flatten)]
    position: Position,
}

#[derive(Deserialize)]
pub struct Stop {
    id: u64,
}

/// The flag that stops each search. The search owns it, and so leaves the list however it ends.
#[derive(Default)]
pub struct Solves(Mutex<HashMap<u64, Weak<AtomicBool>>>);

impl Solves {
    fn state(&self) -> MutexGuard<'_, HashMap<u64, Weak<AtomicBool>>> {
        let mut state = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        state.retain(|_, stop| stop.strong_count() > 0);
        state
    }

    pub fn running(&self) -> usize {
        self.state().len()
    }

    pub fn start(&self, Start { id, seconds, afresh, position }: Start) -> Result<Reply, Refusal> {
        let time = Duration::try_from_secs_f64(seconds).unwrap_or_default();
        if time.is_zero() || time > limit::SOLVE_TIME {
            let most = limit::SOLVE_TIME.as_secs();
            let why = format!("a solve takes more than 0 s, and has a limit of {most} s");
            return Err(Refusal(StatusCode::UNPROCESSABLE_ENTITY, why));
        }
        let mut state = self.state();
        if state.len() >= limit::SOLVES || state.contains_key(&id) {
            let most = limit::SOLVES;
            let why =
                format!("the limit is {most} solves at once, each with its own id; stop one first");
            return Err(Refusal(StatusCode::TOO_MANY_REQUESTS, why));
        }
        let (stop, (sender, receiver)) = (Arc::default(), mpsc::unbounded_channel());
        state.insert(id, Arc::downgrade(&stop));
        tokio::task::spawn_blocking(move || {
            let result = match crate::failure::keeping_notes(|| position.start(afresh)).0 {
                Ok((start, own)) => search(id, &start, own, time, stop, &sender),
                Err(failure) => reply::error(failure),
            };
            _ = sender.send(result);
        });
        Ok(Reply::Lines(Progress(receiver)))
    }

    /// Tells a search to end, if it still runs. Its last line follows.
    pub fn stop(&self, Stop { id }: Stop) -> Reply {
        if let Some(stop) = self.state().get(&id).and_then(Weak::upgrade) {
            stop.store(true, Relaxed);
        }
        Reply::Json(json!({}))
    }
}

/// It sends only answers that beat the page's `own` score.
fn search(
    id: u64,
    start: &Answer,
    own: Option<u32>,
    time: Duration,
    stop: Arc<AtomicBool>,
    page: &mpsc::UnboundedSender<Value>,
) -> Value {
    const BETWEEN_REPORTS: Duration = Duration::from_millis(100);
    // One core is left for the page and its other requests.
    let threads = std::thread::available_parallelism().map_or(1, |cores| cores.get() - 1);
    let (started, mut due) = (Instant::now(), Duration::ZERO);
    let mut sent = own;
    // Each search has another seed, so that asking again may find more.
    let options = SolveOptions::time(time).threads(threads).seed(id);
    let solution = masume::internal::solve_with_answers(start, &options, |score, answer| {
        if started.elapsed() >= due && score > 0 {
            due = started.elapsed() + BETWEEN_REPORTS;
            let mut line = json!({ "seconds": started.elapsed().as_secs_f64(), "score": score });
            if Some(score) > sent {
                sent = Some(score);
                line["answer"] = answer().to_string().into();
            }
            _ = page.send(line);
        }
        let is_wanted = !page.is_closed() && !stop.load(Relaxed);
        if is_wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    json!({
        "answer": (Some(solution.score.total()) > own).then(|| solution.answer.to_string()),
        "optimal": solution.optimal,
        "curve": solution.curve(),
    })
}
