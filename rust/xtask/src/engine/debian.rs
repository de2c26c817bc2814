//! Godot from Debian testing, for Debian releases that have only Godot 3.

use std::path::Path;

use crate::debian;
use crate::error::Result;

pub const EDITOR: &str = "usr/bin/godot";
pub const TEMPLATE_NAME: &str = "godot-template-release";

/// The system's OpenGL cannot be loaded beside a newer glibc, so Mesa comes along.
const PACKAGES: [&str; 6] = [
    "godot",
    TEMPLATE_NAME,
    "libegl1",
    "libgl1",
    "libgl1-mesa-dri",
    "libglx-mesa0",
];

pub fn install(root: &Path) -> Result<()> {
    debian::unpack("Godot", &PACKAGES, root)?;
    let editor = root.join(EDITOR);
    debian::relocate(&[editor.with_file_name(TEMPLATE_NAME), editor], root)
}
