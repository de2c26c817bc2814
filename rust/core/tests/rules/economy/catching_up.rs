//! A station that makes up for lost time ends as one that has been ticked all along.

use std::rc::Rc;

use fastrand::Rng;
use ns_backpack_core::*;

use super::lit_furnace;
use crate::common::*;

/// All durations are whole seconds, so a clock that is ticked each second misses nothing.
const SECONDS: u32 = 600;

/// Its fish may spoil before or during its turn, rot is an ingredient, and its output soon fills up.
fn random_furnace(seed: u64) -> (Rc<Clock>, Station, Inventory) {
    let mut rng = Rng::with_seed(seed);
    let mut settings = furnace(rng.usize(..3) > 0);
    settings.fuel_grid.take_if(|_| rng.usize(..3) == 0);
    let (clock, station, furnace) = lit_furnace(settings);
    let bag = timed(list(8), &clock);
    let goods = [(&*FISH, 9), (&ORE, 40), (&COAL, 12)];
    for (kind, most) in goods {
        if rng.usize(..4) > 0 {
            give(&bag, kind, rng.u64(1..=most));
        }
    }
    clock.advance(rng.u8(..100).into());
    for id in ["steak", "ingot"] {
        let bags = [bag.clone()];
        let _ = station.order(&known(id), known(id).count_possible(&bags), &bags);
    }
    let _ = bag.transfer_all(&furnace, false);
    (clock, station, furnace)
}

fn state(station: &Station) -> String {
    let (grids, recipe) = (tell_grids(station.inventory()), station.present_recipe());
    let (progress, fuel) = (station.progress(), station.fuel().0);
    format!(
        "{grids:?} {recipe:?} {progress:.4} {fuel:.4} {} {:?}",
        station.is_working(),
        station.orders()
    )
}

fn tick_through(clock: &Clock, seconds: u32) {
    (0..seconds).for_each(|_| clock.tick(1.0));
}

#[test]
fn a_sleep_a_load_and_a_jump_of_the_clock_end_as_ticking_does() {
    let mut endings = std::collections::BTreeSet::new();
    for seed in 0..150 {
        let (before, after) = (seed as u32 % 3 * 8, Rng::with_seed(seed).u32(..SECONDS));
        let begun = || {
            let (clock, station, furnace) = random_furnace(seed);
            tick_through(&clock, before);
            (clock, station, furnace)
        };
        let (clock, ticked, _) = begun();
        tick_through(&clock, after);
        let expected = state(&ticked);

        let (clock, slept, _) = begun();
        clock.advance(after.into());
        assert_eq!(state(&slept), expected, "seed {seed}, after a sleep");

        let (clock, unloaded, furnace) = begun();
        let save = furnace.serialize().unwrap();
        furnace.close();
        clock.advance(after.into());
        let copy = timed(furnace_layout(4), &clock);
        let loaded =
            Station::new(&copy, StationSettings::clone(&unloaded.settings()), book()).unwrap();
        copy.deserialize(&save, &catalog()).unwrap();
        clock.tick(0.0);
        assert_eq!(state(&loaded), expected, "seed {seed}, after a load");

        let (clock, moved, _) = begun();
        let time = [0.0, 4_096.0][seed as usize % 2].into();
        clock.jump_to(Moment {
            time,
            ..Moment::new_game()
        });
        clock.advance(after.into());
        assert_eq!(state(&moved), expected, "seed {seed}, after a jump");
        endings.insert(expected);
    }
    assert!(endings.len() > 100, "{}", endings.len());
}

#[test]
fn an_ingredient_that_spoils_in_mid_craft_ends_that_craft_at_that_moment() {
    let (clock, station, furnace) = lit_furnace(furnace(true));
    give(&furnace, &FISH, 1);
    clock.advance(96.0);
    give(&furnace, &COAL, 1);
    clock.advance(50.0);
    // Four seconds went to the fish, and three to burning its rot.
    assert_eq!((&*tell(&furnace), station.fuel().0), ("ash 2", 18.0));
}

#[test]
fn a_station_that_is_thousands_of_crafts_behind_catches_up_over_a_few_ticks() {
    let (clock, station, furnace) = lit_furnace(furnace(true));
    give(&furnace, &ORE, 5_000);
    give(&furnace, &COAL, 2_000);
    clock.advance(21_004.0);
    assert!((1..2_100).contains(&total(&furnace, &INGOT)));
    clock.tick(0.0);
    assert_eq!(
        tell_grids(&furnace),
        ["ore 800", "ash 841, ingot 2100", "coal 1159"]
    );
    assert_eq!((station.progress(), station.fuel().0), (0.4, 21.0));
}

#[test]
fn items_that_spoil_into_each_other_do_not_hold_a_waiting_station_up() {
    let phoenix = define("phoenix", |it| {
        let again = DefinitionLink::new("phoenix".into(), 0, || PHOENIX.get().cloned());
        it.abilities.perishable = Some(Lifespan {
            length: 1.0.into(),
            becomes: Some(again),
        });
    });
    static PHOENIX: std::sync::OnceLock<Definition> = std::sync::OnceLock::new();
    let (clock, _, furnace) = lit_furnace(furnace(true));
    let first = give(&furnace, PHOENIX.get_or_init(|| phoenix), 1);
    clock.advance(1e12);
    assert_eq!(tell(&furnace), "phoenix 1");
    assert!(furnace.tree().item(first).is_none());
    assert!(furnace.tree().next_spoil_time() > Some(1e12));
}
