//! Zarr arrays, beside tensors, zarr-python and real servers. `.ci/zarr` runs these tests, with the
//! Python and the S3 server that they need.

#![allow(clippy::type_complexity, reason = "the tests spell out shapes")]

mod arguments;
mod codecs;
mod damage;
mod datasets;
mod folder;
mod groups;
mod http;
mod metadata;
mod python;
mod released;
mod s3;
mod s3_mock;
mod secrets;
mod server;
mod sharing;
mod slices;
mod support;
mod system;
mod touched;
mod volume;
