//! The storage that is a folder on a disk.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::file_lock::FileLock;
use super::storage::{LockGuard, Storage};
use super::system::System;

/// A path that no file can have, such as one with a `?` on Windows, has none.
const NO_SUCH_FILE: [ErrorKind; 3] = [
    ErrorKind::NotFound,
    ErrorKind::NotADirectory,
    ErrorKind::InvalidFilename,
];

/// Most saves fit. An empty buffer would take a system call for each time that it doubles.
const FIRST_READ_BYTES: usize = 4_096;

/// A real folder, which is made when it is first written to.
#[derive(Clone, Debug)]
pub struct Folder(PathBuf);

impl Folder {
    /// Touches nothing yet.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    fn open(&self, name: &str, options: &OpenOptions) -> io::Result<File> {
        System::THIS.patiently(|| options.open(self.0.join(name)))
    }

    /// Opens a file for writing, and makes it and the folder if they are missing.
    fn create(&self, name: &str, truncate: bool) -> io::Result<File> {
        let mut options = File::options();
        options.create(true).truncate(truncate).write(true);
        match self.open(name, &options) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                create_folder(&self.0)?;
                self.open(name, &options)
            }
            file => file,
        }
    }
}

impl Storage for Folder {
    fn read(&self, name: &str, range: Range<usize>) -> io::Result<Option<Vec<u8>>> {
        System::THIS.patiently(|| {
            let mut file = match File::open(self.0.join(name)) {
                Err(error) if NO_SUCH_FILE.contains(&error.kind()) => return Ok(None),
                file => file?,
            };
            if range.start > 0 {
                file.seek(SeekFrom::Start(range.start as u64))?;
            }
            let mut bytes = Vec::with_capacity(range.len().min(FIRST_READ_BYTES));
            file.take(range.len() as u64).read_to_end(&mut bytes)?;
            Ok(Some(bytes))
        })
    }

    fn list(&self) -> io::Result<Vec<String>> {
        match fs::read_dir(&self.0) {
            Err(error) if NO_SUCH_FILE.contains(&error.kind()) => Ok(Vec::new()),
            files => files?
                .map(|file| Ok(file?.file_name().to_string_lossy().into_owned()))
                .collect(),
        }
    }

    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        self.create(name, true)?.write_all(bytes)
    }

    fn append(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        self.open(name, File::options().append(true))?
            .write_all(bytes)
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        System::THIS.patiently(|| fs::rename(self.0.join(from), self.0.join(to)))
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        System::THIS.patiently(|| fs::remove_file(self.0.join(name)))
    }

    fn sync_file(&self, name: &str) -> io::Result<()> {
        // Windows flushes only a file that is open for writing.
        let file = self.open(name, File::options().write(true))?;
        System::THIS.where_supported(file.sync_all())
    }

    fn sync_names(&self) -> io::Result<()> {
        sync_folder(&self.0)
    }

    fn lock(&self, name: &str) -> io::Result<LockGuard> {
        Ok(Box::new(FileLock::take(self.create(name, false)?)))
    }

    fn try_lock(&self, name: &str) -> io::Result<Option<LockGuard>> {
        let lock = FileLock::try_take(self.create(name, false)?);
        Ok(lock.map(|lock| Box::new(lock) as LockGuard))
    }

    fn describe(&self, name: &str) -> String {
        self.0.join(name).display().to_string()
    }
}

/// A new folder's own name must reach the disk too, or its saves vanish with it.
fn create_folder(folder: &Path) -> io::Result<()> {
    let is_missing = |it: &&Path| !it.as_os_str().is_empty() && !it.exists();
    let missing: Vec<_> = folder.ancestors().take_while(is_missing).collect();
    fs::create_dir_all(folder)?;
    missing
        .into_iter()
        .try_for_each(|made| sync_folder(&made.join("..")))
}

#[cfg(not(windows))]
fn sync_folder(folder: &Path) -> io::Result<()> {
    System::THIS.where_supported(File::open(folder)?.sync_all())
}

/// Windows does not promise to flush a folder, so a failure means nothing. NTFS journals changes of
/// names in their order anyway.
#[cfg(windows)]
fn sync_folder(folder: &Path) -> io::Result<()> {
    use std::os::windows::fs::OpenOptionsExt;

    /// Without it, only files can be opened.
    const FILE_FLAG_BACKUP_SEMANTICS: u32 = 0x0200_0000;
    let mut options = File::options();
    options.write(true).custom_flags(FILE_FLAG_BACKUP_SEMANTICS);
    let _ = options.open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}
