//! Keeps a fuzz target working, on its seeds and on a few mutations of them.

use std::path::PathBuf;
use std::{env, fs};

use fastrand::Rng;

/// With `NS_FUZZ_CORPUS` set, it also writes the seeds into that folder.
pub fn exercise(target: &str, seeds: &[Vec<u8>], run: fn(&[u8])) {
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
