//! A small seeded source of choices, the same on every host.

use std::cell::Cell;
use std::ops::RangeInclusive;

/// SplitMix64. It is shared by reference so that several choices fit in one `format!`.
pub struct Random(Cell<u64>);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Cell::new(seed))
    }

    pub fn below(&self, bound: usize) -> usize {
        self.0.set(self.0.get().wrapping_add(0x9E37_79B9_7F4A_7C15));
        let mixed = (self.0.get() ^ self.0.get() >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ mixed >> 31) % bound as u64) as usize
    }

    pub fn within(&self, range: RangeInclusive<i32>) -> i32 {
        range.start() + self.below((range.end() - range.start() + 1) as usize) as i32
    }

    pub fn one_in(&self, count: usize) -> bool {
        self.below(count) == 0
    }

    /// One of the parts of `choices` between bars.
    pub fn pick<'a>(&self, choices: &'a str) -> &'a str {
        let choices: Vec<_> = choices.split('|').collect();
        choices[self.below(choices.len())]
    }

    /// Several results of `part`, joined.
    pub fn list(
        &self,
        count: RangeInclusive<i32>,
        glue: &str,
        part: impl FnMut() -> String,
    ) -> String {
        std::iter::repeat_with(part)
            .take(self.within(count) as usize)
            .collect::<Vec<_>>()
            .join(glue)
    }

    /// Fills in a shape's placeholders, innermost first. `{a|b}` is one of its choices, `{3..9}` a
    /// whole number, and anything else what `named` makes of it.
    pub fn expand(&self, shape: &str, named: impl Fn(&str) -> Option<String>) -> String {
        let mut text = shape.to_owned();
        while let Some(open) = text.rfind('{') {
            let close = open + text[open..].find('}').unwrap();
            let inside = &text[open + 1..close];
            let range =
                inside.split_once("..").and_then(|(a, b)| Some(a.parse().ok()?..=b.parse().ok()?));
            let choice = named(inside).unwrap_or_else(|| match range {
                Some(range) => self.within(range).to_string(),
                None => self.pick(inside).into(),
            });
            text.replace_range(open..=close, &choice);
        }
        text
    }
}
