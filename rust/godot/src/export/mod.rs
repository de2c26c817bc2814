//! Makes every export of a game complete, and leaves the editor tools out of it.
//!
//! It is a part of the library, so it works whether or not the addon's plugin is switched on.

mod dependencies;
mod files;
mod selection;

use std::cell::Cell;

use godot::classes::{
    EditorExportPlatform, EditorExportPlugin, EditorPlugin, IEditorExportPlugin, IEditorPlugin,
};
use godot::prelude::*;

use self::selection::AddedSelection;
use crate::items::catalog;

/// Internal: gives the editor the export plugin. It makes one of each `EditorPlugin` in a library.
#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorPlugin)]
struct NsBackpackExportSetup {
    base: Base<EditorPlugin>,
    plugin: Option<Gd<NsBackpackExportPlugin>>,
}

#[godot_api]
impl IEditorPlugin for NsBackpackExportSetup {
    fn enter_tree(&mut self) {
        let plugin = NsBackpackExportPlugin::new_gd();
        self.base_mut().add_export_plugin(&plugin);
        self.plugin = Some(plugin);
    }

    fn exit_tree(&mut self) {
        if let Some(plugin) = self.plugin.take() {
            self.base_mut().remove_export_plugin(&plugin);
        }
    }
}

/// Internal: adds what a game needs to an export, and leaves out the editor tools.
#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorExportPlugin)]
struct NsBackpackExportPlugin {
    base: Base<EditorExportPlugin>,
    added: Cell<Option<AddedSelection>>,
}

#[godot_api]
impl IEditorExportPlugin for NsBackpackExportPlugin {
    /// Plugins are asked in the order of their names, and "GDScript" keeps scripts from later ones.
    fn get_name(&self) -> GString {
        "Addon NsBackpack".into()
    }

    fn export_begin(&mut self, _: PackedStringArray, _: bool, path: GString, _: u32) {
        let Some(preset) = self.base().get_export_preset() else {
            return;
        };
        if let Some((file, bytes)) = catalog::index_for_export(selection::is_mod(&preset, &path)) {
            self.base_mut().add_file(file, &bytes.into(), false);
        }
        if selection::is_partial_game(&preset, &path) {
            let needed = files::needed_by_game(&preset);
            self.added.set(Some(AddedSelection::of(needed)));
        }
    }

    /// The first call after the exporter has chosen its files.
    fn begin_customize_resources(
        &self,
        _: Option<Gd<EditorExportPlatform>>,
        _: PackedStringArray,
    ) -> bool {
        self.added.take();
        false
    }

    fn export_file(&mut self, path: GString, _: GString, _: PackedStringArray) {
        if files::is_editor_tool(&path.to_string()) {
            self.base_mut().skip();
        }
    }

    /// An export may fail before it has chosen any file.
    fn export_end(&mut self) {
        self.added.take();
    }

    // Godot requires these three, and calls them only for a plugin that customises.

    fn customize_resource(&mut self, _: Gd<Resource>, _: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _: Gd<Node>, _: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }
}
