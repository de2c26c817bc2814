//! Who may touch what.

use std::cell::RefCell;
use std::rc::Rc;

use ns_backpack_core::Refusal::*;
use ns_backpack_core::*;

use crate::common::*;
use crate::harness::*;
use crate::stage::Stage;

#[test]
fn a_player_loots_a_chest_only_while_it_is_open() {
    for stage in Stage::both() {
        let Stage { ann, gems, .. } = &stage;
        let coins = stage.put("ann", &COIN, 5, cell(ROOT, 0, 0));
        let all = || {
            let mut requests = ann.all_requests_for("chest", *gems, "ann");
            requests.push(ann.sorting("chest", ROOT));
            requests.push(ann.moving("ann", coins, "chest", cell(ROOT, 5, 5)));
            requests.push(ann.transferring("ann", coins, "chest"));
            requests.push(ann.swapping("ann", coins, "chest", *gems));
            requests
        };
        stage.assert_refused(all(), NoAccess);

        stage.ann_opens("chest");
        let split = ann.splitting("chest", *gems, Some(2), "ann", cell(ROOT, 1, 0));
        assert_eq!(stage.ann_asks(split), Ok(()));
        assert_eq!(total(&ann.inventory("ann"), &GEM), 2);

        assert_eq!(stage.ann_asks(Request::from(request::Close)), Ok(()));
        stage.assert_refused(all(), NoAccess);
    }
}

#[test]
fn reach_is_checked_on_every_request() {
    for index in 0..9 {
        for stage in Stage::both() {
            stage.ann_opens("chest");
            let mut requests = stage.ann.all_requests_for("chest", stage.gems, "ann");
            // The server has had no tick in which to close the view.
            stage.move_ann_to(100.0);
            stage.assert_refused(vec![requests.remove(index)], NoAccess);
            assert_eq!(stage.ann.agent("ann").loot(), None);
        }
    }
}

#[test]
fn reach_has_a_default_and_can_be_set() {
    let stage = Stage::new();
    let cases = [
        (Reach::Automatic, 3.0, true),
        (Reach::Automatic, 3.1, false),
        (Reach::Automatic, f64::NAN, false),
        (Reach::new(10.0), 10.0, true),
        (Reach::new(10.0), 10.1, false),
        (Reach::new(0.0), 1e9, true),
    ];
    for (reach, position, opens) in cases {
        stage.server.agent("ann").set_reach(reach);
        stage.move_ann_to(position);
        let answer = stage.ann_asks(stage.ann.opening("chest"));
        assert_eq!(answer.is_ok(), opens, "{reach:?} at {position}");
    }
    assert!(Reach::Automatic.covers(Distance::Pixels(150.0)));
    assert!(!Reach::Automatic.covers(Distance::Pixels(151.0)));
    assert!(Reach::Within(1.0).covers(Distance::Irrelevant));
    assert!(!Reach::Unlimited.covers(Distance::Gone));
}

#[test]
fn only_an_agents_own_peer_commands_it() {
    for stage in Stage::both() {
        let ann = &stage.ann;
        let coins = stage.put("bob", &COIN, 5, cell(ROOT, 1, 0));
        stage.server.agent("bob").open(&stage.chest).unwrap();
        let mut requests = ann.all_requests_for("bob", coins, "bob");
        requests.extend([ann.opening("chest"), Request::from(request::Close)]);
        for request in requests {
            assert_eq!(stage.game.ask(ann, "bob", request), Err(NoAccess));
        }
        assert_eq!(stage.total("bob", &COIN), 5);
        assert!(stage.server.agent("bob").loot().is_some());
    }
}

#[test]
fn the_dead_cannot_ask() {
    for stage in Stage::both() {
        let coins = stage.put("ann", &COIN, 5, cell(ROOT, 1, 0));
        stage.lay_down(&KEY, 1);
        stage.server.agent("ann").set_alive(false);
        let mut requests = stage.ann.all_requests_for("ann", coins, "ann");
        requests.extend([stage.ann.opening("chest"), stage.ann.picking_up("ground1")]);
        stage.assert_refused(requests, NoAccess);
        assert!(!stage.bob.agent("ann").is_alive());
    }
}

#[test]
fn a_body_is_loot_only_while_its_agent_is_dead() {
    for stage in Stage::both() {
        let ann = &stage.ann;
        let coins = stage.put("bob", &COIN, 5, cell(ROOT, 0, 0));
        stage.assert_refused(vec![ann.opening("bob"), ann.opening("ann")], NoAccess);

        stage.server.agent("bob").set_alive(false);
        stage.ann_opens("bob");
        let split = ann.splitting("bob", coins, Some(2), "ann", cell(ROOT, 0, 0));
        assert_eq!(stage.ann_asks(split), Ok(()));

        stage.server.agent("bob").set_alive(true);
        stage.assert_refused(ann.all_requests_for("bob", coins, "ann"), NoAccess);
    }
}

#[test]
fn lootable_and_the_agents_hook_narrow_access() {
    for stage in Stage::both() {
        let ann = &stage.ann;
        stage.lay_down(&KEY, 1);
        stage.chest.set_lootable(false);
        hand(&stage.server.agent("ann")).shuns.set("ground1");
        let requests = vec![
            ann.opening("chest"),
            ann.opening("ground1"),
            ann.picking_up("ground1"),
        ];
        stage.assert_refused(requests, NoAccess);
    }
}

#[test]
fn an_unknown_id_and_a_forbidden_one_get_the_same_answer() {
    for stage in Stage::both() {
        let ann = &stage.ann;
        let coins = stage.put("ann", &COIN, 5, cell(ROOT, 1, 0));
        let pack = stage.put("bob", &PACK, 1, worn("pack"));
        let hidden = stage.put("bob", &POUCH, 1, cell(pack, 0, 0));
        for (id, source) in [hidden, ItemId::new(999), ItemId::new(u64::MAX)]
            .into_iter()
            .flat_map(|id| [(id, "ann"), (id, "bob")])
        {
            let mut requests = ann.all_requests_for(source, id, "ann");
            requests.push(ann.moving("ann", coins, source, cell(id, 0, 0)));
            requests.push(ann.swapping("ann", coins, source, id));
            stage.assert_refused(requests, NoAccess);
        }
    }
}

#[test]
fn a_bad_quantity_is_refused_before_the_games_veto_is_asked() {
    for stage in Stage::both() {
        let ann = &stage.ann;
        let coins = stage.put("ann", &COIN, 5, cell(ROOT, 0, 0));
        node(&stage.server.inventory("ann")).on_request(|_, _, _| panic!("it was asked"));
        for units in [0, 6, 60_000, u64::MAX].map(Some) {
            let split = ann.splitting("ann", coins, units, "ann", cell(ROOT, 1, 0));
            stage.assert_refused(vec![split, ann.dropping("ann", coins, units)], Invalid);
        }
    }
}

#[test]
fn the_veto_stops_players_but_neither_opening_nor_game_code() {
    for stage in Stage::both() {
        let Stage { ann, chest, .. } = &stage;
        let asked = Rc::new(RefCell::new(Vec::new()));
        let actions = asked.clone();
        node(chest).on_request(move |_, action, _| {
            actions.borrow_mut().push(action.to_owned());
            false
        });
        stage.ann_opens("chest");
        stage.assert_refused(ann.all_requests_for("chest", stage.gems, "ann"), NotAllowed);
        assert_eq!(stage.ann_asks(Request::from(request::Close)), Ok(()));
        assert_eq!(chest.add(&KEY, &Data::default(), 1), Ok(1));
        let names = "move split swap transfer sort reload unload pin fold drop use";
        assert_eq!(asked.take().join(" "), names);
    }
}

#[test]
fn a_transfer_cannot_reach_a_place_that_the_veto_closes() {
    let stage = Stage::new();
    let key = stage.put("ann", &KEY, 1, cell(ROOT, 0, 0));
    let is_open = |at: &Location| at.spot().is_some_and(|spot| spot.y == 5);
    node(&stage.chest).on_request(move |_, _, location| location.is_none_or(is_open));
    stage.ann_opens("chest");
    let closed = stage.ann.moving("ann", key, "chest", cell(ROOT, 1, 0));
    stage.assert_refused(vec![closed], NotAllowed);
    let transfer = stage.ann.transferring("ann", key, "chest");
    assert_eq!(stage.ann_asks(transfer), Ok(()));
    assert_eq!(item(&stage.chest, key).location, cell(ROOT, 0, 5));
}

#[test]
fn an_action_gets_its_item_and_arguments_and_answers_with_its_own_code() {
    for stage in Stage::both() {
        let ann = &stage.ann;
        let coins = stage.put("ann", &COIN, 5, cell(ROOT, 0, 0));
        hand(&stage.server.agent("ann")).on_action(|action, portion, args| {
            assert_eq!((action, args), ("buy", &data("price", 3)));
            Outcome(portion.map_or(-1, |portion| portion.stack.quantity.get().into()))
        });
        let buy = |id| ann.request("ann", ann.acting("buy", "ann", id, data("price", 3)));
        let expected = [(buy(coins), Outcome(5)), (buy(ROOT), Outcome(-1))];
        stage.game.settle();
        assert_eq!(ann.answers(), expected);

        let named = |name: &str| ann.acting(name, "ann", coins, Data::default());
        let bad_names = vec![named(""), named("a\0"), named(&"a".repeat(30_000))];
        stage.assert_refused(bad_names, Invalid);
    }
}

#[test]
fn a_replica_is_read_only_but_previews() {
    let stage = Stage::new();
    let ann = &stage.ann;
    let take = ann.moving("chest", stage.gems, "ann", cell(ROOT, 0, 0));
    assert_eq!(take.preview(Some(&ann.agent("ann"))), Err(NoAccess));
    stage.ann_opens("chest");
    assert_eq!(take.preview(Some(&ann.agent("ann"))), Ok(Landing::Settles));
    assert_eq!(ann.inventory("chest").remove(stage.gems), Err(NotAuthority));
}

#[test]
fn a_client_rearranges_what_it_keeps_to_itself_without_the_server() {
    let stage = Stage::new();
    let ann = &stage.ann;
    let coins = stage.put("ann", &COIN, 5, cell(ROOT, 0, 0));
    let tray = ann.add_inventory("tray", list(2));
    ann.network.remove_inventory(&tray);
    tray.set_replicated(false);
    let own = vec![ann.inventory("ann"), tray.clone()];
    ann.agent("ann").set_own(own);
    let key = put(&tray, &KEY, 1, cell(ROOT, 0, 0));

    let shift = ann.moving("tray", key, "tray", cell(ROOT, 1, 0));
    assert_eq!(stage.ann_asks(shift), Ok(()));
    assert_eq!(item(&tray, key).location, cell(ROOT, 1, 0));
    let across = vec![
        ann.transferring("tray", key, "ann"),
        ann.transferring("ann", coins, "tray"),
    ];
    stage.assert_refused(across, NoAccess);
}
