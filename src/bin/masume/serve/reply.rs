//! What the server says: a picture, a file, a search's progress, an error or a refusal.

use crate::failure::{Failure, Outcome};
use crate::limit;
use hyper::StatusCode;
use hyper::body::{Body, Bytes, Frame};
use masume::Setting;
use masume::draw::{Form, Scene};
use serde_json::{Value, json};
use std::convert::Infallible;
use std::pin::Pin;
use std::task::{Context, Poll};
use tokio::sync::mpsc;

pub struct Refusal(pub StatusCode, pub String);

pub enum Reply {
    Json(Value),
    File(Vec<u8>),
    /// One JSON object a line, as they come.
    Lines(Progress),
    Page,
}

/// The body of a reply that is still being written. It is dropped when the connection closes.
pub struct Progress(pub mpsc::UnboundedReceiver<Value>);

impl Body for Progress {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        self.0
            .poll_recv(context)
            .map(|line| line.map(|line| Ok(Frame::data(format!("{line}\n").into()))))
    }
}

/// The file that the user wants to `save`, or else the scene among other facts.
pub fn drawn(scene: &Scene, save: Option<Form>, mut facts: Value) -> Outcome<Reply> {
    if save.is_none() {
        facts["scene"] = json!(scene);
        return Ok(Reply::Json(facts));
    }
    let mut file = Vec::new();
    scene.write(&mut file).map_err(Failure::new)?;
    Ok(Reply::File(file))
}

/// A failure's sentence, and the field that it is about. Advice on a flag that the page lacks gives
/// way to the workbench's own limit.
pub fn error(failure: Failure) -> Value {
    let limit = |setting: Setting| match setting.name() {
        "max-cells" => Some(format!("the workbench has a limit of {} cells", limit::CELLS)),
        "max-memory" => Some(format!("the workbench has a limit of {} MiB", limit::LIFE_MIB)),
        "rules" => Some("the workbench reads no .rule files".into()),
        _ => None,
    };
    let reworded = failure.error().and_then(|error| {
        let limit = error.hint()?.settings().find_map(limit)?;
        Some(format!(
            "{}; {limit}, so use the command for this",
            masume::internal::printable(error.cause())
        ))
    });
    let Failure::Message(message) = failure else { return json!({ "error": "the work failed" }) };
    json!({ "error": reworded.unwrap_or(message.sentence), "field": message.field })
}
