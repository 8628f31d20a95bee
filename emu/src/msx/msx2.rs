//! Tells a program that needs an MSX2.

use retick_basic::{Dialect, Listing};

/// What to add to the news that a program has called this address, which the kernel lacks.
pub(crate) fn remark_on_call(address: u16) -> &'static str {
    // From SUBROM to the turbo R's PCMREC.
    let later = (0x015C..=0x0189).contains(&address);
    if later {
        ". But only an MSX2 or later has that entry, and retick emulates the MSX1"
    } else {
        ""
    }
}

/// A statement that only an MSX2 has.
pub(super) struct Sign {
    /// Which, and where.
    pub what: String,
    /// Whether the program comes to it before any choice or jump.
    pub certain: bool,
}

/// The first in a program that neither tests the machine nor traps errors.
pub(super) fn sign(listing: &Listing) -> Option<Sign> {
    let (mut found, mut certain) = (None, true);
    for line in &listing.lines {
        let listed = String::from_utf8_lossy(&Dialect::Msx.list(line)).replace(' ', "");
        let unquoted: String = listed.split('"').step_by(2).collect();
        let code = unquoted.split('\'').next()?.split("REM").next()?;
        if ["ONERROR", "PEEK(45)", "PEEK(&H2D)"].iter().any(|test| code.contains(test)) {
            return None;
        }
        for statement in code.split(':').take_while(|statement| !statement.starts_with("IF")) {
            if let Some(word) = later_statement(statement) {
                found.get_or_insert(Sign {
                    what: format!("line {} has {word}", line.number),
                    certain,
                });
            }
            certain &= !leaves(statement);
        }
        certain &= !leaves(code);
    }
    found
}

fn leaves(code: &str) -> bool {
    ["GOTO", "GOSUB", "THEN", "RUN", "LOAD", "END", "STOP"].iter().any(|word| code.contains(word))
}

/// Its name, if a statement with no spaces is one that the MSX2 added.
fn later_statement(statement: &str) -> Option<String> {
    let numbered =
        [("SCREEN", 4..=12), ("WIDTH", 41..=80)].into_iter().find_map(|(word, range)| {
            let number: u8 = statement.strip_prefix(word)?.split(',').next()?.parse().ok()?;
            range.contains(&number).then(|| format!("{word} {number}"))
        });
    let words = ["COLOR=", "COLOR SPRITE", "SET PAGE", "SET SCROLL", "COPY("];
    let word = || words.into_iter().find(|word| statement.starts_with(&word.replace(' ', "")));
    numbered.or_else(|| word().map(String::from))
}
