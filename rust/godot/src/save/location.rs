//! What the text of a store stands for: memory, a folder or a database.

use std::rc::Rc;

use godot::prelude::*;
use ns_backpack_core::{
    CustomStore, FolderStore, MemoryStore, SaveError, Saves, SharedStore, Store,
};

use super::stores;
use crate::items::catalog::ProjectCatalog;

/// None of them repeats the text, since an address may hold a password.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error(transparent)]
    Folder(#[from] SaveError),
    #[error(
        "there is no kind of store called {0:.20}://. Give a folder, postgres://…, or \"\" for memory"
    )]
    UnknownStore(String),
    #[error("a database is named as postgres://user@host:port/database")]
    NoAddress,
    #[error("cannot open the database: {0}")]
    Database(String),
}

pub enum OpenStore {
    Memory(MemoryStore),
    Folder(FolderStore),
    #[cfg_attr(
        any(target_family = "wasm", target_os = "android", target_os = "ios"),
        allow(dead_code)
    )]
    Database(SharedStore),
    Script(CustomStore),
}

impl OpenStore {
    /// It waits for a database. A folder is made if it is missing, and must be writable.
    pub fn at(text: &GString) -> Result<Self, OpenError> {
        let address = text.to_string();
        match address.split_once("://").map(|(scheme, _)| scheme) {
            None if address.is_empty() => Ok(Self::Memory(MemoryStore::default())),
            None if has_credentials(&address) => Err(OpenError::NoAddress),
            None | Some("res" | "user") => {
                let store = stores::folder_store(text);
                store.check_writable()?;
                Ok(Self::Folder(store))
            }
            Some("postgres" | "postgresql") => Self::database(&address),
            Some(scheme) => Err(OpenError::UnknownStore(scheme.to_owned())),
        }
    }

    #[cfg(not(any(target_family = "wasm", target_os = "android", target_os = "ios")))]
    fn database(address: &str) -> Result<Self, OpenError> {
        let store = ns_backpack_postgres::open(address);
        store
            .map(Self::Database)
            .map_err(|error| OpenError::Database(error.to_string()))
    }

    #[cfg(any(target_family = "wasm", target_os = "android", target_os = "ios"))]
    fn database(_: &str) -> Result<Self, OpenError> {
        Err(OpenError::Database(
            "the library for the web and phones has no PostgreSQL client".into(),
        ))
    }

    pub fn store(&self) -> &dyn Store {
        match self {
            Self::Memory(store) => store,
            Self::Folder(store) => store,
            Self::Database(store) => store,
            Self::Script(store) => store,
        }
    }

    pub fn into_game(self) -> Rc<Saves> {
        let catalog = Rc::new(ProjectCatalog);
        match self {
            Self::Memory(store) => Saves::open(store, catalog),
            Self::Folder(store) => Saves::open(store, catalog),
            Self::Database(store) => Saves::open(store, catalog),
            Self::Script(store) => Saves::open(store, catalog),
        }
    }
}

/// Whether it is a database's address without a scheme, which must not become a folder's name.
fn has_credentials(text: &str) -> bool {
    let start = text.split(['/', '\\']).next().unwrap_or_default();
    text.contains("password=") || (start.contains('@') && start.contains(':'))
}
