//! Everything that can stop a task.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::process::Exit;

pub type Result<T, E = TaskError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum TaskError {
    #[error("{path}: {source}")]
    File {
        path: PathBuf,
        source: Box<dyn std::error::Error>,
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
    #[error("this is Windows, which needs no Wine. Run cargo xtask test without --only windows")]
    NeedlessWine,
    #[error("there is no cache folder to install into. Name one in NS_BACKPACK_CACHE")]
    NoCacheFolder,
    #[error(
        "apt has no Debian mirror to install from. Name your own copy in GODOT or POSTGRES_BIN"
    )]
    NoMirror,
    #[error("cannot download {url}: curl {exit}")]
    Download { url: String, exit: Exit },
    #[error("the release lists no checksum for {0}")]
    NoChecksum(String),
    #[error("the download of {0} does not match its SHA-512 checksum, and was discarded")]
    WrongChecksum(String),
    #[error("Godot {0} has no such export template. Point {1} at one")]
    NoTemplate(String, &'static str),
    #[error("{0} lacks PostgreSQL's programs. Point POSTGRES_BIN at the folder that has initdb")]
    NotPostgres(PathBuf),
    #[error("the system gave no random numbers: {0}")]
    NoRandomness(#[from] getrandom::Error),
    #[error("{0} has not been built yet. Run once without --no-build")]
    NotBuilt(PathBuf),
    #[error("{0} has no library with a name from ns_backpack.gdextension")]
    NoLibraries(PathBuf),
    #[error("{path} is not built for {platform}")]
    WrongPlatform {
        path: PathBuf,
        platform: &'static str,
    },
    #[error("the crate {0} lacks a licence, a licence file or a repository to name in the notices")]
    NoLicence(String),
    #[error(
        "GODOT_VERSION is {0:?}, but should be the number of a release from 4.4 on, such as 4.4 or 4.6.3"
    )]
    NoSuchRelease(String),
    #[error("the C# wrappers cannot express {0}. Teach rust/xtask/src/csharp how")]
    NoWrapper(String),
    #[error("no loopback port in {0:?} is free")]
    NoPort(Range<u16>),
    #[error("cannot list the crates: {0}")]
    Metadata(#[from] cargo_metadata::Error),
}

impl TaskError {
    /// Fails if there is any problem.
    pub fn unless_empty(problems: Vec<String>) -> Result<()> {
        if problems.is_empty() {
            Ok(())
        } else {
            Err(Self::Problems(problems))
        }
    }

    pub fn into_problems(self) -> Vec<String> {
        match self {
            Self::Problems(problems) => problems,
            other => vec![other.to_string()],
        }
    }
}

/// Adds the path that an error in reading or writing a file lacks.
pub trait At<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T, E: std::error::Error + 'static> At<T> for Result<T, E> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|source| TaskError::File {
            path: path.into(),
            source: source.into(),
        })
    }
}
