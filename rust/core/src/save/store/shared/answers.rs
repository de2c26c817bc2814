//! What a shared store makes of the database's answers.

use std::time::Duration;

use super::{SharedState, StoreNotice};
use crate::save::store::database::{DatabaseReply, DatabaseReport, Fence, LeaseNews, LedgerLine};
use crate::save::store::{CommitError, CommitId, Key, SaveText};
use crate::save::{Promise, SaveError};

/// What is to be done with the answer to a query.
pub(super) enum Awaited {
    /// With the time at which it was sent.
    Renewal(Duration),
    /// With the number of its batch.
    Taking(u64, Vec<Key>),
    Commit(CommitId, Vec<(Key, SaveText)>),
    Keys(Promise<Vec<Key>>),
    Text(Promise<SaveText>),
    History(Promise<Vec<LedgerLine>>),
    Nothing,
}

impl SharedState {
    /// Tells whether it was an answer.
    pub(super) fn take_report(&mut self, report: DatabaseReport, now: Duration) -> bool {
        match report {
            DatabaseReport::Answer(answer) => {
                self.is_silent = false;
                let awaited = self.awaited.pop_front().unwrap_or(Awaited::Nothing);
                match answer {
                    Ok(reply) => self.take_reply(awaited, reply, now),
                    Err(error) => self.take_failure(awaited, error, now),
                }
                return true;
            }
            DatabaseReport::Wanted(key, fence) => self.note_wanted(key, fence),
            DatabaseReport::Freed(key) => self.holdings.ask_again(&key),
            DatabaseReport::Letter(letter) => self.notices.push(StoreNotice::Letter(letter)),
            DatabaseReport::Trouble(error) => self.notices.push(StoreNotice::Trouble(error)),
        }
        false
    }

    fn take_reply(&mut self, awaited: Awaited, reply: DatabaseReply, now: Duration) {
        match (awaited, reply) {
            (Awaited::Renewal(sent_at), DatabaseReply::Renewed(news)) => {
                self.renewed_at = sent_at;
                self.take_news(news);
            }
            (Awaited::Taking(round, keys), DatabaseReply::Taken { granted, letters }) => {
                granted
                    .into_iter()
                    .for_each(|it| self.holdings.grant(round, it));
                for key in &keys {
                    (self.holdings)
                        .refuse(round, key, now, || SaveError::KeyInUse(key.to_string()));
                }
                self.notices
                    .extend(letters.into_iter().map(StoreNotice::Letter));
            }
            (Awaited::Commit(id, texts), DatabaseReply::Committed { refused, fence }) => {
                let named = texts
                    .iter()
                    .map(|(key, _)| key)
                    .find(|key| refused.contains(key));
                let failure = named.map(|key| CommitError::of(key, SaveError::Lost));
                for (key, text) in texts.into_iter().filter(|_| refused.is_empty()) {
                    self.holdings.note_written(&key, text, fence);
                }
                refused.into_iter().for_each(|key| self.note_lost(key));
                self.completions.push((id, failure.map_or(Ok(()), Err)));
            }
            (Awaited::Keys(promise), DatabaseReply::Keys(keys)) => promise.keep(Ok(keys)),
            (Awaited::Text(promise), DatabaseReply::Text(text)) => promise.keep(Ok(text)),
            (Awaited::History(promise), DatabaseReply::History(lines)) => promise.keep(Ok(lines)),
            (Awaited::Nothing, _) => {}
            (awaited, _) => self.take_failure(awaited, SaveError::NoAnswer, now),
        }
    }

    fn take_failure(&mut self, awaited: Awaited, error: SaveError, now: Duration) {
        match awaited {
            Awaited::Taking(round, keys) => {
                for key in &keys {
                    self.holdings.refuse(round, key, now, || error.clone());
                }
            }
            Awaited::Commit(id, _) => self.completions.push((id, Err(error.into()))),
            Awaited::Keys(promise) => promise.keep(Err(error)),
            Awaited::Text(promise) => promise.keep(Err(error)),
            Awaited::History(promise) => promise.keep(Err(error)),
            Awaited::Renewal(_) | Awaited::Nothing => {
                self.notices.push(StoreNotice::Trouble(error))
            }
        }
    }

    fn take_news(&mut self, news: LeaseNews) {
        self.known_lapse = news.lapse;
        let lost = news.held.map(|held| self.holdings.missing_from(held));
        lost.into_iter()
            .flatten()
            .for_each(|key| self.note_lost(key));
        (news.wanted.into_iter()).for_each(|(key, fence)| self.note_wanted(key, fence));
        self.notices
            .extend(news.letters.into_iter().map(StoreNotice::Letter));
    }

    fn note_wanted(&mut self, key: Key, fence: Fence) {
        if self.holdings.fence_of(&key) == Some(fence) {
            self.notices.push(StoreNotice::Wanted(key));
        }
    }

    fn note_lost(&mut self, key: Key) {
        if self.holdings.lose(&key) {
            self.notices.push(StoreNotice::Lost(key));
        }
    }
}
