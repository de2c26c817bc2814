//! Items that lie in a level.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use ns_backpack_core::*;

use crate::common::*;

/// Stands for a physics engine, and counts what it is told.
#[derive(Default)]
struct Physics {
    heaps: Heaps,
    bodies: BTreeMap<u64, HeapBody>,
    depths: BTreeMap<u64, HeapDepth>,
    links: BTreeSet<(u64, u64)>,
    held: BTreeSet<u64>,
    changes: usize,
}

impl Physics {
    fn update(&mut self, key: u64, body: HeapBody) {
        self.bodies.insert(key, body);
        let changes = self.heaps.update(key_of(key), body);
        self.apply(changes);
    }

    fn remove(&mut self, key: u64) {
        self.bodies.remove(&key);
        let changes = self.heaps.remove(key_of(key));
        self.apply(changes);
        assert_eq!(self.depth(key), HeapDepth::OnTop);
    }

    fn apply(&mut self, changes: Vec<HeapChange>) {
        self.changes += changes.len();
        for change in changes {
            match change {
                HeapChange::Link(a, b) => assert!(a > b && self.links.insert((a.node, b.node))),
                HeapChange::Unlink(a, b) => assert!(self.links.remove(&(a.node, b.node))),
                HeapChange::Depth(key, depth) => drop(self.depths.insert(key.node, depth)),
                HeapChange::Hold(key) => assert!(self.held.insert(key.node)),
                HeapChange::Release { key, .. } => assert!(self.held.remove(&key.node)),
            }
        }
    }

    fn depth(&self, key: u64) -> HeapDepth {
        *self.depths.get(&key).unwrap_or(&HeapDepth::OnTop)
    }

    fn assert_that_nothing_is_pushed(&self) {
        for (&a, first) in &self.bodies {
            for (&b, second) in self.bodies.range(..a) {
                let gap = |axis: usize| (first.centre[axis] - second.centre[axis]).abs();
                let may_touch = first.world == second.world
                    && (0..3).all(|axis| gap(axis) < first.radius + second.radius);
                let depths = [self.depth(a), self.depth(b)];
                let is_linked = self.links.contains(&(a, b));
                if first.is_placed && second.is_placed || depths.contains(&HeapDepth::Resting) {
                    assert!(!is_linked, "{a} and {b}");
                } else if may_touch && depths.contains(&HeapDepth::OnTop) {
                    assert!(is_linked, "{a} and {b}");
                }
            }
        }
    }
}

fn key_of(node: u64) -> HeapKey {
    HeapKey { node, body: node }
}

fn at_height(height: f32, motion: HeapMotion) -> HeapBody {
    HeapBody {
        world: 0,
        centre: [0.0, height, 0.0],
        radius: 0.75,
        motion,
        is_placed: false,
    }
}

#[test]
fn drops_that_could_touch_are_always_linked_and_leave_no_link_behind() {
    let (mut physics, mut random) = (Physics::default(), fastrand::Rng::with_seed(1));
    let mut depths_seen = Vec::new();
    for step in 0..3_000 {
        let key = random.u64(..150);
        let motions = [HeapMotion::Moving, HeapMotion::Still, HeapMotion::Asleep];
        let spread = if random.u8(..4) == 0 { 9.0 } else { 0.5 };
        let body = HeapBody {
            world: (key % 7 == 0).into(),
            centre: [(); 3].map(|()| (random.f32() - 0.5) * spread),
            radius: random.f32() * 2.0,
            motion: motions[random.usize(..3)],
            is_placed: key % 10 == 0,
        };
        match random.u8(..8) {
            0 => physics.remove(key),
            _ => physics.update(key, body),
        }
        depths_seen.push(physics.depth(key));
        if step % 50 == 0 {
            physics.assert_that_nothing_is_pushed();
        }
    }
    assert!(depths_seen.contains(&HeapDepth::Covered) && depths_seen.contains(&HeapDepth::Resting));
    (0..150).for_each(|key| physics.remove(key));
    assert_eq!(physics.links, BTreeSet::new());
}

#[test]
fn a_drop_onto_a_large_heap_is_no_more_work_than_onto_a_small_one() {
    let mut physics = Physics::default();
    let mut drop_one = |key| {
        physics.changes = 0;
        (0..4).for_each(|it| physics.update(key, at_height(3.0 - it as f32, HeapMotion::Moving)));
        (0..15).for_each(|_| physics.update(key, at_height(0.0, HeapMotion::Still)));
        (physics.changes, physics.links.len())
    };
    let work: Vec<_> = (0..500).map(&mut drop_one).collect();
    assert_eq!(work[499], work[40]);
}

#[test]
fn a_crowd_that_falls_together_is_work_in_proportion_to_its_size() {
    let work = |crowd: u64| {
        let mut physics = Physics::default();
        for height in (0..6).rev() {
            // The engine tells of them in no particular order.
            for key in (0..crowd).map(|key| {
                if height % 2 == 0 {
                    key
                } else {
                    crowd - 1 - key
                }
            }) {
                physics.update(key, at_height(height as f32, HeapMotion::Moving));
            }
        }
        physics.changes
    };
    assert!(work(400) < 3 * work(200));
}

#[test]
fn a_long_trail_is_held_while_it_grows_and_a_short_one_never() {
    let mut physics = Physics::default();
    let step = |physics: &mut Physics, awake: std::ops::Range<u64>| {
        let awake = Vec::from_iter(awake.filter(|key| !physics.held.contains(key)));
        for &key in &awake {
            physics.update(key, at_height(key as f32, HeapMotion::Still));
        }
        let changes = physics.heaps.end_step();
        physics.apply(changes);
        awake.len()
    };
    for _ in 0..100 {
        step(&mut physics, 0..100);
    }
    assert_eq!(physics.held.len(), 0);

    let most_awake = (100..1_000).map(|end| step(&mut physics, 0..end)).max();
    assert!(most_awake < Some(200), "{most_awake:?}");
    physics.remove(0);
    physics.update(1, at_height(-9.0, HeapMotion::Asleep));
    assert_eq!(physics.held.first(), Some(&2));

    for _ in 0..300 {
        step(&mut physics, 0..0);
    }
    assert!(physics.held.is_empty() && physics.heaps.is_idle());
}

/// A world item of `units`, with an id to list it under.
fn pile(definition: &Definition, units: u64, clock: &Rc<Clock>) -> (ItemId, Inventory) {
    let inventory = timed(list(1), clock);
    let id = put(&inventory, definition, units, cell(ROOT, 0, 0));
    (id, inventory)
}

#[test]
fn only_like_stacks_with_room_are_tried_for_a_merge() {
    let (clock, mut piles) = (Rc::default(), Piles::default());
    let mut add = |definition, units, x| {
        let (id, inventory) = pile(definition, units, &clock);
        piles.add(id, inventory, [x, 0.0, 0.0]);
        id
    };
    for _ in 0..50 {
        add(&NAIL, 10, 0.0);
        add(&COIN, 1, 0.0);
    }
    let (far, near) = (add(&NAIL, 1, -0.9), add(&NAIL, 1, 0.5));
    add(&NAIL, 1, 1.1);
    piles.set_rules(PileRules {
        merge_radius: 1.0,
        ..PileRules::default()
    });

    let partners = piles.partners(&pile(&NAIL, 1, &clock).1, [0.0; 3]);

    let ids: Vec<_> = partners.into_iter().map(|(id, _)| id).collect();
    assert_eq!(ids, [near, far]);
}

#[test]
fn a_merge_obeys_the_games_veto() {
    let clock = Rc::default();
    let [(_, ours), (_, theirs)] = [3, 4].map(|units| pile(&NAIL, units, &clock));
    script(&theirs).on_enter(|_, _| false);

    assert_eq!(ours.merge_into(&theirs), Err(Refusal::NotAllowed));
    assert_eq!(theirs.merge_into(&ours), Ok(()));

    assert_eq!([total(&ours, &NAIL), total(&theirs, &NAIL)], [7, 0]);
}

#[test]
fn another_games_clock_ends_no_lifetime() {
    let (clock, mut piles) = (Rc::<Clock>::default(), Piles::default());
    piles.set_rules(PileRules {
        lifetime: 10.0,
        ..PileRules::default()
    });
    let (id, inventory) = pile(&KEY, 1, &clock);
    piles.add(id, inventory, [0.0; 3]);
    let timeline = clock.moment().timeline ^ 1;

    let expired = [5_000.0, 5_009.0, 5_010.0].map(|time: f64| {
        let time = time.into();
        piles.follow_clock(Some(Moment { timeline, time }));
        piles.next_expired()
    });

    assert_eq!(expired, [None, None, Some(id)]);
}
