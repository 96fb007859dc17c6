//! Zarr arrays, beside tensors, zarr-python and real servers. `.ci/zarr` runs these tests, with the
//! Python and the S3 server that they need.

#![allow(clippy::type_complexity, reason = "the tests spell out shapes")]

mod arguments;
mod damage;
mod http;
mod python;
mod s3;
mod slices;
mod support;
mod touched;
mod volume;
