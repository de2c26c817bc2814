//! Where the paths of one game begin.

use std::cell::RefCell;

use godot::classes::{MultiplayerApi, SceneMultiplayer};
use godot::prelude::*;
use ns_backpack_core::Address;

use crate::convert::NodeRef;

/// The branch of the tree that one `MultiplayerAPI` serves, and its `root_path` in that branch.
pub(super) struct GameRoot {
    branch: NodeRef,
    /// As it was last read.
    root_path: RefCell<NodePath>,
    /// The way from the branch down to `root_path`, if that is further down.
    descent: RefCell<Option<String>>,
}

impl GameRoot {
    pub fn new(branch: &Gd<Node>, api: &Gd<MultiplayerApi>) -> Self {
        let root = Self {
            branch: NodeRef::new(Some(branch)),
            root_path: RefCell::default(),
            descent: RefCell::default(),
        };
        root.follow(api);
        root
    }

    pub fn branch(&self) -> Option<Gd<Node>> {
        self.branch.get()
    }

    pub fn path(&self) -> NodePath {
        self.root_path.borrow().clone()
    }

    /// Reads `root_path`, whose changes nothing signals. Tells whether addresses have changed.
    pub fn follow(&self, api: &Gd<MultiplayerApi>) -> bool {
        let Ok(api) = api.clone().try_cast::<SceneMultiplayer>() else {
            return false;
        };
        let root_path = api.get_root_path();
        if root_path == *self.root_path.borrow() {
            return false;
        }
        let Some(branch) = self.branch().filter(|it| it.is_inside_tree()) else {
            return false;
        };
        let descent = below(&root_path.to_string(), &branch.get_path().to_string()).map(Into::into);
        self.root_path.replace(root_path);
        self.descent.replace(descent) != *self.descent.borrow()
    }

    pub fn is_branch(&self) -> bool {
        self.descent.borrow().is_none()
    }

    /// `None` while `root_path` names no node, as between two levels.
    pub fn node(&self) -> Option<Gd<Node>> {
        let branch = self.branch()?;
        match &*self.descent.borrow() {
            Some(descent) => branch.get_node_or_null(descent),
            None => Some(branch),
        }
    }

    /// A node's address, and whether it is outside the root. Such a node, an autoload for example,
    /// goes by its path in the branch, which is the same in every level.
    pub fn address_of(&self, node: &Gd<Node>) -> Option<(Address, bool)> {
        let path = self.branch()?.get_path_to(node).to_string();
        Some(match self.descent.borrow().as_deref() {
            None => (Address::of(&path), false),
            Some(descent) if descent == path => (Address::of("."), false),
            Some(descent) => match below(&path, descent) {
                Some(inner) => (Address::of(inner), false),
                None => (Address::of(&format!("/{path}")), true),
            },
        })
    }
}

/// The rest of `path`, if it leads through `ancestor`.
fn below<'a>(path: &'a str, ancestor: &str) -> Option<&'a str> {
    path.strip_prefix(ancestor)?.strip_prefix('/')
}
