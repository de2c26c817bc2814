//! Saves: their text, their files, and when they are written.

#[path = "../common/mod.rs"]
mod common;
mod disk;
mod peers;
mod support;

mod crashes;
mod edited;
mod files;
mod fixture;
mod game_changed;
mod ground;
mod hostile;
mod joining;
mod keeping;
mod killed;
mod manual_saving;
mod repairs;
mod round_trip;
mod scale;
mod slots;
