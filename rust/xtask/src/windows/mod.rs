//! Building for Windows on another system.

pub mod build;
