//! What `--platform` can build.

use std::path::PathBuf;

use super::binary::Binary;
use crate::error::Result;
use crate::library::{self, Build};
use crate::shipped::{self, ShippedLibrary};
use crate::{files, phones, web, windows, workspace};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum ExportTarget {
    Windows,
    Web,
    Android,
    Ios,
}

impl ExportTarget {
    /// Puts its optimised libraries into the addon's `bin`.
    pub fn install(self, build: Build) -> Result<Vec<Binary>> {
        let installed = |library: &ShippedLibrary| workspace::addon().join(library.path_in_addon());
        if !build.skip {
            for (library, built) in self.libraries().iter().zip(self.build()?) {
                files::copy(&built, &installed(library))?;
            }
        }
        (self.libraries().iter())
            .map(|library| Binary::read(library, &library::require(installed(library))?))
            .collect()
    }

    fn libraries(self) -> &'static [&'static ShippedLibrary] {
        match self {
            Self::Windows => &[&shipped::WINDOWS],
            Self::Web => &[&shipped::WEB, &shipped::WEB_THREADS],
            Self::Android => &[&shipped::ANDROID],
            Self::Ios => &[&shipped::IOS],
        }
    }

    /// Returns the files in the order of [`Self::libraries`].
    fn build(self) -> Result<Vec<PathBuf>> {
        Ok(match self {
            Self::Windows => vec![windows::build::optimised_library()?],
            Self::Web => (self.libraries().iter())
                .map(|library| web::build::library(library))
                .collect::<Result<_>>()?,
            Self::Android => vec![phones::build_for_android()?],
            Self::Ios => vec![phones::build_for_ios()?],
        })
    }
}
