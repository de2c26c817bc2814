//! Keeps the fuzz targets working, on their seeds and on a few mutations of them.

use std::path::PathBuf;
use std::{env, fs};

use fastrand::Rng;
use ns_backpack_core::Inventory;

use crate::common::{body, catalog};
use crate::fuzzing::{loadouts, requests, saves, updates};

/// With `NS_FUZZ_CORPUS` set, it also writes the seeds into that folder.
fn exercise(target: &str, seeds: &[Vec<u8>], run: fn(&[u8])) {
    if let Some(corpus) = env::var_os("NS_FUZZ_CORPUS") {
        let folder = PathBuf::from(corpus).join(target);
        fs::create_dir_all(&folder).unwrap();
        for (index, seed) in seeds.iter().enumerate() {
            fs::write(folder.join(format!("seed{index}")), seed).unwrap();
        }
    }
    seeds.iter().for_each(|seed| run(seed));
    let mut rng = Rng::with_seed(1);
    for seed in seeds.iter().cycle().take(300) {
        let mut input = seed.clone();
        input[rng.usize(..seed.len())] ^= 1 << rng.u8(..8);
        run(&input);
    }
}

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
