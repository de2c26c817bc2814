//! Hands a tick's changes to the clients that may see them, and makes their frames.

use std::rc::Rc;
use std::time::Duration;

use super::changes::Changes;
use super::feed::News;
use super::watch::{OwnPart, Urgency};
use super::writer::UpdateWriter;
use super::{Server, session_of};
use crate::access::{PeerId, Sight};
use crate::net::directory::Directory;
use crate::net::protocol::Subject;
use crate::net::{Address, Capacity, Frame, Interest};

/// What a tick tells the server.
pub(in crate::net) struct TickContext<'a> {
    pub now: Duration,
    pub capacity: Capacity,
    pub interest: Interest,
    pub directory: &'a Directory,
}

impl Server {
    /// At most one frame for each peer that `is_ready`.
    pub fn publish(
        &mut self,
        tick: &TickContext,
        is_ready: impl Fn(PeerId) -> bool,
    ) -> Vec<(PeerId, Frame)> {
        let &TickContext {
            now,
            capacity,
            interest,
            directory,
        } = tick;
        if !self.peers.is_empty() {
            self.survey.look_at_players(interest, directory, now);
        }
        for address in self.feeds.dirty.take() {
            self.hand_out_news(address);
        }
        self.review_interest(now);
        self.publish_agents(directory);
        let clients = self.peers.len();
        let (mut frames, mut overloaded) = (Vec::new(), Vec::new());
        for (&id, peer) in &mut self.peers {
            let Some(session) = &mut peer.session else {
                if peer.is_owed_farewell && is_ready(id) {
                    peer.is_owed_farewell = false;
                    frames.push((id, Frame::farewell()));
                }
                continue;
            };
            let mut writer = UpdateWriter {
                peer: id,
                topics: &self.topics,
                directory,
                survey: &self.survey,
                problems: &mut self.problems,
            };
            session.fill_stream(capacity, now, |handle, watch, room, batch| {
                writer.write(handle, watch, room, batch)
            });
            if session.has_due_frame(now, clients) && is_ready(id) {
                frames.push((id, session.next_frame(now)));
            }
            overloaded.extend(session.is_overloaded().then_some(id));
        }
        for id in overloaded {
            self.dismiss_if_overloaded(id);
        }
        frames
    }

    fn hand_out_news(&mut self, address: Address) -> Option<()> {
        let topic = self.topics.get_mut(&Subject::Inventory(address))?;
        let feed = topic.feed.as_ref()?;
        let News {
            changes,
            new_layout,
            new_overflow,
            is_linked,
            causes,
        } = feed.take_news()?;
        let (inventory, tree, audience) = (
            &feed.inventory,
            feed.inventory.tree(),
            feed.inventory.audience(),
        );
        let mut outward = Changes::showing(&mut feed.outward.borrow_mut(), tree.outward_items());
        outward.fits.clone_from(&changes.fits);
        let (full, outward) = (
            Rc::new(changes),
            (!outward.is_empty()).then(|| Rc::new(outward)),
        );
        for (&peer, watcher) in &mut topic.watchers {
            let was_at_hand = std::mem::replace(&mut watcher.is_at_hand, audience.is_at_hand(peer));
            let is_at_hand = was_at_hand || watcher.is_at_hand;
            let Some(session) = (watcher.is_near || is_at_hand)
                .then(|| session_of(&mut self.peers, peer))
                .flatten()
            else {
                continue;
            };
            let urgency = match (is_at_hand || causes.contains(&peer), is_linked) {
                (true, _) => Urgency::Awaited,
                (false, true) => Urgency::Linked,
                (false, false) => Urgency::Background,
            };
            let sight = watcher.sight(inventory, &audience, peer);
            session.update_watch(watcher.handle, urgency, |watch| {
                watch.needs_snapshot |= watch.sight != sight
                    || new_layout
                    || new_overflow && sight == Some(Sight::Full);
                let own = match watch.own_part.as_deref_mut() {
                    Some(OwnPart::Searched(shown)) if sight == watch.sight => {
                        let mut own = Changes::showing(shown, inventory.items_found_by_peer(peer));
                        own.note_own_state(full.known_own_state.as_ref());
                        own.fits.clone_from(&full.fits);
                        Some(own)
                    }
                    Some(OwnPart::Roster(entries)) => entries.select(&full, &tree, |entry| {
                        self.survey.covers(
                            peer,
                            &self.survey.place_of(inventory, Some(entry)),
                            || false,
                        )
                    }),
                    _ => None,
                };
                match (own, watch.sight) {
                    (_, None) => {}
                    (Some(own), _) => watch.owe(&Rc::new(own), feed),
                    (None, Some(Sight::Outward)) => {
                        outward.iter().for_each(|it| watch.owe(it, feed))
                    }
                    (None, Some(_)) => watch.owe(&full, feed),
                }
            });
        }
        Some(())
    }
}
