//! Characters of a listing that the machine lacks.
//!
//! One that cannot change what the statements are is replaced, with a warning. Any other is refused.

use std::ops::Range;

/// Such a character, and the place in its line of the code that stands in for it.
pub(super) struct Foreign {
    pub character: char,
    pub at: usize,
}

impl Foreign {
    pub fn stand_in(&self) -> u8 {
        match self.character {
            // Printed listings slash their zeros, and scanners and typists keep that.
            'Ø' | '∅' => b'0',
            '‘' | '’' | '“' | '”' | '„' => b'\'',
            '‐'..='—' | '−' => b'-',
            _ => b'?',
        }
    }

    pub fn warning(&self) -> String {
        let stand_in = char::from(self.stand_in());
        format!("{}, and reads it as {stand_in}; replace it if that is wrong", self.lack())
    }

    fn lack(&self) -> String {
        format!(
            "the machine has no character {} (U+{:04X})",
            self.character,
            u32::from(self.character)
        )
    }

    /// Refuses a line with one that could be part of a statement, or be meant to end a string.
    pub fn check(all: &[Self], line: &[u8], literals: &[Range<usize>]) -> Result<(), String> {
        let mut quotation = false;
        for foreign in all {
            let literal = literals.iter().find(|literal| literal.contains(&foreign.at));
            let quotes = |text: &[u8]| text.iter().filter(|&&code| code == b'"').count();
            let in_closed_string = literal.is_some_and(|literal| {
                quotes(&line[literal.start..foreign.at]) % 2 == 1
                    && quotes(&line[foreign.at..literal.end]) > 0
            });
            match foreign.character {
                '“' | '„' if in_closed_string => quotation = true,
                '”' if in_closed_string && quotation => quotation = false,
                '‘' | '’' if literal.is_some() => {}
                quote @ ('“' | '”' | '„' | '‘' | '’') => {
                    return Err(format!(
                        "{quote} is a curly quote, as web pages and word processors make; type a straight one"
                    ));
                }
                _ if literal.is_some() || foreign.stand_in() == b'0' => {}
                _ => return Err(format!("{}; replace it", foreign.lack())),
            }
        }
        Ok(())
    }
}
