//! The page's files, for a host that serves them itself.

macro_rules! embed {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("../page/", $name)))),*] };
}

/// Each file's name and text. Those that only the static site needs are in `site/`.
#[rustfmt::skip]
pub const FILES: &[(&str, &str)] = embed![
    "index.html", "base.css", "layout.css", "dialogs.css", "icons.svg", "logo.svg",
    "main.js", "answer.js", "chrome.js", "commands.js", "cursor.js", "dialogs.js", "dom.js", "drafts.js", "embedded.js",
    "files.js", "host-server.js", "host-worker.js", "keys.js", "lesson.js", "link.js", "numbers.js", "patterns.js",
    "pointer.js", "rule.js", "share.js", "stage.js", "storage.js", "theme.js", "tiling.js", "timeline.js", "tools.js",
];
