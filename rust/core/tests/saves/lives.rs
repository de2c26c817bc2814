//! A body that lives again is saved again.

use crate::keeping::game_with_coins;
use crate::support::*;

#[test]
fn a_body_is_erased_at_each_death_and_saved_in_each_life() {
    for has_time in [true, false] {
        let (_, game) = game_with_coins("a", 5);
        let kept = game.keep("a");
        let agent = kept.embody();
        for life in 1..=3 {
            agent.set_alive(false);
            if has_time {
                game.autosave();
                assert_eq!(game.file("a"), None);
            }
            agent.set_alive(true);
            give(&kept.inventory, &COIN, 1);
            game.autosave();
            assert_eq!(game.stored("a", &COIN), Some(5 + life));
        }
        assert_eq!(kept.failures(), []);
    }
}

#[test]
fn what_was_looted_from_a_body_does_not_come_back_with_it() {
    let (_, game) = game_with_coins("a", 5);
    let (body, looter) = (game.keep("a"), game.keep("looter"));
    let agent = body.embody();
    agent.set_alive(false);
    pass(&COIN, &body.inventory, &looter.inventory);
    agent.set_alive(true);
    game.autosave();
    assert_eq!(
        ["a", "looter"].map(|key| game.stored(key, &COIN)),
        [Some(0), Some(5)]
    );
}

#[test]
fn a_body_that_lives_again_leaves_the_save_of_a_later_one_alone_and_says_so() {
    let (_, game) = game_with_coins("a", 5);
    let corpse = game.keep("a");
    let agent = corpse.embody();
    agent.set_alive(false);
    give(&game.keep("a").inventory, &COIN, 1);

    agent.set_alive(true);
    game.autosave();

    assert_eq!(game.stored("a", &COIN), Some(1));
    assert_eq!(corpse.failures(), [SaveError::Superseded("a".into())]);
}

#[test]
fn a_body_that_died_before_it_had_loaded_loads_when_it_lives_again() {
    let (_, game) = game_with_coins("a", 5);
    let (holder, late) = (game.keep("a"), game.keep("a"));
    let agent = late.embody();
    agent.set_alive(false);
    drop(holder);
    game.autosave();

    agent.set_alive(true);

    assert_eq!(
        (total(&late.inventory, &COIN), game.stored("a", &COIN)),
        (5, Some(5))
    );
}
