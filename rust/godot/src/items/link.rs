//! One definition as another names it.

use godot::prelude::*;
use ns_backpack_core::{Catalog, DefinitionLink};

use super::catalog::ProjectCatalog;
use super::{ItemDefinition, compiled};
use crate::convert::to_name;

/// The link neither compiles its target nor keeps it alive, so definitions may name each other or
/// themselves. The fragment or filter that names the target is what keeps it.
pub(super) fn link_to(target: &Gd<ItemDefinition>) -> DefinitionLink {
    let (id, instance) = (
        to_name(&target.bind().get_resolved_id()),
        target.instance_id(),
    );
    DefinitionLink::new(
        id.clone(),
        identity_of(instance),
        move || match Gd::try_from_instance_id(instance) {
            Ok(target) => compiled(&target),
            Err(_) => ProjectCatalog.find(&id),
        },
    )
}

/// Tells apart definitions that have no id.
pub(super) fn identity_of(instance: InstanceId) -> u64 {
    instance.to_i64() as u64
}
