//! Who runs the server. PostgreSQL refuses to run as root, so root has `nobody` run it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::access::forget_other_clusters;
use crate::error::Result;

/// A user, and a folder that is theirs.
pub struct ServerAccount {
    folder: PathBuf,
    /// The user and the group, unless they are those of this process.
    #[cfg(unix)]
    ids: Option<(u32, u32)>,
}

impl ServerAccount {
    #[cfg(unix)]
    pub fn owning(folder: &Path) -> Result<Self> {
        use crate::error::At;

        let id_of_nobody = |kind| {
            let mut id = Command::new("id");
            id.args([kind, "nobody"]);
            (crate::process::run_quietly(id)?.concat().parse()).at(Path::new("id"))
        };
        let mut ids = None;
        if crate::tools::is_root() {
            let (user, group) = (id_of_nobody("-u")?, id_of_nobody("-g")?);
            std::os::unix::fs::chown(folder, Some(user), Some(group)).at(folder)?;
            ids = Some((user, group));
        }
        let folder = folder.into();
        Ok(Self { folder, ids })
    }

    /// On Windows, PostgreSQL gives up an administrator's rights by itself.
    #[cfg(not(unix))]
    pub fn owning(folder: &Path) -> Result<Self> {
        let folder = folder.into();
        Ok(Self { folder })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// A program that runs as this user, in their folder.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        // On macOS, the server does not start without a locale.
        command.current_dir(&self.folder).env("LC_ALL", "C");
        forget_other_clusters(&mut command);
        #[cfg(unix)]
        if let Some((user, group)) = self.ids {
            use std::os::unix::process::CommandExt;
            command.uid(user).gid(group);
        }
        command
    }
}
