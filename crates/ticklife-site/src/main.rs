//! `cargo site [FOLDER]` builds the viewer as static files, by default in `target/site`.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";
/// Every browser since 2023 has SIMD. The stack is as large as that of a program's main thread. The rest keeps the module
/// small: the kernels say themselves what must be inlined, and gain only from loops that are unrolled whole.
const FLAGS: &str = "-C target-feature=+simd128 -C link-arg=-zstack-size=8388608 -C llvm-args=-inline-threshold=40 \
    -C llvm-args=-unroll-runtime=false -C llvm-args=-unroll-allow-partial=false";

fn main() -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).context("this crate is in `crates/`")?;
    let builds = env::var_os("CARGO_TARGET_DIR").map_or(root.join("target"), |folder| root.join(folder));
    let site = env::args_os().nth(1).map_or(builds.join("site"), PathBuf::from);
    ensure!(!site.to_string_lossy().starts_with('-'), "usage: cargo site [FOLDER]");

    let mut files = BTreeMap::new();
    for folder in ["page", "site"] {
        for entry in fs::read_dir(root.join("crates/ticklife-web").join(folder))? {
            let entry = entry?;
            files.insert(entry.file_name().to_string_lossy().into_owned(), fs::read(entry.path())?);
        }
    }
    let (bindings, module) = compile(root, &builds)?;
    files.insert("ticklife.wasm".into(), module);
    prepend(&mut files, "worker.js", &bindings);
    let mut version = DefaultHasher::new();
    files.hash(&mut version);
    let list =
        format!("const VERSION = \"{:x}\";\nconst FILES = {:?};\n", version.finish(), Vec::from_iter(files.keys()));
    prepend(&mut files, "offline.js", &list);

    fs::create_dir_all(&site).with_context(|| site.display().to_string())?;
    for (name, contents) in files {
        fs::write(site.join(&name), contents).with_context(|| site.join(name).display().to_string())?;
    }
    println!("The site is in {}", site.display());
    Ok(())
}

/// The script that binds the WebAssembly module, and the module.
fn compile(root: &Path, builds: &Path) -> Result<(String, Vec<u8>)> {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo
        .args("rustc --locked --package ticklife-web --crate-type cdylib --profile web --target".split(' '))
        .arg(TARGET);
    let status = cargo.arg("--target-dir").arg(builds).env("RUSTFLAGS", FLAGS).current_dir(root).status()?;
    ensure!(status.success(), "the viewer did not compile; it needs `rustup target add {TARGET}`");
    let mut bindgen = Bindgen::new();
    bindgen.input_path(builds.join(TARGET).join("web/ticklife_web.wasm")).no_modules(true)?.remove_name_section(true);
    let mut output = bindgen.generate_output()?;
    Ok((output.js().into(), output.wasm_mut().emit_wasm()))
}

fn prepend(files: &mut BTreeMap<String, Vec<u8>>, name: &str, script: &str) {
    files.entry(name.into()).or_default().splice(..0, script.bytes().chain([b'\n']));
}
