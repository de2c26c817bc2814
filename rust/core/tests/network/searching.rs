//! Until a player has found an item, they learn nothing of it but its footprint.

use ns_backpack_core::Refusal::*;
use ns_backpack_core::*;

use crate::common::*;
use crate::harness::*;
use crate::stage::{Stage, id_at};

const UNKNOWN: &str = "?";

/// The chest takes a second for each item, and Ann has just opened it.
fn begin_search(stage: &Stage) {
    stage.chest.set_search_seconds(1.0);
    stage.ann_opens("chest");
}

/// The kinds of its items, parents first.
fn kinds(inventory: &Inventory) -> Vec<String> {
    let kind = |item: Item| match item.id.is_placeholder() {
        true => UNKNOWN.into(),
        false => item.definition().id.to_string(),
    };
    snapshot(inventory).1.into_iter().map(kind).collect()
}

#[test]
fn items_are_found_one_by_one_and_contents_after_their_container() {
    for stage in Stage::both() {
        let pack = stage.put("chest", &PACK, 1, cell(ROOT, 1, 0));
        stage.put("chest", &RIFLE, 1, Location::in_slot(pack, "weapon"));
        stage.put("chest", &KEY, 1, cell(pack, 0, 0));
        begin_search(&stage);
        let (agent, shown) = (stage.ann.agent("ann"), stage.shown("chest"));
        stage.game.play(0.5);
        let (searched, progress) = agent.search_progress(stage.game.now()).unwrap();
        assert_eq!(searched, id_at(&shown, cell(ROOT, 0, 0)));
        assert!((0.45..0.55).contains(&progress), "{progress}");
        assert_eq!(shown.tree().filled_cells(), 5);

        let stages: [&[&str]; 4] = [
            &[UNKNOWN, UNKNOWN],
            &[UNKNOWN, "gem"],
            &[UNKNOWN, "gem", "pack", "rifle"],
            &["gem", "key", "pack", "rifle"],
        ];
        for expected in stages {
            let mut found = kinds(&shown);
            found.sort();
            assert_eq!(found, expected);
            stage.game.play(1.0);
        }
        assert_eq!(agent.search_progress(stage.game.now()), None);
        stage.game.assert_mirrored(&stage.ann, "chest");
    }
}

#[test]
fn an_item_that_comes_to_lie_where_the_last_one_was_found_takes_its_own_time() {
    let stage = Stage::new();
    let gems = id_at(&stage.chest, cell(ROOT, 0, 0));
    let key = stage.put("chest", &KEY, 1, cell(ROOT, 1, 0));
    begin_search(&stage);
    stage.game.play(0.5);
    stage.game.wait(std::time::Duration::from_secs(1));
    stage.chest.swap(gems, &stage.chest, key).unwrap();

    stage.game.play(0.5);

    assert_eq!(kinds(&stage.shown("chest")), [UNKNOWN, "gem"]);
}

#[test]
fn an_item_that_replaces_the_one_being_searched_takes_its_own_time() {
    let stage = Stage::new();
    let gems = id_at(&stage.chest, cell(ROOT, 0, 0));
    begin_search(&stage);
    stage.game.play(0.7);
    stage.chest.remove(gems).unwrap();
    stage.put("chest", &KEY, 1, cell(ROOT, 0, 0));

    for expected in [UNKNOWN, "key"] {
        stage.game.play(0.7);
        assert_eq!(kinds(&stage.shown("chest")), [expected]);
    }
}

#[test]
fn a_placeholder_has_the_cells_of_a_turned_item() {
    let stage = Stage::new();
    let turned = Location::on_grid(ROOT, 0, (2, 2), Rotation::new(1));
    stage.put("chest", &CLAMP, 1, turned);
    begin_search(&stage);
    let cells =
        |it: &Inventory| Vec::from_iter((0..36).map(|at| it.tree().cell_owner(at).is_some()));
    assert_eq!(cells(&stage.ann.inventory("chest")), cells(&stage.chest));
}

#[test]
fn two_shapes_that_share_a_corner_have_a_placeholder_each() {
    for stage in Stage::both() {
        let around_the_gems = Location::on_grid(ROOT, 0, (0, 0), Rotation::new(2));
        stage.put("chest", &HOOK, 1, around_the_gems);
        begin_search(&stage);
        assert_eq!(kinds(&stage.shown("chest")), [UNKNOWN; 2]);
    }
}

#[test]
fn a_client_does_not_hold_a_placeholder_against_a_filter() {
    let stage = Stage::new();
    let belt = stage.put("bob", &BELT, 1, worn("rig"));
    stage.put("bob", &FISH, 1, cell(belt, 0, 0));
    let pack = stage.put("bob", &PACK, 1, worn("pack"));
    let case = stage.put("bob", &AMMO_CASE, 1, cell(pack, 0, 0));
    stage.put("bob", &ROUND, 1, cell(case, 0, 0));
    stage.server.inventory("bob").set_search_seconds(1.0);
    stage.server.agent("bob").set_alive(false);
    stage.ann_opens("bob");
    let taking = stage.ann.moving("bob", belt, "ann", worn("rig"));
    assert!(taking.preview(Some(&stage.ann.agent("ann"))).is_ok());
    stage.game.play(2.1);
    let hidden = kinds(&stage.shown("bob"))
        .into_iter()
        .filter(|it| it == UNKNOWN);
    assert_eq!(hidden.count(), 1);
    assert_eq!(stage.ann_asks(taking), Ok(()));
    assert_eq!(tell(&stage.shown("ann")), "belt 1, fish 1");
}

#[test]
fn each_player_searches_for_themselves_and_remembers_until_a_reset() {
    let stage = Stage::new();
    let Stage { game, ann, bob, .. } = &stage;
    stage.chest.set_visibility(Visibility::All);
    begin_search(&stage);
    game.play(1.1);
    assert!(bob.inventory("chest").tree().is_empty());
    assert_eq!(stage.ann_asks(request::Close.into()), Ok(()));
    stage.both_open("chest");
    let seen = || [ann, bob].map(|peer| kinds(&peer.inventory("chest")).concat());
    assert_eq!(seen(), ["gem", UNKNOWN]);
    stage.chest.reset_search();
    game.settle();
    assert_eq!(seen(), [UNKNOWN; 2]);
    stage.chest.set_search_seconds(0.0);
    game.settle();
    assert_eq!(seen(), ["gem"; 2]);
}

#[test]
fn time_with_the_view_closed_or_in_another_inventory_does_not_count() {
    let stage = Stage::new();
    let locker = stage.server.add_private("locker", list(1));
    give(&locker, &KEY, 1);
    locker.set_search_seconds(1.0);
    stage.server.agent("ann").set_max_open(2);
    stage.forget();
    begin_search(&stage);
    stage.game.play(0.8);
    stage.ann_opens("locker");
    stage.game.play(0.8);
    assert_eq!(stage.ann_asks(request::Close.into()), Ok(()));
    stage.game.play(5.0);
    for name in ["chest", "locker"] {
        stage.ann_opens(name);
        stage.game.play(0.8);
        assert_eq!(kinds(&stage.shown(name)), [UNKNOWN]);
    }
}

#[test]
fn a_player_knows_what_they_put_in_and_it_joins_no_hidden_stack() {
    for stage in Stage::both() {
        stage.chest.set_quantity(stage.gems, 1).unwrap();
        let own = stage.put("ann", &GEM, 2, cell(ROOT, 0, 0));
        begin_search(&stage);
        let onto = stage.ann.moving("ann", own, "chest", cell(ROOT, 0, 0));
        stage.assert_refused(vec![onto], NoRoom);
        let putting = stage.ann.transferring("ann", own, "chest");
        assert_eq!(stage.ann_asks(putting), Ok(()));
        stage.put("chest", &KEY, 1, cell(ROOT, 2, 0));
        stage.game.settle();
        assert_eq!(kinds(&stage.shown("chest")), [UNKNOWN, "gem", UNKNOWN]);
    }
}

#[test]
fn a_part_that_another_takes_off_a_hidden_gun_stays_hidden() {
    let stage = Stage::new();
    let rifle = stage.put("chest", &RIFLE, 1, cell(ROOT, 1, 0));
    let magazine = stage.put("chest", &MAGAZINE, 1, Location::in_slot(rifle, "magazine"));
    begin_search(&stage);
    (stage
        .chest
        .move_to(magazine, None, &stage.chest, &cell(ROOT, 5, 5)))
    .unwrap();
    stage.game.settle();
    assert_eq!(kinds(&stage.shown("chest")), [UNKNOWN; 3]);
}

#[test]
fn loot_that_the_game_adds_in_a_players_action_must_be_searched() {
    let stage = Stage::new();
    begin_search(&stage);
    let chest = stage.chest.clone();
    hand(&stage.server.agent("ann"))
        .on_action(move |_, _, _| chest.add(&KEY, &Data::default(), 1).into());
    let forcing = stage.ann.acting("force", "chest", ROOT, Data::default());
    assert_eq!(stage.ann_asks(forcing), Ok(()));
    assert_eq!(kinds(&stage.shown("chest")), [UNKNOWN; 2]);
}

#[test]
fn a_request_for_a_hidden_item_is_refused_by_either_id() {
    for stage in Stage::both() {
        begin_search(&stage);
        let (ann, placeholder) = (&stage.ann, id_at(&stage.shown("chest"), cell(ROOT, 0, 0)));
        stage.assert_refused(ann.all_requests_for("chest", stage.gems, "ann"), NoAccess);
        let mut requests = ann.all_requests_for("chest", placeholder, "ann");
        requests.push(ann.sorting("chest", ROOT));
        requests.push(ann.transferring_all("chest", "ann", false));
        stage.assert_refused(requests, NotSearched);
    }
}

#[test]
fn take_all_and_crafting_use_what_has_been_found() {
    let stage = Stage::new();
    stage.put("chest", &OAK, 2, cell(ROOT, 1, 0));
    begin_search(&stage);
    stage.game.play(1.1);
    let craft = || stage.ann.crafting("plank", 1, &["chest"]);
    stage.assert_refused(vec![craft()], MissingItems);
    let taking = stage.ann.transferring_all("chest", "ann", false);
    assert_eq!(stage.ann_asks(taking), Ok(()));
    stage.game.play(1.0);
    assert_eq!(stage.ann_asks(craft()), Ok(()));
    assert_eq!(tell(&stage.shown("ann")), "gem 5, plank 1");
}

/// Each of Ann's requests, with every byte that it brings her, if the chest hides these stacks.
fn probe(secrets: [(&Definition, u64); 2]) -> Vec<(String, Vec<u8>)> {
    let stage = Stage::new();
    let (server, ann) = (&stage.server, &stage.ann);
    let body = server.inventory("ann");
    body.set_layout(grid(6, 6)).unwrap();
    let own = [&COIN, &ROUND, &OAK, &KEY].map(|kind| give(&body, kind, 1));
    let rifle = stage.put("chest", &RIFLE, 1, cell(ROOT, 0, 1));
    Vendor::new(&server.add_private("shop", list(4)), shop(), Standalone).unwrap();
    server.agent("ann").set_max_open(2);
    server.add_trader("ann");
    stage.chest.remove(stage.gems).unwrap();
    stage.chest.set_search_seconds(1.0);
    stage.game.sync();
    stage.ann_opens("shop");
    stage.ann_opens("chest");
    stage.game.play(1.1);
    stage.chest.set_search_seconds(1e6);
    stage.forget();
    let place = |x| cell(ROOT, x, 0);
    let hidden = [0, 1].map(|x| stage.put("chest", secrets[x].0, secrets[x].1, place(x as u16)));
    stage.game.settle();
    // The ids of placeholders differ from one inventory to the next.
    let first_sight = (format!("{} bytes", ann.traffic().len()), Vec::new());

    let mut requests = vec![
        ann.transferring_all("chest", "ann", true),
        ann.transferring_all("ann", "chest", true),
        ann.reloading("chest", rifle),
        ann.sorting("chest", ROOT),
        ann.crafting("plank", 1, &["chest"]),
        ann.crafting_on("chest", "plank", 1),
        ann.buying("shop", "ore", 1),
    ];
    for (x, id) in (0..).zip(hidden) {
        requests.extend(ann.all_requests_for("chest", id, "ann"));
        requests.push(ann.offering("chest", id, None));
        requests.push(ann.selling("shop", "chest", id, None));
        for own in own {
            requests.push(ann.moving("ann", own, "chest", place(x)));
            requests.push(ann.moving("ann", own, "chest", cell(id, 0, 0)));
            requests.push(ann.swapping("ann", own, "chest", id));
        }
    }
    requests.extend(own.map(|own| ann.transferring("ann", own, "chest")));
    requests.push(ann.transferring_all("chest", "ann", false));
    let ask = |(index, request): (usize, Request<Inventory>)| {
        let preview = request.preview(Some(&server.agent("ann"))).ok();
        stage.game.wait(TICK);
        let verdict = stage.ann_asks(request);
        (format!("{index}: {preview:?} {verdict:?}"), ann.traffic())
    };
    let answers = requests.into_iter().enumerate().map(ask);
    [first_sight].into_iter().chain(answers).collect()
}

#[test]
fn no_byte_that_a_client_receives_depends_on_what_the_hidden_items_are() {
    let plain = probe([(&NAIL, 3), (&BOOTS, 1)]);
    let telling: [[(&Definition, u64); 2]; 3] = [
        [(&COIN, 7), (&MAGAZINE, 1)],
        [(&OAK, 4), (&POUCH, 1)],
        [(&PENNY, 500), (&ROUND, 9)],
    ];
    for secrets in telling {
        for (ours, theirs) in probe(secrets).iter().zip(&plain) {
            assert_eq!(ours, theirs);
        }
    }
}

#[test]
fn a_change_of_a_hidden_item_sends_nothing() {
    let stage = Stage::new();
    begin_search(&stage);
    stage.forget();
    stage.chest.set_quantity(stage.gems, 2).unwrap();
    stage.chest.set_data(stage.gems, data("cut", 1)).unwrap();
    stage.game.settle();
    assert_eq!(stage.ann.traffic(), []);
}

#[test]
fn an_owner_never_searches_and_a_looter_sees_what_is_worn() {
    let stage = Stage::new();
    stage.server.inventory("bob").set_search_seconds(1.0);
    let pack = stage.put("bob", &PACK, 1, worn("pack"));
    stage.put("bob", &KEY, 1, cell(pack, 0, 0));
    stage.server.agent("bob").set_alive(false);
    stage.ann_opens("bob");
    assert_eq!(kinds(&stage.shown("bob")), ["pack", UNKNOWN]);
    stage.game.assert_mirrored(&stage.bob, "bob");
}

#[test]
fn no_placeholder_outlives_its_server_or_gets_into_a_save() {
    let causes: [fn(&Stage); 3] = [
        |stage| stage.game.disconnect(&stage.ann),
        |stage| stage.ann.restart(Role::Authority),
        |stage| (stage.ann.network).remove_inventory(&stage.ann.inventory("chest")),
    ];
    for cause in causes {
        let stage = Stage::new();
        stage.put("chest", &KEY, 1, cell(ROOT, 1, 0));
        begin_search(&stage);
        stage.game.play(1.1);
        let (replica, shown) = (stage.ann.inventory("chest"), stage.shown("chest"));
        assert_eq!(kinds(&replica), ["gem", UNKNOWN]);
        assert!(!replica.serialize().unwrap().contains("unknown"));
        cause(&stage);
        stage.game.tick(&stage.ann);
        assert_eq!([kinds(&replica), kinds(&shown)], [["gem"]; 2]);
    }
}

#[test]
fn an_inventory_that_is_loaded_must_be_searched_again() {
    let stage = Stage::new();
    begin_search(&stage);
    stage.game.play(1.1);
    let saved = stage.chest.serialize().unwrap();
    stage.chest.deserialize(&saved, &catalog()).unwrap();
    stage.game.settle();
    assert_eq!(kinds(&stage.shown("chest")), [UNKNOWN]);
}
