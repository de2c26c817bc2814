//! `NsSaveGame`.

use std::rc::Rc;

use godot::prelude::*;
use ns_backpack_core::database::LedgerLine;
use ns_backpack_core::{Promise, Refusal, SaveError, Saves, Uid, copy_saves, is_changing};

use super::location::{OpenError, OpenStore};
use super::script_store::NsSaveStore;
use super::slots::with_slot;
use super::task::NsSaveTask;
use super::{start_driver, stores};
use crate::convert::{Arg, data_from_godot, data_to_godot, from_lines, from_text, to_part};
use crate::engine::in_editor;
use crate::inventory::NsItem;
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
    /// Begins a game, and closes any other. `store` is the folder for its autosaves, the address of a
    /// database that servers share, such as `postgres://user@host/database`, or `""` to keep it in
    /// memory, for a game that saves in slots only. Nodes that exist already load from it too, and one
    /// whose key it lacks is new again. If the store cannot be used, nothing changes.
    #[func]
    fn open(store: GString) -> bool {
        call("open", || begin(|| Ok(OpenStore::at(&store)?))).is_some()
    }

    /// Like `open()`, for a store of your own. The task finishes when `get_data()` and `get_keys()` can
    /// be used. Nodes need not wait for that.
    #[func]
    fn open_store(store: Arg<NsSaveStore>) -> Gd<NsSaveTask> {
        task(|| {
            let store = store.0.ok_or(GameError::NoStore)?;
            begin(|| Ok(OpenStore::Script(NsSaveStore::store(store))))?;
            let game = stores::game()?;
            Ok(NsSaveTask::following(Box::new(move || {
                match game.is_game() {
                    true => (!game.is_opening()).then(|| Ok(Variant::nil())),
                    false => Some(Err(SaveError::NoGame.to_string())),
                }
            })))
        })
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

    /// Whether saved inventories take changes. It is false while this server's lease on its database
    /// has run out, and while no game is open.
    #[func]
    fn has_lease() -> bool {
        call("has_lease", || {
            Ok(stores::game().is_ok_and(|it| it.has_lease()))
        })
        .unwrap_or(false)
    }

    /// Has all that is unsaved written without delay, and does not wait. The task finishes when every
    /// change so far would survive a crash, also those of a game that has just been closed.
    #[func]
    fn flush() -> Gd<NsSaveTask> {
        task(|| {
            let mut promises: Vec<_> = stores::all().iter().map(|it| it.flush_soon()).collect();
            Ok(NsSaveTask::following(Box::new(move || {
                while let Some(promise) = promises.last() {
                    if let Err(error) = promise.take()? {
                        return Some(Err(error.to_string()));
                    }
                    promises.pop();
                }
                Some(Ok(Variant::nil()))
            })))
        })
    }

    /// Mails `quantity` of `item`, or with 0 all of it, to the backpack that is saved under `key`. It
    /// leaves its inventory now, with its contents, and arrives exactly once: when that backpack is
    /// loaded, on any server, and has room. Returns `OK` or a refusal.
    #[func]
    fn send(key: GString, item: Arg<NsItem>, #[opt(default = 0)] quantity: i64) -> i64 {
        let sent = in_game("send", |game| {
            let send = |(from, id)| game.send(&key.to_string(), &from, id, to_part(quantity));
            match item.place().map_err(SaveError::from).and_then(send) {
                Ok(()) => Ok(0),
                Err(SaveError::Refused(refusal)) => Ok(refusal.code()),
                Err(error) => Err(error.into()),
            }
        });
        sent.unwrap_or(Refusal::Invalid.code())
    }

    /// Looks up an item in the database's ledger. The task's `result` has a dictionary for each
    /// line, oldest first, with the keys `time` (Unix time), `server`, `key`, `event` (`made`,
    /// `moved` or `destroyed`), `item`, `units` (under 0 for a loss), `other_key`, `player` and
    /// `action`. `item` is the definition's id. `other_key` is the other side of a move: it starts
    /// with `mail-` for a letter, and is empty for an inventory that is not saved. For a player's
    /// request, `player` is the key of their first saved backpack, and `action` is the request's
    /// name.
    #[func]
    fn find_history(uid: i64) -> Gd<NsSaveTask> {
        task(|| {
            let game = stores::game()?;
            let lines =
                Uid::new(uid).map_or(Promise::of(Ok(Vec::new())), |uid| game.find_history(uid));
            Ok(NsSaveTask::of(lines, |lines| {
                lines
                    .iter()
                    .map(describe)
                    .collect::<Array<_>>()
                    .to_variant()
            }))
        })
    }

    /// Copies every save from one store to another, each named as for `open()`, and waits for that. No
    /// game may be using either. It overwrites nothing, so after a failure it can be run again. Returns
    /// the number of saves that it wrote, or -1.
    #[func]
    fn copy(from: GString, to: GString) -> i64 {
        let copy = || {
            Ok(copy_saves(
                OpenStore::at(&from)?.store(),
                OpenStore::at(&to)?.store(),
            )?)
        };
        call("copy", copy).map_or(-1, |count| count as i64)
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

    /// The keys that have a save and begin with `prefix`, in order. A new inventory that is empty
    /// and has no own data has no save yet.
    #[func]
    fn get_keys(#[opt(default = "")] prefix: GString) -> PackedStringArray {
        let keys = in_game("get_keys", |game| Ok(game.keys(&prefix.to_string())?));
        from_lines(keys.unwrap_or_default())
    }

    /// Removes the save of `key` with the next write. A node that holds the key keeps its contents,
    /// and saves them again if they change. Until then a slot leaves the key out too.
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
    #[error(transparent)]
    Open(#[from] OpenError),
    #[error("the store is null")]
    NoStore,
}

/// The game that is open stays so if `store` fails.
fn begin(store: impl FnOnce() -> Result<OpenStore, GameError>) -> Result<(), GameError> {
    if is_changing() || in_editor() {
        return Err(SaveError::from(Refusal::Busy).into());
    }
    let store = store()?;
    NsSaveGame::close();
    start_driver();
    Ok(stores::open_game(store.into_game())?)
}

fn describe(line: &LedgerLine) -> VarDictionary {
    let LedgerLine {
        time,
        server,
        key,
        event,
        item,
        units,
        other_key,
        player,
        action,
    } = line;
    let mut entry = vdict! { "time" => *time, "units" => *units };
    let texts = [
        ("server", server),
        ("key", key),
        ("event", event),
        ("item", item),
        ("other_key", other_key),
        ("player", player),
        ("action", action),
    ];
    texts
        .iter()
        .for_each(|(name, text)| entry.set(*name, &from_text(text)));
    entry
}

/// A failure of `body` becomes that of a task.
fn task(body: impl FnOnce() -> Result<Gd<NsSaveTask>, GameError>) -> Gd<NsSaveTask> {
    match threads::require_main("NsSaveGame").then(body) {
        Some(Ok(task)) => task,
        Some(Err(error)) => NsSaveTask::following(Box::new(move || Some(Err(error.to_string())))),
        None => NsSaveTask::refused(),
    }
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
