//! A disk that fails at a chosen step, and that forgets what was not synced when its power goes.

#![allow(dead_code, reason = "each test binary uses a part")]

#[path = "disk/files.rs"]
mod files;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};

use ns_backpack_core::{LockGuard, Storage};

use self::files::{Files, is_hidden};

/// What goes wrong at one step.
#[derive(Clone, Copy, Debug)]
pub struct Fault {
    /// Counted from 0, from when the fault is set.
    pub step: usize,
    /// The step happens although it reports a failure. A write gets half way.
    pub has_effect: bool,
    /// No later step happens either, as when the process has died or the disk stays full.
    pub is_lasting: bool,
}

impl Fault {
    pub fn all(steps: usize) -> impl Iterator<Item = Self> {
        (0..4 * steps).map(|number| Self {
            step: number / 4,
            has_effect: number & 1 != 0,
            is_lasting: number & 2 != 0,
        })
    }
}

#[derive(Clone, Default)]
struct State {
    files: Files,
    fault: Option<Fault>,
    /// Beginnings of the names that cannot be changed.
    unwritable: BTreeSet<String>,
    /// The program that holds each lock.
    locks: BTreeMap<String, usize>,
    crashed: BTreeSet<usize>,
    last_program: usize,
    steps: usize,
    writes: usize,
    syncs: usize,
    bytes_read: usize,
    reads: usize,
}

impl State {
    fn check_access(&self, program: usize, name: &str) -> io::Result<()> {
        if self.crashed.contains(&program) {
            return Err(io::Error::other("the program has crashed"));
        }
        match self.unwritable.iter().any(|it| name.starts_with(it)) {
            true => Err(ErrorKind::PermissionDenied.into()),
            false => Ok(()),
        }
    }

    /// Counts a step, and gives the fault that strikes it.
    fn next_fault(&mut self) -> Option<Fault> {
        let step = self.steps;
        self.steps += 1;
        let strikes = |it: &Fault| it.step == step || (it.is_lasting && it.step < step);
        self.fault.filter(strikes).map(|fault| Fault {
            has_effect: fault.has_effect && fault.step == step,
            ..fault
        })
    }

    /// `effect` is told whether the step is going to fail.
    fn step(&mut self, effect: impl FnOnce(&mut Files, bool) -> io::Result<()>) -> io::Result<()> {
        let Some(fault) = self.next_fault() else {
            return effect(&mut self.files, false);
        };
        if fault.has_effect {
            let _ = effect(&mut self.files, true);
        }
        Err(io::Error::new(ErrorKind::StorageFull, "the disk is full"))
    }
}

/// One program's way to a disk. A clone is the same program.
#[derive(Clone, Default)]
pub struct Disk {
    shared: Arc<(Mutex<State>, Condvar)>,
    program: usize,
}

impl Disk {
    fn of(state: State) -> Self {
        Self {
            shared: Arc::new((Mutex::new(state), Condvar::new())),
            program: 0,
        }
    }

    fn with_files(files: Files) -> Self {
        Self::of(State {
            files,
            ..State::default()
        })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.shared.0.lock().unwrap()
    }

    /// The state, if this program may change the file.
    fn access(&self, name: &str) -> io::Result<MutexGuard<'_, State>> {
        let state = self.state();
        state.check_access(self.program, name).map(|()| state)
    }

    /// Another disk in the same state, on which no program runs: what killing them all leaves.
    pub fn fork(&self) -> Self {
        Self::of(State {
            locks: BTreeMap::new(),
            crashed: BTreeSet::new(),
            ..self.state().clone()
        })
    }

    /// The same disk, for a program that can [`crash`](Self::crash) on its own.
    pub fn for_another_program(&self) -> Self {
        let mut state = self.state();
        state.last_program += 1;
        Self {
            shared: self.shared.clone(),
            program: state.last_program,
        }
    }

    /// Frees this program's locks, and lets it change nothing more.
    pub fn crash(&self) {
        let mut state = self.state();
        state.crashed.insert(self.program);
        state.locks.retain(|_, holder| *holder != self.program);
        self.shared.1.notify_all();
    }

    pub fn set_fault(&self, fault: Option<Fault>) {
        let mut state = self.state();
        (state.fault, state.steps) = (fault, 0);
    }

    /// Whether a file shows bytes that no sync will write.
    pub fn has_spoiled_file(&self) -> bool {
        self.state().files.has_spoiled_file()
    }

    pub fn fill_up(&self) {
        self.set_fault(Some(Fault {
            step: 0,
            has_effect: false,
            is_lasting: true,
        }));
    }

    /// Covers every file whose name begins with `name`, so `""` makes the folder read-only.
    pub fn set_writable(&self, name: &str, is_writable: bool) {
        match is_writable {
            true => self.state().unwritable.remove(name),
            false => self.state().unwritable.insert(name.to_owned()),
        };
    }

    /// The steps since the last [`set_fault`](Self::set_fault).
    pub fn steps(&self) -> usize {
        self.state().steps
    }

    /// Of files that are not hidden.
    pub fn writes(&self) -> usize {
        self.state().writes
    }

    /// Of files and of names.
    pub fn syncs(&self) -> usize {
        self.state().syncs
    }

    pub fn reads(&self) -> usize {
        self.state().reads
    }

    pub fn bytes_read(&self) -> usize {
        self.state().bytes_read
    }

    /// Of files that are not hidden. [`Storage::list`] has all.
    pub fn names(&self) -> Vec<String> {
        let names = self.state().files.names();
        names.into_iter().filter(|it| !is_hidden(it)).collect()
    }

    /// The same for two disks that show the same files, and that a power cut leaves alike.
    pub fn fingerprint(&self) -> u64 {
        self.state().files.fingerprint()
    }

    /// All that a power cut can leave: each unsynced change of a name is kept or lost on its own,
    /// and each file's unsynced bytes are kept, lost or torn. Hidden files share one fate.
    pub fn after_power_cut(&self) -> Vec<Self> {
        let survivors = self.state().files.every_survivor();
        survivors.into_iter().map(Self::with_files).collect()
    }

    /// One thing that a power cut can leave, for when there are too many.
    pub fn after_seeded_power_cut(&self, seed: u64) -> Self {
        Self::with_files(self.state().files.random_survivor(seed))
    }

    fn write_with(
        &self,
        name: &str,
        bytes: &[u8],
        write: impl FnOnce(&mut Files, &[u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut state = self.access(name)?;
        state.step(|files, is_torn| write(files, &bytes[..bytes.len() >> u8::from(is_torn)]))?;
        state.writes += usize::from(!is_hidden(name));
        Ok(())
    }

    /// Like a real one, it needs room on the disk only to make its file.
    fn take_lock(&self, name: &str, waits: bool) -> io::Result<Option<LockGuard>> {
        let mut state = self.access(name)?;
        if state.files.bytes(name).is_none() {
            state.step(|files, _| files.write(name, &[]))?;
        }
        while state.locks.contains_key(name) {
            if !waits {
                return Ok(None);
            }
            state = self.shared.1.wait(state).unwrap();
        }
        state.locks.insert(name.to_owned(), self.program);
        Ok(Some(Box::new(Lock(self.clone(), name.to_owned()))))
    }
}

struct Lock(Disk, String);

impl Drop for Lock {
    fn drop(&mut self) {
        let Self(disk, name) = self;
        let mut state = disk.state();
        if state.locks.get(name) == Some(&disk.program) {
            state.locks.remove(name);
            disk.shared.1.notify_all();
        }
    }
}

impl Storage for Disk {
    fn read(&self, name: &str, range: Range<usize>) -> io::Result<Option<Vec<u8>>> {
        let mut state = self.state();
        let part = |all: &[u8]| all[range.start.min(all.len())..range.end.min(all.len())].to_vec();
        let bytes = state.files.bytes(name).map(part);
        state.reads += 1;
        state.bytes_read += bytes.as_ref().map_or(0, Vec::len);
        Ok(bytes)
    }

    fn list(&self) -> io::Result<Vec<String>> {
        Ok(self.state().files.names())
    }

    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        self.write_with(name, bytes, |files, bytes| files.write(name, bytes))
    }

    fn append(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        self.write_with(name, bytes, |files, bytes| files.append(name, bytes))
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        self.access(to)?.step(|files, _| files.rename(from, to))
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        self.access(name)?.step(|files, _| files.remove(name))
    }

    fn sync_file(&self, name: &str) -> io::Result<()> {
        let mut state = self.access(name)?;
        state.syncs += 1;
        let synced = state.step(|files, _| files.sync_file(name));
        synced.inspect_err(|_| state.files.spoil(name))
    }

    fn sync_names(&self) -> io::Result<()> {
        let mut state = self.access("")?;
        state.syncs += 1;
        state.step(|files, _| files.sync_names())
    }

    fn lock(&self, name: &str) -> io::Result<LockGuard> {
        Ok(self.take_lock(name, true)?.unwrap())
    }

    fn try_lock(&self, name: &str) -> io::Result<Option<LockGuard>> {
        self.take_lock(name, false)
    }

    fn describe(&self, name: &str) -> String {
        format!("disk/{name}")
    }
}
