//! Arrays on web servers and in S3, through object_store.

mod bucket;
mod client;
mod objects;
mod runtime;
mod settings;
mod web;

pub(super) use settings::{s3, s3_with};
pub(super) use web::web;
