//! Many servers on one database, which is a model here. `ns-backpack-postgres` tests the real one.

mod database;
mod handing_over;
mod ledger;
mod outages;
mod simulator;

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use self::database::{LEASE, Link, Model};
use crate::support::*;

const FRAME: Duration = Duration::from_millis(16);

/// One run of a server.
struct Server {
    saves: Rc<Saves>,
    link: Rc<Link>,
    clock: Rc<Clock>,
    unheard: RefCell<Vec<SaveError>>,
}

impl Server {
    fn start(model: &Rc<Model>) -> Self {
        let (link, clock) = (model.connect(), Rc::<Clock>::default());
        let saves = Saves::open(SharedStore::new(link.database()), Rc::new(catalog()));
        saves.set_budget(Budget::Inventories(usize::MAX));
        saves.set_clock(clock.clone());
        saves.take_over(&[]).unwrap();
        Self {
            saves,
            link,
            clock,
            unheard: RefCell::default(),
        }
    }

    fn keep(&self, key: &str) -> Kept {
        Kept::start(&self.saves, scripted(list(8)), SaverSettings::new(key))
    }

    fn tick(&self) {
        self.unheard
            .borrow_mut()
            .extend(self.saves.tick(self.link.model.now.get()));
    }

    /// Nothing more reaches the database.
    fn crash(self) {
        self.link.is_cut.set(true);
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.saves.close();
    }
}

/// Lets `time` pass for the servers that run, with a database that answers between their frames.
fn play(servers: &[&Server], time: Duration) {
    for _ in 0..time.as_millis().div_ceil(FRAME.as_millis()) {
        servers[0].link.model.now.update(|now| now + FRAME);
        for server in servers {
            server.tick();
            server.link.work_all();
        }
    }
}

/// Has `key` loaded and saved with `coins`.
fn stocked(server: &Server, key: &str, coins: u64) -> Kept {
    let kept = server.keep(key);
    play(&[server], 2 * FRAME);
    if coins > 0 {
        give(&kept.inventory, &COIN, coins);
    }
    play(&[server], 2 * SECOND);
    kept.events.take();
    kept
}

fn coins_in(kept: &Kept) -> u64 {
    total(&kept.inventory, &COIN)
}

fn is_frozen(kept: &Kept) -> bool {
    !kept.inventory.is_ready()
        && kept.inventory.add(&GEM, &Data::default(), 1) == Err(Refusal::NotReady)
}
