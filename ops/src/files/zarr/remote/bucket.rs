//! An array in an S3 bucket.
//!
//! S3 has no locks. To change a part of a file, a writer reads the file and stores the new contents
//! on the condition that the file has not changed since. If that condition fails, the writer starts
//! again.

use super::client::Refusal;
use super::objects::Objects;
use super::runtime::wait;
use crate::zarr::error::{Error, io, unsupported};
use crate::zarr::file::File;
use crate::zarr::store::{
    CHUNKS, Change, Edge, Key, Lookup, Store, Writer, is_chunk_name, split_last,
};
use alloc::{format, string::String, sync::Arc, vec::Vec};
use core::{hash::BuildHasher, time::Duration};
use futures_util::{StreamExt, TryStreamExt, future::join};
use object_store::{
    ObjectStoreExt, PutMode, UpdateVersion, aws::AwsCredentialProvider, path::Path,
};
use std::sync::{Mutex, PoisonError};
use std::{hash::RandomState, thread};
use zarrs::storage::{Bytes, StoreKey};

/// A writer gives up once the server has refused this many conditional writes in a row although the
/// file had not changed.
const MOST_UNEXPLAINED_REFUSALS: u32 = 16;

pub(super) struct Bucket {
    objects: Objects,
    /// Provides the credentials of the cloud machine's IAM role. It is set only if requests are
    /// signed and the user gave no access keys.
    role: Option<AwsCredentialProvider>,
    /// Whether the server obeys the conditions of a write, once that is known.
    obeys_conditions: Mutex<Option<bool>>,
}

/// How a conditional write has ended.
#[derive(PartialEq)]
enum Outcome {
    Stored,
    ConditionFailed,
    ConditionUnknown,
}

impl Bucket {
    pub(super) fn new(objects: Objects, role: Option<AwsCredentialProvider>) -> Self {
        Self {
            objects,
            role,
            obeys_conditions: Mutex::new(None),
        }
    }

    fn at(&self, prefix: &str) -> Result<Arc<dyn Store>, Error> {
        let mut objects = self.objects.clone();
        objects.prefix = Path::parse(prefix).map_err(unsupported)?;
        Ok(Arc::new(Self::new(objects, self.role.clone())))
    }

    /// Fetches the role's credentials before the first request, so that if there are none, the
    /// error can tell the user what to do. object_store caches them, so the request does not fetch
    /// them again.
    fn check_role(&self) -> Result<(), Error> {
        let Some(role) = &self.role else {
            return Ok(());
        };
        let keys = wait(self.objects.runtime, role.get_credential());
        keys.map(drop).map_err(|error| {
            io(format_args!(
                "found no keys. For a public bucket, set `AWS_SKIP_SIGNATURE=true`. Otherwise set \
                 `AWS_ACCESS_KEY_ID` and `AWS_SECRET_ACCESS_KEY`: `~/.aws` is not read, but \
                 `aws configure export-credentials --format env` prints its keys. Asking the cloud \
                 machine for its role gave: {error}"
            ))
        })
    }

    async fn put_if(&self, key: Key<'_>, bytes: Bytes, mode: PutMode) -> Result<Outcome, Error> {
        use object_store::Error::{AlreadyExists, NotImplemented, Precondition};
        let Objects { store, .. } = &self.objects;
        let path = self.objects.path(key.name);
        match store.put_opts(&path, bytes.into(), mode.into()).await {
            Ok(_) => Ok(Outcome::Stored),
            Err(AlreadyExists { .. } | Precondition { .. }) => Ok(Outcome::ConditionFailed),
            Err(NotImplemented { .. }) => Ok(Outcome::ConditionUnknown),
            Err(error) => match Refusal::behind(&error) {
                Some(Refusal::NotImplemented) => Ok(Outcome::ConditionUnknown),
                _ => Err(self.objects.error(&error)),
            },
        }
    }

    /// Fails unless the server obeys both kinds of conditional write: "only if unchanged" and "only
    /// if missing". Some servers accept a condition and write regardless. So the first call tests
    /// the server by writing the array's metadata back unchanged, once under each condition, both
    /// of which are false. A server that obeys them refuses both writes, and any other just stores
    /// the same bytes again.
    fn check_conditions(&self, key: Key) -> Result<(), Error> {
        let mut known = (self.obeys_conditions.lock()).unwrap_or_else(PoisonError::into_inner);
        if known.is_none() {
            let document = key.sibling(key.document);
            let bytes = self
                .get(document)?
                .ok_or_else(|| io("the array is gone: its metadata was moved or deleted"))?;
            let other_version = if_unchanged("\"00000000000000000000000000000000\"".into());
            let both = join(
                self.put_if(document, bytes.clone(), other_version),
                self.put_if(document, bytes, PutMode::Create),
            );
            let (update, create) = wait(self.objects.runtime, both);
            *known = Some(
                [update?, create?]
                    .iter()
                    .all(|outcome| *outcome == Outcome::ConditionFailed),
            );
        }
        known
            .filter(|&obeys| obeys)
            .map(drop)
            .ok_or_else(no_conditions)
    }
}

fn if_unchanged(tag: String) -> PutMode {
    PutMode::Update(UpdateVersion {
        e_tag: Some(tag),
        version: None,
    })
}

fn no_conditions() -> Error {
    unsupported(
        "this server has no conditional writes, so a write to a part of a chunk or a shard could \
         undo another writer's changes: write whole ones",
    )
}

/// Sleeps for a random time that grows with the number of `tries`, so that competing writers stop
/// retrying at the same moment.
fn back_off(tries: u32) {
    let longest_micros = 4000 << tries.min(7);
    let random = RandomState::new().hash_one(tries);
    thread::sleep(Duration::from_micros(random % longest_micros));
}

impl Store for Bucket {
    fn get(&self, key: Key) -> Result<Option<Bytes>, Error> {
        self.objects.get(key)
    }

    fn open(&self, key: Key, first_read: Edge) -> Result<Option<File>, Error> {
        self.objects.open(key, first_read)
    }

    fn look_up(&self, key: Key) -> Result<Lookup, Error> {
        self.check_role()?;
        self.objects.look_up(key)
    }

    fn is_remote(&self) -> bool {
        true
    }

    fn child(&self, name: &str) -> Result<Arc<dyn Store>, Error> {
        self.at(&format!("{}/{name}", self.objects.prefix))
    }

    fn parent(&self) -> Option<(Arc<dyn Store>, String)> {
        let (rest, name) = split_last(self.objects.prefix.as_ref())?;
        Some((self.at(rest).ok()?, name.into()))
    }

    fn folders(&self) -> Result<Option<Vec<String>>, Error> {
        let Objects {
            store,
            runtime,
            prefix,
            ..
        } = &self.objects;
        match wait(runtime, store.list_with_delimiter(Some(prefix))) {
            Ok(list) => {
                let names = list.common_prefixes.iter().filter_map(Path::filename);
                Ok(Some(names.map(String::from).collect()))
            }
            // Many public buckets may be read but not listed.
            Err(error) if matches!(Refusal::behind(&error), Some(Refusal::Forbidden(_))) => {
                Ok(None)
            }
            Err(error) => Err(self.objects.error(&error)),
        }
    }

    fn writer(&self) -> Option<&dyn Writer> {
        Some(self)
    }
}

impl Writer for Bucket {
    fn create(&self, document: Key, bytes: Bytes) -> Result<bool, Error> {
        let if_missing = self.put_if(document, bytes.clone(), PutMode::Create);
        match wait(self.objects.runtime, if_missing)? {
            // This server has no conditional writes, so write unconditionally. The caller has just
            // checked that nothing is here, and no stronger guarantee is possible.
            Outcome::ConditionUnknown => self.put(document, Some(bytes)).map(|()| true),
            outcome => Ok(outcome == Outcome::Stored),
        }
    }

    fn has_chunks(&self, is_v2: bool, _: &dyn Fn() -> Vec<StoreKey>) -> Result<bool, Error> {
        self.check_role()?;
        let Objects {
            store,
            runtime,
            prefix,
            ..
        } = &self.objects;
        if is_v2 {
            // The start of the listing is enough. It is sorted, the names of chunks start with a
            // digit, and only the few metadata files, which start with a dot, come before those.
            let first = wait(
                runtime,
                store.list(Some(prefix)).take(64).try_collect::<Vec<_>>(),
            );
            let first = first.map_err(|error| self.objects.error(&error))?;
            let mut names = first
                .iter()
                .filter_map(|file| file.location.prefix_match(prefix)?.next());
            return Ok(names.any(|name| is_chunk_name(name.as_ref(), is_v2)));
        }
        let folder = self.objects.path(CHUNKS);
        let first = wait(runtime, store.list(Some(&folder)).next()).transpose();
        let has_folder = first.map_err(|error| self.objects.error(&error))?.is_some();
        Ok(has_folder || self.contains(Key::of_document(CHUNKS, 0))?)
    }

    fn put(&self, key: Key, bytes: Option<Bytes>) -> Result<(), Error> {
        let Objects { store, runtime, .. } = &self.objects;
        let path = self.objects.path(key.name);
        match bytes {
            Some(bytes) => wait(runtime, store.put(&path, bytes.into())).map(drop),
            None => match wait(runtime, store.delete(&path)) {
                Err(object_store::Error::NotFound { .. }) => Ok(()),
                result => result,
            },
        }
        .map_err(|error| self.objects.error(&error))
    }

    fn update(&self, key: Key, change: Change) -> Result<(), Error> {
        self.check_conditions(key)?;
        let (mut tries, mut unexplained, mut refused) = (0_u32, 0, None);
        loop {
            let (mode, old) = match self.objects.fetch(key)? {
                None => (PutMode::Create, None),
                Some(old) => {
                    let tag = old.meta.e_tag.ok_or_else(no_conditions)?;
                    (if_unchanged(tag), Some(old.bytes))
                }
            };
            // If the file has changed since the last refusal, another writer has made progress, and
            // this one may keep trying. Only refusals with no such change count towards the limit.
            let is_same = refused.as_ref() == Some(&mode);
            unexplained = if is_same { unexplained + 1 } else { 0 };
            if unexplained == MOST_UNEXPLAINED_REFUSALS {
                return Err(no_conditions());
            }
            let Some(new) = change(old)? else {
                return Ok(());
            };
            match wait(self.objects.runtime, self.put_if(key, new, mode.clone()))? {
                Outcome::Stored => return Ok(()),
                Outcome::ConditionUnknown => return Err(no_conditions()),
                Outcome::ConditionFailed => back_off(tries),
            }
            (tries, refused) = (tries.saturating_add(1), Some(mode));
        }
    }

    /// object_store has no conditional delete, so removing a file could discard another writer's
    /// changes.
    fn can_remove_in_update(&self) -> bool {
        false
    }
}
