//! Programs from Debian testing, for users who lack them or have too old a release.
//!
//! They are unpacked into a folder of their own with every library that they need.
//! The system's packages and apt sources stay as they are.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::error::{At, Result, TaskError};
use crate::{files, process, tools};

const SUITE: &str = "forky";
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";

pub fn is_this_system() -> bool {
    fs::read_to_string("/etc/os-release")
        .is_ok_and(|text| text.lines().any(|line| line == "ID=debian"))
}

/// Unpacks `packages` and all that they depend on into `root`. [`relocate`] makes them run there.
pub fn unpack(product: &str, packages: &[&str], root: &Path) -> Result<()> {
    tools::require("patchelf")?;
    let apt_state = root.join("apt");
    eprintln!("Downloading {product} and its libraries from Debian {SUITE}");
    let archives = download(packages, &apt_state)?;
    eprintln!("Unpacking {} packages", archives.len());
    for archive in archives {
        let mut unpack = Command::new("dpkg-deb");
        unpack.arg("--extract").arg(archive).arg(root);
        process::run_quietly(unpack)?;
    }
    fs::remove_dir_all(&apt_state).at(&apt_state)
}

fn download(packages: &[&str], state: &Path) -> Result<Vec<PathBuf>> {
    let mut list_sources = Command::new("apt-get");
    list_sources.args(["update", "--print-uris"]);
    let sources = process::run_quietly(list_sources)?;
    let mirror = choose_mirror(&sources).ok_or(TaskError::NoMirror)?;

    let source = format!("deb [signed-by={KEYRING}] {mirror} {SUITE} main\n");
    files::write(&state.join("sources.list"), source)?;
    // With nothing listed as installed, apt fetches every dependency down to glibc.
    files::write(&state.join("status"), "")?;
    for folder in ["lists/partial", "archives/partial", "sources.list.d"] {
        fs::create_dir_all(state.join(folder)).at(state)?;
    }

    let mut update = private_apt(state);
    update.args(["update", "--error-on=any"]);
    process::run_visibly(update)?;
    let mut fetch = private_apt(state);
    fetch
        .args([
            "install",
            "--yes",
            "--download-only",
            "--no-install-recommends",
        ])
        .args(packages);
    process::run_visibly(fetch)?;

    let archives = state.join("archives");
    let packages = files::list(&archives)?
        .into_iter()
        .filter(|file| files::has_extension(file, "deb"));
    Ok(packages.map(|package| archives.join(package)).collect())
}

fn private_apt(state: &Path) -> Command {
    let mut apt = Command::new("apt-get");
    for (option, path) in [
        ("Dir::Etc::SourceList", "sources.list"),
        ("Dir::Etc::SourceParts", "sources.list.d"),
        ("Dir::State::Lists", "lists"),
        ("Dir::State::status", "status"),
        ("Dir::State::extended_states", "extended_states"),
        ("Dir::Cache", ""),
    ] {
        apt.arg("--option")
            .arg(format!("{option}={}", state.join(path).display()));
    }
    apt
}

/// Debian's main archive among the lines of `apt-get update --print-uris`.
fn choose_mirror(sources: &[String]) -> Option<&str> {
    let sources = sources
        .iter()
        .filter_map(|line| line.strip_prefix('\'')?.split_once("/dists/"));
    sources
        .filter(|(mirror, _)| mirror.ends_with("/debian") || mirror.ends_with("/debian.list"))
        // Other vendors publish under `/debian` too, but have no `-updates` suite.
        .min_by_key(|(_, suite)| !suite.contains("-updates/"))
        .map(|(mirror, _)| mirror)
}

/// The programs need a newer glibc than the system has, so they get their own loader.
pub fn relocate(programs: &[PathBuf], root: &Path) -> Result<()> {
    let loader = match ARCH {
        "x86_64" => "ld-linux-x86-64.so.2",
        "aarch64" => "ld-linux-aarch64.so.1",
        arch => return Err(TaskError::UnsupportedPlatform { os: OS, arch }),
    };
    let libraries = root.join(format!("usr/lib/{ARCH}-linux-gnu"));
    let search_path = format!("{0}:{0}/pulseaudio", libraries.display());
    // Unlike a RUNPATH, an RPATH also serves the libraries that the program loads.
    let patch = |file: &Path| {
        let mut patchelf = Command::new("patchelf");
        patchelf
            .args(["--force-rpath", "--set-rpath", &search_path])
            .arg(file);
        patchelf
    };

    for program in programs {
        let mut patchelf = patch(program);
        patchelf
            .arg("--set-interpreter")
            .arg(libraries.join(loader));
        process::run_quietly(patchelf)?;
    }
    for entry in fs::read_dir(&libraries).at(&libraries)? {
        let library = entry.at(&libraries)?.path();
        if !library.is_symlink() && library.is_file() && has_own_search_path(&library) {
            process::run_quietly(patch(&library))?;
        }
    }
    Ok(())
}

/// Such a library ignores the program's search path.
fn has_own_search_path(library: &Path) -> bool {
    let mut patchelf = Command::new("patchelf");
    patchelf.arg("--print-rpath").arg(library);
    process::run_quietly(patchelf).is_ok_and(|lines| lines.iter().any(|line| !line.is_empty()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_main_archive_is_preferred_to_other_sources() {
        let sources = [
            "http://mirror.example/debian-security/dists/trixie-security",
            "https://vendor.example/linux/debian/dists/trixie",
            "http://mirror.example/debian/dists/trixie-updates",
        ]
        .map(|uri| format!("'{uri}/InRelease' name 0"));
        assert_eq!(
            choose_mirror(&sources),
            Some("http://mirror.example/debian")
        );
        assert_eq!(choose_mirror(&sources[..1]), None);
    }
}
