//! What has gone leaves nothing behind.

use ns_backpack_core::*;

use crate::common::*;
use crate::memory::held;
use crate::stage::Stage;

/// Once the tables have reached their size, 200 more rounds may not hold one byte more each.
#[track_caller]
fn assert_leaves_nothing(round: impl Fn(&Stage, &str)) {
    let stage = Stage::new();
    let [warm, later] = [1000, 2000].map(|first| {
        for number in first..first + 200 {
            round(&stage, &format!("visitor{number}"));
            stage.forget();
        }
        held()
    });
    assert!(later - warm < 200, "{} bytes were left", later - warm);
}

#[test]
fn a_disconnect_closes_the_peers_view_and_drops_its_requests() {
    let stage = Stage::new();
    let Stage { game, ann, .. } = &stage;
    stage.ann_opens("chest");
    ann.request("ann", ann.transferring("chest", stage.gems, "ann"));
    game.tick(ann);
    game.carry_packets(ann, 1);
    game.disconnect(ann);
    game.settle();
    assert_eq!(stage.server.agent("ann").loot(), None);
    assert_eq!(stage.chest.sight(ann.id), Sight::Outward);
    assert_eq!(stage.total("chest", &GEM), 5);
}

#[test]
fn players_who_come_and_go_leave_no_memory_behind() {
    assert_leaves_nothing(|Stage { game, server, .. }, name| {
        let visitor = game.connect();
        let body = server.add_player(name, body(), visitor.id);
        put(&body, &HELMET, 1, worn("head"));
        game.sync();
        visitor.add_inventory(&format!("{name}'s alone"), list(1));
        assert_eq!(game.ask(&visitor, name, visitor.opening("chest")), Ok(()));
        game.disconnect(&visitor);
        server.free(name);
    });
}

#[test]
fn chests_that_are_freed_while_open_leave_no_memory_behind() {
    assert_leaves_nothing(|stage, name| {
        let chest = stage.server.add_private(name, list(1));
        stage.game.sync();
        stage.ann_opens(name);
        put(&chest, &KEY, 1, cell(ROOT, 0, 0));
        stage.server.free(name);
    });
}

#[test]
fn world_items_that_are_picked_up_leave_no_memory_behind() {
    assert_leaves_nothing(|stage, _| {
        let key = stage.put("ann", &KEY, 1, cell(ROOT, 0, 0));
        assert_eq!(stage.ann_asks(stage.ann.dropping("ann", key, None)), Ok(()));
        stage.game.sync();
        let ground = stage.server.names().pop().unwrap();
        assert_eq!(stage.ann_asks(stage.ann.picking_up(&ground)), Ok(()));
        stage.server.free(&ground);
        stage.server.inventory("ann").remove(key).unwrap();
    });
}

#[test]
fn a_handler_may_free_what_an_update_is_about() {
    let stage = Stage::new();
    let ann = &stage.ann;
    stage.ann_opens("chest");
    ann.request("ann", ann.transferring("chest", stage.gems, "ann"));
    ann.listen(|ann, _| ann.names().iter().for_each(|name| ann.free(name)));
    stage.game.settle();
    assert_eq!((ann.names(), ann.errors()), (vec![], vec![]));

    ann.listen(|_, _| {});
    stage.game.sync();
    assert_eq!(total(&ann.inventory("ann"), &GEM), 5);
}
