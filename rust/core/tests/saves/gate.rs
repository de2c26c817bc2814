//! An inventory that waits for its save takes no change that the load would wipe.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use crate::support::*;

/// It has a coin, a loaded gun and a key, and no save key yet.
fn waiting(game: &Game) -> Kept {
    let inventory = scripted(body());
    put(&inventory, &COIN, 5, cell(ROOT, 0, 0));
    put(&inventory, &RIFLE, 1, worn("weapon"));
    put(&inventory, &MAGAZINE, 1, cell(ROOT, 1, 0));
    put(&inventory, &ROUND, 3, cell(ROOT, 1, 0));
    game.keep_with(inventory, SaverSettings::new(""))
}

type Change = fn(&Inventory, &Inventory) -> Result<(), Refusal>;

fn coin(inventory: &Inventory) -> ItemId {
    first(inventory, &COIN).id
}

/// Each is given the inventory that waits, and another that has a gem.
const EXCHANGES: [Change; 5] = [
    |it, other| it.transfer(coin(it), None, other).map(drop),
    |it, other| other.transfer(first(other, &GEM).id, None, it).map(drop),
    |it, other| it.swap(coin(it), other, first(other, &GEM).id),
    |it, other| {
        transaction(|| {
            other
                .consume(&GEM, 1)
                .and_then(|()| it.add(&GEM, &Data::default(), 1).map(drop))
        })
    },
    |it, other| {
        transaction(|| {
            it.add(&GEM, &Data::default(), 1)
                .and_then(|_| other.consume(&GEM, 1))
        })
    },
];

const OWN_CHANGES: [Change; 13] = [
    |it, _| it.add(&GEM, &Data::default(), 1).map(drop),
    |it, _| it.add_to_slots(&GEM, 1).map(drop),
    |it, _| it.add_at(stack(&GEM, 1), &cell(ROOT, 3, 0)).map(drop),
    |it, _| it.remove(coin(it)),
    |it, _| it.consume(&COIN, 1),
    |it, _| it.set_quantity(coin(it), 9),
    |it, _| it.set_data(coin(it), data("a", 1)),
    |it, _| it.set_own_data(data("a", 1)),
    |it, _| it.move_slot(0, 3),
    |it, _| it.reload(first(it, &RIFLE).id),
    |it, _| it.unload(first(it, &MAGAZINE).id),
    |it, _| it.reset_slots(Slots::list(9).unwrap()),
    |it, _| match it.deserialize(&coins(1), &catalog()) {
        Err(SaveError::Refused(refusal)) => Err(refusal),
        loaded => loaded.map(drop).map_err(|_| Refusal::Invalid),
    },
];

fn with_gem() -> Inventory {
    let other = Inventory::new(list(2));
    give(&other, &GEM, 1);
    other
}

#[track_caller]
fn assert_refused(change: Change, inventory: &Inventory, index: usize) {
    let other = with_gem();
    let before = [inventory, &other].map(text);
    assert_eq!(change(inventory, &other), Err(Refusal::NotReady), "{index}");
    assert_eq!([inventory, &other].map(text), before, "{index}");
}

#[test]
fn every_kind_of_change_is_refused_until_it_has_loaded() {
    for (index, change) in EXCHANGES.into_iter().chain(OWN_CHANGES).enumerate() {
        let game = Game::new(&Disk::default());
        let kept = waiting(&game);
        game.tick(Duration::ZERO);
        assert_refused(change, &kept.inventory, index);

        kept.saver.configure(SaverSettings::new("a"));

        assert_eq!(change(&kept.inventory, &with_gem()), Ok(()), "{index}");
    }
}

#[test]
fn in_its_first_frame_it_takes_start_items_but_exchanges_nothing() {
    let game = Game::new(&Disk::default());
    for (index, change) in EXCHANGES.into_iter().enumerate() {
        assert_refused(change, &waiting(&game).inventory, index);
    }
    for change in OWN_CHANGES {
        assert_eq!(change(&waiting(&game).inventory, &with_gem()), Ok(()));
    }
}

#[test]
fn one_that_is_sure_to_be_replaced_takes_a_size_and_no_start_item() {
    let game = Game::new(&Disk::default());
    let (_holder, second) = (game.keep("a"), game.keep("a"));
    assert_refused(OWN_CHANGES[0], &second.inventory, 0);
    assert_eq!(second.inventory.configure(list(9)), Ok(()));
}

#[test]
fn one_whose_saver_has_gone_takes_changes_again() {
    let game = Game::new(&Disk::default());
    let kept = waiting(&game);
    game.tick(Duration::ZERO);
    kept.saver.close();
    give(&kept.inventory, &GEM, 1);
}

#[test]
fn a_ground_that_waits_takes_no_drop_and_gives_none_away() {
    let (game, field) = (Game::new(&Disk::default()), Field::new(9));
    let saver = field.keep(&game.saves, "ground");
    let stock = |lying: &Inventory| lying.add(&COIN, &Data::default(), 5).map(drop);
    field.lay(pose(1.0), &stock).unwrap();
    game.tick(Duration::ZERO);
    saver.configure(SaverSettings::new(""));
    let player = with_gem();

    let fill = |lying: &Inventory| player.drop_into(first(&player, &GEM).id, None, lying);
    assert_eq!(field.lay(pose(2.0), &fill), Err(Refusal::NotReady));

    assert_eq!((total(&player, &GEM), field.drops().len()), (1, 1));
    assert_refused(EXCHANGES[0], &field.drops()[0].1, 0);
}

#[test]
fn a_games_own_action_is_refused_while_an_inventory_of_the_player_waits() {
    let game = Game::new(&Disk::default());
    let kept = waiting(&game);
    let agent = kept.embody();
    let action = Request::from(request::Action {
        action: "buy".into(),
        source: None,
        id: ROOT,
        args: Data::default(),
    });
    let outcome = || agent.execute(PeerId::SERVER, &action).outcome;
    assert_eq!(outcome(), Refusal::NotReady.into());
    kept.saver.configure(SaverSettings::new("a"));
    assert_ne!(outcome(), Refusal::NotReady.into());
}

#[test]
fn a_listener_to_its_start_items_or_its_layout_cannot_move_an_item_in() {
    type Step = fn(&Inventory) -> Result<(), Refusal>;
    let steps: [Step; 2] = [
        |it| it.set_up(|| it.add(&COIN, &Data::default(), 1).map(drop)),
        |it| {
            let mut layout = it.tree().layout().clone();
            layout.fittings.max_weight = Weight::limit(1234.0);
            it.configure(layout)
        },
    ];
    for step in steps {
        let game = Game::new(&Disk::default());
        let (kept, other) = (waiting(&game), with_gem());
        game.tick(Duration::ZERO);
        let answer = Rc::new(Cell::new(None));
        let noted = answer.clone();
        script(&kept.inventory).on_event(move |it, _| noted.set(Some(EXCHANGES[1](it, &other))));

        assert_eq!(step(&kept.inventory), Ok(()));

        assert_eq!(answer.get(), Some(Err(Refusal::NotReady)));
    }
}
