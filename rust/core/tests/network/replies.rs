//! Every request is answered once, never at once, and after its result shows.

use std::cell::Cell;
use std::rc::Rc;

use ns_backpack_core::Refusal::*;
use ns_backpack_core::*;

use crate::common::*;
use crate::harness::*;
use crate::stage::{Stage, bulky_data};

fn is_answer(heard: &Heard) -> bool {
    matches!(heard, Heard::Agent(_, AgentEvent::Finished(..)))
}

#[test]
fn no_answer_comes_before_the_call_returns() {
    for Stage { game, ann, .. } in Stage::both() {
        let sound = ann.request("ann", Request::from(request::Close));
        let unsound = ann.network.request(&ann.agent("ann"), Err(Invalid));
        assert_eq!(ann.answers(), []);
        game.settle();
        assert_eq!(ann.answer(sound), Ok(()));
        assert_eq!(ann.answer(unsound), Err(Invalid));
    }
}

#[test]
fn the_answer_follows_its_result_however_many_frames_that_takes() {
    for keys in [1, 16] {
        let stage = Stage::new();
        let pack = stage.put("chest", &PACK, 1, cell(ROOT, 2, 2));
        for number in 0..keys {
            let key = stage.put("chest", &KEY, 1, cell(pack, number % 4, number / 4));
            stage.chest.set_data(key, bulky_data(16_000, 0)).unwrap();
        }
        stage.ann_opens("chest");
        let shown = Rc::new(Cell::new(None));
        let seen = shown.clone();
        stage.ann.listen(move |ann, heard| {
            if is_answer(heard) {
                seen.set(Some(total(&ann.inventory("ann"), &KEY)));
            }
        });
        let take = stage.ann.transferring("chest", pack, "ann");
        assert_eq!(stage.ann_asks(take), Ok(()));
        assert_eq!(shown.get(), Some(keys.into()));
    }
}

#[test]
fn a_move_between_two_inventories_is_never_seen_half_done() {
    let stage = Stage::new();
    stage.ann_opens("chest");
    stage.forget();
    stage.ann.listen(|ann, _| {
        let gems = ["ann", "chest"].map(|name| total(&ann.inventory(name), &GEM));
        assert_eq!(gems, [5, 0]);
    });
    let take = stage.ann.transferring("chest", stage.gems, "ann");
    assert_eq!(stage.ann_asks(take), Ok(()));
    assert_eq!(stage.ann.heard.take().len(), 3);
}

#[test]
fn a_handler_that_always_asks_again_gets_one_answer_a_tick() {
    let game = Game::new();
    game.server.add_agent("solo");
    game.server.listen(|peer, _| {
        peer.request("solo", Request::from(request::Close));
    });
    game.server.request("solo", Request::from(request::Close));
    game.step();
    game.step();
    assert_eq!(game.server.answers().len(), 2);
}

#[test]
fn pending_requests_finish_when_the_connection_drops() {
    let Stage { game, ann, .. } = Stage::new();
    let sent = ann.request("ann", ann.opening("chest"));
    game.step();
    let queued = ann.request("ann", Request::from(request::Close));
    game.disconnect(&ann);
    let later = ann.request("ann", Request::from(request::Close));
    game.tick(&ann);
    for number in [sent, queued, later] {
        assert_eq!(ann.answer(number), Err(Disconnected));
    }
}

#[test]
fn a_request_made_before_the_handshake_waits_for_it() {
    let game = Game::new();
    let client = game.connect();
    game.server.add_player("ann", body(), client.id);
    client.mirror(&game.server);
    assert_eq!(
        game.ask(&client, "ann", Request::from(request::Close)),
        Ok(())
    );
}

#[test]
fn a_request_about_what_the_server_lacks_is_answered() {
    let stage = Stage::new();
    stage.server.free("chest");
    assert_eq!(stage.ann_asks(stage.ann.opening("chest")), Err(NoAccess));
    stage.server.free("ann");
    assert_eq!(stage.ann_asks(Request::from(request::Close)), Err(NoAccess));
}

#[test]
fn the_answer_to_a_transfer_tells_how_many_moved() {
    for stage in Stage::both() {
        let room = GEM.max_stack.units() - 2;
        let body = stage.server.inventory("ann");
        body.set_layout(list(1)).unwrap();
        put(&body, &GEM, room, cell(ROOT, 0, 0));
        assert_eq!(stage.ann_asks(stage.ann.opening("chest")), Ok(()));

        let take = stage.ann.transferring("chest", stage.gems, "ann");
        let number = stage.ann.request("ann", take);
        stage.game.settle();

        let answer = AgentEvent::Finished(number, Details::Moved(2).into());
        let heard = stage.ann.heard.borrow();
        assert!(heard.contains(&Heard::Agent("ann".into(), answer)));
    }
}
