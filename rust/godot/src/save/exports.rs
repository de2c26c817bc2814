//! The values of a save node's properties.

use std::time::Duration;

use godot::prelude::*;
use ns_backpack_core::{FileOwner, SaverSettings};

use crate::convert::NodeRef;

pub(super) struct SaveExports {
    pub backpack: NodeRef,
    pub key: GString,
    pub autosave: bool,
    pub delay: f64,
    pub file_owner: FileOwner,
    pub erase_on_death: bool,
    pub keep_scene_size: bool,
}

impl Default for SaveExports {
    fn default() -> Self {
        Self {
            backpack: NodeRef::default(),
            key: GString::new(),
            autosave: true,
            delay: 1.0,
            file_owner: FileOwner::Server,
            erase_on_death: true,
            keep_scene_size: false,
        }
    }
}

impl SaveExports {
    pub fn settings(&self) -> SaverSettings {
        let mut settings = SaverSettings::new(self.key.to_string());
        settings.autosave = self.autosave;
        settings.delay = Duration::try_from_secs_f64(self.delay.max(0.0)).unwrap_or(Duration::MAX);
        settings.file_owner = self.file_owner;
        settings.erase_on_death = self.erase_on_death;
        settings.keep_size = self.keep_scene_size;
        settings
    }
}
