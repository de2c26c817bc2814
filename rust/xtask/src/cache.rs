//! The folder that programs are installed into at first use.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{At, Result, TaskError};
use crate::files;

/// Names the cache, in place of a folder in the user's own.
pub const CACHE_VARIABLE: &str = "NS_BACKPACK_CACHE";

/// An environment variable, unless it is empty.
pub fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

/// The folder `name` in the user's cache, which `install` fills the first time.
pub fn cached(name: &str, install: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    cached_under(dirs::cache_dir(), name, install)
}

/// Like [`cached`], with `caches` in place of the user's cache folder.
pub fn cached_under(
    caches: Option<PathBuf>,
    name: &str,
    install: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let cache = match variable(CACHE_VARIABLE) {
        Some(chosen) => std::path::absolute(&chosen).at(Path::new(&chosen))?,
        None => caches.ok_or(TaskError::NoCacheFolder)?.join("ns-backpack"),
    };
    let folder = cache.join(name);
    install_once(&folder, install)?;
    Ok(folder)
}

/// Fills a folder unless that has been done. An install that was cut short starts again.
fn install_once(folder: &Path, install: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let _lock = files::lock(&folder.with_added_extension("lock"))?;
    let marker = folder.join("installed");
    if marker.exists() {
        return Ok(());
    }
    if folder.exists() {
        fs::remove_dir_all(folder).at(folder)?;
    }
    fs::create_dir_all(folder).at(folder)?;
    eprintln!("Installing into {}", folder.display());
    install(folder)?;
    files::write(&marker, "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_install_is_repeated_from_scratch_until_it_succeeds() {
        let cache = files::scratch().unwrap();
        let folder = cache.path().join("godot");
        let cut_short =
            |folder: &Path| files::write(&folder.join("half"), "").and(Err(TaskError::NoMirror));
        assert!(install_once(&folder, cut_short).is_err());
        install_once(&folder, |folder| files::write(&folder.join("whole"), "")).unwrap();
        install_once(&folder, cut_short).unwrap();
        assert!(folder.join("whole").exists() && !folder.join("half").exists());
    }
}
