//! Finding or installing PostgreSQL's programs.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{At, Result, TaskError};
use crate::{cache, debian, tools};

const PROGRAMS: [&str; 5] = ["initdb", "pg_ctl", "postgres", "psql", "pgbench"];
/// Debian keeps the server off the PATH, in a folder for each major version under this one.
const DEBIAN_VERSIONS: &str = "usr/lib/postgresql";

#[derive(Clone)]
pub struct PostgresPrograms {
    folder: PathBuf,
}

impl PostgresPrograms {
    /// `$POSTGRES_BIN`, else the system's, else a cached copy on Debian, else a new package.
    pub fn find() -> Result<Self> {
        if let Some(chosen) = cache::variable("POSTGRES_BIN") {
            let folder = std::path::absolute(&chosen).at(Path::new(&chosen))?;
            return Self::at(&folder).ok_or(TaskError::NotPostgres(folder));
        }
        if let Some(programs) = Self::of_system() {
            return Ok(programs);
        }
        if debian::is_this_system() {
            return Self::cached();
        }
        tools::install_unless(|| Self::of_system().is_some(), "PostgreSQL", package)?;
        Self::of_system().ok_or(TaskError::NotPostgres("the PATH".into()))
    }

    pub fn path(&self, program: &str) -> PathBuf {
        self.folder.join(format!("{program}{EXE_SUFFIX}"))
    }

    fn at(folder: &Path) -> Option<Self> {
        let folder = folder.into();
        Some(Self { folder }).filter(|it| PROGRAMS.iter().all(|name| it.path(name).is_file()))
    }

    fn of_system() -> Option<Self> {
        let on_path = which::which("initdb").ok();
        (on_path.and_then(|initdb| Self::at(initdb.parent()?)))
            .or_else(|| Self::newest_under(Path::new("/")))
    }

    fn newest_under(root: &Path) -> Option<Self> {
        let versions = fs::read_dir(root.join(DEBIAN_VERSIONS)).ok()?.flatten();
        let complete = versions.filter_map(|entry| {
            let version: u32 = entry.file_name().to_str()?.parse().ok()?;
            Some((version, Self::at(&entry.path().join("bin"))?))
        });
        complete.max_by_key(|(version, _)| *version).map(|it| it.1)
    }

    fn cached() -> Result<Self> {
        let unpacked =
            |root: &Path| Self::newest_under(root).ok_or(TaskError::NotPostgres(root.into()));
        // The user who runs the server for root cannot enter root's home.
        let caches = if tools::is_root() {
            Some("/var/cache".into())
        } else {
            dirs::cache_dir()
        };
        let root = cache::cached_under(caches, "postgres-debian", |root| {
            debian::unpack("PostgreSQL", &["postgresql"], root)?;
            let programs = unpacked(root)?;
            debian::relocate(&PROGRAMS.map(|name| programs.path(name)), root)
        })?;
        unpacked(&root)
    }
}

fn package(manager: &str) -> &'static str {
    match manager {
        "dnf" | "zypper" => "postgresql-server postgresql-contrib",
        "apk" => "postgresql postgresql-contrib",
        "winget" => "PostgreSQL.PostgreSQL.17",
        _ => "postgresql",
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files;

    #[test]
    fn the_newest_version_that_has_a_server_is_chosen() {
        let root = files::scratch().unwrap();
        let bin = |version| root.path().join(DEBIAN_VERSIONS).join(version).join("bin");
        for (version, names) in [("9", &PROGRAMS[..]), ("15", &PROGRAMS), ("17", &["psql"])] {
            for name in names {
                files::write(&bin(version).join(format!("{name}{EXE_SUFFIX}")), "").unwrap();
            }
        }
        let chosen = PostgresPrograms::newest_under(root.path()).unwrap();
        assert_eq!(chosen.folder, bin("15"));
    }
}
