//! Every variant of the shader translates for Metal and DirectX. This needs no device.

#[path = "../../../ops/src/gpu/shader/source.rs"]
mod source;

use naga::back::{hlsl, msl};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use rankwise::DynRank;
use source::{Format, Route, Variant};

/// Calls `translate` with each shader, which must be valid on a device with no optional features.
/// The rank sets only the length of one array, so the lowest and the highest stand for all.
fn each_shader(translate: impl Fn(&naga::Module, &ModuleInfo) -> Result<(), String>) {
    for (bytes, converts) in [(1, false), (2, false), (4, false), (2, true), (4, true)] {
        let format = Format { bytes, converts };
        let runs = format.has_runs().then_some(Route::Runs);
        for route in [Route::Gathered, Route::Staged].into_iter().chain(runs) {
            for rank in [0, DynRank::MAX] {
                let variant = Variant { rank, format };
                let text = source::source(variant, route);
                let module = naga::front::wgsl::parse_str(&text).unwrap();
                let mut validator = Validator::new(ValidationFlags::all(), Capabilities::empty());
                let info = validator.validate(&module).unwrap();
                assert_eq!(translate(&module, &info), Ok(()), "{variant:?}, {route:?}");
            }
        }
    }
}

/// Checks that there is one entry point, and that it was translated.
fn check_entry_point(names: &[Result<String, impl std::fmt::Debug>]) -> Result<(), String> {
    match names {
        [Ok(_)] => Ok(()),
        _ => Err(format!("{names:?}")),
    }
}

#[test]
fn for_metal() {
    let options = msl::Options {
        lang_version: (2, 0),
        ..Default::default()
    };
    each_shader(|module, info| {
        let written = msl::write_string(module, info, &options, &Default::default());
        check_entry_point(
            &written
                .map_err(|error| error.to_string())?
                .1
                .entry_point_names,
        )
    });
}

#[test]
fn for_directx() {
    let (options, pipeline) = Default::default();
    each_shader(|module, info| {
        let written =
            hlsl::Writer::new(String::new(), &options, &pipeline).write(module, info, None);
        check_entry_point(
            &written
                .map_err(|error| error.to_string())?
                .entry_point_names,
        )
    });
}
