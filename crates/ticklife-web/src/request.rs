//! The page's requests. A request is whatever is large, or has an answer of its own.

use anyhow::{Result, bail};

use crate::uploads::{self, Placing};
use crate::viewer::{Job, Query, Viewer};
use crate::{answers, downloads};

/// Takes from the viewer what a request such as `save?format=rle` needs. An error is in words for the user.
pub fn begin(viewer: &mut Viewer, request: &str, body: Vec<u8>) -> Result<Job> {
    let (name, query) = request.split_once('?').unwrap_or((request, ""));
    let query: Query = serde_urlencoded::from_str(query)?;
    Ok(match name {
        "open" => uploads::receive(viewer, query, body, Placing::Open),
        "paste" => uploads::receive(viewer, query, body, Placing::Paste),
        "define" => uploads::receive(viewer, query, body, Placing::RuleOnly),
        "link" => uploads::open_link(viewer, String::from_utf8(body)?),
        "rule" => uploads::set_rule(viewer, String::from_utf8(body)?),
        "save" => downloads::save(viewer, query),
        "copy" => downloads::copy(viewer, query),
        "share" => downloads::share(viewer, query),
        "selected" => downloads::selected(viewer),
        "identify" => answers::identify(viewer),
        "check" => answers::check(query, body),
        "patterns" => answers::patterns(),
        _ => bail!("the page made a request that is not known"),
    })
}
