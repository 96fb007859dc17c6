//! Removes passwords and signed queries from a URL before it appears in a message.

use alloc::{format, string::String};

/// Returns `text` without its user, password, query and fragment, if it is a URL. This does not use
/// a URL parser, because messages also show malformed URLs, and those may hold a password too.
pub(super) fn without_secrets(text: &str) -> String {
    let Some((scheme, mut rest)) = text.split_once("://") else {
        return text.into();
    };
    let authority = &rest[..rest.find(['/', '?', '#']).unwrap_or(rest.len())];
    let host = authority.rsplit('@').next().unwrap_or_default();
    let is_port = |port: &str| port.parse::<u16>().is_ok() || port.ends_with(']');
    let is_s3 = scheme == "s3";
    rest = match host.rsplit_once(':') {
        // What follows this colon is not a port. So it is the start of a password, which was cut
        // short above because it holds a `/`, a `?` or a `#`.
        Some((_, port)) if is_s3 || !is_port(port) => {
            rest.rsplit_once('@').map_or(rest, |(_, after)| after)
        }
        _ => &rest[authority.len() - host.len()..],
    };
    // A name in S3 may hold `?` and `#`, so there only `?name=value` counts as a query.
    let end = if is_s3 {
        rest.find('?').filter(|&start| rest[start..].contains('='))
    } else {
        rest.find(['?', '#'])
    };
    format!("{scheme}://{}", &rest[..end.unwrap_or(rest.len())])
}
