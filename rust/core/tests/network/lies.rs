//! What a client says of its expectations, ids, parts and timed requests gains it nothing.

use ns_backpack_core::Refusal::*;
use ns_backpack_core::*;

use crate::common::*;
use crate::harness::*;
use crate::memory::held;
use crate::stage::{Stage, id_at};

const ANNS_AGENT: u32 = 2;

/// Makes a request of Ann's, and keeps it from being sent. Gives its number and its body.
fn intercept(stage: &Stage, request: Request<Inventory>) -> (RequestNumber, Vec<u8>) {
    let number = stage.ann_sends(request);
    stage.game.tick(&stage.ann);
    let packet = stage.ann.link.up.borrow_mut().pop_front().unwrap();
    let (_kind, _number, _agent, body): (u8, u64, u32, _) = postcard::from_bytes(&packet).unwrap();
    (number, body)
}

/// The answer to a request that has `claim` appended.
fn claiming(stage: &Stage, request: Request<Inventory>, claim: &[u8]) -> Verdict {
    let (number, body) = intercept(stage, request);
    let packet = wire::request(number.0, ANNS_AGENT, &[&body, claim].concat());
    stage.game.forge(&stage.ann, &packet);
    stage.game.settle();
    stage.ann.answer(number)
}

#[test]
fn an_expectation_can_only_refuse() {
    let stage = Stage::new();
    let ann = &stage.ann;
    let take = || ann.moving("chest", stage.gems, "ann", cell(ROOT, 0, 0));
    let succeeded = stage.ann_sends(request::Close.into()).0;
    stage.game.settle();
    let true_claim = wire::expectation(&[succeeded], None);
    assert_eq!(claiming(&stage, take(), &true_claim), Err(NoAccess));

    stage.ann_opens("chest");
    let too_many = [succeeded; limits::PREDICTED_REQUESTS + 1];
    let claims = [
        (wire::expectation(&[u64::MAX], None), TooFrequent),
        (wire::expectation(&[0], None), TooFrequent),
        (wire::expectation(&[], Some(stage.gems)), NotFound),
        (
            wire::expectation(&[], Some(ItemId::new(u64::MAX))),
            NotFound,
        ),
        (wire::expectation(&too_many, None), Invalid),
        (wire::encode(&usize::MAX), Invalid),
        (vec![0, 9], Invalid),
        (vec![1], Invalid),
    ];
    for (claim, refusal) in claims {
        assert_eq!(claiming(&stage, take(), &claim), Err(refusal), "{claim:?}");
    }
    assert_eq!(stage.total("chest", &GEM), 5);
    assert_eq!(claiming(&stage, take(), &true_claim), Ok(()));
}

#[test]
fn a_provisional_id_names_only_what_its_own_agent_made_and_may_still_touch() {
    let stage = Stage::new();
    let Stage { game, ann, bob, .. } = &stage;
    stage.both_open("chest");
    stage.ann_sends(ann.splitting("chest", stage.gems, Some(2), "chest", cell(ROOT, 1, 0)));
    let two = id_at(&stage.shown("chest"), cell(ROOT, 1, 0));
    game.settle();
    let borrowed = bob.transferring("chest", two, "bob");
    assert_eq!(game.ask(bob, "bob", borrowed), Err(NoAccess));
    for bit in [0, 8, 32] {
        let made_up = ItemId::new(two.get() ^ 1 << bit);
        stage.assert_refused(ann.all_requests_for("chest", made_up, "ann"), NoAccess);
    }
    stage.move_ann_to(9.0);
    stage.assert_refused(ann.all_requests_for("chest", two, "ann"), NoAccess);
}

#[test]
fn parts_count_only_in_order_and_never_add_up_to_more_than_a_packet() {
    let stage = Stage::new();
    let Stage { game, ann, .. } = &stage;
    let (number, body) = intercept(&stage, ann.opening("chest"));
    let whole = wire::request(number.0, ANNS_AGENT, &body);
    let (head, tail) = whole.split_at(3);
    let before = held();
    for offset in (0..4 << 20).step_by(1000) {
        game.forge(ann, &wire::part(offset, false, &[0xff; 1000]));
    }
    assert!(held() - before < 64 * 1024);
    let nonsense = [
        wire::part(usize::MAX, true, &whole),
        wire::part(0, true, &wire::part(0, true, &whole)),
        [wire::part(0, false, head), wire::part(4, true, tail)].concat(),
        wire::part(0, true, &[]),
    ];
    nonsense.iter().for_each(|packet| game.forge(ann, packet));
    game.settle();
    assert_eq!(ann.answers(), []);

    game.forge(ann, &wire::part(0, false, head));
    game.forge(ann, &wire::part(3, true, tail));
    game.settle();
    assert_eq!(ann.answer(number), Ok(()));
}

#[test]
fn a_senseless_capacity_neither_stalls_a_stream_nor_widens_it() {
    for claim in [0, usize::MAX] {
        let stage = Stage::new();
        stage.game.forge(&stage.ann, &wire::capacity(claim, claim));
        let data = crate::stage::bulky_data(16_000, 0);
        stage.chest.add(&KEY, &data, 4).unwrap();
        stage.ann_opens("chest");
        stage.game.assert_mirrored(&stage.ann, "chest");
    }
}

#[test]
fn nobody_calls_off_another_players_request() {
    let stage = Stage::new();
    let Stage { game, ann, bob, .. } = &stage;
    hand(&stage.server.agent("ann")).action_seconds.set(1.0);
    let number = stage.ann_sends(ann.acting("heal", "ann", ROOT, Data::default()));
    game.settle();
    for request in [Some(number), None] {
        assert_eq!(
            game.ask(bob, "ann", bob.calling_off(request)),
            Err(NoAccess)
        );
        assert_eq!(
            game.ask(bob, "bob", bob.calling_off(request)),
            Err(NotFound)
        );
    }
    game.play(1.0);
    assert_eq!(ann.answer(number), Ok(()));
}

#[test]
fn new_sessions_that_repeat_a_number_pile_up_no_timed_requests() {
    let stage = Stage::new();
    let Stage { game, ann, .. } = &stage;
    hand(&stage.server.agent("ann")).action_seconds.set(1e6);
    let args = crate::stage::bulky_data(10_000, 0);
    let (_, body) = intercept(&stage, ann.acting("sleep", "ann", ROOT, args));
    let opening = [
        wire::watch_inventory(1, "ann"),
        wire::watch_agent(ANNS_AGENT, "ann"),
        wire::request(1, ANNS_AGENT, &body),
    ];
    let before = held();
    for session in 1000..1100 {
        game.wait(std::time::Duration::from_secs(1));
        game.forge(ann, &wire::greeting(PROTOCOL, session));
        game.forge(ann, &opening.concat());
        game.tick(&stage.server);
        ann.link.down.take();
        assert_eq!(stage.server.agent("ann").timed_requests().len(), 1);
    }
    assert!(held() - before < 100_000, "{}", held() - before);
}
