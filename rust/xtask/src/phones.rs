//! Builds the libraries for Android and iOS.

use std::fs;
use std::path::{Path, PathBuf};

use crate::cache::variable;
use crate::cross;
use crate::error::{Result, TaskError};
use crate::shipped::{ANDROID, IOS};

/// The oldest Android that Godot 4.4 exports for.
const ANDROID_API: u32 = 21;
const NDK_VARIABLES: [&str; 2] = ["ANDROID_NDK_HOME", "ANDROID_NDK_ROOT"];
const INSTALL_NDK: &str = "sdkmanager \"ndk;28.1.13356709\", or Android Studio's SDK Manager. \
    Then point ANDROID_HOME at the SDK, or ANDROID_NDK_HOME at the NDK";

/// `.cargo/config.toml` aligns it for pages of 16 KB.
pub fn build_for_android() -> Result<PathBuf> {
    let linker = find_ndk().and_then(|ndk| linker_in(&ndk));
    let linker = linker.ok_or_else(|| TaskError::MissingTool {
        tool: "The Android NDK",
        command: INSTALL_NDK.into(),
    })?;
    let target = ANDROID.targets[0];
    let mut cargo = cross::cargo("build", target)?;
    cargo.env(cross::setting(target, "LINKER"), linker);
    cross::build_library(cargo, target, "release", "libns_backpack.so")
}

pub fn build_for_ios() -> Result<PathBuf> {
    which::which("xcrun").map_err(|_| TaskError::MissingTool {
        tool: "Xcode",
        command: "the App Store, on a Mac".into(),
    })?;
    let target = IOS.targets[0];
    let mut cargo = cross::cargo("build", target)?;
    // The oldest that Godot 4.4 exports for.
    cargo.env("IPHONEOS_DEPLOYMENT_TARGET", "12.0");
    cross::build_library(cargo, target, "release", "libns_backpack.dylib")
}

fn find_ndk() -> Option<PathBuf> {
    let chosen = NDK_VARIABLES.into_iter().find_map(variable);
    let of_sdk = || last_in(&Path::new(&variable("ANDROID_HOME")?).join("ndk"));
    chosen.map(PathBuf::from).or_else(of_sdk)
}

fn linker_in(ndk: &Path) -> Option<PathBuf> {
    let programs = last_in(&ndk.join("toolchains/llvm/prebuilt"))?.join("bin");
    let ending = if cfg!(windows) { ".cmd" } else { "" };
    let name = format!("{}{ANDROID_API}-clang{ending}", ANDROID.targets[0]);
    Some(programs.join(name)).filter(|linker| linker.is_file())
}

/// The entry of a folder whose name sorts last, which among NDKs is the newest.
fn last_in(folder: &Path) -> Option<PathBuf> {
    let entries = fs::read_dir(folder).ok()?.flatten();
    entries.map(|entry| entry.path()).max()
}
