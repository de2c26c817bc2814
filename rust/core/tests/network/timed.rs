//! Requests that take time: the server measures it, and they happen whole or not at all.

use std::sync::Arc;

use ns_backpack_core::Refusal::*;
use ns_backpack_core::*;

use crate::common::*;
use crate::harness::*;
use crate::stage::Stage;

/// Ann has an empty magazine, and has begun to load it with ten rounds from the open chest.
struct Loading {
    stage: Stage,
    magazine: ItemId,
    rounds: ItemId,
    number: RequestNumber,
}

const LOAD_SECONDS: f64 = 10.0 * ROUND_SECONDS;

impl Loading {
    fn on(stage: Stage) -> Self {
        let magazine = stage.put("ann", &STIFF_MAGAZINE, 1, cell(ROOT, 0, 0));
        let rounds = stage.put("chest", &ROUND, 10, cell(ROOT, 1, 0));
        stage.ann_opens("chest");
        let number = stage.ann_sends((stage.ann).moving("chest", rounds, "ann", cell(ROOT, 0, 0)));
        stage.game.play(LOAD_SECONDS / 2.0);
        assert_eq!(stage.ann.agent("ann").timed_requests(), [number]);
        Self {
            stage,
            magazine,
            rounds,
            number,
        }
    }

    /// Lets the time run out, and tells how many rounds Ann has then.
    fn finish(&self) -> u64 {
        self.stage.game.play(2.0 * LOAD_SECONDS);
        self.stage.total("ann", &ROUND)
    }

    #[track_caller]
    fn assert_ends_with(&self, refusal: Refusal) {
        assert_eq!(self.finish(), 0);
        assert_eq!(self.stage.ann.answer(self.number), Err(refusal));
        for peer in [&self.stage.server, &self.stage.ann] {
            assert_eq!(peer.agent("ann").timed_requests(), []);
        }
    }
}

/// Neither the server nor Ann's prediction shows it before its time, and it succeeds soon after.
#[track_caller]
fn assert_takes(stage: &Stage, request: Request<Inventory>, seconds: f64) {
    stage.forget();
    let before = snapshot(&stage.server.inventory("ann"));
    let number = stage.ann_sends(request);
    assert_eq!(snapshot(&stage.shown("ann")), before);
    stage.game.play(seconds);
    assert_eq!(snapshot(&stage.server.inventory("ann")), before);
    assert_eq!(stage.ann.answers(), []);
    let started = Heard::Agent("ann".into(), AgentEvent::Started(number, seconds.into()));
    assert!(stage.ann.heard.borrow().contains(&started));
    stage.game.play(0.04);
    assert_eq!(stage.ann.answer(number), Ok(()));
}

#[test]
fn loading_unloading_crafting_and_actions_take_their_time() {
    for stage in Stage::both() {
        let ann = &stage.ann;
        let magazine = stage.put("ann", &STIFF_MAGAZINE, 1, cell(ROOT, 0, 0));
        let rounds = stage.put("ann", &ROUND, 30, cell(ROOT, 1, 0));
        stage.put("ann", &OAK, 2, cell(ROOT, 2, 0));
        for peer in [&stage.server, ann] {
            let slow = in_station("", 0.25, draft("plank", &[some(&OAK, 1)], &[(&PLANK, 1)]));
            let agent = peer.agent("ann");
            (hand(&agent).recipes).replace(Arc::new(RecipeBook::new(vec![slow])));
            hand(&agent).action_seconds.set(0.75);
        }
        let loading = ann.moving("ann", rounds, "ann", cell(ROOT, 0, 0));
        assert_takes(&stage, loading, LOAD_SECONDS);
        assert_takes(&stage, ann.unloading("ann", magazine), LOAD_SECONDS);
        assert_takes(&stage, ann.crafting("plank", 2, &[]), 0.5);
        assert_takes(
            &stage,
            ann.acting("heal", "ann", ROOT, Data::default()),
            0.75,
        );
        assert_eq!(
            tell(&stage.shown("ann")),
            "plank 2, round 30, stiff_magazine 1"
        );
    }
}

#[test]
fn putting_something_on_takes_its_time_by_whichever_request() {
    let ways: [fn(&Stage, ItemId) -> Request<Inventory>; 5] = [
        |it, id| it.ann.moving("ground1", id, "ann", worn("feet")),
        |it, id| it.ann.transferring("ground1", id, "ann"),
        |it, _| it.ann.transferring_all("ground1", "ann", false),
        |it, _| it.ann.picking_up("ground1"),
        |it, id| (it.ann).swapping("ann", it.put("ann", &BOOTS, 1, worn("feet")), "ground1", id),
    ];
    for way in ways {
        let stage = Stage::new();
        let greaves = stage.lay_down(&GREAVES, 1);
        stage.ann_opens("ground1");
        assert_takes(&stage, way(&stage, greaves), EQUIP_SECONDS);
        assert_eq!(item(&stage.shown("ann"), greaves).location, worn("feet"));
        let taking_off = stage.ann.moving("ann", greaves, "ann", cell(ROOT, 0, 0));
        assert_eq!(stage.ann_asks(taking_off), Ok(()));
    }
}

#[test]
fn a_client_shows_the_progress_and_other_requests_go_on_meanwhile() {
    for load in Stage::both().map(Loading::on) {
        let Stage { game, ann, bob, .. } = &load.stage;
        let progress = ann.agent("ann").request_progress(load.number, game.now());
        assert!((0.4..=0.5).contains(&progress.unwrap()), "{progress:?}");
        assert_eq!(bob.agent("ann").timed_requests(), []);
        let taking = ann.transferring("chest", load.stage.gems, "ann");
        assert_eq!(load.stage.ann_asks(taking), Ok(()));
        assert_eq!(load.stage.total("ann", &ROUND), 0);
        assert_eq!(load.finish(), 10);
    }
}

#[test]
fn they_run_one_at_a_time_and_only_so_many_wait() {
    let stage = Stage::new();
    hand(&stage.server.agent("ann")).action_seconds.set(0.1);
    let heal = || stage.ann_sends(stage.ann.acting("heal", "ann", ROOT, Data::default()));
    let numbers = [(); limits::TIMED_REQUESTS + 1].map(|()| heal());
    stage.game.play(0.35);
    let (ok, refused) = (Outcome::OK, TooFrequent.into());
    let expected = [(16, refused), (0, ok), (1, ok), (2, ok)];
    assert_eq!(
        stage.ann.answers(),
        expected.map(|it| (numbers[it.0], it.1))
    );

    assert_eq!(
        stage.ann_asks(stage.ann.calling_off(Some(numbers[3]))),
        Ok(())
    );
    assert_eq!(stage.ann.agent("ann").timed_requests(), numbers[4..16]);
    let progress = (stage.server.agent("ann")).request_progress(numbers[4], stage.game.now());
    assert!(progress.unwrap() < 0.3, "it inherits no time");
    assert_eq!(stage.ann_asks(stage.ann.calling_off(None)), Ok(()));
    for number in &numbers[3..16] {
        assert_eq!(stage.ann.answer(*number), Err(Cancelled));
    }
    stage.assert_refused(vec![stage.ann.calling_off(Some(numbers[0]))], NotFound);
}

#[test]
fn what_cannot_be_done_is_refused_before_the_wait() {
    let stage = Stage::new();
    let magazine = stage.put("ann", &STIFF_MAGAZINE, 1, cell(ROOT, 0, 0));
    stage.assert_refused(vec![stage.ann.unloading("ann", magazine)], NoAmmo);
}

#[test]
fn it_is_cancelled_by_a_death_a_new_peer_or_an_agent_that_leaves() {
    let causes: [fn(&Stage, &Agent); 4] = [
        |_, agent| agent.set_alive(false),
        |_, agent| [false, true].into_iter().for_each(|it| agent.set_alive(it)),
        |stage, agent| agent.set_peer(stage.bob.id),
        |stage, agent| stage.server.network.remove_agent(agent),
    ];
    for cause in causes {
        for load in Stage::both().map(Loading::on) {
            cause(&load.stage, &load.stage.server.agent("ann"));
            load.assert_ends_with(Cancelled);
        }
    }
}

#[test]
fn it_ends_with_its_connection_or_its_session() {
    let causes: [fn(&Stage); 2] = [
        |stage| stage.game.disconnect(&stage.ann),
        |stage| stage.ann.restart(Role::Client),
    ];
    for cause in causes {
        let load = Loading::on(Stage::new());
        cause(&load.stage);
        load.assert_ends_with(Disconnected);
    }
}

#[test]
fn it_is_checked_again_when_its_time_is_up() {
    type Cause = fn(&Loading);
    let causes: [(Cause, Refusal); 4] = [
        (|it| it.stage.move_ann_to(9.0), NoAccess),
        (|it| it.stage.server.free("chest"), NoAccess),
        (|it| it.stage.chest.remove(it.rounds).unwrap(), NoAccess),
        // The rounds must not just take the magazine's place.
        (
            |it| (it.stage.server.inventory("ann").remove(it.magazine)).unwrap(),
            NotFound,
        ),
    ];
    for (cause, refusal) in causes {
        for load in Stage::both().map(Loading::on) {
            cause(&load);
            load.assert_ends_with(refusal);
        }
    }
}

#[test]
fn more_rounds_than_it_began_with_take_more_time() {
    let stage = Stage::new();
    stage.put("ann", &STIFF_MAGAZINE, 1, cell(ROOT, 0, 0));
    let rounds = stage.put("ann", &ROUND, 2, cell(ROOT, 1, 0));
    stage.ann_sends(stage.ann.moving("ann", rounds, "ann", cell(ROOT, 0, 0)));
    stage.game.play(ROUND_SECONDS);
    let body = stage.server.inventory("ann");
    body.set_quantity(rounds, 10).unwrap();
    stage.game.play(LOAD_SECONDS - ROUND_SECONDS);
    assert_eq!(body.tree().count(&ROUND), 10);
    stage.game.play(0.02);
    assert!(body.tree().item(rounds).is_none());
}

#[test]
fn a_save_made_meanwhile_has_nothing_of_it_and_loading_that_save_doubles_nothing() {
    let load = Loading::on(Stage::new());
    let (chest, catalog) = (&load.stage.chest, catalog());
    let (saved, copy) = (chest.serialize().unwrap(), Inventory::new(grid(6, 6)));
    copy.deserialize(&saved, &catalog).unwrap();
    assert_eq!(tell(&copy), "gem 5, round 10");
    chest.deserialize(&saved, &catalog).unwrap();
    load.assert_ends_with(NoAccess);
    assert_eq!(tell(chest), "gem 5, round 10");
}

#[test]
fn it_neither_finishes_inside_a_transaction_nor_minds_one_that_is_undone() {
    let load = Loading::on(Stage::new());
    let undone = transaction(|| {
        load.stage.chest.remove(load.rounds)?;
        assert_eq!(load.finish(), 0);
        Err::<(), _>(NotAllowed)
    });
    assert_eq!(undone, Err(NotAllowed));
    assert_eq!(load.finish(), 10);
    assert_eq!(load.stage.ann.answer(load.number), Ok(()));
}

#[test]
fn a_new_peers_request_of_the_same_number_is_not_taken_for_the_old_one() {
    let stage = Stage::new();
    let agent = stage.server.agent("ann");
    hand(&agent).action_seconds.set(0.5);
    let heal = |peer: &Peer| peer.request("ann", peer.acting("heal", "ann", ROOT, Data::default()));
    let old = heal(&stage.ann);
    stage.game.play(0.1);
    agent.set_peer(stage.bob.id);
    assert_eq!(heal(&stage.bob), old);
    stage.game.play(1.0);
    let verdicts = [stage.ann.answer(old), stage.bob.answer(old)];
    assert_eq!(verdicts, [Err(Cancelled), Ok(())]);
}
