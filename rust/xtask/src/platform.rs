//! The systems that Godot's editor runs on, and what Godot calls each.

use std::env::consts::{ARCH, OS};

use crate::error::{Result, TaskError};
use crate::shipped::{self, ShippedLibrary};

#[derive(Debug, PartialEq)]
pub struct Platform {
    pub library: &'static ShippedLibrary,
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

pub const LINUX: Platform = Platform {
    library: &shipped::LINUX,
    editor_archive: "linux.x86_64.zip",
    editor_program: "*_linux.x86_64",
    template: "linux_release.x86_64",
    export_platform: "Linux",
    export_architecture: "x86_64",
    export_file: "game.x86_64",
};

pub const LINUX_ARM: Platform = Platform {
    library: &shipped::LINUX_ARM,
    editor_archive: "linux.arm64.zip",
    editor_program: "*_linux.arm64",
    template: "linux_release.arm64",
    export_platform: "Linux",
    export_architecture: "arm64",
    export_file: "game.arm64",
};

pub const WINDOWS: Platform = Platform {
    library: &shipped::WINDOWS,
    editor_archive: "win64.exe.zip",
    // This wrapper takes Godot and its children with it when it is killed.
    editor_program: "*_win64_console.exe",
    template: "windows_release_x86_64.exe",
    export_platform: "Windows Desktop",
    export_architecture: "x86_64",
    export_file: "game.exe",
};

pub const MACOS: Platform = Platform {
    library: &shipped::MACOS,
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
}
