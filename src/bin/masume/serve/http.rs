//! Connections, routes and replies. One thread moves the bytes, and the work runs on others.
//!
//! An error in what the user typed is an ordinary reply with an `error`, since a page sends one at
//! almost every key. Only a refused request has another status than 200.

use super::guard::Guard;
use super::page::Page;
use super::reply::{self, Progress, Refusal, Reply};
use super::solves::Solves;
use super::{blocks, drawing, grids, operations};
use crate::failure::{Outcome, keeping_notes};
use crate::limit::{self, Limit};
use http_body_util::{BodyExt, Either, Full};
use hyper::body::{Body, Bytes, Incoming};
use hyper::server::conn::http1;
use hyper::{Method, Request, Response, StatusCode, header};
use hyper_util::rt::{TokioIo, TokioTimer};
use serde::de::DeserializeOwned;
use serde_json::json;
use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::Semaphore;
use tokio::time::timeout;

struct Server {
    guard: Guard,
    page: Page,
    workers: Arc<Semaphore>,
    solves: Solves,
}

pub fn serve(listener: std::net::TcpListener, guard: Guard, page: Page) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let workers = Arc::new(Semaphore::new(limit::WORKERS));
    let server = Arc::new(Server { guard, page, workers, solves: Solves::default() });
    let connections = Arc::new(Semaphore::new(limit::CONNECTIONS));
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        while let Ok(place) = connections.clone().acquire_owned().await {
            let Ok((stream, _)) = listener.accept().await else {
                // The system is short of descriptors, and some will be closed.
                tokio::time::sleep(Duration::from_millis(50)).await;
                continue;
            };
            _ = stream.set_nodelay(true);
            let server = server.clone();
            tokio::spawn(async move {
                let service = hyper::service::service_fn(|request| async {
                    Ok::<_, Infallible>(server.respond(request).await)
                });
                // One request a connection, so that a client which stops reading is dropped in the end.
                let connection = http1::Builder::new()
                    .keep_alive(false)
                    .timer(TokioTimer::new())
                    .header_read_timeout(limit::TIME)
                    .serve_connection(TokioIo::new(stream), service);
                _ = timeout(limit::SOLVE_TIME + 4 * limit::TIME, connection).await;
                drop(place);
            });
        }
        Ok(())
    })
}

impl Server {
    async fn respond(&self, request: Request<Incoming>) -> Response<Either<Full<Bytes>, Progress>> {
        let (head, mut body) = request.into_parts();
        let reply = async {
            self.guard.check(&head)?;
            let body = read(&mut body).await?;
            self.route(&head.method, head.uri.path(), &body).await
        };
        let reply = reply.await;
        // A connection that closes with bytes unread is reset, and its client would lose the refusal.
        tokio::spawn(timeout(
            limit::TIME,
            async move { while let Some(Ok(_)) = body.frame().await {} },
        ));

        let whole = |bytes: Vec<u8>| Either::Left(Full::from(bytes));
        let (status, kind, body) = match reply {
            Ok(Reply::Page) => {
                (StatusCode::OK, "text/html; charset=utf-8", whole(self.page.html.clone().into()))
            }
            Ok(Reply::Json(value)) => {
                let bytes = serde_json::to_vec(&value).expect("a value is JSON");
                (StatusCode::OK, "application/json", whole(bytes))
            }
            Ok(Reply::File(bytes)) => (StatusCode::OK, "application/octet-stream", whole(bytes)),
            Ok(Reply::Lines(progress)) => {
                (StatusCode::OK, "application/x-ndjson", Either::Right(progress))
            }
            Err(Refusal(status, why)) => {
                (status, "text/plain; charset=utf-8", whole((why + "\n").into()))
            }
        };
        // The policy holds a secret of the page's, so a refusal has a stricter one.
        let policy =
            if status == StatusCode::OK { &self.page.policy } else { "default-src 'none'" };
        Response::builder()
            .status(status)
            .header(header::CONTENT_TYPE, kind)
            .header(header::CONTENT_SECURITY_POLICY, policy)
            .header(header::CACHE_CONTROL, "no-store")
            .header(header::REFERRER_POLICY, "same-origin")
            .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
            .body(body)
            .expect("the headers are valid")
    }

    async fn route(&self, method: &Method, path: &str, body: &[u8]) -> Result<Reply, Refusal> {
        match (method.as_str(), path) {
            ("GET", "/") => Ok(Reply::Page),
            ("GET", "/status") => {
                let working = limit::WORKERS - self.workers.available_permits();
                Ok(Reply::Json(json!({ "working": working, "solving": self.solves.running() })))
            }
            ("POST", "/generate") => self.work(body, blocks::generate).await,
            ("POST", "/blocks") => self.work(body, blocks::view).await,
            ("POST", "/supports") => self.work(body, blocks::supports).await,
            ("POST", "/compare") => self.work(body, blocks::compare).await,
            ("POST", "/outdated") => self.work(body, blocks::outdated).await,
            ("POST", "/grid") => self.work(body, grids::view).await,
            ("POST", "/draw") => self.work(body, drawing::draw).await,
            ("POST", "/run") => self.work(body, operations::run).await,
            ("POST", "/solve") => self.solves.start(parse(body)?),
            ("POST", "/stop") => Ok(self.solves.stop(parse(body)?)),
            _ => Err(Refusal(StatusCode::NOT_FOUND, "there is nothing here".into())),
        }
    }

    async fn work<T: DeserializeOwned + Send + 'static>(
        &self,
        body: &[u8],
        work: fn(T, &Limit) -> Outcome<Reply>,
    ) -> Result<Reply, Refusal> {
        let (request, waiter) = (parse(body)?, Arc::new(()));
        let limit = Limit::new(&waiter);
        let late = || {
            format!(
                "this passes the limit of {} s on a request; the command has no such limit",
                limit::TIME.as_secs()
            )
        };
        let turn = timeout(limit::TIME, self.workers.clone().acquire_owned()).await;
        let turn = turn.map_err(|_| Refusal(StatusCode::SERVICE_UNAVAILABLE, late()))?;
        let reply = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            match keeping_notes(|| work(request, &limit)) {
                (Ok(Reply::Json(mut value)), mut notes) => {
                    notes.dedup();
                    value["notes"] = notes.into();
                    Reply::Json(value)
                }
                (Ok(reply), _) => reply,
                (Err(_), _) if limit.check().is_break() => Reply::Json(json!({ "error": late() })),
                (Err(failure), _) => Reply::Json(reply::error(failure)),
            }
        });
        reply
            .await
            .map_err(|_| Refusal(StatusCode::INTERNAL_SERVER_ERROR, "the work failed".into()))
    }
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Refusal> {
    serde_json::from_slice(body).map_err(|error| {
        Refusal(StatusCode::BAD_REQUEST, format!("the request is invalid: {error}"))
    })
}

async fn read(body: &mut Incoming) -> Result<Vec<u8>, Refusal> {
    let gather = async {
        let mut bytes = Vec::new();
        // The size that is still to come is known unless the body is in chunks.
        while body.size_hint().lower().saturating_add(bytes.len() as u64)
            <= (limit::BODY_MIB << 20) as u64
        {
            let Some(frame) = body.frame().await else { return Ok(bytes) };
            let frame =
                frame.map_err(|error| Refusal(StatusCode::BAD_REQUEST, error.to_string()))?;
            bytes.extend_from_slice(&frame.into_data().unwrap_or_default());
        }
        Err(Refusal(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("the request passes the limit of {} MiB on its size", limit::BODY_MIB),
        ))
    };
    let late =
        format!("the request passes the limit of {} s on its sending", limit::TIME.as_secs());
    timeout(limit::TIME, gather).await.unwrap_or(Err(Refusal(StatusCode::REQUEST_TIMEOUT, late)))
}
