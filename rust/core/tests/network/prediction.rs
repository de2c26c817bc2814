//! A player sees their requests at once, builds on them, and ends where the server does.

use ns_backpack_core::Refusal::*;
use ns_backpack_core::*;

use crate::common::*;
use crate::harness::*;
use crate::stage::{Stage, arrangement, id_at};

impl Stage {
    /// Ann has the chest open.
    fn looting() -> Self {
        let stage = Self::new();
        stage.ann_opens("chest");
        stage
    }

    /// The server refuses Ann whatever has this name, which her own peer cannot know.
    fn forbid(&self, name: &str, forbidden: &'static str) {
        node(&self.server.inventory(name)).on_request(move |_, action, _| action != forbidden);
    }

    fn verdicts<const N: usize>(&self, numbers: [RequestNumber; N]) -> [Verdict; N] {
        self.game.settle();
        for name in ["ann", "chest"] {
            let truth = snapshot(&self.server.inventory(name));
            assert_eq!(snapshot(&self.shown(name)), truth, "{name}");
        }
        numbers.map(|number| self.ann.answer(number))
    }

    /// Before `ask` returns, Ann sees in these inventories what the server is going to have.
    #[track_caller]
    fn assert_predicted(&self, names: &[&str], ask: impl FnOnce() -> Vec<RequestNumber>) {
        self.forget();
        let all = |find: &dyn Fn(&str) -> Inventory| {
            Vec::from_iter(names.iter().map(|name| snapshot(&find(name)).1))
        };
        let before = all(&|name| self.shown(name));
        let numbers = ask();
        let foreseen = all(&|name| self.shown(name));
        assert_ne!(foreseen, before, "nothing shows");
        assert_eq!(all(&|name| self.ann.inventory(name)), before, "the truth");

        self.game.settle();
        for number in numbers {
            assert_eq!(self.ann.answer(number), Ok(()), "{number:?}");
        }
        let (agent, truth) = (self.ann.agent("ann"), all(&|it| self.server.inventory(it)));
        for (foreseen, truth) in foreseen.iter().zip(&truth) {
            assert_eq!(arrangement(&agent, foreseen), arrangement(&agent, truth));
        }
        assert_eq!(all(&|name| self.shown(name)), truth);
    }

    #[track_caller]
    fn assert_each_predicted(&self, names: &[&str], requests: Vec<Request<Inventory>>) {
        for request in requests {
            println!("{request:?}");
            self.assert_predicted(names, || vec![self.ann_sends(request)]);
        }
    }
}

#[test]
fn every_request_that_rearranges_items_shows_at_once() {
    for stage in Stage::both() {
        let (ann, gems) = (&stage.ann, stage.gems);
        let rifle = stage.put("ann", &RIFLE, 1, worn("weapon"));
        let magazine = stage.put("ann", &MAGAZINE, 1, cell(ROOT, 0, 0));
        let rounds = stage.put("chest", &ROUND, 25, cell(ROOT, 5, 5));
        let stock = stage.put("chest", &STOCK, 1, cell(ROOT, 0, 3));
        stage.ann_opens("chest");
        let requests = vec![
            ann.moving("chest", gems, "chest", cell(ROOT, 4, 0)),
            ann.splitting("chest", gems, Some(2), "ann", cell(ROOT, 1, 0)),
            ann.moving("chest", rounds, "ann", cell(ROOT, 0, 0)),
            ann.swapping("chest", gems, "ann", magazine),
            ann.transferring("chest", magazine, "ann"),
            ann.reloading("ann", rifle),
            ann.unloading("ann", rifle),
            ann.folding("chest", stock, true),
            ann.sorting("chest", ROOT),
            ann.pinning("ann", gems, true),
            ann.transferring_all("ann", "chest", false),
            ann.dropping("ann", gems, Some(1)),
        ];
        stage.assert_each_predicted(&["ann", "chest"], requests);
    }
}

#[test]
fn a_pick_up_shows_at_once() {
    for stage in Stage::both() {
        stage.lay_down(&NAIL, 4);
        (stage.server.inventory("ground1")).set_visibility(Visibility::All);
        stage.assert_each_predicted(&["ann", "ground1"], vec![stage.ann.picking_up("ground1")]);
    }
}

#[test]
fn crafts_orders_and_deals_show_at_once_and_happen_once() {
    for stage in Stage::both() {
        let (server, ann) = (&stage.server, &stage.ann);
        let table = server.add_private("table", grid(2, 2));
        let oven = server.add_private("furnace", furnace_layout(2));
        let shelf = server.add_private("shop", list(4));
        Station::new(&oven, furnace(false), book()).unwrap();
        Vendor::new(&shelf, shop(), Standalone).unwrap();
        let hammer = give(&shelf, &HAMMER, 1);
        put(&table, &PLANK, 1, cell(ROOT, 0, 0));
        put(&table, &PLANK, 1, cell(ROOT, 1, 0));
        let body = server.inventory("ann");
        let [_, _, oak] = [(&PENNY, 200), (&ORE, 2), (&OAK, 4)].map(|it| give(&body, it.0, it.1));
        server.agent("ann").set_max_open(3);
        stage.game.sync();
        let names = ["table", "furnace", "shop", "ann"];
        names[..3].iter().for_each(|name| stage.ann_opens(name));

        let requests = vec![
            ann.crafting_on("table", "bucket", 1),
            ann.crafting("plank", 1, &[]),
            ann.ordering("furnace", "ingot", 1),
            ann.cancelling("furnace", 1),
            ann.buying("shop", "ore", 2),
            ann.buying_item("shop", hammer, None),
            ann.selling("shop", "ann", oak, None),
        ];
        stage.assert_each_predicted(&names, requests);
        assert_eq!(hand(&server.agent("ann")).crafts.get(), 2);
    }
}

#[test]
fn twenty_moves_build_on_splits_whose_ids_are_not_known_yet() {
    for stage in Stage::both() {
        let mut id = stage.put("chest", &COIN, 99, cell(ROOT, 5, 5));
        stage.ann_opens("chest");
        stage.assert_predicted(&["chest"], || {
            let step = |index: u16| {
                let place = cell(ROOT, index % 6, 1 + index / 6);
                let units = index.is_multiple_of(2).then_some(90 - u64::from(index));
                let request = (stage.ann).splitting("chest", id, units, "chest", place.clone());
                let number = stage.ann_sends(request);
                id = id_at(&stage.shown("chest"), place);
                assert!(id.is_provisional());
                number
            };
            (0..20).map(step).collect()
        });
        let last = item(&stage.chest, stage.ann.agent("ann").resolve_id(id));
        assert_eq!(
            (last.quantity().get(), last.location),
            (72, cell(ROOT, 1, 4))
        );
    }
}

#[test]
fn a_provisional_id_works_while_its_request_travels_and_after_the_answer() {
    let stage = Stage::looting();
    let (ann, first) = (&stage.ann, cell(ROOT, 1, 0));
    stage.ann_sends(ann.splitting("chest", stage.gems, Some(2), "chest", first.clone()));
    let two = id_at(&stage.shown("chest"), first);
    stage.game.step();
    let early = stage.ann_sends(ann.moving("chest", two, "chest", cell(ROOT, 2, 0)));
    assert_eq!(stage.verdicts([early]), [Ok(())]);
    assert_eq!(
        stage.ann_asks(ann.transferring("chest", two, "ann")),
        Ok(())
    );
    assert_eq!(stage.total("ann", &GEM), 2);
}

#[test]
fn a_copy_changes_once_for_a_move_and_once_more_for_its_refusal() {
    for (forbidden, verdict, changes) in [("", Ok(()), 1), ("move", Err(NotAllowed), 2)] {
        let stage = Stage::looting();
        stage.forbid("chest", forbidden);
        let copies = ["ann", "chest"].map(|name| stage.shown(name));
        stage.forget();
        stage.ann.listen(move |_, _| {
            let gems: u64 = copies.iter().map(|it| total(it, &GEM)).sum();
            assert_eq!(gems, 5, "an item is in two places or in none");
        });
        let request = (stage.ann).moving("chest", stage.gems, "ann", cell(ROOT, 0, 0));
        assert_eq!(stage.verdicts([stage.ann_sends(request)]), [verdict]);
        let mut heard = stage.ann.heard.take();
        heard.retain(|it| *it == Heard::Predicted("ann".into()));
        assert_eq!(heard.len(), changes);
    }
}

#[test]
fn what_depends_on_a_refused_request_is_refused_alike_and_the_rest_goes_through() {
    let stage = Stage::looting();
    let (ann, gems) = (&stage.ann, stage.gems);
    let key = stage.put("chest", &KEY, 1, cell(ROOT, 5, 5));
    stage.forbid("chest", "split");
    stage.forget();
    let split = stage.ann_sends(ann.splitting("chest", gems, Some(2), "chest", cell(ROOT, 1, 0)));
    let two = id_at(&stage.shown("chest"), cell(ROOT, 1, 0));
    let numbers = [
        split,
        stage.ann_sends(ann.transferring("chest", two, "ann")),
        // It would have dropped five gems in place of three.
        stage.ann_sends(ann.dropping("chest", gems, None)),
        stage.ann_sends(ann.transferring("chest", key, "ann")),
    ];
    let refused = Err(NotAllowed);
    assert_eq!(stage.verdicts(numbers), [refused, refused, refused, Ok(())]);
    assert_eq!(tell(&stage.chest), "gem 5");
}

#[test]
fn a_move_into_a_place_that_was_not_vacated_does_not_join_what_lies_there() {
    let stage = Stage::looting();
    let ann = &stage.ann;
    let first = stage.put("ann", &COIN, 3, cell(ROOT, 0, 0));
    let second = stage.put("ann", &COIN, 4, cell(ROOT, 1, 0));
    stage.forbid("ann", "drop");
    stage.forget();
    let numbers = [
        stage.ann_sends(ann.dropping("ann", first, None)),
        stage.ann_sends(ann.moving("ann", second, "ann", cell(ROOT, 0, 0))),
    ];
    assert_eq!(stage.verdicts(numbers), [Err(NotAllowed), Err(NoRoom)]);
}

#[test]
fn a_bag_is_not_dropped_with_what_could_not_be_taken_out_of_it() {
    let stage = Stage::looting();
    let ann = &stage.ann;
    let pack = stage.put("ann", &PACK, 1, worn("pack"));
    let pouch = stage.put("ann", &POUCH, 1, cell(pack, 0, 0));
    let key = stage.put("ann", &KEY, 1, cell(pouch, 0, 0));
    let nail = stage.put("ann", &NAIL, 1, cell(ROOT, 0, 0));
    stage.forbid("ann", "transfer");
    stage.forget();
    let numbers = [
        stage.ann_sends(ann.transferring("ann", key, "chest")),
        stage.ann_sends(ann.moving("ann", nail, "ann", cell(pack, 3, 3))),
        stage.ann_sends(ann.dropping("ann", pack, None)),
    ];
    let refused = Err(NotAllowed);
    assert_eq!(stage.verdicts(numbers), [refused, Ok(()), refused]);
}

/// Ann's split of the gems is refused, and so must be the last of the requests that follow it.
#[track_caller]
fn assert_stopped_by_a_refused_split(followers: fn(&Peer, ItemId) -> Vec<Request<Inventory>>) {
    let stage = Stage::new();
    let gems = stage.put("ann", &GEM, 5, cell(ROOT, 2, 0));
    stage.forbid("ann", "split");
    stage.forget();
    stage.ann_sends((stage.ann).splitting("ann", gems, Some(2), "ann", cell(ROOT, 3, 0)));
    let mut last = None;
    for request in followers(&stage.ann, gems) {
        last = Some(stage.ann_sends(request));
    }
    stage.game.settle();
    assert_eq!(stage.ann.answer(last.unwrap()), Err(NotAllowed));
    assert_eq!(stage.total("ann", &GEM), 5);
}

#[test]
fn a_sort_in_between_does_not_hide_a_refusal() {
    assert_stopped_by_a_refused_split(|ann, gems| {
        vec![ann.sorting("ann", ROOT), ann.dropping("ann", gems, None)]
    });
}

#[test]
fn an_action_is_not_taken_on_more_than_the_player_saw() {
    assert_stopped_by_a_refused_split(|ann, gems| {
        vec![ann.acting("destroy", "ann", gems, Data::default())]
    });
}

#[test]
fn a_request_that_cannot_be_predicted_yet_still_depends_on_earlier_ones() {
    assert_stopped_by_a_refused_split(|ann, gems| {
        vec![ann.opening("chest"), ann.transferring("ann", gems, "chest")]
    });
}

#[test]
fn putting_everything_away_does_not_take_what_the_player_tried_to_keep() {
    let stage = Stage::looting();
    let key = stage.put("ann", &KEY, 1, cell(ROOT, 0, 0));
    stage.put("ann", &NAIL, 1, cell(ROOT, 1, 0));
    stage.forbid("ann", "pin");
    stage.forget();
    let numbers = [
        stage.ann_sends(stage.ann.pinning("ann", key, true)),
        stage.ann_sends(stage.ann.transferring_all("ann", "chest", false)),
    ];
    assert_eq!(stage.verdicts(numbers), [Err(NotAllowed); 2]);
}

#[test]
fn a_move_may_follow_an_opening_and_join_a_stack_that_has_not_arrived() {
    let stage = Stage::new();
    let ann = &stage.ann;
    let coins = stage.put("ann", &COIN, 5, cell(ROOT, 0, 0));
    stage.put("chest", &COIN, 5, cell(ROOT, 1, 0));
    stage.forget();
    let numbers = [
        stage.ann_sends(ann.moving("ann", coins, "ann", cell(ROOT, 1, 0))),
        stage.ann_sends(ann.opening("chest")),
        stage.ann_sends(ann.moving("ann", coins, "chest", cell(ROOT, 1, 0))),
    ];
    assert_eq!(stage.verdicts(numbers), [Ok(()); 3]);
}

#[test]
fn what_follows_the_pick_up_of_a_world_item_that_is_gone_gets_the_same_answer() {
    let stage = Stage::looting();
    let key = stage.lay_down(&KEY, 1);
    (stage.server.inventory("ground1")).set_visibility(Visibility::All);
    stage.forget();
    stage.server.free("ground1");
    let numbers = [
        stage.ann_sends(stage.ann.picking_up("ground1")),
        stage.ann_sends(stage.ann.transferring("ann", key, "chest")),
    ];
    assert_eq!(stage.verdicts(numbers), [Err(NoAccess); 2]);
}

#[test]
fn a_prediction_gives_way_to_what_another_player_has_done() {
    let stage = Stage::new();
    stage.both_open("chest");
    let (game, ann, bob) = (&stage.game, &stage.ann, &stage.bob);
    let late = stage.ann_sends(ann.transferring("chest", stage.gems, "ann"));
    assert_eq!(tell(&stage.shown("ann")), "gem 5");
    game.tick(ann);
    ann.link.is_frozen.set(true);
    let taking = bob.transferring("chest", stage.gems, "bob");
    assert_eq!(game.ask(bob, "bob", taking), Ok(()));

    ann.carry_frames(usize::MAX);
    game.tick(ann);
    assert_eq!(tell(&stage.shown("ann")), "", "before the answer");
    ann.link.is_frozen.set(false);
    assert_eq!(stage.verdicts([late]), [Err(NoAccess)]);
}

#[test]
fn a_lost_connection_takes_a_prediction_back() {
    let stage = Stage::looting();
    let number = stage.ann_sends(stage.ann.transferring("chest", stage.gems, "ann"));
    let shown = stage.shown("ann");
    stage.game.tick(&stage.ann);
    stage.game.disconnect(&stage.ann);
    assert_eq!(stage.ann.answer(number), Err(Disconnected));
    assert_eq!(tell(&shown), "");
}

#[test]
fn a_copy_takes_no_change_and_a_guess_is_never_saved() {
    for stage in Stage::both() {
        stage.ann_opens("chest");
        let saved = stage.ann.inventory("chest").serialize().unwrap();
        stage.ann_sends(stage.ann.transferring("chest", stage.gems, "ann"));
        assert_eq!(stage.shown("ann").remove(stage.gems), Err(NotAllowed));
        assert_eq!(stage.ann.inventory("chest").serialize().unwrap(), saved);
    }
}

#[test]
fn requests_past_the_limit_show_when_they_are_answered() {
    let stage = Stage::looting();
    stage.server.network.configure(Settings {
        request_rate: 0,
        ..Settings::default()
    });
    let hop = |x| (stage.ann).moving("chest", stage.gems, "chest", cell(ROOT, x, 0));
    for index in 0..limits::PREDICTED_REQUESTS {
        stage.ann_sends(hop(1 + index as u16 % 2));
    }
    let last = stage.ann_sends(hop(5));
    let place = || item(&stage.shown("chest"), stage.gems).location;
    assert_eq!(place(), cell(ROOT, 2, 0));
    assert_eq!(stage.verdicts([last]), [Ok(())]);
    assert_eq!(place(), cell(ROOT, 5, 0));
}

#[test]
fn a_client_that_returns_under_its_old_id_inherits_no_answers() {
    for says_goodbye in [true, false] {
        let stage = Stage::looting();
        let split = (stage.ann).splitting("chest", stage.gems, Some(1), "ann", cell(ROOT, 0, 0));
        let number = stage.ann_sends(split);
        stage.game.settle_patiently();
        if says_goodbye {
            stage.game.disconnect(&stage.ann);
        }
        stage.game.connect_as(stage.ann.id);
        stage.game.sync();
        assert_eq!(stage.server.agent("ann").answer_to(number), None);
    }
}
