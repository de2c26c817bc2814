//! The addon's project settings.

use godot::classes::ProjectSettings;
use godot::prelude::*;
use godot::register::info::PropertyHint;
use ns_backpack_core::{Interest, Settings};

pub const ITEM_FOLDERS: &str = "ns_backpack/item_folders";
const ACCEPTED_PROBLEMS: &str = "ns_backpack/accepted_problems";
const SAVE_FOLDER: &str = "ns_backpack/save_folder";
const INTEREST: &str = "ns_backpack/interest";
const INTEREST_RADIUS: &str = "ns_backpack/interest_radius";
const PACKET_SIZE: &str = "ns_backpack/max_packet_size";
const REQUEST_RATE: &str = "ns_backpack/max_requests_per_second";

const DEFAULT_SAVE_FOLDER: &str = "user://ns_backpack";

pub fn register() {
    let folders = PackedStringArray::from([GString::from("res://items")]);
    let of_folders = format!("{}/{}:", VariantType::STRING.ord(), PropertyHint::DIR.ord());
    declare(
        ITEM_FOLDERS,
        folders,
        PropertyHint::TYPE_STRING,
        &of_folders,
    );
    let none = PackedStringArray::new();
    declare(ACCEPTED_PROBLEMS, none, PropertyHint::NONE, "");
    declare(SAVE_FOLDER, DEFAULT_SAVE_FOLDER, PropertyHint::NONE, "");
    declare(
        INTEREST,
        0,
        PropertyHint::ENUM,
        "Everything,Same level,Nearby",
    );
    declare(
        INTEREST_RADIUS,
        -1.0,
        PropertyHint::RANGE,
        "-1,5000,0.1,or_greater",
    );
    declare(PACKET_SIZE, 0, PropertyHint::RANGE, "0,65535,suffix:B");
    let rate = Settings::default().request_rate;
    declare(REQUEST_RATE, rate, PropertyHint::RANGE, "0,1000,or_greater");
}

fn declare(name: &str, default: impl ToGodot, hint: PropertyHint, hint_string: &str) {
    let (mut settings, default) = (ProjectSettings::singleton(), default.to_variant());
    if !settings.has_setting(name) {
        settings.set_setting(name, &default);
    }
    settings.set_initial_value(name, &default);
    settings.set_as_basic(name, true);
    let info: VarDictionary = vdict! {
        "name" => name,
        "type" => default.get_type().ord(),
        "hint" => hint.ord(),
        "hint_string" => hint_string,
    };
    settings.add_property_info(&info);
}

fn read(name: &str) -> Variant {
    let settings = ProjectSettings::singleton();
    match settings.has_setting(name) {
        true => settings.get_setting_with_override(name),
        false => Variant::nil(),
    }
}

pub fn item_folders() -> Vec<GString> {
    folders_in(&read(ITEM_FOLDERS))
}

/// A script may have set one folder, or any kind of array.
pub fn folders_in(value: &Variant) -> Vec<GString> {
    match value.try_to::<GString>() {
        Ok(folder) => vec![folder],
        Err(_) => (value.try_to_relaxed::<PackedStringArray>())
            .unwrap_or_default()
            .to_vec(),
    }
}

pub fn save_folder() -> GString {
    let folder = read(SAVE_FOLDER).try_to_relaxed::<GString>().ok();
    let folder = folder.filter(|folder| !folder.is_empty());
    folder.unwrap_or_else(|| DEFAULT_SAVE_FOLDER.into())
}

/// `None` if it is to be found out.
pub fn max_packet_size() -> Option<usize> {
    let bytes = read(PACKET_SIZE).try_to_relaxed::<i64>().ok()?;
    usize::try_from(bytes).ok().filter(|bytes| *bytes > 0)
}

pub fn network() -> Settings {
    let rate = read(REQUEST_RATE).try_to_relaxed();
    let interest = match read(INTEREST).try_to_relaxed::<i64>() {
        Ok(1) => Interest::Level,
        Ok(2) => Interest::Within(read(INTEREST_RADIUS).try_to_relaxed().unwrap_or(-1.0)),
        _ => Interest::Everything,
    };
    Settings {
        request_rate: rate.unwrap_or(Settings::default().request_rate),
        interest,
    }
}
