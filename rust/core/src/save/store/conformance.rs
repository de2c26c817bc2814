//! What every [`Store`] must do, as a test that runs on any of them.

use std::future::poll_fn;
use std::task::Poll;

use super::{CommitError, CommitId, Key, KeyWrite, Record, Store};
use crate::save::SaveError;

/// Where a store falls short.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each variant's text documents it")]
pub enum StoreFault {
    #[error("a call failed: {0}")]
    Failed(#[from] SaveError),
    #[error("it is not true that {0}")]
    Broken(&'static str),
}

type Checked<T = ()> = Result<T, StoreFault>;

/// Tests a store on keys of its own, which it erases afterwards. Poll it until it is done: it asks
/// to be woken by nothing.
pub async fn check_store(store: &dyn Store) -> Result<(), StoreFault> {
    let prefix = format!("ns_backpack/check/{:016x}/", fastrand::u64(..));
    let keys = ["a", "B 🎒/../%_'", "c"].map(|name| Key::new(&format!("{prefix}{name}")));
    let trial = StoreTrial {
        store,
        prefix,
        keys,
    };
    let checked = trial.run().await;
    let erased = trial.write(&[(0, None), (1, None), (2, None)]).await;
    trial.keys.iter().for_each(|key| store.release(key));
    store.advance(true);
    checked.and(erased)
}

fn expect(holds: bool, rule: &'static str) -> Checked {
    holds.then_some(()).ok_or(StoreFault::Broken(rule))
}

struct StoreTrial<'a> {
    store: &'a dyn Store,
    prefix: String,
    keys: [Key; 3],
}

impl StoreTrial<'_> {
    async fn run(&self) -> Checked {
        expect(self.stored(0).await?.is_none(), "a new key has no save")?;
        expect(
            self.listed().await?.is_empty(),
            "a key without a save is not listed",
        )?;
        self.check_texts().await?;
        self.check_revisions().await?;
        self.check_listing().await?;
        self.check_completions().await
    }

    async fn check_texts(&self) -> Checked {
        let long = "(item: \"coin\"),\n".repeat(20_000);
        for texts in [["", "1 2\nerase\r\n\t'\\🎒 "], [&long, "short"]] {
            self.write(&[(0, Some(texts[0])), (1, Some(texts[1]))])
                .await?;
            for (key, text) in texts.into_iter().enumerate() {
                let stored = self.stored(key).await?;
                expect(
                    stored.as_deref() == Some(text),
                    "each text of a commit comes back exactly",
                )?;
            }
        }
        self.write(&[(0, None)]).await?;
        expect(self.stored(0).await?.is_none(), "an erased key has no save")?;
        expect(
            self.stored(1).await?.is_some(),
            "a commit leaves other keys alone",
        )
    }

    async fn check_revisions(&self) -> Checked {
        let stale = self
            .writes(&[(0, Some("stale")), (1, Some("stale"))])
            .await?;
        self.write(&[(1, Some("new"))]).await?;
        let is_next = self.hold(1).await?.revision == stale[1].revision.next();
        expect(is_next, "each commit makes the next revision")?;
        let is_named =
            self.commit(stale).await? == Err(CommitError::of(&self.keys[1], SaveError::Conflict));
        expect(is_named, "a stale write fails, and is named")?;
        expect(
            self.stored(0).await?.is_none(),
            "a commit that fails writes nothing",
        )?;

        let late = self.writes(&[(1, Some("late"))]).await?;
        self.store.release(&self.keys[1]);
        expect(
            self.commit(late).await?.is_err(),
            "a released key takes no write",
        )?;
        expect(
            self.stored(1).await?.as_deref() == Some("new"),
            "a released key keeps its save",
        )
    }

    async fn check_listing(&self) -> Checked {
        let stating = |key: &Key| format!("(version: 2, key: {:?}, items: [])", key.to_string());
        let texts = self.keys.each_ref().map(stating);
        self.write(&[0, 1, 2].map(|key| (key, Some(&*texts[key]))))
            .await?;
        self.write(&[(2, None)]).await?;
        self.store.release(&self.keys[1]);
        let expected = [&self.keys[1], &self.keys[0]].map(Key::to_string);
        for _ in 0..2 {
            expect(
                self.listed().await? == expected,
                "the keys that have a save are listed by name",
            )?;
            self.store.finish();
        }
        Ok(())
    }

    async fn check_completions(&self) -> Checked {
        let writes = self
            .writes(&[(0, Some("0")), (1, Some("1")), (2, Some("2"))])
            .await?;
        for (id, write) in (1..).zip(writes) {
            self.store.commit(CommitId(id), vec![write]);
        }
        self.store.commit(CommitId(4), Vec::new());
        let mut done = Vec::new();
        self.until(|| {
            self.store.wait();
            done.extend(self.store.poll());
            (done.len() >= 4).then_some(())
        })
        .await;
        done.sort_by_key(|(id, _)| *id);
        let is_once =
            done == [1, 2, 3, 4].map(|id| (CommitId(id), Ok(()))) && self.store.poll().is_empty();
        expect(
            is_once,
            "commits that overlap succeed, and each is reported once",
        )?;
        expect(
            self.stored(0).await?.as_deref() == Some("0"),
            "commits that overlap are all kept",
        )
    }

    async fn until<T>(&self, mut attempt: impl FnMut() -> Option<T>) -> T {
        poll_fn(|_| {
            self.store.advance(true);
            attempt().map_or(Poll::Pending, Poll::Ready)
        })
        .await
    }

    async fn hold(&self, key: usize) -> Checked<Record> {
        let load = || match self.store.load(&self.keys[key]) {
            Poll::Ready(loaded) => Some(loaded),
            Poll::Pending => None,
        };
        Ok(self.until(load).await?)
    }

    /// Lets go first, so that the answer is not one that the store has remembered.
    async fn stored(&self, key: usize) -> Checked<super::SaveText> {
        self.store.release(&self.keys[key]);
        Ok(self.hold(key).await?.text?)
    }

    async fn listed(&self) -> Checked<Vec<String>> {
        self.store.forget_keys();
        let list = || {
            Some(self.store.keys_from(&self.prefix)).filter(|it| *it != Err(SaveError::NoAnswer))
        };
        let keys = self.until(list).await?;
        let names = keys
            .iter()
            .filter_map(Key::name)
            .filter(|it| it.starts_with(&self.prefix));
        let mut names: Vec<_> = names.map(str::to_owned).collect();
        names.sort();
        Ok(names)
    }

    async fn writes(&self, texts: &[(usize, Option<&str>)]) -> Checked<Vec<KeyWrite>> {
        let mut writes = Vec::new();
        for &(key, text) in texts {
            let revision = self.hold(key).await?.revision;
            writes.push(KeyWrite::new(
                self.keys[key].clone(),
                revision,
                text.map(Into::into),
            ));
        }
        Ok(writes)
    }

    async fn write(&self, texts: &[(usize, Option<&str>)]) -> Checked {
        let committed = self.commit(self.writes(texts).await?).await?;
        Ok(committed.map_err(|failed| failed.error)?)
    }

    async fn commit(&self, writes: Vec<KeyWrite>) -> Checked<Result<(), CommitError>> {
        self.store.commit(CommitId(0), writes);
        let poll = || {
            self.store.wait();
            Some(self.store.poll()).filter(|it| !it.is_empty())
        };
        match <[_; 1]>::try_from(self.until(poll).await) {
            Ok([(CommitId(0), result)]) => Ok(result),
            _ => Err(StoreFault::Broken("a commit is reported once, by its id")),
        }
    }
}
