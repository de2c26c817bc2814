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
