//! The libraries that a release has, as `ns_backpack.gdextension` lists them.

#[derive(Debug, PartialEq)]
pub struct ShippedLibrary {
    /// The platform, in words.
    pub name: &'static str,
    /// The Rust targets that a release builds it for. Two make a universal library.
    pub targets: &'static [&'static str],
    /// Its name in the addon's `bin`.
    pub file: &'static str,
}

pub const ALL: [&ShippedLibrary; 8] = [
    &LINUX,
    &LINUX_ARM,
    &WINDOWS,
    &MACOS,
    &ANDROID,
    &IOS,
    &WEB,
    &WEB_THREADS,
];

pub const LINUX: ShippedLibrary = ShippedLibrary {
    name: "Linux, x86-64",
    targets: &["x86_64-unknown-linux-gnu"],
    file: "libns_backpack.linux.x86_64.so",
};

pub const LINUX_ARM: ShippedLibrary = ShippedLibrary {
    name: "Linux, Arm64",
    targets: &["aarch64-unknown-linux-gnu"],
    file: "libns_backpack.linux.arm64.so",
};

pub const WINDOWS: ShippedLibrary = ShippedLibrary {
    name: "Windows, x86-64",
    targets: &["x86_64-pc-windows-msvc"],
    file: "ns_backpack.windows.x86_64.dll",
};

pub const MACOS: ShippedLibrary = ShippedLibrary {
    name: "macOS",
    targets: &["aarch64-apple-darwin", "x86_64-apple-darwin"],
    file: "libns_backpack.macos.dylib",
};

pub const ANDROID: ShippedLibrary = ShippedLibrary {
    name: "Android, Arm64",
    targets: &["aarch64-linux-android"],
    file: "libns_backpack.android.arm64.so",
};

pub const IOS: ShippedLibrary = ShippedLibrary {
    name: "iOS",
    targets: &["aarch64-apple-ios"],
    file: "libns_backpack.ios.dylib",
};

pub const WEB: ShippedLibrary = ShippedLibrary {
    name: "Web, single-threaded",
    targets: &["wasm32-unknown-emscripten"],
    file: "libns_backpack.web.wasm",
};

pub const WEB_THREADS: ShippedLibrary = ShippedLibrary {
    name: "Web, with threads",
    targets: WEB.targets,
    file: "libns_backpack.web.threads.wasm",
};

impl ShippedLibrary {
    pub fn path_in_addon(&self) -> String {
        format!("bin/{}", self.file)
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
        // Of the entries that match, Godot takes the one with the most tags.
        let tags: [_; ALL.len()] = [
            "linux.x86_64",
            "linux.arm64",
            "windows.x86_64",
            "macos",
            "android.arm64",
            "ios",
            "web.wasm32",
            "web.wasm32.threads",
        ];
        let expected: Vec<_> = (tags.iter().zip(ALL))
            .map(|(tags, library)| format!("{tags} = \"{}\"", library.path_in_addon()))
            .collect();
        assert_eq!(listed, expected);
    }
}
