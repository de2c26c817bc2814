//! A container that is kept on death goes to the next body, and only there.

use std::time::Duration;

use crate::peers::Pair;
use crate::support::*;

const KIT: &str = r#"(version: 2, items: [
    (id: 1, item: "pack", slot: "pack"),
    (id: 2, item: "secure_case", parent: 1, at: (1, 1), uid: 77),
    (item: "gem", quantity: 3, parent: 2, at: (0, 0)),
    (item: "coin", quantity: 5, at: (0, 0)),
])"#;

fn keep(game: &Game) -> Kept {
    game.keep_with(scripted(body()), SaverSettings::new("a"))
}

/// With its dead owner.
fn corpse(game: &Game) -> (Kept, Agent) {
    game.plant("a", KIT);
    let kept = keep(game);
    let agent = kept.embody();
    agent.set_alive(false);
    (kept, agent)
}

fn placed(inventory: &Inventory) -> [u64; 3] {
    [&*SECURE_CASE, &GEM, &COIN].map(|it| total(inventory, it))
}

fn game() -> Game {
    Game::new(&Disk::default())
}

#[test]
fn the_next_body_gets_it_from_any_depth_and_nothing_else() {
    for game in [game(), Game::open(&Disk::default())] {
        let (corpse, _agent) = corpse(&game);
        let next = keep(&game);
        assert_eq!(placed(&corpse.inventory), [0, 0, 5]);
        assert_eq!(placed(&next.inventory), [1, 3, 0]);
        assert_eq!(first(&next.inventory, &SECURE_CASE).uid, Uid::new(77));
        assert_eq!(total(&next.inventory, &PACK), 0);
    }
}

#[test]
fn a_slot_from_after_the_death_gives_the_next_body_the_size_of_a_new_one() {
    let (game, slot) = (Game::open(&Disk::default()), SaveSlot::new(Disk::default()));
    let _corpse = corpse(&game);
    game.saves.save_slot(&slot).unwrap();
    let next = keep(&game);
    game.tick(Duration::ZERO);
    let mut layout = next.inventory.tree().layout().clone();
    let count = layout.slots.count();
    layout.slots = layout.slots.with_count(2 * count as i64).unwrap();
    next.inventory.set_layout(layout).unwrap();

    game.saves.load_slot(&slot).unwrap();

    assert_eq!(next.inventory.tree().slot_count(), count);
    assert_eq!(placed(&next.inventory), [1, 3, 0]);
}

#[test]
fn it_is_in_the_file_for_the_next_run() {
    let game = game();
    let _corpse = corpse(&game);
    game.autosave();
    assert_eq!(
        [&GEM, &COIN].map(|it| game.stored("a", it)),
        [Some(3), Some(0)]
    );
}

#[test]
fn game_code_cannot_get_a_second_one_from_the_corpse() {
    let game = game();
    let ((corpse, _agent), other) = (corpse(&game), scripted(body()));
    corpse.inventory.transfer_kept(&other).unwrap();
    assert_eq!(
        corpse.inventory.reclaim_overflow(&catalog()),
        Err(Refusal::NotAllowed.into())
    );
    corpse.saver.close();
    assert_eq!(corpse.inventory.reclaim_overflow(&catalog()), Ok(0));
    assert_eq!(
        [placed(&other), placed(&corpse.inventory)],
        [[0, 0, 0], [0, 0, 5]]
    );
}

#[test]
fn a_body_that_lives_again_has_it_once() {
    let game = game();
    let (body, agent) = corpse(&game);
    for _ in 0..2 {
        agent.set_alive(true);
        game.autosave();
        assert_eq!(placed(&body.inventory), [1, 3, 5]);
        assert_eq!(
            [&GEM, &COIN].map(|it| game.stored("a", it)),
            [Some(3), Some(5)]
        );
        agent.set_alive(false);
    }
    assert_eq!(body.failures(), []);
}

#[test]
fn a_corpse_that_lives_again_does_not_get_what_a_later_body_gave_away() {
    let game = game();
    let (corpse, agent) = corpse(&game);
    let (next, chest) = (keep(&game), game.keep("chest"));
    pass(&SECURE_CASE, &next.inventory, &chest.inventory);
    next.embody().set_alive(false);
    agent.set_alive(true);
    assert_eq!(census(&corpse.inventory).get("gem"), None);
    assert_eq!(total(&chest.inventory, &GEM), 3);
}

#[test]
fn what_an_undone_transaction_put_in_is_not_kept() {
    let game = game();
    game.plant("a", KIT);
    let body = keep(&game);
    let (agent, inventory) = (body.embody(), &body.inventory);
    let undone = transaction(|| {
        let inside = cell(first(inventory, &SECURE_CASE).id, 1, 1);
        inventory
            .move_to(first(inventory, &COIN).id, None, inventory, &inside)
            .unwrap();
        agent.set_alive(false);
        Err::<(), _>(Refusal::Invalid)
    });
    assert!(undone.is_err());
    game.autosave();
    assert_eq!(
        [placed(inventory), placed(&keep(&game).inventory)],
        [[0, 0, 5], [1, 3, 0]]
    );
}

#[test]
fn a_players_own_file_keeps_it_and_a_second_life_gives_it_back() {
    let pair = Pair::joining(Some(KIT));
    pair.settle();
    let stored = || [&GEM, &COIN].map(|it| pair.client.stored(it));

    pair.server.agent.set_alive(false);
    pair.settle();
    assert_eq!(
        (placed(&pair.server.inventory), stored()),
        ([0, 0, 5], [Some(3), Some(0)])
    );

    pair.server.agent.set_alive(true);
    pair.settle();
    assert_eq!(
        (placed(&pair.server.inventory), stored()),
        ([1, 3, 5], [Some(3), Some(5)])
    );
}

#[test]
fn a_players_own_file_keeps_it_if_the_servers_text_is_missing_or_unreadable() {
    for (text, frames) in [None, Some("(version: 9")]
        .into_iter()
        .flat_map(|it| [(it, 0), (it, 5)])
    {
        let pair = Pair::joining(Some(KIT));
        pair.settle();
        let body = &pair.server.inventory;
        body.move_to(first(body, &GEM).id, Some(1), body, &cell(ROOT, 1, 0))
            .unwrap();
        pair.run(frames);
        *pair.server.program.false_text.borrow_mut() = Some(text.map(String::from));

        pair.server.agent.set_alive(false);
        pair.settle();

        let stored = [&*SECURE_CASE, &GEM, &COIN].map(|it| pair.client.stored(it));
        assert_eq!(stored, [Some(1), Some(2), Some(0)], "{text:?}, {frames}");
        assert_eq!(placed(body), [0, 1, 5]);
    }
}

#[test]
fn what_lies_in_a_bag_with_no_id_inside_it_is_kept_and_the_bag_is_missed() {
    let bag = define("", |it| it.container = Some(container(&[(1, 1)])));
    let game = game();
    game.plant("a", KIT);
    let body = keep(&game);
    let case = first(&body.inventory, &SECURE_CASE).id;
    let bag = put(&body.inventory, &bag, 1, cell(case, 1, 0));
    put(&body.inventory, &NAIL, 4, cell(bag, 0, 0));

    body.embody().set_alive(false);

    assert_eq!(game.tick(Duration::ZERO), [SaveError::LeftOut("a".into())]);
    let next = keep(&game).inventory;
    assert_eq!([&GEM, &NAIL].map(|it| total(&next, it)), [3, 4]);
    assert_eq!(total(&body.inventory, &NAIL), 0);
}

#[test]
fn one_that_the_catalogue_lacks_stays_on_the_corpse() {
    for id in ["", "unregistered"] {
        let case = define(id, |it| {
            it.container = Some(container(&[(1, 1)]));
            it.abilities.is_kept_on_death = true;
        });
        let game = game();
        let body = keep(&game);
        let case = put(&body.inventory, &case, 1, cell(ROOT, 0, 0));
        put(&body.inventory, &GEM, 3, cell(case, 0, 0));

        body.embody().set_alive(false);

        assert_eq!(total(&body.inventory, &GEM), 3);
        assert_eq!(census(&keep(&game).inventory).get("gem"), None);
    }
}

#[test]
fn a_text_of_the_corpse_does_not_have_it() {
    let game = game();
    let (corpse, _agent) = corpse(&game);

    let (grave, _) = restore(body(), &text(&corpse.inventory));

    assert_eq!(
        (placed(&grave), grave.tree().overflow().len()),
        ([0, 0, 5], 0)
    );
    assert_eq!(placed(&keep(&game).inventory), [1, 3, 0]);
}

#[test]
fn a_corpse_that_loads_its_own_text_has_it_once_when_it_lives_again() {
    let game = game();
    let (corpse, agent) = corpse(&game);

    (corpse
        .inventory
        .deserialize(&text(&corpse.inventory), &catalog()))
    .unwrap();
    assert_eq!(placed(&corpse.inventory), [0, 0, 5]);
    agent.set_alive(true);

    assert_eq!(placed(&corpse.inventory), [1, 3, 5]);
}
