//! The thread that writes, for as long as there is something to write.

use std::collections::BTreeSet;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use super::lock;
use super::seat::Seat;
use super::writer::FolderWriter;
use crate::save::store::{CommitId, Completion, Key, KeyWrite};

/// What passes between the game's thread and the writing one. Nobody waits for the disk under it.
#[derive(Default)]
pub(super) struct Mailbox {
    pub commits: Vec<(CommitId, Vec<KeyWrite>)>,
    pub completions: Vec<Completion>,
    pub has_work: bool,
    has_thread: bool,
}

/// The keys that this program holds.
pub(super) struct SeatState {
    pub seat: Seat,
    /// Those that the game is done with. Each is freed once the log no longer names it.
    pub released: BTreeSet<Key>,
}

pub(super) struct Worker {
    pub mailbox: Mutex<Mailbox>,
    pub seat_state: Mutex<SeatState>,
    writer: Mutex<FolderWriter>,
    progress: Condvar,
}

impl Worker {
    pub fn new(seat: Seat, writer: FolderWriter) -> Arc<Self> {
        let released = seat.keys().clone();
        Arc::new(Self {
            mailbox: Mutex::default(),
            seat_state: Mutex::new(SeatState { seat, released }),
            writer: Mutex::new(writer),
            progress: Condvar::new(),
        })
    }

    /// Notes that there is work. Without a thread, as on a platform that has none, it is done by
    /// those who poll and wait.
    pub fn wake(self: &Arc<Self>, may_spawn: bool) {
        let mut mailbox = lock(&self.mailbox);
        mailbox.has_work = true;
        if may_spawn && !mailbox.has_thread {
            let this = self.clone();
            let builder = thread::Builder::new().name("ns_backpack saves".to_owned());
            mailbox.has_thread = builder.spawn(move || this.run()).is_ok();
        }
    }

    /// Frees the seat now. The thread may keep the rest alive for a moment after its last step.
    pub fn vacate(&self) {
        lock(&self.seat_state).seat.vacate();
    }

    fn run(self: Arc<Self>) {
        loop {
            self.step();
            let mut mailbox = lock(&self.mailbox);
            if !mailbox.has_work {
                mailbox.has_thread = false;
                return self.progress.notify_all();
            }
        }
    }

    /// Takes up to `steps` steps, unless a thread does.
    pub fn help(&self, steps: usize) {
        let is_needed = |mailbox: MutexGuard<Mailbox>| mailbox.has_work && !mailbox.has_thread;
        (0..steps)
            .take_while(|_| is_needed(lock(&self.mailbox)))
            .for_each(|_| self.step());
    }

    /// Returns when the mailbox `is_enough`, or all work is done.
    pub fn wait_until(&self, is_enough: impl Fn(&Mailbox) -> bool) {
        let mut mailbox = lock(&self.mailbox);
        while (mailbox.has_work || mailbox.has_thread) && !is_enough(&mailbox) {
            if mailbox.has_thread {
                mailbox = self
                    .progress
                    .wait(mailbox)
                    .unwrap_or_else(PoisonError::into_inner);
            } else {
                drop(mailbox);
                self.step();
                mailbox = lock(&self.mailbox);
            }
        }
    }

    fn step(&self) {
        let mut writer = lock(&self.writer);
        let mut mailbox = lock(&self.mailbox);
        mailbox.has_work = false;
        let commits = std::mem::take(&mut mailbox.commits);
        drop(mailbox);

        // Sorting a crowd's keys is most of what a commit would cost the game's thread.
        for (id, writes) in commits {
            writer.begin(id, writes.into_iter().map(|it| (it.key, it.text)).collect());
        }
        let has_worked = writer.step();
        if !has_worked || !writer.completions.is_empty() {
            self.free_released_keys(&writer);
        }

        let mut mailbox = lock(&self.mailbox);
        mailbox.has_work |= has_worked;
        if !writer.completions.is_empty() {
            mailbox.completions.append(&mut writer.completions);
            self.progress.notify_all();
        }
    }

    fn free_released_keys(&self, writer: &FolderWriter) {
        let SeatState { seat, released } = &mut *lock(&self.seat_state);
        let free: Vec<_> = released
            .extract_if(.., |key| !writer.log.names(key))
            .collect();
        seat.release(&free);
    }
}
