//! The errors of each operating system that do not mean that a save has failed.

use std::io::{self, ErrorKind};
use std::thread;
use std::time::Duration;

/// About a second in all.
const PAUSES_IN_MILLISECONDS: [u64; 8] = [1, 5, 15, 30, 75, 125, 250, 500];
const HELD: &str = "another program may have it open";

/// Error numbers that [`ErrorKind`] does not tell apart. They are data, so that any system can test
/// those of all.
pub(super) struct System {
    /// Another program has the file open for a moment, as virus scanners and cloud backups do.
    in_use: &'static [i32],
    /// The file system cannot sync, as on a network share or in a virtual machine's shared folder.
    cannot_sync: &'static [i32],
}

impl System {
    const WINDOWS: Self = Self {
        // ERROR_ACCESS_DENIED, _SHARING_VIOLATION, _LOCK_VIOLATION and _USER_MAPPED_FILE.
        in_use: &[5, 32, 33, 1224],
        // ERROR_INVALID_FUNCTION and ERROR_NOT_SUPPORTED.
        cannot_sync: &[1, 50],
    };
    const APPLE: Self = Self {
        in_use: &[],
        // ENOTTY and ENOTSUP. `sync_all` is `F_FULLFSYNC` here, which SMB shares refuse.
        cannot_sync: &[25, 45],
    };
    const OTHER: Self = Self {
        in_use: &[],
        cannot_sync: &[],
    };

    pub const THIS: Self = if cfg!(windows) {
        Self::WINDOWS
    } else if cfg!(target_vendor = "apple") {
        Self::APPLE
    } else {
        Self::OTHER
    };

    /// Tries again while the file is in use. The load at a game's start and the write at its end
    /// get no second chance.
    pub fn patiently<T>(&self, mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
        for pause in PAUSES_IN_MILLISECONDS.map(Duration::from_millis) {
            match attempt() {
                Err(error) if is_among(&error, self.in_use) => thread::sleep(pause),
                result => return result,
            }
        }
        attempt().map_err(|error| match is_among(&error, self.in_use) {
            // Windows says only that access is denied.
            true => io::Error::new(error.kind(), format!("{error}; {HELD}")),
            false => error,
        })
    }

    /// A save that cannot be synced is better than none.
    pub fn where_supported(&self, synced: io::Result<()>) -> io::Result<()> {
        synced.or_else(|error| match error.kind() {
            ErrorKind::InvalidInput | ErrorKind::Unsupported => Ok(()),
            _ if is_among(&error, self.cannot_sync) => Ok(()),
            _ => Err(error),
        })
    }
}

fn is_among(error: &io::Error, numbers: &[i32]) -> bool {
    error.raw_os_error().is_some_and(|it| numbers.contains(&it))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SHARING_VIOLATION: i32 = 32;
    const DISK_FULL: i32 = 112;

    fn failure(number: i32) -> io::Result<()> {
        Err(io::Error::from_raw_os_error(number))
    }

    /// Whether it succeeds after so many failures, and the attempts that it makes.
    fn outlasts(system: &System, number: i32, failures: usize) -> (bool, usize) {
        let mut attempts = 0;
        let result = system.patiently(|| {
            attempts += 1;
            failure(number).or_else(|error| (attempts > failures).then_some(()).ok_or(error))
        });
        (result.is_ok(), attempts)
    }

    #[test]
    fn a_file_that_is_in_use_is_waited_for_but_not_for_ever() {
        assert_eq!(outlasts(&System::WINDOWS, SHARING_VIOLATION, 3), (true, 4));
        assert_eq!(
            outlasts(&System::WINDOWS, SHARING_VIOLATION, 99),
            (false, 9)
        );
    }

    #[test]
    fn any_other_failure_is_told_at_once() {
        assert_eq!(outlasts(&System::WINDOWS, DISK_FULL, 1), (false, 1));
        assert_eq!(outlasts(&System::APPLE, SHARING_VIOLATION, 1), (false, 1));
    }

    #[test]
    fn a_sync_that_is_unsupported_is_no_failure_and_one_that_fails_is() {
        const ENOTSUP: i32 = 45;
        const EIO: i32 = 5;
        let unsupported = Err(ErrorKind::Unsupported.into());
        assert!(System::OTHER.where_supported(unsupported).is_ok());
        assert!(System::APPLE.where_supported(failure(ENOTSUP)).is_ok());
        assert!(System::APPLE.where_supported(failure(EIO)).is_err());
        assert!(System::WINDOWS.where_supported(failure(DISK_FULL)).is_err());
    }
}
