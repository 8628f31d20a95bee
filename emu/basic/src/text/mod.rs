//! Program text: characters, reserved words, tokenising and listing.

mod charset;
mod claims;
mod crunch;
mod foreign;
mod keywords;
pub(crate) mod list;
mod listing;
pub(crate) mod tokens;

pub use listing::{Listing, ListingError, ProgramLine};
