//! The rules of NsBackpack.
