//! Reads from a built library what a player's machine must have to load it.

use std::fmt;
use std::path::Path;

use object::read::macho::{FatArch, MachOFatFile32};
use object::{Architecture, BinaryFormat, File, ImportFlags, Object, ObjectSegment, ObjectSymbol};

use super::side_module::SideModule;
use crate::error::{At, Result, TaskError};
use crate::files;
use crate::shipped::{ANDROID, ShippedLibrary, WEB, WEB_THREADS};

/// What the official builds of Godot 4.4 are linked against.
const GODOTS_GLIBC: Glibc = Glibc(2, 28);
/// The size of a page of memory on newer Android phones.
const ANDROID_PAGE: u64 = 16 * 1024;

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
    needs_small_pages: bool,
}

impl Binary {
    /// Fails if the file is not built for the platform of `library`.
    pub fn read(library: &'static ShippedLibrary, path: &Path) -> Result<Self> {
        let bytes = files::read(path)?;
        let mut binary = Self::plain(library);
        let wrong_platform = || TaskError::WrongPlatform {
            path: path.into(),
            platform: library.name,
        };
        if library.targets == WEB.targets {
            let module = SideModule::read(&bytes).at(path)?;
            let module = module.filter(|it| it.has_threads == (*library == WEB_THREADS));
            binary.has_symbols = module.ok_or_else(wrong_platform)?.has_symbols;
            binary.targets = library.targets.into();
            return Ok(Self { bytes, ..binary });
        }
        for part in parts(&bytes).at(path)? {
            let target = target_of(&part).filter(|target| library.targets.contains(target));
            binary.targets.push(target.ok_or_else(wrong_platform)?);
            binary.inspect(&part).at(path)?;
        }
        Ok(Self { bytes, ..binary })
    }

    /// What it needs beyond Godot, for the zip's README.
    pub fn needs(&self) -> String {
        match self.glibc {
            Some(glibc) => format!("needs {glibc} or later"),
            None if self.needs_visual_cpp => "needs the Visual C++ Redistributable".into(),
            None if self.needs_small_pages => "does not load on phones with 16 KB pages".into(),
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
        if self.needs_visual_cpp || self.needs_small_pages || self.lacks_a_target() {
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
            needs_small_pages: false,
        }
    }

    fn inspect(&mut self, part: &File) -> object::Result<()> {
        // A stripped macOS library still lists the symbols that it imports and exports.
        self.has_symbols |= part.symbols().any(|it| it.is_local() && it.is_definition());
        self.needs_small_pages |=
            *self.library == ANDROID && part.segments().any(|it| it.align() < ANDROID_PAGE);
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
        (BinaryFormat::Elf, Architecture::Aarch64) if is_for_android(part) => {
            Some("aarch64-linux-android")
        }
        (BinaryFormat::MachO, Architecture::Aarch64) if is_for_ios(part) => {
            Some("aarch64-apple-ios")
        }
        (BinaryFormat::Elf, Architecture::X86_64) => Some("x86_64-unknown-linux-gnu"),
        (BinaryFormat::Elf, Architecture::Aarch64) => Some("aarch64-unknown-linux-gnu"),
        (BinaryFormat::Pe, Architecture::X86_64) => Some("x86_64-pc-windows-msvc"),
        (BinaryFormat::MachO, Architecture::X86_64) => Some("x86_64-apple-darwin"),
        (BinaryFormat::MachO, Architecture::Aarch64) => Some("aarch64-apple-darwin"),
        _ => None,
    }
}

/// The NDK links this note into everything.
fn is_for_android(part: &File) -> bool {
    part.section_by_name(".note.android.ident").is_some()
}

fn is_for_ios(part: &File) -> bool {
    let File::MachO64(file) = part else {
        return false;
    };
    let version = file.build_version().ok().flatten();
    version.is_some_and(|(it, _)| it.platform.get(file.endian()) == object::macho::PLATFORM_IOS)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::Platform;
    use crate::shipped::{ALL, IOS, LINUX, LINUX_ARM, MACOS, WINDOWS};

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

    fn read_as(library: &'static ShippedLibrary, bytes: &[u8]) -> Result<Binary> {
        let folder = files::scratch().unwrap();
        let path = folder.path().join(library.file);
        files::write(&path, bytes).unwrap();
        Binary::read(library, &path)
    }

    /// Little-endian numbers, each with its width in bytes.
    fn fields(fields: &[(u64, usize)]) -> Vec<u8> {
        let bytes = |&(value, width): &(u64, usize)| value.to_le_bytes().into_iter().take(width);
        fields.iter().flat_map(bytes).collect()
    }

    /// The least ELF library for Arm64: one segment, and one section that holds its own name.
    fn arm_elf(section: &str, alignment: u64) -> Vec<u8> {
        let name = format!("\0{section}\0");
        #[rustfmt::skip]
        let parts = [
            b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0".into(),
            fields(&[(3, 2), (183, 2), (1, 4), (0, 8), (64, 8), (120, 8), (0, 4)]),
            fields(&[(64, 2), (56, 2), (1, 2), (64, 2), (2, 2), (1, 2)]),
            // The segment.
            fields(&[(1, 4), (4, 4)]), vec![0; 40], fields(&[(alignment, 8)]),
            // The empty first section, and the table of names.
            vec![0; 64],
            fields(&[(1, 4), (3, 4), (0, 8), (0, 8), (248, 8), (name.len() as u64, 8)]), vec![0; 24],
            name.into_bytes(),
        ];
        parts.concat()
    }

    #[test]
    fn android_needs_a_library_of_its_own_that_is_aligned_for_large_pages() {
        let android = |alignment| arm_elf(".note.android.ident", alignment);
        let shortcomings = |bytes: Vec<u8>| read_as(&ANDROID, &bytes).unwrap().shortcomings();
        assert!(shortcomings(android(16_384)).is_empty());
        assert!(shortcomings(android(4096)).concat().contains("16 KB"));
        assert!(read_as(&LINUX_ARM, &android(16_384)).is_err());

        let linux = arm_elf(".shstrtab", 4096);
        assert!(
            read_as(&LINUX_ARM, &linux)
                .unwrap()
                .shortcomings()
                .is_empty()
        );
        assert!(read_as(&ANDROID, &linux).is_err());
    }

    #[test]
    fn ios_and_macos_are_told_apart() {
        // The header of a library for Arm64, and one command that names its platform.
        let mach_o = |platform| {
            let header = [0xfeed_facf, 0x0100_000c, 0, 6, 1, 24, 0, 0];
            let words = header.into_iter().chain([0x32, 24, platform, 0, 0, 0]);
            words.flat_map(u32::to_le_bytes).collect::<Vec<_>>()
        };
        let fits = |bytes: Vec<u8>| [&MACOS, &IOS].map(|it| read_as(it, &bytes).is_ok());
        assert_eq!(fits(mach_o(1)), [true, false]);
        assert_eq!(fits(mach_o(2)), [false, true]);
    }

    #[test]
    fn a_library_for_the_web_is_a_side_module_with_the_right_memory() {
        let (start, dylink) = (&b"\0asm\x01\0\0\0"[..], &b"\0\x09\x08dylink.0"[..]);
        let memory = |flags| [2, 9, 1, 1, b'e', 1, b'm', 2, flags, 1, 1];
        let (plain, shared) = (memory(1), memory(3));
        let fits =
            |parts: &[&[u8]]| [&WEB, &WEB_THREADS].map(|it| read_as(it, &parts.concat()).is_ok());
        assert_eq!(fits(&[start, dylink, &plain]), [true, false]);
        assert_eq!(fits(&[start, dylink, &shared]), [false, true]);
        assert_eq!(fits(&[start, &plain]), [false, false]);

        let named = [start, dylink, b"\0\x05\x04name"].concat();
        assert!(read_as(&WEB, &named).unwrap().has_symbols);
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
