//! `NsSaveGame`.

use std::rc::Rc;

use godot::prelude::*;
use ns_backpack_core::{Refusal, SaveError, Saves, is_changing};

use super::slots::with_slot;
use super::{start_driver, stores};
use crate::convert::{data_from_godot, data_to_godot, from_lines};
use crate::engine::in_editor;
use crate::threads;

/// A saved game, in which the contents of a key outlive its node.
///
/// Call `open()` before the first level loads. Every `NsBackpackSave` then loads from the game and
/// writes to it, and a slot holds all keys, whether or not their levels are loaded. A call that
/// fails logs the reason.
#[derive(GodotClass)]
#[class(no_init, tool, base = Object)]
pub struct NsSaveGame {}

#[godot_api]
impl NsSaveGame {
    /// Begins a game, and closes any other. `store` is the folder for its autosaves, or `""` to keep
    /// it in memory, for a game that saves in slots only. Nodes that exist already load from it too,
    /// and one whose key it lacks is new again. If the folder cannot be written, nothing changes.
    #[func]
    fn open(store: GString) -> bool {
        let open = || {
            let scheme = store
                .to_string()
                .split_once("://")
                .map(|(scheme, _)| scheme.to_owned());
            // Only the scheme is named, since the rest of an address may hold a password.
            if let Some(scheme) = scheme.filter(|it| it != "res" && it != "user") {
                return Err(GameError::UnknownStore(scheme));
            }
            if is_changing() || in_editor() {
                return Err(SaveError::from(Refusal::Busy).into());
            }
            stores::check_game_folder(&store)?;
            Self::close();
            start_driver();
            Ok(stores::open_game(&store)?)
        };
        call("open", open).is_some()
    }

    /// Writes what is unsaved, and ends the game. Its nodes stay as they are, and are not saved
    /// until the next `open()`.
    #[func]
    fn close() {
        call("close", || {
            Ok(stores::game().map_or(Ok(()), |game| game.close())?)
        });
    }

    /// Whether a game is open.
    #[func]
    fn is_open() -> bool {
        call("is_open", || Ok(stores::game().is_ok())).unwrap_or(false)
    }

    /// Replaces the slot in `folder` with every key of the game, loaded or not, and the game's data.
    #[func]
    fn save_slot(folder: GString) -> bool {
        with_slot(&folder, |slot| stores::game()?.save_slot(slot))
    }

    /// Puts the whole game back as the slot in `folder` has it, autosaves included. Loaded nodes
    /// change now, and the others when they appear. A key that the slot lacks is new again.
    #[func]
    fn load_slot(folder: GString) -> bool {
        with_slot(&folder, |slot| stores::game()?.load_slot(slot))
    }

    /// The keys that have a save and begin with `prefix`, in order.
    #[func]
    fn get_keys(#[opt(default = "")] prefix: GString) -> PackedStringArray {
        let keys = in_game("get_keys", |game| Ok(game.keys(&prefix.to_string())?));
        from_lines(keys.unwrap_or_default())
    }

    /// Removes the save of `key`. A node that holds the key keeps its contents, and saves them again
    /// if they change.
    #[func]
    fn erase_key(key: GString) -> bool {
        in_game("erase_key", |game| Ok(game.erase_key(&key.to_string())?)).is_some()
    }

    /// A copy of the game's own values.
    #[func]
    fn get_data() -> VarDictionary {
        data_to_godot(&in_game("get_data", |game| Ok(game.data()?)).unwrap_or_default())
    }

    /// Replaces the game's own values: plain ones, up to 16 KiB. They are written in one step with
    /// the items that change in the same frame, and a transaction undoes them with those.
    #[func]
    fn set_data(data: AnyDictionary) -> bool {
        in_game("set_data", |game| {
            Ok(game.set_data(data_from_godot(&data)?)?)
        })
        .is_some()
    }
}

#[derive(Debug, thiserror::Error)]
enum GameError {
    #[error(transparent)]
    Save(#[from] SaveError),
    #[error(transparent)]
    Data(#[from] ns_backpack_core::DataError),
    #[error("there is no kind of store called {0:.20}://. Give a folder, or \"\" for memory")]
    UnknownStore(String),
}

/// Logs why `body` fails.
fn call<T>(name: &str, body: impl FnOnce() -> Result<T, GameError>) -> Option<T> {
    let result = threads::require_main("NsSaveGame").then(body)?;
    result
        .inspect_err(|error| godot_error!("NsSaveGame.{name}(): {error}."))
        .ok()
}

fn in_game<T>(name: &str, body: impl FnOnce(&Rc<Saves>) -> Result<T, GameError>) -> Option<T> {
    call(name, || body(&stores::game()?))
}
