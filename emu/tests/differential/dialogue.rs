//! Random programs that ask for input, with what is typed for them and then at the prompt.

use crate::bench::TYPED;
use crate::expression::Writer;

const ASKING: &[&str] = &[
    "INPUT {|\"NAME\";|\"\";}{V}{|,{V}|,{V},{V}}",
    "LINE INPUT {|\"LINE\";}{A$|T$(1)}",
    "INPUT I,P(I AND 7)",
    "PRINT {T};:INPUT {V}",
    "{PRINT A;A$|GOSUB 910}",
];
const COMMANDS: &[&str] = &[
    "{CONT|CONT|RUN 900|GOTO 900|RETURN|NEXT|LIST 900|LIST 950-|NEW|CLEAR}",
    "{?|PRINT }{V};{V}",
    "A={N}:?A",
    "{905|900} {?{N}|REM}",
    "FOR I=1 TO 2:?I;:NEXT",
    "{INPUT A|READ A:?A|?FNA(2)}",
];
const ITEMS: &str =
    "{{L}|{L}|{L}|{L}|-{L}| {L} |{W}|{W}|\"{W}\"|\"{W}| \"{W}\" |\"{W}\"X|1E|1 2|+|.|}";

impl Writer {
    fn shaped(&self, shape: &str) -> String {
        self.expand(shape, |name| {
            Some(match name {
                "V" if self.one_in(2) => self.text_variable(),
                "V" => self.variable(),
                "N" => self.number(0),
                "T" => self.text(0),
                "L" => self.literal(),
                "W" => self.words(),
                _ => return None,
            })
        })
    }

    /// A listing that ends in the remarks that are typed.
    pub fn dialogue(&self) -> String {
        let one_of = |shapes: &[&str]| self.shaped(shapes[self.below(shapes.len())]);
        let count = self.within(1..=3);
        let mut listing = self.listing((0..count).map(|_| one_of(ASKING)).collect());
        // Answers that are left over go here, and not to the prompt.
        listing += "890 LINE INPUT Z$:IF Z$<>\"GO\" THEN 890 ELSE STOP\n";
        let answers = (0..=count).map(|_| self.list(1..=3, ",", || self.shaped(ITEMS)));
        let typed = answers.chain(["GO".into()]).chain((0..3).map(|_| one_of(COMMANDS)));
        for (text, number) in typed.zip(1000..) {
            listing += &format!("{number} {TYPED}{text}\n");
        }
        listing
    }
}
