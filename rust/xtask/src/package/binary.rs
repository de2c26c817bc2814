//! Reads from a built library what a player's machine must have to load it.

use std::fmt;
use std::path::Path;

use object::read::macho::{FatArch, MachOFatFile32};
use object::{Architecture, BinaryFormat, File, ImportFlags, Object, ObjectSymbol};

use crate::error::{At, Result, TaskError};
use crate::files;
use crate::shipped::ShippedLibrary;

/// What the official builds of Godot 4.4 are linked against.
const GODOTS_GLIBC: Glibc = Glibc(2, 28);

#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
struct Glibc(u32, u32);

impl Glibc {
    /// Reads a symbol version such as `GLIBC_2.2.5`.
    fn parse(version: &[u8]) -> Option<Self> {
        let numbers = str::from_utf8(version).ok()?.strip_prefix("GLIBC_")?;
        let mut numbers = numbers.split('.').map(|number| number.parse().ok());
        Some(Self(numbers.next()??, numbers.next()??))
    }
}

impl fmt::Display for Glibc {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "glibc {}.{}", self.0, self.1)
    }
}

pub struct Binary {
    pub library: &'static ShippedLibrary,
    pub bytes: Vec<u8>,
    pub has_symbols: bool,
    targets: Vec<&'static str>,
    glibc: Option<Glibc>,
    needs_visual_cpp: bool,
}

impl Binary {
    /// Fails if the file is not built for the platform of `library`.
    pub fn read(library: &'static ShippedLibrary, path: &Path) -> Result<Self> {
        let bytes = files::read(path)?;
        let mut binary = Self::plain(library);
        for part in parts(&bytes).at(path)? {
            let target = target_of(&part).filter(|target| library.targets.contains(target));
            binary.targets.push(target.ok_or(TaskError::WrongPlatform {
                path: path.into(),
                platform: library.name,
            })?);
            binary.inspect(&part).at(path)?;
        }
        Ok(Self { bytes, ..binary })
    }

    /// What it needs beyond Godot, for the zip's README.
    pub fn needs(&self) -> String {
        match self.glibc {
            Some(glibc) => format!("needs {glibc} or later"),
            None if self.needs_visual_cpp => "needs the Visual C++ Redistributable".into(),
            None if self.lacks_a_target() => format!("runs on {} only", self.targets.concat()),
            None => "needs nothing but Godot".into(),
        }
    }

    /// Why it is not fit for a release.
    pub fn shortcomings(&self) -> Vec<String> {
        let mut reasons = Vec::new();
        if self.has_symbols {
            reasons.push("is not stripped".into());
        }
        if self.glibc > Some(GODOTS_GLIBC) {
            reasons.push(format!(
                "{}, but Godot runs on {GODOTS_GLIBC}",
                self.needs()
            ));
        }
        if self.needs_visual_cpp || self.lacks_a_target() {
            reasons.push(self.needs());
        }
        let named = |reason| format!("{} {reason}", self.library.file);
        reasons.into_iter().map(named).collect()
    }

    fn plain(library: &'static ShippedLibrary) -> Self {
        Self {
            library,
            bytes: Vec::new(),
            has_symbols: false,
            targets: Vec::new(),
            glibc: None,
            needs_visual_cpp: false,
        }
    }

    fn inspect(&mut self, part: &File) -> object::Result<()> {
        // A stripped macOS library still lists the symbols that it imports and exports.
        self.has_symbols |= part.symbols().any(|it| it.is_local() && it.is_definition());
        for import in part.imports()? {
            let import = import?;
            if let ImportFlags::Elf { version, .. } = import.flags() {
                self.glibc = self.glibc.max(version.and_then(Glibc::parse));
            }
            let library = import.library().to_ascii_lowercase();
            self.needs_visual_cpp |= library.starts_with(b"vcruntime");
        }
        Ok(())
    }

    fn lacks_a_target(&self) -> bool {
        (self.library.targets.iter()).any(|target| !self.targets.contains(target))
    }
}

/// A universal library has a part for each processor.
fn parts(bytes: &[u8]) -> object::Result<Vec<File<'_>>> {
    match MachOFatFile32::parse(bytes) {
        Ok(universal) => (universal.arches().iter())
            .map(|part| File::parse(part.data(bytes)?))
            .collect(),
        Err(_) => Ok(vec![File::parse(bytes)?]),
    }
}

fn target_of(part: &File) -> Option<&'static str> {
    match (part.format(), part.architecture()) {
        (BinaryFormat::Elf, Architecture::X86_64) => Some("x86_64-unknown-linux-gnu"),
        (BinaryFormat::Elf, Architecture::Aarch64) => Some("aarch64-unknown-linux-gnu"),
        (BinaryFormat::Pe, Architecture::X86_64) => Some("x86_64-pc-windows-msvc"),
        (BinaryFormat::MachO, Architecture::X86_64) => Some("x86_64-apple-darwin"),
        (BinaryFormat::MachO, Architecture::Aarch64) => Some("aarch64-apple-darwin"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::Platform;
    use crate::shipped::{ALL, LINUX, MACOS, WINDOWS};

    #[test]
    fn a_file_is_taken_for_its_own_platform_only() {
        let program = std::env::current_exe().unwrap();
        for library in ALL {
            let is_this_system = library == Platform::this_system().unwrap().library;
            assert_eq!(Binary::read(library, &program).is_ok(), is_this_system);
            assert!(Binary::read(library, Path::new("Cargo.toml")).is_err());
        }
    }

    #[test]
    fn a_debug_build_shows_its_symbols_and_its_runtime() {
        let program = std::env::current_exe().unwrap();
        let binary = Binary::read(Platform::this_system().unwrap().library, &program).unwrap();
        // Windows keeps symbols in a file of their own, and Rust itself needs glibc 2.17.
        assert_eq!(binary.has_symbols, !cfg!(windows));
        let needs_glibc = binary.glibc >= Some(Glibc(2, 17));
        assert_eq!(needs_glibc, cfg!(target_os = "linux"));
    }

    #[test]
    fn a_release_asks_for_no_more_than_godot_does() {
        let is_fit = |library: &'static ShippedLibrary, change: &dyn Fn(&mut Binary)| {
            let mut binary = Binary::plain(library);
            binary.targets = library.targets.into();
            change(&mut binary);
            binary.shortcomings().is_empty()
        };
        let glibc = |name: &str| is_fit(&LINUX, &|it| it.glibc = Glibc::parse(name.as_bytes()));
        assert!(glibc("GLIBC_2.28") && glibc("GLIBC_2.3.4") && !glibc("GLIBC_2.29"));
        assert!(ALL.iter().all(|library| is_fit(library, &|_| ())));
        assert!(!is_fit(&LINUX, &|it| it.has_symbols = true));
        assert!(!is_fit(&WINDOWS, &|it| it.needs_visual_cpp = true));
        assert!(!is_fit(&MACOS, &|it| it.targets.truncate(1)));
    }
}
