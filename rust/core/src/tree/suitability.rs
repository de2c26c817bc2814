//! Which kinds of item a place takes. It is true of every tree, whoever asks and whatever the game says.

use super::Tree;
use crate::item::{Definition, Location, Place};
use crate::refusal::{Refusal, require};

impl Tree {
    /// Whether this kind of item belongs in this kind of place.
    pub(crate) fn check_suits(
        &self,
        definition: &Definition,
        location: &Location,
    ) -> Result<(), Refusal> {
        let parent = self.item(location.parent).map(|item| item.definition());
        let suits = match &location.place {
            Place::Grid(_) => parent.is_none_or(|container| {
                let allowed = &container.allowed_tags;
                allowed.is_empty()
                    || definition.tags.iter().any(|tag| allowed.contains(tag))
                    || definition.is_placeholder()
            }),
            Place::Slot(name) => match parent.and_then(|gun| gun.firearm.as_ref()) {
                Some(gun) if gun.magazine_slot == *name => {
                    let magazine = definition.magazine.as_ref().ok_or(Refusal::NotAllowed)?;
                    return require(magazine.caliber == gun.caliber, Refusal::WrongCaliber);
                }
                _ => definition.worn_in.contains(name),
            },
        };
        require(suits, Refusal::NotAllowed)
    }
}
