//! A real process that saves to a real folder is killed.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::rc::Rc;
use std::time::Duration;
use std::{env, thread};

use crate::support::*;

const TEST: &str = "killed::every_reload_after_a_kill_is_whole_and_has_the_gem_once";
const FOLDER: &str = "NS_BACKPACK_SAVE_UNTIL_KILLED";
const KILLS: usize = 60;

fn load(game: &Game) -> [Kept; 3] {
    ["player", "chest", "stash"].map(|key| game.keep(key))
}

/// The number of the batch that an inventory was saved in.
fn stamp(kept: &Kept) -> i64 {
    match first(&kept.inventory, &KEY).stack.state.data.entries().0[..] {
        [(_, Value::Int(stamp))] => stamp,
        _ => 0,
    }
}

/// Ends by itself only if the test that reads its output has gone.
fn save_until_killed(folder: Folder) {
    let saves = Saves::new(FolderStore::new(folder.clone()), Rc::new(catalog()));
    let game = Game::of(saves, &folder);
    let all = load(&game);
    for next in stamp(&all[0]) + 1.. {
        let [from, to] = [next - 1, next].map(|at| &all[at as usize % all.len()].inventory);
        pass(&GEM, from, to);
        for Kept { inventory, .. } in &all {
            let id = first(inventory, &KEY).id;
            inventory.set_data(id, data("stamp", next)).unwrap();
        }
        game.saves.flush().unwrap();
        println!("\nsaved {next}");
    }
}

/// Gives the last batch that the process said was saved.
fn run_and_kill(folder: &Path, after: Duration) -> i64 {
    let mut command = Command::new(env::current_exe().unwrap());
    command
        .args([TEST, "--exact", "--nocapture"])
        .env(FOLDER, folder);
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut stamps = lines.filter_map(|line| line.unwrap().strip_prefix("saved ")?.parse().ok());
    let first = stamps.next();
    thread::sleep(after);
    child.kill().unwrap();
    child.wait().unwrap();
    stamps.last().or(first).expect("the process saved")
}

#[test]
fn every_reload_after_a_kill_is_whole_and_has_the_gem_once() {
    if let Some(folder) = env::var_os(FOLDER) {
        return save_until_killed(Folder::new(folder));
    }
    let scratch = Scratch::new("killed");
    let folder = Folder::new(scratch.0.clone());
    let game = Game::new(&folder);
    let all = load(&game);
    all.iter().for_each(|it| give(&it.inventory, &KEY, 1));
    give(&all[0].inventory, &GEM, 1);
    drop((all, game));

    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..KILLS {
        let saved = run_and_kill(&scratch.0, Duration::from_micros(random.u64(..20_000)));

        let all = load(&Game::new(&folder));
        let found = stamp(&all[0]);
        assert!((saved..=saved + 1).contains(&found), "{found}, {saved}");
        for (index, kept) in all.iter().enumerate() {
            let has_gem = index == found as usize % all.len();
            assert_eq!(stamp(kept), found);
            assert_eq!(total(&kept.inventory, &GEM), u64::from(has_gem));
        }
    }
}
