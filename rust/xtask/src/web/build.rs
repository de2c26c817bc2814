//! Builds the libraries for the web.

use std::io::{self, Write};
use std::path::PathBuf;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::error::{At, Result, TaskError};
use crate::shipped::{ShippedLibrary, WEB, WEB_THREADS};
use crate::{cross, files, library};

const PROFILE: &str = "web";
/// Every player downloads it. Servers are sure to have gzip, and Brotli gives less.
const MOST_COMPRESSED_BYTES: usize = 1_500_000;
/// The engine has the C library, and two extensions must not take each other's symbols.
const FLAGS: &str = "-Clink-args=-sSIDE_MODULE=2 -Zlink-native-libraries=no \
    -Zdefault-visibility=hidden -Zshare-generics=yes";
/// The binding's `Cargo.toml` chooses its features by `atomics`.
const THREAD_FLAGS: &str = "-Clink-args=-pthread -Ctarget-feature=+atomics";
/// Functions of like names are alike, and compress better whole and side by side. The map makes
/// the linker keep those names until then.
const EMSCRIPTEN_FLAGS: &str = "--emit-symbol-map \
    -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=20,--reorder-functions-by-name";
const INSTALL_EMSCRIPTEN: &str = "emsdk install 4.0.9, then emsdk activate 4.0.9";

/// Builds [`WEB`] or [`WEB_THREADS`], and fails if it is too large.
pub fn library(shipped: &ShippedLibrary) -> Result<PathBuf> {
    which::which("emcc").map_err(|_| TaskError::MissingTool {
        tool: "Emscripten",
        command: INSTALL_EMSCRIPTEN.into(),
    })?;
    let target = shipped.targets[0];
    // The standard library that is distributed unwinds, and has no threads.
    let mut cargo = cross::nightly_cargo("build", target, "std,panic_abort")?;
    cargo.arg("-Zbuild-std-features=optimize_for_size");
    let flags = match *shipped == WEB_THREADS {
        true => format!("{FLAGS} {THREAD_FLAGS}"),
        false => FLAGS.into(),
    };
    // Either of these would take the place of the target's own.
    (cargo.env_remove("RUSTFLAGS")).env_remove("CARGO_ENCODED_RUSTFLAGS");
    cargo.env(cross::setting(target, "RUSTFLAGS"), flags);
    cargo.env("EMCC_CFLAGS", EMSCRIPTEN_FLAGS);

    // Both are linked under one name.
    let linked = cross::build_library(cargo, target, PROFILE, "ns_backpack.wasm")?;
    let path = kept_path(shipped);
    files::copy(&linked, &path)?;
    let size = compressed_size(&files::read(&path)?).at(&path)?;
    eprintln!("{}: {size} bytes with gzip", shipped.file);
    check_size(shipped, size)?;
    Ok(path)
}

/// What [`library`] built last.
pub fn last_library(shipped: &ShippedLibrary) -> Result<PathBuf> {
    library::require(kept_path(shipped))
}

fn kept_path(shipped: &ShippedLibrary) -> PathBuf {
    cross::output_folder(WEB.targets[0], PROFILE).join(shipped.file)
}

fn compressed_size(bytes: &[u8]) -> io::Result<usize> {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
    gzip.write_all(bytes)?;
    Ok(gzip.finish()?.len())
}

fn check_size(shipped: &ShippedLibrary, size: usize) -> Result<()> {
    if size < MOST_COMPRESSED_BYTES {
        return Ok(());
    }
    Err(TaskError::Problems(vec![format!(
        "{} has {size} bytes with gzip, and must stay under {MOST_COMPRESSED_BYTES}",
        shipped.file
    )]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_library_is_judged_by_its_size_in_a_download() {
        let fits = |bytes: &[u8]| check_size(&WEB, compressed_size(bytes).unwrap()).is_ok();
        let mut bytes = vec![0; MOST_COMPRESSED_BYTES];
        assert!(fits(&bytes));
        fastrand::Rng::with_seed(1).fill(&mut bytes);
        assert!(!fits(&bytes));
    }
}
