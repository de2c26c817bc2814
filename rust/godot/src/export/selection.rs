//! Adds files to an export of selected scenes or resources.

use godot::classes::editor_export_preset::ExportFilter;
use godot::classes::{EditorExportPreset, ProjectSettings};
use godot::prelude::*;

use crate::engine::resolve_uid;

const MAIN_SCENE: &str = "application/run/main_scene";

/// Whether a game is being exported from a selection of files.
pub fn is_partial_game(preset: &Gd<EditorExportPreset>, destination: &GString) -> bool {
    is_selection(preset) && !is_mod(preset, destination)
}

/// A pack without the main scene is a mod or an expansion, which should hold only what was selected.
pub fn is_mod(preset: &Gd<EditorExportPreset>, destination: &GString) -> bool {
    let extension = destination.get_extension().to_lower();
    let may_be_pack = extension == "pck" || extension == "zip";
    let main_scene = setting(preset, MAIN_SCENE).stringify().to_string();
    let has_main_scene = resolve_uid(&main_scene).is_some_and(|it| preset.has_export_file(&it));
    is_selection(preset) && may_be_pack && !has_main_scene
}

fn is_selection(preset: &Gd<EditorExportPreset>) -> bool {
    let filter = preset.get_export_filter();
    filter == ExportFilter::EXPORT_SELECTED_SCENES
        || filter == ExportFilter::EXPORT_SELECTED_RESOURCES
}

/// A project setting as the exported game will see it. Godot 4.4 tells only the editor's value.
pub fn setting(preset: &Gd<EditorExportPreset>, name: &str) -> Variant {
    let overridden = (preset.clone()).try_call("get_project_setting", &[name.to_variant()]);
    overridden.unwrap_or_else(|_| ProjectSettings::singleton().get_setting(name))
}

/// Files that the exporter counts as selected, until this is dropped.
///
/// A plugin cannot change a preset, and a file that it adds itself is not converted, stripped or
/// filtered, and is no library. But the exporter selects each autoload, so for a moment these files
/// are listed as autoloads. That must end before it writes the project's settings.
pub struct AddedSelection {
    settings: Vec<String>,
}

impl AddedSelection {
    pub fn of(paths: impl IntoIterator<Item = String>) -> Self {
        let add = |(index, path): (usize, String)| {
            let name = format!("autoload/_ns_backpack_export_{index}");
            ProjectSettings::singleton().set_setting(&name, &path.to_variant());
            name
        };
        Self {
            settings: paths.into_iter().enumerate().map(add).collect(),
        }
    }
}

impl Drop for AddedSelection {
    fn drop(&mut self) {
        for name in &self.settings {
            ProjectSettings::singleton().set_setting(name, &Variant::nil());
        }
    }
}
