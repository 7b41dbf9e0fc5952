//! The workbench as one page, joined from the viewer of the saved pages and its own parts.

use super::opened::Opened;
use super::{controls, guard};
use crate::failure::Outcome;
use crate::limit;
use masume::internal::fill_page;

const SCRIPT: &[&str] = &[
    include_str!("page/server.js"),
    include_str!("page/files.js"),
    include_str!("page/history.js"),
    include_str!("page/storage.js"),
    include_str!("page/presets.js"),
    include_str!("page/state.js"),
    include_str!("page/faults.js"),
    include_str!("page/texts.js"),
    include_str!("page/comparison.js"),
    include_str!("page/blocks.js"),
    include_str!("page/solver.js"),
    include_str!("page/options.js"),
    include_str!("page/sketch.js"),
    include_str!("page/grids.js"),
    include_str!("page/main.js"),
];

pub struct Page {
    pub html: String,
    /// It lets only the page's own script run, and talk only to this server.
    pub policy: String,
}

impl Page {
    pub fn new(opened: Option<Opened>) -> Outcome<Page> {
        let nonce = guard::secret()?;
        let limits =
            serde_json::json!({ "mib": limit::BODY_MIB, "seconds": limit::SOLVE_TIME.as_secs() });
        // `run` tells the page whether it has seen this server's file before.
        let data = serde_json::json!({
            "opened": opened,
            "run": guard::secret()?,
            "limits": limits,
            "commands": controls::commands(),
        });
        let template = include_str!("page/workbench.html").replace("/* nonce */", &nonce);
        let html = fill_page(&template, include_str!("page/workbench.css"), SCRIPT, &data);
        let policy = format!(
            "default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; connect-src 'self'; \
             img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
        );
        Ok(Page { html, policy })
    }
}
