//! A database in memory, whose every query and answer waits for the test.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;
use std::time::Duration;

use ns_backpack_core::database::*;

use crate::support::*;

pub const LEASE: Duration = Duration::from_secs(4);

#[derive(Default)]
pub struct Row {
    pub text: SaveText,
    pub holder: Option<usize>,
    revision: Revision,
    fence: u64,
    wanted_by: Option<usize>,
}

#[derive(Default)]
struct Lease {
    expires_at: Duration,
    lapse: u64,
    reports: VecDeque<DatabaseReport>,
}

#[derive(Default)]
pub struct Model {
    pub now: Cell<Duration>,
    pub rows: RefCell<BTreeMap<Key, Row>>,
    pub ledger: RefCell<Vec<(Key, LedgerEntry)>>,
    pub commits: Cell<u64>,
    /// Notifications get lost, as they do while a connection is down.
    pub is_mute: Cell<bool>,
    /// A fault for the tests of the tests: any commit is taken.
    pub lacks_fence: Cell<bool>,
    leases: RefCell<Vec<Lease>>,
    steps: Cell<u64>,
}

/// One server's connection.
pub struct Link {
    pub model: Rc<Model>,
    pub server: usize,
    /// No query arrives.
    pub is_cut: Cell<bool>,
    /// No answer arrives.
    pub is_deaf: Cell<bool>,
    queries: RefCell<VecDeque<Query>>,
    began: Duration,
}

struct Connection(Rc<Link>, Terms);

impl Database for Connection {
    fn terms(&self) -> &Terms {
        &self.1
    }

    fn send(&self, query: Query) {
        self.0.queries.borrow_mut().push_back(query);
    }

    fn receive(&self, patience: Duration) -> Option<DatabaseReport> {
        let link = &self.0;
        if !patience.is_zero() {
            link.work_all();
        }
        let reports = &mut link.model.leases.borrow_mut()[link.server].reports;
        reports.pop_front_if(|_| !link.is_deaf.get())
    }

    fn elapsed(&self) -> Duration {
        self.0.model.now.get() - self.0.began
    }
}

impl Link {
    pub fn database(self: &Rc<Self>) -> impl Database + 'static {
        let moment = Moment {
            timeline: 7,
            time: self.began.as_secs_f64().into(),
        };
        Connection(
            self.clone(),
            Terms {
                lease: LEASE,
                keeps_ledger: true,
                moment,
                name: "model".into(),
            },
        )
    }

    /// Carries out the oldest query, if there is one and it gets through.
    pub fn work(&self) -> bool {
        let Some(query) = self
            .queries
            .borrow_mut()
            .pop_front_if(|_| !self.is_cut.get())
        else {
            return false;
        };
        let answer = DatabaseReport::Answer(Ok(self.model.answer(self.server, query)));
        self.model.leases.borrow_mut()[self.server]
            .reports
            .push_back(answer);
        true
    }

    pub fn work_all(&self) {
        while self.work() {}
    }
}

impl Model {
    pub fn connect(self: &Rc<Self>) -> Rc<Link> {
        let (mut leases, began) = (self.leases.borrow_mut(), self.now.get());
        leases.push(Lease {
            expires_at: began + LEASE,
            ..Lease::default()
        });
        Rc::new(Link {
            model: self.clone(),
            server: leases.len() - 1,
            is_cut: Cell::default(),
            is_deaf: Cell::default(),
            queries: RefCell::default(),
            began,
        })
    }

    /// The coins in the save of a key.
    pub fn coins(&self, key: &str) -> u64 {
        let text = self
            .rows
            .borrow()
            .get(&Key::new(key))
            .and_then(|it| it.text.clone());
        text.map_or(0, |text| total(&restore(body(), &text).0, &COIN))
    }

    fn is_running(&self, server: Option<usize>) -> bool {
        server.is_some_and(|it| self.leases.borrow()[it].expires_at > self.now.get())
    }

    fn tell(&self, server: Option<usize>, report: DatabaseReport) {
        if let Some(server) = server.filter(|_| !self.is_mute.get()) {
            self.leases.borrow_mut()[server].reports.push_back(report);
        }
    }

    fn holder_of_recipient(&self, letter: &Key) -> Option<usize> {
        self.rows
            .borrow()
            .get(&Key::from_id(letter.recipient_id()?)?)?
            .holder
    }

    fn keys_where(&self, is_wanted: impl Fn(&Key, &Row) -> bool) -> Vec<(Key, Fence)> {
        let rows = self.rows.borrow();
        let wanted = rows.iter().filter(|(key, row)| is_wanted(key, row));
        wanted
            .map(|(key, row)| (key.clone(), Fence(row.fence)))
            .collect()
    }

    fn saves_where(&self, is_wanted: impl Fn(&Key) -> bool) -> Vec<Key> {
        let keys = self.keys_where(|key, row| row.text.is_some() && is_wanted(key));
        keys.into_iter().map(|(key, _)| key).collect()
    }

    fn answer(&self, me: usize, query: Query) -> DatabaseReply {
        self.steps.update(|steps| steps + 1);
        match query {
            Query::Renew { known_lapse } => {
                return DatabaseReply::Renewed(self.renew(me, known_lapse));
            }
            Query::Take(keys) => {
                let granted = keys
                    .iter()
                    .filter_map(|(key, insists)| self.take(me, key, *insists));
                let granted: Vec<_> = granted.collect();
                let is_for = |letter: &Key| {
                    granted
                        .iter()
                        .any(|it| letter.recipient_id() == Some(it.key.id()))
                };
                let letters = self.saves_where(is_for);
                return DatabaseReply::Taken { granted, letters };
            }
            Query::Commit(writes) => return self.commit(me, &writes),
            Query::Keys(_) => return DatabaseReply::Keys(self.saves_where(|_| true)),
            Query::Read(key) => {
                return DatabaseReply::Text(
                    self.rows.borrow().get(&key).and_then(|it| it.text.clone()),
                );
            }
            Query::History(_) => return DatabaseReply::History(Vec::new()),
            Query::Release(keys) => keys.into_iter().for_each(|key| self.release(me, key)),
            Query::Leave => self.leases.borrow_mut()[me].expires_at = Duration::ZERO,
        }
        DatabaseReply::Done
    }

    fn renew(&self, me: usize, known_lapse: u64) -> LeaseNews {
        let has_lapsed = !self.is_running(Some(me));
        let mut leases = self.leases.borrow_mut();
        leases[me].expires_at = self.now.get() + LEASE;
        leases[me].lapse += u64::from(has_lapsed);
        let lapse = leases[me].lapse;
        drop(leases);
        LeaseNews {
            lapse,
            held: (lapse != known_lapse).then(|| self.keys_where(|_, row| row.holder == Some(me))),
            wanted: self
                .keys_where(|_, row| row.holder == Some(me) && self.is_running(row.wanted_by)),
            letters: self.saves_where(|key| self.holder_of_recipient(key) == Some(me)),
        }
    }

    fn take(&self, me: usize, key: &Key, insists: bool) -> Option<Grant> {
        let mut rows = self.rows.borrow_mut();
        let row = rows.entry(key.clone()).or_default();
        let is_in_the_way = |server| server != Some(me) && self.is_running(server);
        if !is_in_the_way(row.holder) && !is_in_the_way(row.wanted_by) {
            (row.holder, row.wanted_by, row.fence) = (Some(me), None, self.steps.get());
            let (fence, revision, text) = (Fence(row.fence), row.revision, row.text.clone());
            return Some(Grant {
                key: key.clone(),
                fence,
                revision,
                text,
            });
        }
        if insists && !is_in_the_way(row.wanted_by) {
            row.wanted_by = Some(me);
            self.tell(
                row.holder,
                DatabaseReport::Wanted(key.clone(), Fence(row.fence)),
            );
        }
        None
    }

    fn commit(&self, me: usize, writes: &[FencedWrite]) -> DatabaseReply {
        let (mut rows, fence) = (self.rows.borrow_mut(), self.steps.get());
        let is_refused = |it: &&FencedWrite| {
            let found = rows
                .get(&it.write.key)
                .map(|row| (row.holder, row.fence, row.revision));
            found != it.fence.map(|fence| (Some(me), fence.0, it.write.revision))
                && !self.lacks_fence.get()
        };
        let refused: Vec<_> = writes
            .iter()
            .filter(is_refused)
            .map(|it| it.write.key.clone())
            .collect();
        if refused.is_empty() {
            self.commits.update(|commits| commits + 1);
            for FencedWrite { write, .. } in writes {
                let new = || Row {
                    holder: Some(me),
                    fence,
                    ..Row::default()
                };
                let row = rows.entry(write.key.clone()).or_insert_with(new);
                (row.text, row.revision) = (write.text.clone(), row.revision.next());
            }
            let lines = ledger_of(writes)
                .into_iter()
                .map(|(key, entry)| (key.clone(), entry));
            self.ledger.borrow_mut().extend(lines);
        }
        DatabaseReply::Committed {
            refused,
            fence: Fence(fence),
        }
    }

    fn release(&self, me: usize, key: Key) {
        let recipient = self.holder_of_recipient(&key).filter(|it| *it != me);
        let mut rows = self.rows.borrow_mut();
        let Some(row) = rows.get_mut(&key) else {
            return;
        };
        row.wanted_by.take_if(|it| *it == me);
        if row.holder.take_if(|it| *it == me).is_some() {
            self.tell(row.wanted_by, DatabaseReport::Freed(key.clone()));
            self.tell(
                recipient.filter(|_| row.text.is_some()),
                DatabaseReport::Letter(key.clone()),
            );
        }
        if row.text.is_none() && row.holder.is_none() && row.wanted_by.is_none() {
            rows.remove(&key);
        }
    }
}
