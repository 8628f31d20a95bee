//! Random small programs. Jumps lead forwards and loops are short, so nearly all of them end.

use crate::expression::Writer;

/// The lines that hold the body of a program.
const BODY: std::ops::Range<i32> = 100..900;

impl Writer {
    fn print(&self) -> String {
        let item = || match self.below(12) {
            0..=5 => self.number(3),
            6..=8 => self.text(3),
            9 => format!("TAB({})", self.small(0..=45)),
            10 if self.msx => format!("SPC({})", self.small(0..=45)),
            _ => self.either("POS(0)|", "CSRLIN").into(),
        };
        let items = self.list(0..=3, "", || match item() {
            // The MSX can lose its place at a number straight after FN or STRING$.
            item if self.msx && (item.contains("FN") || item.contains("STRING$")) => item + ";",
            item => item + self.pick(";|;|;|;|,|,|;;| "),
        });
        format!("{} {items}{}", self.pick("PRINT|PRINT|?"), item())
    }

    fn print_using(&self) -> String {
        let (mut format, mut values) = (String::new(), Vec::new());
        for _ in 0..self.within(1..=3) {
            format += self.pick("|||A|X=| |+|-|.|*|_|%");
            if self.one_in(5) {
                format += self.pick(if self.msx { "!|&|\\\\|\\  \\" } else { "!|%%|%  %" });
                values.push(self.text(1));
            } else {
                format += &self.field();
                values.push(self.pick("|-").to_owned() + &self.number(self.below(2) as u32));
            }
            format += self.pick(" | | |]|");
        }
        if self.one_in(4) {
            values.extend(values.clone().into_iter().take(self.below(3) + 1));
        } else if self.one_in(8) {
            values.truncate(1);
        }
        format!("PRINT USING\"{format}\";{}{}", values.join(self.pick(",|;")), self.pick("|||;|,"))
    }

    fn datum(&self) -> String {
        match self.below(16) {
            0 => self.words().replace([':', '\''], ""),
            1 => format!("\"{}\"", self.words()),
            2 => self.pick("| 1 | 1 2|1E|+|.").into(),
            _ => self.pick("||-| ").to_owned() + &self.literal(),
        }
    }

    fn any_variable(&self) -> String {
        if self.one_in(3) { self.text_variable() } else { self.variable() }
    }

    /// A statement that goes on to the next.
    fn simple(&self) -> String {
        match self.below(40) {
            0..=11 => self.print(),
            12..=15 => self.print_using(),
            16..=23 => format!("{}{}={}", self.pick("|||LET "), self.variable(), self.number(3)),
            24..=28 => format!("{}={}", self.text_variable(), self.text(3)),
            29 => {
                // With a length of 0 the Dragon copies 256 bytes, and so the start of its ROM.
                let length =
                    if self.msx { self.small(0..=4) } else { self.pick("1|2|4|256").into() };
                let length = if self.one_in(2) { format!(",{length}") } else { String::new() };
                format!(
                    "MID$({},{}{length})={}",
                    self.pick("A$|B$"),
                    self.small(1..=3),
                    self.text(1)
                )
            }
            30 | 31 => format!("READ {}", self.list(1..=2, ",", || self.any_variable())),
            32 => self.either("RESTORE", "RESTORE 960|RESTORE 950").into(),
            33 => format!("GOSUB {}", self.pick("910|920|930")),
            34 => format!("ON {} GOSUB 910,920,930", self.small(0..=4)),
            35 if self.msx => format!("LOCATE {},{}", self.small(0..=40), self.small(0..=12)),
            35 => format!("PRINT@{},{};", self.small(0..=400), self.number(0)),
            36 if self.msx => {
                format!("SWAP {}", self.pick("A,B|A$,B$|A%,B%|P(1),P(2)|A$,T$(1)|A,A%|A,ZZ"))
            }
            37 if self.msx => self
                .pick("PRINT FRE(\"\")|ERASE P|ERASE M,T$|PRINT ERR;ERL|ERROR 5|ERROR 200")
                .into(),
            38 if self.one_in(3) => {
                format!(
                    "DIM {}({})",
                    self.pick("P|Q|T$|Z|Y|Y$"),
                    self.list(1..=2, ",", || self.small(0..=12))
                )
            }
            _ => format!("PRINT {}", self.any_variable()),
        }
    }

    fn for_loop(&self, counter: &str, depth: u32) -> String {
        let name = format!("{counter}{}", self.either("", "%|!|#"));
        let (first, span) = (self.within(-3..=5), self.within(-1..=3));
        let range = match self.below(5) {
            0 => format!("{first} TO {} STEP {}", first - span, self.pick("-1|-2|-1.5|1")),
            1 if !name.ends_with('%') => {
                format!(".{span:02} TO 1 STEP {}", self.pick(".3|.25|1/3|.2")).replace('-', "")
            }
            2 => format!("{first}.5 TO {} STEP 1.5", first + span),
            _ => format!("{first} TO {}", first + span),
        };
        let body =
            if depth > 0 && self.one_in(4) { self.for_loop("J", depth - 1) } else { self.simple() };
        let next = match body.ends_with("NEXT J") {
            true => format!(",{name}"),
            false if self.one_in(2) => ":NEXT".into(),
            false => format!(":NEXT {name}"),
        };
        format!("FOR {name}={range}:PRINT {name};:{body}{next}")
    }

    fn branch(&self, line: i32, depth: u32) -> String {
        let arm = || match self.below(6) {
            0 => self.later(line),
            1 if depth > 0 => self.branch(line, depth - 1),
            _ => self.list(1..=2, ":", || self.simple()),
        };
        let test = if self.one_in(5) { self.number(1) } else { self.condition(1) };
        let otherwise = if self.one_in(2) { format!(" ELSE {}", arm()) } else { String::new() };
        if self.one_in(10) {
            format!("IF {test} GOTO {}{otherwise}", self.later(line))
        } else {
            format!("IF {test} THEN {}{otherwise}", arm())
        }
    }

    /// A line soon after this one, which may not exist.
    fn later(&self, line: i32) -> String {
        if self.one_in(4) { BODY.end } else { line + 10 * self.within(1..=2) }.to_string()
    }

    fn line(&self, number: i32) -> String {
        self.spoilt(match self.below(40) {
            0..=4 => self.for_loop("I", 1),
            5..=10 => self.branch(number, 1),
            11 => format!(
                "ON {} GOTO {}",
                self.small(0..=3),
                self.list(1..=3, ",", || self.later(number))
            ),
            12 => format!("{}:{} {}", self.simple(), self.pick("REM|'|DATA"), self.words()),
            13 if self.one_in(2) => {
                self.pick("NEXT|RETURN|STOP|END|GOTO 5|RESUME|CLEAR|NEXT K|CONT").into()
            }
            _ => self.list(1..=2, ":", || self.simple()),
        })
    }

    /// A line as someone might type it, now and then with a wrong character.
    fn spoilt(&self, mut text: String) -> String {
        if self.slips(40) {
            let place = self.below(text.len());
            let other = self.pick("||||||,|;|(|)|$|-|=|1|A|:");
            text.replace_range(place..place + self.below(4).min(1), other);
        }
        self.spaced(text)
    }

    /// A line as it is, or with no spaces, or with them around every sign or here and there.
    pub fn spaced(&self, text: String) -> String {
        let around = |odds| {
            let mut quoted = false;
            let pad = |c| {
                quoted ^= c == '"';
                let pads = !quoted && "+-*/^<=>(),;:".contains(c);
                let space = || if pads && self.one_in(odds) { " " } else { "" };
                format!("{}{c}{}", space(), space())
            };
            text.chars().map(pad).collect()
        };
        match self.below(8) {
            0 => text.replace(' ', ""),
            1 => around(1),
            2 => around(4),
            _ => text,
        }
    }

    /// A listing that clears the screen and then prints a few expressions.
    pub fn expressions(&self) -> String {
        let print = || match self.below(8) {
            0 => self.print_using(),
            1 => format!("PRINT {}", self.text(4)),
            _ => format!("{}={}:PRINT {}", self.variable(), self.number(2), self.number(5)),
        };
        self.listing((0..6).map(|_| self.spaced(print())).collect())
    }

    /// A listing that fills an array with one operation on many operands of full length.
    pub fn sweep(&self) -> String {
        let operation = self.pick(
            "A+B|A-B|A*B|A/B|ABS(A)^(B/S)|(A/S)^INT(B/S*9)|SQR(ABS(A))|LOG(ABS(A))|EXP(A/S*9)|SIN(A)|COS(A)|TAN(A)|ATN(A)|\
             VAL(STR$(A))|INT(A)|S/3-(A+B)|COS(A+B)|A*B-(B+A/7)",
        );
        let random = if self.msx { "RND(1)" } else { "RND(0)" };
        let (seed, scale) = (self.within(1..=999_999), self.pick("1|2|7|1E2|1E4|1E8|.1|1E-5|7E17"));
        format!(
            "1 CLS\n10 DIM R(60):A=RND(-{seed}):S={scale}\n\
             20 FOR I=0 TO 60:A=({random}-{random})*S:B=({random}-.3)*{random}*S:R(I)={operation}:NEXT\n"
        )
    }

    /// A listing of all kinds of statement.
    pub fn program(&self) -> String {
        let numbers = BODY.step_by(10).take(self.within(3..=10) as usize);
        self.listing(numbers.map(|number| self.line(number)).collect())
    }

    pub fn listing(&self, body: Vec<String>) -> String {
        let data = || format!("DATA {}", self.list(2..=5, ",", || self.datum()));
        let types = if self.msx {
            self.pick("|||:DEFINT A-C|:DEFSNG A-Z|:DEFINT I,X:DEFSNG B").to_owned() + ":DEFSTR S"
        } else {
            String::new()
        };
        let mut lines = vec![
            (1, format!("CLS{types}")),
            (10, format!("DEF FNA(X)={}", self.pick("X*X+1|X/3-A|INT(X+.5)|-X|SIN(X)*B"))),
            (20, format!("DEF FNB(A)={}", self.pick("FNA(A)+A|A+B|LEN(STR$(A))|(A>0)*2"))),
            (
                30,
                format!("A={}:B={}:A$=\"HELLO\":B$=\"AB\"+\"12\"", self.literal(), self.literal()),
            ),
            (BODY.end, "END".into()),
            (910, "PRINT\"ONE\";:RETURN".into()),
            (920, "C=C+1:GOSUB 910:RETURN".into()),
            (930, "FOR K=1 TO 3:IF K=2 THEN RETURN ELSE NEXT".into()),
            (950, data()),
            (960, data()),
        ];
        if self.msx {
            let number = self.pick("X+LEN(A$)|VAL(A$)*X%|FNA(X)-X#|INSTR(B$,A$)");
            let text = self.pick("S$|S+A$|\"<\"+S+\">\"|MID$(S,2)|\"K\"");
            lines.push((25, format!("DEF FNC(X,A$)={number}:DEF FND$(S)={text}")));
        }
        if self.msx && !self.one_in(4) {
            let resume = self.pick(
                "RESUME NEXT|RESUME NEXT|RESUME NEXT|RESUME NEXT|RESUME 900|ON ERROR GOTO 0|",
            );
            lines.extend([
                (40, "ON ERROR GOTO 990".into()),
                (990, format!("PRINT\"E\";ERR;ERL:{resume}")),
            ]);
        }
        lines.extend(BODY.step_by(10).zip(body));
        lines.sort();
        lines.iter().map(|(number, text)| format!("{number} {text:.240}\n")).collect()
    }
}
