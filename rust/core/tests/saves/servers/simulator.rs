//! A seeded game of servers that pass players among them, trade and mail, while they crash, freeze
//! and lose their connections. After every commit the database has each unit exactly once.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use ns_backpack_core::database::LedgerEvent;

use super::*;

const PLAYERS: usize = 6;
const SERVERS: usize = 3;
const EPISODE_STEPS: u64 = 2_000;
const SIMULATOR: Simulator = Simulator {
    episode_steps: EPISODE_STEPS,
    short_run: 25 * EPISODE_STEPS,
    play: |episode, tally| play_episode(episode, tally, false),
};

/// Units by definition, and by uid for an item that has one.
type Census = BTreeMap<(Name, Option<Uid>), i64>;

struct Site {
    server: Server,
    players: BTreeMap<String, Kept>,
    sleeps_until: Duration,
}

struct World<'a> {
    rng: Rng,
    model: Rc<Model>,
    sites: Vec<Site>,
    tally: &'a mut Tally,
    seeded: Census,
    audited_commits: u64,
    /// Each key's text when it was last counted, and what that holds.
    counted: BTreeMap<Key, (SaveText, Census)>,
    /// The sums of the ledger's lines so far.
    booked: BTreeMap<Key, Census>,
}

fn name(player: usize) -> String {
    format!("player {player}")
}

fn add(census: &mut Census, thing: (Name, Option<Uid>), units: i64) {
    *census.entry(thing).or_default() += units;
    census.retain(|_, units| *units != 0);
}

fn count(census: &mut Census, inventory: &Inventory) {
    for item in inventory.tree().items() {
        add(
            census,
            (item.definition().id.clone(), item.uid),
            item.quantity().units() as i64,
        );
    }
}

impl Site {
    fn start(model: &Rc<Model>) -> Self {
        Self {
            server: Server::start(model),
            players: BTreeMap::new(),
            sleeps_until: Duration::ZERO,
        }
    }
}

impl<'a> World<'a> {
    fn new(seed: u64, tally: &'a mut Tally) -> Self {
        let (model, mut seeded) = (Rc::<Model>::default(), Census::new());
        let founder = Server::start(&model);
        for player in 0..PLAYERS {
            let kept = stocked(&founder, &name(player), 50);
            give(&kept.inventory, &KEY, 2);
            count(&mut seeded, &kept.inventory);
        }
        drop(founder);
        let mut booked = BTreeMap::<_, Census>::new();
        for (key, entry) in model.ledger.take() {
            add(
                booked.entry(key).or_default(),
                (entry.item, entry.uid),
                entry.units,
            );
        }
        let sites = (0..SERVERS).map(|_| Site::start(&model)).collect();
        Self {
            rng: Rng::with_seed(seed),
            model,
            sites,
            tally,
            seeded,
            audited_commits: 0,
            counted: BTreeMap::new(),
            booked,
        }
    }

    fn step(&mut self) {
        let (index, player) = (self.rng.usize(..SERVERS), name(self.rng.usize(..PLAYERS)));
        let (site, now) = (&mut self.sites[index], self.model.now.get());
        let link = site.server.link.clone();
        match self.rng.u32(..1000) {
            0..300 => _ = link.work(),
            300..400 => self.model.now.set(now + FRAME * self.rng.u32(..12)),
            400..403 => link.is_cut.set(true),
            403..406 => link.is_deaf.set(true),
            406..420 => [&link.is_cut, &link.is_deaf]
                .iter()
                .for_each(|it| it.set(false)),
            420..425 => self.model.is_mute.set(self.rng.bool()),
            _ if now < site.sleeps_until => {}
            425..429 => site.sleeps_until = now + LEASE * self.rng.u32(1..4) / 2,
            429..431 => {
                link.is_cut.set(self.rng.bool() || link.is_cut.get());
                self.tally
                    .count(if link.is_cut.get() { "crash" } else { "quit" });
                *site = Site::start(&self.model);
            }
            431..470 => {
                site.players
                    .remove(&player)
                    .iter()
                    .for_each(|it| it.saver.close());
                site.players
                    .insert(player.clone(), site.server.keep(&player));
            }
            470..478 => site
                .players
                .remove(&player)
                .iter()
                .for_each(|it| it.saver.close()),
            478..483 => site
                .players
                .get(&player)
                .iter()
                .for_each(|it| drop(it.saver.save_now())),
            483..680 => self.give_away(index, player),
            _ => self.tick(index),
        }
        self.audit();
    }

    /// To another player here, or in the mail. Some of it is undone.
    fn give_away(&mut self, index: usize, addressee: String) {
        let site = &self.sites[index];
        let mut ready: Vec<_> = site
            .players
            .values()
            .map(|it| &it.inventory)
            .filter(|it| it.is_ready())
            .collect();
        self.rng.shuffle(&mut ready);
        let Some(from) = ready.pop() else {
            return;
        };
        let Some(item) = self.rng.choice(from.tree().items()).cloned() else {
            return;
        };
        let units = Some(self.rng.u64(1..=item.quantity().units()));
        let (is_mail, is_undone) = (self.rng.u32(..8) == 0, self.rng.u32(..10) == 0);
        let given = transaction(|| {
            match is_mail {
                true => site.server.saves.send(&addressee, from, item.id, units)?,
                false => {
                    from.transfer(item.id, units, ready.pop().ok_or(SaveError::NoKey)?)?;
                }
            }
            (!is_undone).then_some(()).ok_or(SaveError::NoKey)
        });
        if given.is_ok() {
            self.tally
                .count(if is_mail { "mail sent" } else { "trade" });
        }
    }

    fn tick(&mut self, index: usize) {
        let site = &self.sites[index];
        site.server.tick();
        if site.server.unheard.take().contains(&SaveError::LeaseRanOut) {
            self.tally.count("lease ran out");
        }
        for (player, kept) in &site.players {
            let holder = self
                .model
                .rows
                .borrow()
                .get(&Key::new(player))
                .and_then(|it| it.holder);
            assert!(
                !kept.inventory.is_ready() || holder == Some(site.server.link.server),
                "{player} is in play on a server that does not hold it"
            );
            for event in kept.events.take() {
                match event {
                    SaverEvent::HandedOver => self.tally.count("handed over"),
                    SaverEvent::MailReceived(_) => self.tally.count("mail received"),
                    SaverEvent::Failed(SaveError::Lost(_)) => self.tally.count("lost"),
                    SaverEvent::Failed(SaveError::RolledBack { .. }) => {
                        self.tally.count("rolled back")
                    }
                    _ => {}
                }
            }
        }
    }

    fn audit(&mut self) {
        if std::mem::replace(&mut self.audited_commits, self.model.commits.get())
            == self.model.commits.get()
        {
            return;
        }
        for (key, entry) in self.model.ledger.take() {
            assert!(
                matches!(entry.event, LedgerEvent::Moved(Some(_))),
                "only moves happen: {key} {entry:?}"
            );
            add(
                self.booked.entry(key).or_default(),
                (entry.item, entry.uid),
                entry.units,
            );
        }
        let mut all = Census::new();
        for (key, row) in &*self.model.rows.borrow() {
            let (text, census) = self.counted.entry(key.clone()).or_default();
            if *text != row.text {
                (*text, *census) = (row.text.clone(), Census::new());
                text.iter()
                    .for_each(|text| count(census, &restore(list(64), text).0));
            }
            assert_eq!(
                census,
                self.booked.entry(key.clone()).or_default(),
                "the ledger of {key}"
            );
            census
                .iter()
                .for_each(|(thing, units)| add(&mut all, thing.clone(), *units));
        }
        assert_eq!(all, self.seeded, "every unit exists once");
    }

    /// One server gets every player, with room for all mail.
    fn gather(&mut self) {
        self.sites.clear();
        let last = Server::start(&self.model);
        let keep = |player| {
            let mut settings = SaverSettings::new(name(player));
            settings.keep_size = true;
            Kept::start(&last.saves, Inventory::new(list(64)), settings)
        };
        let players: Vec<_> = (0..PLAYERS).map(keep).collect();
        play(&[&last], 2 * LEASE);
        let mut all = Census::new();
        players.iter().for_each(|it| count(&mut all, &it.inventory));
        assert_eq!(all, self.seeded, "all mail has arrived");
        self.audit();
    }
}

fn play_episode(episode: &mut Episode, tally: &mut Tally, lacks_fence: bool) {
    let mut world = World::new(episode.seed, tally);
    world.model.lacks_fence.set(lacks_fence);
    episode.steps().for_each(|_| world.step());
    world.gather();
}

#[test]
fn every_unit_exists_once_whatever_servers_and_connections_do() {
    let often = ["trade", "mail sent", "mail received", "handed over"].map(|what| (what, 100));
    let sometimes = ["crash", "quit", "lease ran out", "lost", "rolled back"].map(|what| (what, 3));
    SIMULATOR.run_and_expect(often.into_iter().chain(sometimes));
}

#[test]
fn the_simulator_catches_a_database_without_a_fence() {
    let unfenced = Simulator {
        play: |episode, tally| play_episode(episode, tally, true),
        ..SIMULATOR
    };
    assert!(catch_unwind(AssertUnwindSafe(|| unfenced.run(1, unfenced.short_run))).is_err());
}
