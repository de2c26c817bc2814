//! A player's save does not wait behind the world's, and a tick does a bounded amount of work.

use std::cell::RefCell;
use std::rc::Rc;
use std::task::Poll;
use std::time::Duration;

use crate::support::*;

const FRAME: Duration = Duration::from_millis(20);
const BUDGET: usize = 20;

/// The keys of each commit.
type Commits = Rc<RefCell<Vec<Vec<Key>>>>;

/// Records its commits, and answers each key's load only after `slowness` attempts.
#[derive(Default)]
pub struct Remote {
    pub store: MemoryStore,
    pub slowness: usize,
    pub attempts: RefCell<Vec<Key>>,
    pub commits: Commits,
}

impl Store for Remote {
    fn load(&self, key: &Key) -> Poll<Result<Record, SaveError>> {
        let mut attempts = self.attempts.borrow_mut();
        if attempts.iter().filter(|it| *it == key).count() < self.slowness {
            attempts.push(key.clone());
            return Poll::Pending;
        }
        self.store.load(key)
    }

    fn release(&self, key: &Key) {
        self.attempts.borrow_mut().retain(|it| it != key);
        self.store.release(key);
    }

    fn commit(&self, id: CommitId, writes: Vec<KeyWrite>) {
        let keys = writes.iter().map(|it| it.key.clone());
        self.commits.borrow_mut().push(keys.collect());
        self.store.commit(id, writes);
    }

    fn poll(&self) -> Vec<Completion> {
        self.store.poll()
    }

    fn wait(&self) {}

    fn finish(&self) {}

    fn keys(&self) -> Result<Vec<Key>, SaveError> {
        self.store.keys()
    }

    fn describe(&self, key: &Key) -> String {
        self.store.describe(key)
    }
}

struct World {
    chests: Vec<Kept>,
    player: Kept,
    _agent: Agent,
    commits: Commits,
    game: Game,
}

impl World {
    fn new(chests: usize) -> Self {
        let store = Remote::default();
        let commits = store.commits.clone();
        let game = Game::of(Saves::new(store, Rc::new(catalog())), &Disk::default());
        let chests = (0..chests).map(|it| game.keep(&it.to_string())).collect();
        let player = game.keep("player");
        let _agent = player.embody();
        game.tick(FRAME);
        game.saves.set_budget(Budget::Inventories(BUDGET));
        Self {
            chests,
            player,
            _agent,
            commits,
            game,
        }
    }

    fn is_written(&self, key: &str) -> bool {
        let key = Key::new(key);
        self.commits.borrow().iter().any(|it| it.contains(&key))
    }

    /// The frames until `key` is in a commit, each of which begins with `play`.
    #[track_caller]
    fn frames_until(&self, key: &str, mut play: impl FnMut()) -> usize {
        self.commits.take();
        let frame = |_: &usize| {
            play();
            self.game.tick(FRAME);
            self.is_written(key)
        };
        (1..2_000).find(frame).expect("it is written")
    }
}

fn stock(chests: &[Kept]) {
    chests.iter().for_each(|it| give(&it.inventory, &COIN, 1));
}

/// The frames of the usual delay, and the one in which it begins.
const DELAY: usize = 51;

#[test]
fn a_player_is_written_on_time_behind_5000_chests_and_they_follow_within_the_budget() {
    let world = World::new(5_000);
    stock(&world.chests);
    give(&world.player.inventory, &GEM, 1);

    assert_eq!(world.frames_until("player", || {}), DELAY);

    let frames = world.frames_until("0", || {});
    assert_eq!(frames, 5_000 / BUDGET + 1);
    (0..4).for_each(|_| drop(world.game.tick(FRAME)));
    let parts: Vec<_> = world.commits.borrow().iter().map(Vec::len).collect();
    assert_eq!(parts, [5_000]);
}

#[test]
fn a_written_crowd_is_told_over_several_ticks_unless_a_flush_needs_it() {
    let world = World::new(2_500);
    world.game.saves.set_budget(Budget::Inventories(usize::MAX));
    stock(&world.chests);
    world.frames_until("0", || {});
    let told = || {
        world.game.tick(FRAME);
        let has_heard = |it: &&Kept| it.events.take().contains(&SaverEvent::Saved);
        world.chests.iter().filter(has_heard).count()
    };
    assert_eq!([told(), told()], [0, 1_000]);

    stock(&world.chests);
    world.game.saves.flush().unwrap();

    assert_eq!(world.commits.borrow()[1].len(), 2_500);
    assert_eq!(told(), 2_500);
}

#[test]
fn a_larger_crowd_is_committed_in_parts() {
    let world = World::new(5_300);
    world.game.saves.set_budget(Budget::Inventories(usize::MAX));
    stock(&world.chests);
    (0..DELAY + 10).for_each(|_| drop(world.game.tick(FRAME)));
    let parts: Vec<_> = world.commits.borrow().iter().map(Vec::len).collect();
    assert_eq!(parts, [5_000, 300]);
}

#[test]
fn saving_a_player_at_once_writes_none_of_a_crowd() {
    let world = World::new(300);
    stock(&world.chests);
    give(&world.player.inventory, &GEM, 1);

    world.player.saver.save_now().unwrap();

    assert_eq!(*world.commits.borrow(), [[Key::new("player")]]);
}

#[test]
fn a_player_does_not_wait_for_chests_that_changed_over_many_frames() {
    let world = World::new(2_000);
    for some in world.chests.chunks(100) {
        stock(some);
        world.game.tick(FRAME);
    }
    give(&world.player.inventory, &GEM, 1);
    assert!(world.frames_until("player", || {}) <= DELAY);
}

#[test]
fn a_player_who_takes_from_a_chest_does_not_wait_for_the_other_chests() {
    for chest in [0, 1_999] {
        let world = World::new(2_000);
        stock(&world.chests);
        (0..DELAY + 2).for_each(|_| drop(world.game.tick(FRAME)));
        pass(
            &COIN,
            &world.chests[chest].inventory,
            &world.player.inventory,
        );

        assert!(world.frames_until("player", || {}) <= DELAY + 2);

        assert!(world.is_written(&chest.to_string()));
    }
}

#[test]
fn busy_players_do_not_starve_the_chests() {
    let world = World::new(300);
    world.game.saves.set_budget(Budget::Inventories(1));
    stock(&world.chests);
    let mut stamp = 0;
    let frames = world.frames_until("0", || {
        stamp += 1;
        world
            .player
            .inventory
            .set_own_data(data("x", stamp))
            .unwrap();
        world.player.saver.hurry();
    });
    assert!(frames <= DELAY + 300, "{frames}");
}

fn join_all(world: &World) {
    let stocked = transaction(|| {
        stock(&world.chests);
        Ok::<_, Refusal>(())
    });
    stocked.unwrap();
}

#[test]
fn a_large_group_is_captured_within_the_budget_and_written_whole() {
    let world = World::new(2_000);
    join_all(&world);
    assert_eq!(world.frames_until("0", || {}), DELAY - 1 + 2_000 / BUDGET);
    assert_eq!(world.commits.borrow()[0].len(), 2_000);
}

#[test]
fn a_group_that_changes_faster_than_the_budget_is_written_all_the_same() {
    let world = World::new(2 * BUDGET);
    assert!(world.frames_until("0", || join_all(&world)) < DELAY + 10);
}

#[test]
fn a_store_that_is_slow_to_load_keeps_the_inventory_waiting_and_is_no_failure() {
    let store = Remote {
        slowness: 10,
        ..Remote::default()
    };
    commit(&store, &batch(&[("a", Some(&coins(5)))])).unwrap();
    store.release(&Key::new("a"));
    let game = Game::of(Saves::open(store, Rc::new(catalog())), &Disk::default());
    let [saved, new] = ["a", "b"].map(|key| game.keep(key));
    game.tick(FRAME);
    let added = saved.inventory.add(&COIN, &Data::default(), 1);
    assert_eq!(added, Err(Refusal::NotReady));

    assert_eq!(game.hear(&saved), [SaverEvent::Loaded(Some(report(0, 0)))]);

    assert_eq!(game.hear(&new), [SaverEvent::Loaded(None)]);
    assert_eq!(total(&saved.inventory, &COIN), 5);
    assert_eq!(saved.saver.save_now(), Ok(()));
}
