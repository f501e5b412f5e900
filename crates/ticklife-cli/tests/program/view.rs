//! The viewer's server: whom it refuses, and what it makes of files. `tests/browser` drives its page.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;
use std::time::Duration;

use crate::Folder;

const UPGRADE: &str = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n\
    Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";

struct Viewer {
    child: Child,
    host: String,
    token: String,
}

impl Viewer {
    fn start(folder: &Folder) -> Self {
        Self::showing(folder, "glider")
    }

    fn showing(folder: &Folder, input: &str) -> Self {
        let mut child = folder.command(&format!("view {input} --no-open")).spawn().unwrap();
        let mut address = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut address).unwrap();
        let parts = Vec::from_iter(address.split('/'));
        assert!(parts[2].starts_with("127.0.0.1:") && parts[3].len() == 32, "{address}");
        Self { child, host: parts[2].into(), token: parts[3].into() }
    }

    fn own_headers(&self) -> String {
        format!("Host: {0}\r\nOrigin: http://{0}\r\n", self.host)
    }

    /// The status, and the connection at the start of the answer's body. `TOKEN` in the request is the right one.
    fn ask(&self, request: &str, headers: &str, body: &[u8]) -> (u16, BufReader<TcpStream>) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        let request = request.replace("TOKEN", &self.token);
        let closes = if headers.contains("Connection") { "" } else { "Connection: close\r\n" };
        write!(stream, "{request} HTTP/1.1\r\n{headers}{closes}Content-Length: {}\r\n\r\n", body.len()).unwrap();
        stream.write_all(body).unwrap();
        let mut answer = BufReader::new(stream);
        let head = Vec::from_iter(answer.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()));
        (head[0][9..12].parse().unwrap(), answer)
    }

    fn post(&self, path: &str, body: &[u8]) -> (u16, String) {
        let (status, answer) = self.ask(&format!("POST /TOKEN/{path}"), &self.own_headers(), body);
        (status, std::io::read_to_string(answer).unwrap())
    }

    #[track_caller]
    fn still_has_its_glider(&self) {
        assert_eq!(self.post("save?format=cells", b""), (200, "!Name: glider\n.O.\n..O\nOOO\n".into()));
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

#[test]
fn a_wrong_token_a_foreign_origin_and_a_foreign_host_are_refused() {
    let folder = Folder::new();
    let (viewer, other) = (Viewer::start(&folder), Viewer::start(&folder));
    let (own, host) = (viewer.own_headers(), &viewer.host);
    let requests =
        [("GET", "", "", 200), ("GET", "main.js", "", 200), ("GET", "socket", UPGRADE, 101), ("POST", "copy", "", 200)];
    for (method, path, more, welcome) in requests {
        let status = |token: &str, headers: &str| {
            viewer.ask(&format!("{method} /{token}/{path}"), &format!("{headers}{more}"), b"").0
        };
        assert_eq!(status("TOKEN", &own), welcome, "{path}");
        assert_eq!(status("TOKEN", "Host: localhost:8080\r\nOrigin: http://localhost:8080\r\n"), welcome, "{path}");
        for token in ["", &other.token, &viewer.token[..31], "TOKEN0"] {
            assert_eq!(status(token, &own), 403, "{path} {token}");
        }
        for origin in ["http://foreign.example", "null", &format!("http://{}", other.host)] {
            assert_eq!(status("TOKEN", &format!("Host: {host}\r\nOrigin: {origin}\r\n")), 403, "{path} {origin}");
        }
        for name in ["foreign.example", "localhost.foreign.example", "foreign.example@localhost"] {
            assert_eq!(status("TOKEN", &format!("Host: {name}\r\nOrigin: http://{name}\r\n")), 403, "{path} {name}");
        }
    }
    assert_eq!(viewer.ask("POST /TOKEN/open", &format!("Host: {host}\r\n"), b"block").0, 403);
    assert_eq!(viewer.ask("GET /TOKEN/socket", &format!("Host: {host}\r\n{UPGRADE}"), b"").0, 403);
    viewer.still_has_its_glider();
}

#[test]
fn an_oversized_message_or_upload_is_refused() {
    let folder = Folder::new();
    let viewer = Viewer::start(&folder);
    let (_, mut socket) = viewer.ask("GET /TOKEN/socket", &(viewer.own_headers() + UPGRADE), b"");
    // The head of a masked text frame is enough.
    socket.get_mut().write_all(&[&[0x81, 0xff][..], &((1u64 << 20) + 1).to_be_bytes(), &[0; 4]].concat()).unwrap();
    let mut closing = [0; 4];
    socket.read_exact(&mut closing).unwrap();
    assert_eq!((closing[0], u16::from_be_bytes([closing[2], closing[3]])), (0x88, 1009));

    let (status, words) = viewer.post("open", &vec![b' '; (64 << 20) + 1]);
    assert!(status == 413 && words.contains("64 MiB"), "{status} {words}");
    viewer.still_has_its_glider();
}

#[test]
fn no_path_that_the_page_names_is_opened() {
    let folder = Folder::with("private.rle", "x = 3, y = 1\n3o!");
    let viewer = Viewer::start(&folder);
    for name in ["private.rle", folder.path("private.rle").to_str().unwrap()] {
        assert_eq!(viewer.post("open", name.as_bytes()).0, 422);
        assert_eq!(viewer.post(&format!("paste?name={name}"), b"").0, 422);
        assert_eq!(viewer.ask(&format!("GET /TOKEN/{name}"), &viewer.own_headers(), b"").0, 404);
    }
    viewer.still_has_its_glider();
}

#[test]
fn a_files_name_is_not_saved_as_the_patterns() {
    let folder = Folder::with("row.cells", "OOO\n");
    let viewer = Viewer::showing(&folder, "row.cells");
    assert_eq!(viewer.post("save?format=cells", b""), (200, "OOO\n".into()));
    assert_eq!(viewer.post("open?name=pair.cells", b"OO\n").0, 200);
    assert_eq!(viewer.post("save?format=cells", b""), (200, "OO\n".into()));
}

#[test]
fn a_rule_on_its_own_is_applied_and_can_be_named_later() {
    const RULE: &str = "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n";
    let folder = Folder::new();
    let viewer = Viewer::start(&folder);
    let saved = || viewer.post("save?format=rle", b"").1;
    let (status, words) = viewer.post("open?name=Fade.rule", RULE.replace(",2", ",7").as_bytes());
    assert!(status == 422 && words.contains("Fade.rule") && words.contains("line 6"), "{words}");
    let (status, words) = viewer.post("open", format!("{RULE}x = 3, y = 1\nA?B!").as_bytes());
    assert!(status == 422 && words.contains("line 8"), "{words}");
    viewer.still_has_its_glider();

    for upload in [RULE.into(), RULE.replace('\n', "\r\n"), format!("Try this:\n[code]{RULE}[/code]")] {
        assert_eq!(viewer.post("rule", b"Life").0, 200);
        assert_eq!(viewer.post("paste", upload.as_bytes()), (200, String::new()));
        assert!(saved().contains("x = 3, y = 3, rule = Fade\n"), "{}", saved());
    }
    assert_eq!([viewer.post("rule", b"Life").0, viewer.post("rule", b"Fade:T9,9").0], [200, 200]);
    assert_eq!(viewer.post("open", b"x = 2, y = 1, rule = Fade2\nAB!").0, 422);
    assert_eq!(viewer.post("open", b"x = 2, y = 1, rule = Fade\nAB!").0, 200);
    assert!(saved().contains("rule = Fade\nAB!"), "{}", saved());
}

#[test]
fn bad_input_and_a_busy_port_are_reported() {
    let folder = Folder::new();
    folder.refuses("view glidr --no-open", &["did you mean glider"]);
    folder.refuses("view --no-open --edges wrap", &["no size of its own", "40x30"]);
    let viewer = Viewer::start(&folder);
    let port = viewer.host.rsplit(':').next().unwrap();
    folder.refuses(&format!("view --no-open --port {port}"), &["cannot listen on port", port]);
}
