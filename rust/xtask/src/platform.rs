//! The platforms that the addon has a library for, and what Godot calls each.

use std::env::consts::{ARCH, OS};

use crate::error::{Result, TaskError};

#[derive(Debug, PartialEq)]
pub struct Platform {
    pub name: &'static str,
    /// The Rust targets that its library is built for. Two make a universal library.
    pub targets: &'static [&'static str],
    /// The library's file in the addon's `bin`, as `ns_backpack.gdextension` lists it.
    pub library: &'static str,
    /// How the name of the official editor's archive ends.
    pub editor_archive: &'static str,
    /// The editor's path in that archive. A `*` is the release, such as `Godot_v4.4-stable`.
    pub editor_program: &'static str,
    /// The file of the release export template.
    pub template: &'static str,
    pub export_platform: &'static str,
    pub export_architecture: &'static str,
    pub export_file: &'static str,
}

pub const ALL: [&Platform; 4] = [&LINUX, &LINUX_ARM, &WINDOWS, &MACOS];

pub const LINUX: Platform = Platform {
    name: "Linux, x86-64",
    targets: &["x86_64-unknown-linux-gnu"],
    library: "libns_backpack.linux.x86_64.so",
    editor_archive: "linux.x86_64.zip",
    editor_program: "*_linux.x86_64",
    template: "linux_release.x86_64",
    export_platform: "Linux",
    export_architecture: "x86_64",
    export_file: "game.x86_64",
};

pub const LINUX_ARM: Platform = Platform {
    name: "Linux, Arm64",
    targets: &["aarch64-unknown-linux-gnu"],
    library: "libns_backpack.linux.arm64.so",
    editor_archive: "linux.arm64.zip",
    editor_program: "*_linux.arm64",
    template: "linux_release.arm64",
    export_platform: "Linux",
    export_architecture: "arm64",
    export_file: "game.arm64",
};

pub const WINDOWS: Platform = Platform {
    name: "Windows, x86-64",
    targets: &["x86_64-pc-windows-msvc"],
    library: "ns_backpack.windows.x86_64.dll",
    editor_archive: "win64.exe.zip",
    // This wrapper takes Godot and its children with it when it is killed.
    editor_program: "*_win64_console.exe",
    template: "windows_release_x86_64.exe",
    export_platform: "Windows Desktop",
    export_architecture: "x86_64",
    export_file: "game.exe",
};

pub const MACOS: Platform = Platform {
    name: "macOS",
    targets: &["aarch64-apple-darwin", "x86_64-apple-darwin"],
    library: "libns_backpack.macos.dylib",
    editor_archive: "macos.universal.zip",
    editor_program: "Godot.app/Contents/MacOS/Godot",
    template: "macos.zip",
    export_platform: "macOS",
    export_architecture: "universal",
    export_file: "game.app",
};

impl Platform {
    pub fn this_system() -> Result<&'static Self> {
        match (OS, ARCH) {
            ("linux", "x86_64") => Ok(&LINUX),
            ("linux", "aarch64") => Ok(&LINUX_ARM),
            ("windows", "x86_64") => Ok(&WINDOWS),
            ("macos", _) => Ok(&MACOS),
            (os, arch) => Err(TaskError::UnsupportedPlatform { os, arch }),
        }
    }

    pub fn library_in_addon(&self) -> String {
        format!("bin/{}", self.library)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{files, workspace};

    #[test]
    fn the_gdextension_file_lists_every_library() {
        let listing = files::read_text(&workspace::addon().join("ns_backpack.gdextension"));
        let listing = listing.unwrap();
        let listed: Vec<_> = listing.lines().filter(|it| it.contains("bin/")).collect();
        let keys = ["linux.x86_64", "linux.arm64", "windows.x86_64", "macos"];
        let expected: Vec<_> = (keys.iter().zip(ALL))
            .map(|(key, platform)| format!("{key} = \"{}\"", platform.library_in_addon()))
            .collect();
        assert_eq!(listed, expected);
    }
}
