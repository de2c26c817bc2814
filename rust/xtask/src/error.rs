//! Everything that can stop a task.

use std::io;
use std::path::{Path, PathBuf};

use crate::process::Exit;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{path}: {source}")]
    File { path: PathBuf, source: io::Error },
    #[error("{path}: {source}")]
    Zip {
        path: PathBuf,
        source: zip::result::ZipError,
    },
    #[error("cannot run {program}: {source}")]
    Run { program: String, source: io::Error },
    #[error("{program} {exit}")]
    Exited { program: String, exit: Exit },
    #[error("{}", .0.join("\n"))]
    Problems(Vec<String>),
    #[error("{tool} is missing. Install it with: {command}")]
    MissingTool { tool: &'static str, command: String },
    #[error("{path} is not Godot: asked for its version, it said {answer:?}")]
    NotGodot { path: PathBuf, answer: String },
    #[error(
        "{path} is Godot {found}, but NsBackpack needs 4.4 or a later 4.x. \
         Point GODOT at one, or unset it to have one installed"
    )]
    WrongVersion { path: PathBuf, found: String },
    #[error("{os} on {arch} is not supported")]
    UnsupportedPlatform {
        os: &'static str,
        arch: &'static str,
    },
    #[error("there is no cache folder to install Godot into. Point GODOT at a Godot 4")]
    NoCacheFolder,
    #[error("apt has no Debian mirror to install Godot from. Point GODOT at a Godot 4")]
    NoMirror,
    #[error("cannot download {url}: curl {exit}")]
    Download { url: String, exit: Exit },
    #[error("the release lists no checksum for {0}")]
    NoChecksum(String),
    #[error("the download of {0} does not match its SHA-512 checksum, and was discarded")]
    WrongChecksum(String),
    #[error("Godot {0} has no release export template. Point GODOT_TEMPLATE at one")]
    NoTemplate(String),
    #[error("{0} has not been built yet. Run once without --no-build")]
    NotBuilt(PathBuf),
    #[error("no loopback port is free: {0}")]
    NoPort(io::Error),
}

impl Error {
    /// Fails if there is any problem.
    pub fn unless_empty(problems: Vec<String>) -> Result<()> {
        if problems.is_empty() {
            Ok(())
        } else {
            Err(Self::Problems(problems))
        }
    }
}

/// Adds the path that an I/O error lacks.
pub trait At<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|source| Error::File {
            path: path.into(),
            source,
        })
    }
}

impl<T> At<T> for zip::result::ZipResult<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|source| Error::Zip {
            path: path.into(),
            source,
        })
    }
}
