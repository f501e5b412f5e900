//! Who may make a request.
//!
//! Any web page can send requests to the loopback address, and so can other users of the machine. The token keeps out
//! both. Besides, a foreign `Host` shows a name that was pointed at this machine, and a foreign `Origin` another page.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::http::uri::Authority;
use axum::http::{Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::site::Site;

const ALWAYS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    // Under `no-referrer` some browsers hide the Origin of the page's own requests.
    (header::REFERRER_POLICY, "same-origin"),
    // Only the page's own files can be cached, and their address lasts no longer than the program.
    (header::CACHE_CONTROL, "private, max-age=3600"),
];

pub(super) async fn admit(State(site): State<Arc<Site>>, request: Request, next: Next) -> Response {
    let mut response = match check(&request, &site.token) {
        Ok(()) => next.run(request).await,
        Err(reason) => (StatusCode::FORBIDDEN, reason).into_response(),
    };
    response.headers_mut().extend(ALWAYS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

fn check(request: &Request, token: &str) -> Result<(), &'static str> {
    let headers = request.headers();
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    // Any port will do, since a tunnel may change it.
    let is_local = |host: Authority| matches!(host.host(), "127.0.0.1" | "localhost" | "[::1]");
    if host.contains('@') || !host.parse().is_ok_and(is_local) {
        return Err("The viewer answers only as 127.0.0.1 or localhost.");
    }
    let only_reads = request.method() == Method::GET && !headers.contains_key(header::UPGRADE);
    if !headers.get(header::ORIGIN).map_or(only_reads, |origin| *origin == format!("http://{host}")) {
        return Err("The viewer answers only its own page.");
    }
    let given = request.uri().path().split('/').nth(1).unwrap_or_default();
    // The time taken must not tell how much of a guess was right.
    let difference = given.bytes().zip(token.bytes()).fold(0, |sum, (a, b)| std::hint::black_box(sum | (a ^ b)));
    if given.len() != token.len() || difference != 0 {
        return Err("This address has the wrong token. Open the one that `ticklife view` printed.");
    }
    Ok(())
}
