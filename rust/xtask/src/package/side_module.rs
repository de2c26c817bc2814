//! Reads a library for the web, which Emscripten calls a side module.

use wasmparser::{Parser, Payload, TypeRef};

#[derive(Default)]
pub struct SideModule {
    /// It loads only into an engine that agrees on this.
    pub has_threads: bool,
    pub has_symbols: bool,
}

impl SideModule {
    /// `None` for WebAssembly that cannot be loaded as a library.
    pub fn read(bytes: &[u8]) -> wasmparser::Result<Option<Self>> {
        let (mut module, mut is_library) = (Self::default(), false);
        for payload in Parser::new(0).parse_all(bytes) {
            match payload? {
                Payload::CustomSection(section) => {
                    is_library |= section.name() == "dylink.0";
                    module.has_symbols |= section.name() == "name";
                }
                Payload::ImportSection(imports) => {
                    for import in imports {
                        module.has_threads |=
                            matches!(import?.ty, TypeRef::Memory(it) if it.shared);
                    }
                }
                _ => {}
            }
        }
        Ok(is_library.then_some(module))
    }
}
