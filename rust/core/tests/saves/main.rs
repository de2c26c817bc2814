//! Saves: their text, their files, and when they are written.

#[path = "../common/mod.rs"]
mod common;
mod disk;
mod peers;
mod support;

mod browser;
mod crashes;
mod edited;
mod files;
mod fixture;
mod fixture_2;
mod folder_fuzzing;
mod format_2;
mod game_changed;
mod game_slots;
mod games;
mod gate;
mod ground;
mod hostile;
mod joining;
mod keeping;
mod kept_on_death;
mod killed;
mod lanes;
mod lives;
mod log;
mod log_costs;
mod mail;
mod manual_saving;
mod own_data;
mod partners;
mod repairs;
mod round_trip;
mod scale;
mod servers;
mod services;
mod shared_folder;
mod sizes;
mod slots;
mod stores;
mod time;
