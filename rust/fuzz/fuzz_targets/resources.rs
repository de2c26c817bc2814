#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| ns_backpack_fuzz::tables::read_resource(input));
