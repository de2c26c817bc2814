//! Takes commits to the disk in short steps, so that a small one can overtake a large one.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use super::lock;
use super::log::{Log, Texts};
use super::storage::Storage;
use crate::save::SaveError;
use crate::save::store::{CommitError, CommitId, Completion, Key};

/// With no more files than this to sync, a commit is reported only once the log is gone, so that
/// someone who edits a save right after it was written finds no log that would undo the edit.
const FEW_FILES: usize = 8;
/// One step in this many goes to the oldest commit, so that small ones cannot starve it.
const OLDEST_TURN: usize = 4;

struct CommitJob {
    id: CommitId,
    texts: Texts,
    /// The keys that the present stage has yet to visit.
    todo: Vec<Key>,
    stage: Stage,
}

enum Stage {
    /// Writing each text beside its file, which finds one that cannot be written in time.
    Staging,
    /// It is in the log. Renaming each text over its file.
    Placing,
}

pub(super) struct FolderWriter {
    storage: Arc<dyn Storage>,
    pub log: Log,
    /// Oldest first.
    jobs: Vec<CommitJob>,
    turn: usize,
    /// What is in the log, and may not be on the disk in its own file.
    unfinished: Texts,
    /// The part of `unfinished` that its file does not show yet, for readers on other threads.
    unplaced: Arc<Mutex<Texts>>,
    to_sync: VecDeque<Key>,
    /// The files at the back of `to_sync` that have had their turn, and failed.
    failed_syncs: usize,
    /// Tidying up has failed, and is tried again after the next commit.
    stalled: Option<SaveError>,
    /// Commits that are safe, and wait for [`FEW_FILES`].
    safe: Vec<CommitId>,
    pub completions: Vec<Completion>,
}

impl FolderWriter {
    /// Takes over the log of a seat, with any work that a crash has left in it.
    pub fn open(storage: &Arc<dyn Storage>, seat: usize) -> Result<Self, SaveError> {
        let (log, unfinished) = Log::open(&**storage, seat)?;
        Ok(Self {
            storage: storage.clone(),
            log,
            jobs: Vec::new(),
            turn: 0,
            failed_syncs: 0,
            to_sync: unfinished.keys().cloned().collect(),
            unplaced: Arc::new(Mutex::new(unfinished.clone())),
            unfinished,
            stalled: None,
            safe: Vec::new(),
            completions: Vec::new(),
        })
    }

    pub fn unplaced(&self) -> Arc<Mutex<Texts>> {
        self.unplaced.clone()
    }

    pub fn begin(&mut self, id: CommitId, texts: Texts) {
        let (todo, stage) = (texts.keys().cloned().collect(), Stage::Staging);
        self.jobs.push(CommitJob {
            id,
            texts,
            todo,
            stage,
        });
    }

    /// Does all that there is to do.
    pub fn finish(&mut self) -> Result<(), SaveError> {
        while self.step() {}
        self.stalled.clone().map_or(Ok(()), Err)
    }

    /// Works on about one file. False if there was nothing to do.
    pub fn step(&mut self) -> bool {
        self.turn = (self.turn + 1) % OLDEST_TURN;
        let next = match self.turn {
            0 => self.jobs.first().map(|_| 0),
            _ => (0..self.jobs.len()).min_by_key(|at| self.jobs[*at].texts.len()),
        };
        let can_tidy = next.is_none() && self.stalled.is_none() && !self.log.is_absent();
        if !can_tidy || self.to_sync.len() > FEW_FILES {
            self.completions
                .extend(self.safe.drain(..).map(|id| (id, Ok(()))));
        }
        if let Some(at) = next {
            let job = self.jobs.remove(at);
            self.work_on(job, at);
        } else if can_tidy {
            self.stalled = self.tidy().err();
        }
        next.is_some() || can_tidy
    }

    fn work_on(&mut self, mut job: CommitJob, position: usize) {
        match self.advance(&mut job) {
            Ok(false) => return self.jobs.insert(position, job),
            Ok(true) => self.safe.push(job.id),
            Err(error) => {
                (job.texts.keys()).for_each(|key| self.storage.unstage(&key.file_name()));
                self.completions.push((job.id, Err(error)));
            }
        }
        (self.stalled, self.failed_syncs) = (None, 0);
    }

    /// Tells whether the job is done.
    fn advance(&mut self, job: &mut CommitJob) -> Result<bool, CommitError> {
        let storage = &*self.storage;
        self.log.repair(storage, &self.unfinished)?;
        let is_single = job.texts.len() == 1 && self.log.is_absent();
        let Some(key) = job.todo.pop() else {
            return match job.stage {
                Stage::Staging => Ok(self.write_log(job).map(|()| false)?),
                Stage::Placing => Ok(true),
            };
        };
        let (name, text) = (
            key.file_name(),
            job.texts[&key].as_deref().map(str::as_bytes),
        );
        let done = match job.stage {
            // One rename needs no log.
            Stage::Staging if is_single => storage
                .replace(&name, text)
                .map(|()| job.stage = Stage::Placing),
            Stage::Staging => text.map_or(Ok(()), |bytes| storage.stage(&name, bytes)),
            Stage::Placing => storage
                .place(&name, text.is_some())
                .map(|()| drop(lock(&self.unplaced).remove(&key))),
        };
        done.map(|()| false).map_err(|error| {
            // A disk that is full is no one key's fault.
            let has_room = self.log.has_room_for(storage, text.unwrap_or_default());
            let key = has_room.then_some(key);
            CommitError { error, key }
        })
    }

    fn write_log(&mut self, job: &mut CommitJob) -> Result<(), SaveError> {
        self.log.add(&*self.storage, &job.texts, &self.unfinished)?;
        (job.todo, job.stage) = (job.texts.keys().cloned().collect(), Stage::Placing);
        lock(&self.unplaced).extend(job.texts.clone());
        for (key, text) in job.texts.clone() {
            if self.unfinished.insert(key.clone(), text).is_none() {
                self.to_sync.push_back(key);
            }
        }
        Ok(())
    }

    /// Syncs one file that the log stands in for, or with none left removes the log.
    fn tidy(&mut self) -> Result<(), SaveError> {
        let storage = &*self.storage;
        let Some(key) = self.to_sync.front().cloned() else {
            return self.log.remove(storage);
        };
        self.log.repair(storage, &self.unfinished)?;
        let Err(error) = self.finish_file(&key) else {
            self.to_sync.pop_front();
            self.unfinished.remove(&key);
            return Ok(());
        };
        self.to_sync.rotate_left(1);
        self.failed_syncs += 1;
        if self.failed_syncs < self.to_sync.len() {
            return Ok(());
        }
        self.log.shorten(storage, &self.unfinished)?;
        Err(error)
    }

    fn finish_file(&self, key: &Key) -> Result<(), SaveError> {
        let storage = &*self.storage;
        let (name, text) = (key.file_name(), self.unfinished[key].clone());
        if lock(&self.unplaced).contains_key(key) {
            let staged = (text.iter()).try_for_each(|text| storage.stage(&name, text.as_bytes()));
            staged
                .and_then(|()| storage.place(&name, text.is_some()))
                .inspect_err(|_| storage.unstage(&name))?;
        }
        if text.is_some() {
            let synced = storage.check("write", &name, storage.sync_file(&name));
            // A second sync may succeed without the bytes, so the file is written again.
            synced.inspect_err(|_| drop(lock(&self.unplaced).insert(key.clone(), text)))?;
        }
        lock(&self.unplaced).remove(key);
        Ok(())
    }
}
