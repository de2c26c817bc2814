//! The fuzz targets, on their seeds.

use ns_backpack_core::Inventory;

use crate::common::corpus::exercise;
use crate::common::{body, catalog};
use crate::fuzzing::{loadouts, requests, saves, updates};

#[test]
fn mutated_requests_do_no_harm() {
    exercise("requests", &requests::seeds(), requests::run);
}

#[test]
fn mutated_updates_do_no_harm() {
    exercise("updates", &updates::seeds(), updates::run);
}

#[test]
fn mutated_saves_do_no_harm() {
    for seed in saves::seeds() {
        let text = String::from_utf8(seed).unwrap();
        Inventory::new(body())
            .deserialize(&text, &catalog())
            .unwrap();
    }
    exercise("saves", &saves::seeds(), saves::run);
}

#[test]
fn mutated_loadouts_do_no_harm() {
    exercise("loadouts", &loadouts::seeds(), loadouts::run);
}
