//! When an agent's view of loot opens and closes.

use ns_backpack_core::*;

use crate::common::*;
use crate::harness::*;
use crate::stage::Stage;

#[test]
fn a_view_closes_when_it_could_not_be_opened_any_more() {
    let causes: [fn(&Stage); 7] = [
        |stage| stage.move_ann_to(50.0),
        |stage| stage.chest.set_lootable(false),
        |stage| stage.server.free("chest"),
        |stage| stage.server.agent("ann").set_alive(false),
        |stage| stage.server.agent("ann").set_peer(stage.bob.id),
        |stage| (stage.server.network).remove_agent(&stage.server.agent("ann")),
        |stage| stage.server.agent("bob").set_own(vec![stage.chest.clone()]),
    ];
    for (index, cause) in causes.into_iter().enumerate() {
        for stage in Stage::both() {
            stage.ann_opens("chest");
            stage.forget();
            cause(&stage);
            stage.game.settle();
            for peer in [&stage.server, &stage.ann, &stage.bob] {
                assert_eq!(peer.agent("ann").loot(), None, "cause {index}");
            }
            let closed = Heard::Agent("ann".into(), AgentEvent::LootChanged);
            let heard = stage.ann.heard.take();
            assert_eq!(heard.iter().filter(|it| **it == closed).count(), 1);
        }
    }
}

#[test]
fn a_refused_opening_leaves_the_present_view_open() {
    let stage = Stage::new();
    stage.ann_opens("chest");
    stage.assert_refused(vec![stage.ann.opening("bob")], Refusal::NoAccess);
    let chest = stage.ann.inventory("chest");
    assert_eq!(stage.ann.agent("ann").loot(), Some(chest));
}

#[test]
fn the_contents_are_there_when_a_view_opens() {
    let stage = Stage::new();
    let number = stage.ann.request("ann", stage.ann.opening("chest"));
    stage.game.settle();
    let expected = [
        Heard::Changed("chest".into()),
        Heard::Agent("ann".into(), AgentEvent::LootChanged),
        Heard::Agent("ann".into(), AgentEvent::Finished(number, Answer::OK)),
    ];
    assert_eq!(stage.ann.heard.take(), expected);
}

#[test]
fn a_view_that_the_server_opens_waits_for_the_client_to_load_its_target() {
    let Stage {
        game, server, ann, ..
    } = Stage::new();
    let locker = server.add_private("locker", list(1));
    put(&locker, &KEY, 1, cell(ROOT, 0, 0));
    server.agent("ann").open(&locker).unwrap();
    for _reload in 0..2 {
        game.settle();
        assert_eq!(ann.agent("ann").loot(), None);
        game.sync();
        assert_eq!(ann.agent("ann").loot(), Some(ann.inventory("locker")));
        game.assert_mirrored(&ann, "locker");
        ann.free("locker");
    }
}

/// Ann may have two open, and has two lockers beside the chest.
fn add_lockers(stage: &Stage) {
    for name in ["left", "right"] {
        give(&stage.server.add_private(name, list(2)), &KEY, 1);
    }
    stage.server.agent("ann").set_max_open(2);
    stage.forget();
}

#[track_caller]
fn assert_open(stage: &Stage, expected: &[&str]) {
    for peer in [&stage.server, &stage.ann] {
        let open = peer.agent("ann").open_inventories();
        let open = Vec::from_iter(open.iter().map(|it| node(it).name.clone()));
        assert_eq!(open, names(expected));
    }
}

#[test]
fn an_opening_takes_the_place_of_the_oldest_of_several_views() {
    for stage in Stage::both() {
        add_lockers(&stage);
        for name in ["left", "chest", "left", "right"] {
            stage.ann_opens(name);
        }
        assert_open(&stage, &["left", "right"]);
        let ann = &stage.ann;
        let from_chest = ann.transferring("chest", stage.gems, "left");
        stage.assert_refused(vec![from_chest], Refusal::NoAccess);
        let between = ann.transferring_all("left", "right", false);
        assert_eq!(stage.ann_asks(between), Ok(()));
        assert_eq!(tell(&ann.inventory("right")), "key 2");
    }
}

#[test]
fn one_view_closes_without_the_others_and_its_contents_are_forgotten() {
    let causes: [fn(&Stage); 2] = [
        |stage| assert_eq!(stage.ann_asks(stage.ann.closing("right")), Ok(())),
        |stage| node(&stage.server.inventory("right")).position.set(9.0),
    ];
    for cause in causes {
        let stage = Stage::new();
        add_lockers(&stage);
        stage.ann_opens("left");
        stage.ann_opens("right");
        cause(&stage);
        stage.game.settle();
        assert_open(&stage, &["left"]);
        let held = ["left", "right"].map(|name| tell(&stage.ann.inventory(name)));
        assert_eq!(held, ["key 1", ""]);
        assert_eq!(stage.ann_asks(request::Close.into()), Ok(()));
        assert_open(&stage, &[]);
    }
}
