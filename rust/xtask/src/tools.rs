//! System programs that a task needs.

use std::process::Command;

use crate::error::{Result, TaskError};
use crate::{files, process};

/// Each package manager with its words for installing without questions.
const MANAGERS: [(&str, &[&str]); 7] = [
    ("apt-get", &["install", "-y"]),
    ("dnf", &["install", "-y"]),
    ("pacman", &["-S", "--noconfirm"]),
    ("zypper", &["install", "-y"]),
    ("apk", &["add"]),
    ("brew", &["install"]),
    ("winget", &["install"]),
];

/// Makes sure that a tool, whose package has the same name, is on the PATH.
/// Root has it installed, and anyone else is told how to.
pub fn require(tool: &'static str) -> Result<()> {
    require_from(tool, |_| tool)
}

/// Like [`require`], for a tool whose package has a name that depends on the package manager.
pub fn require_from(tool: &'static str, package: impl Fn(&str) -> &'static str) -> Result<()> {
    install_unless(|| which::which(tool).is_ok(), tool, package)
}

/// Like [`require_from`], for a tool that its package may put elsewhere than on the PATH.
pub fn install_unless(
    is_installed: impl Fn() -> bool,
    tool: &'static str,
    package: impl Fn(&str) -> &'static str,
) -> Result<()> {
    // Several jobs may miss a tool at once, and a package manager refuses to run twice.
    let _turn = files::lock_quietly(&files::shared_lock("tools"))?;
    if is_installed() {
        return Ok(());
    }
    let Some((manager, words)) = MANAGERS
        .into_iter()
        .find(|(name, _)| which::which(name).is_ok())
    else {
        return Err(TaskError::MissingTool {
            tool,
            command: "your package manager".into(),
        });
    };
    let package = package(manager);
    if !is_root() {
        let sudo = if cfg!(target_os = "linux") {
            "sudo "
        } else {
            ""
        };
        let command = format!("{sudo}{manager} {} {package}", words.join(" "));
        return Err(TaskError::MissingTool { tool, command });
    }
    eprintln!("Installing {tool}");
    if manager == "apt-get" {
        let mut update = Command::new(manager);
        update.arg("update");
        process::run_visibly(update)?;
    }
    let mut install = Command::new(manager);
    install.args(words).args(package.split(' '));
    process::run_visibly(install)
}

#[cfg(unix)]
pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

#[cfg(not(unix))]
pub fn is_root() -> bool {
    false
}
