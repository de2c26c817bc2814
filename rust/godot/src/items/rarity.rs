use godot::prelude::*;
use ns_backpack_core::{Name, limits};

use super::catalog;
use super::naming::resolved_id;
use crate::convert::to_name;

super::resource! {
    /// How rare one item is, such as "Magic" or "Legendary". Save it in an item folder.
    NsRarity {
        /// Its name on the network and in saves, so keep it stable. If empty, the base name of its
        /// file counts.
        #[export]
        id: StringName => get_id, set_id,
        /// What players read.
        #[export]
        display_name: GString => get_display_name, set_display_name,
        /// The colour that marks an item of this rarity.
        #[export]
        #[init(val = Color::WHITE)]
        color: Color => get_color, set_color,
        /// How many affixes an item of this rarity rolls.
        #[export(range = (0.0, 64.0, 1.0))]
        affix_count: i64 => get_affix_count, set_affix_count,
    }
}

#[godot_api(secondary)]
impl NsRarity {
    /// `id`, or else the base name of its file. Empty if it has neither.
    #[func]
    pub fn get_resolved_id(&self) -> StringName {
        resolved_id(&self.id, &self.base())
    }
}

impl NsRarity {
    /// The id by which an item keeps it, and by which the catalogue finds it from now on. `None`,
    /// with an error, if it has no id.
    pub fn use_id(this: &Gd<Self>) -> Option<Name> {
        catalog::note_used(this).then(|| to_name(&this.bind().get_resolved_id()))
    }

    pub(super) fn problems(&self) -> Vec<String> {
        let (count, most) = (self.affix_count, limits::AFFIXES as i64);
        let problem = || format!("affix_count is {count}, but must be 0 to {most}");
        Vec::from_iter((!(0..=most).contains(&count)).then(problem))
    }
}
