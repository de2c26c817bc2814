use super::prelude::*;

backpack_node! {
    /// An inventory of numbered slots, in which every item takes one.
    ///
    /// It replicates by itself: the server changes it, and every client that has a node at the same
    /// path gets a copy. Its calls see only the numbered slots, and `inventory` has the rest. Null
    /// items, quantities under 1 and bad indices change nothing. All calls work outside the tree too.
    NsBackpack, slots: Slots::HOTBAR,
    exports {}
    accessors {}
}

slot_calls!(NsBackpack);
