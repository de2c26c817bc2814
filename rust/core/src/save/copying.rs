//! Copies a whole game from one store to another.

use std::task::Poll;

use super::SaveError;
use super::format::text;
use super::store::{CommitId, Key, KeyWrite, Record, SaveText, Store};
use crate::limits;

/// Keys in one commit.
const COPIED_AT_ONCE: usize = 500;

/// Copies every save, letters and the game's own values too, and gives how many it wrote. It waits
/// for both stores, and no game may be using either. It overwrites nothing, and passes over what is
/// there already, so after a failure it can be run again.
pub fn copy_saves(source: &dyn Store, target: &dyn Store) -> Result<usize, SaveError> {
    let keys = source.keys()?;
    if keys.is_empty() {
        return Err(SaveError::NothingToCopy);
    }
    // Twice, so that a key which is in the way is found before anything is written.
    let mut written = 0;
    for writes_them in [false, true] {
        for keys in keys.chunks(COPIED_AT_ONCE) {
            let copied = plan_copy(source, target, keys).and_then(|writes| {
                let count = writes.len();
                if writes_them && count > 0 {
                    commit(target, writes)?;
                    written += count;
                }
                Ok(())
            });
            for store in [source, target] {
                keys.iter().for_each(|key| store.release(key));
                store.advance(true);
            }
            copied?;
        }
    }
    target.finish();
    Ok(written)
}

fn plan_copy(
    source: &dyn Store,
    target: &dyn Store,
    keys: &[Key],
) -> Result<Vec<KeyWrite>, SaveError> {
    let mut writes = Vec::new();
    for ((key, from), to) in keys
        .iter()
        .zip(load_all(source, keys)?)
        .zip(load_all(target, keys)?)
    {
        let (text, there) = (
            from.text.map_err(|it| it.in_file(source.describe(key)))?,
            to.text?,
        );
        if text.is_none() || text == there {
            continue;
        }
        if there.is_some() && !(key.is_games() && has_no_values(&there)) {
            return Err(SaveError::WouldOverwrite(key.to_string()));
        }
        writes.push(KeyWrite::new(key.clone(), to.revision, text));
    }
    Ok(writes)
}

/// A store that was only opened once has saved its time.
fn has_no_values(save: &SaveText) -> bool {
    let save = save
        .as_ref()
        .map(|it| text::read_save(it, limits::SAVE_BYTES));
    save.is_some_and(|save| save.is_ok_and(|it| it.data.is_empty()))
}

fn load_all(store: &dyn Store, keys: &[Key]) -> Result<Vec<Record>, SaveError> {
    if store.is_remote() {
        keys.iter().for_each(|key| drop(store.load(key)));
        store.advance(true);
    }
    let load = |key| match store.load(key) {
        Poll::Ready(record) => record,
        Poll::Pending => Err(SaveError::NoAnswer),
    };
    keys.iter().map(load).collect()
}

fn commit(store: &dyn Store, writes: Vec<KeyWrite>) -> Result<(), SaveError> {
    store.commit(CommitId(0), writes);
    store.advance(true);
    store.wait();
    let (_, result) = store.poll().pop().ok_or(SaveError::NoAnswer)?;
    result.map_err(|failed| failed.error)
}
