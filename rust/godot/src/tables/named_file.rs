//! The resource that a cell names by its id or its path.
//!
//! Loading a file can run code, so a file is looked at first. One of the project's is loaded if it
//! has the property's type, as the inspector would load it. Any other must be free of scripts.

use godot::classes::{ClassDb, ConfigFile, FileAccess, ResourceLoader};
use godot::global::Error;
use godot::prelude::*;
use ns_backpack_tables::{TextResource, excerpt};

use super::describing::TableContext;
use super::error::FieldError;
use super::files;
use crate::convert::from_text;
use crate::engine::resolve_uid;

const TEXT_EXTENSIONS: [&str; 2] = ["tres", "tscn"];

pub fn load(name: &str, class: &str, context: &TableContext) -> Result<Gd<Resource>, FieldError> {
    let native = context.classes.native_base(class);
    let takes_items = is_kind_of("ItemDefinition", native);
    let resource = match takes_items.then(|| context.folder.find_item(name)) {
        Some(Some(item)) => Some(item),
        Some(None) if !name.contains('/') => return Err(FieldError::NoSuchItem(excerpt(name))),
        _ => {
            let path = Some(find_trusted_file(name)?).filter(|it| may_be(it, native));
            path.and_then(|it| ResourceLoader::singleton().load(&it))
        }
    };
    (resource.filter(|it| context.classes.is_instance(it, class)))
        .ok_or_else(|| FieldError::WrongFile(excerpt(name), class.to_owned()))
}

fn find_trusted_file(name: &str) -> Result<String, FieldError> {
    let path = files::locate(&from_text(resolve_uid(name).as_deref().unwrap_or(name)));
    let path = path.unwrap_or_default();
    let is_in_project = files::is_in_project(&path);
    // Merely looking for a file such as `//host/share` would contact that host.
    let is_present = match path.starts_with("user://") {
        true => FileAccess::file_exists(&path),
        false if is_in_project => ResourceLoader::singleton().exists(&path),
        false => return Err(FieldError::UntrustedFile(excerpt(name))),
    };
    match is_present {
        false => Err(FieldError::NoSuchFile(excerpt(name))),
        true if is_in_project || is_plain_data(&path) => Ok(path),
        true => Err(FieldError::UntrustedFile(excerpt(name))),
    }
}

fn is_kind_of(class: &str, base: &str) -> bool {
    let classes = ClassDb::singleton();
    classes.class_exists(class) && classes.is_parent_class(class, base)
}

fn extension_of(path: &str) -> String {
    GString::from(path).get_extension().to_lower().to_string()
}

fn has_extension_of(path: &str, class: &str) -> bool {
    let extensions = ResourceLoader::singleton().get_recognized_extensions_for_type(class);
    extensions.contains(&extension_of(path))
}

/// The class of a picture, a sound or a model of the project.
fn imported_class(path: &str) -> Option<String> {
    let (settings, mut file) = (format!("{path}.import"), ConfigFile::new_gd());
    let is_read = FileAccess::file_exists(&settings) && file.load(&settings) == Error::OK;
    (is_read && file.has_section_key("remap", "type"))
        .then(|| file.get_value("remap", "type").to_string())
}

/// As far as can be told without loading it.
fn may_be(path: &str, native: &str) -> bool {
    let extension = extension_of(path);
    let is_text = TEXT_EXTENSIONS.contains(&&*extension);
    let known = imported_class(path).or_else(|| is_text.then(|| files::declared_class(path))?);
    if let Some(class) = known {
        return is_kind_of(&class, native) && !is_kind_of(&class, "Script");
    }
    let is_any_resource = is_text || extension == "res";
    let is_code =
        |code: &&str| is_kind_of(native, code) || !is_any_resource && has_extension_of(path, code);
    !["Script", "GDExtension"].iter().any(is_code)
        && (is_any_resource || has_extension_of(path, native))
}

fn is_plain_data(path: &str) -> bool {
    let is_picture = |name: &str| {
        let path = resolve_uid(name).unwrap_or_else(|| name.to_owned());
        files::is_in_project(&path) && may_be(&path, "Texture2D")
    };
    // With one of these beside it, the engine would load some other file.
    let is_redirected = |ending| FileAccess::file_exists(&format!("{path}.{ending}"));
    let is_text = TEXT_EXTENSIONS.contains(&&*extension_of(path));
    let text = (is_text && !["remap", "import"].into_iter().any(is_redirected))
        .then(|| files::read_text(path));
    let resource = text.and_then(|it| TextResource::parse(&it.ok()?).ok());
    resource.is_some_and(|it| it.is_plain_data(is_picture))
}
