//! Makes sample programs from the patterns in `both.txt`, `msx.txt` and `dragon.txt`.
//!
//! A row that starts with a digit is a line of every program. Any other row is the body of a loop
//! at line 100, with further numbered lines after each ` || `. `{a;b}` stands for one of its
//! choices, `{3-9}` for a whole number, `{n}` for any number and `{s}` for a string. A body with
//! `'STOPS` in it runs once, to the prompt.

/// Programs made from each pattern.
const VARIANTS: usize = 8;

/// SplitMix64.
struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ mixed >> 31) % limit as u64) as usize
    }

    fn choose(&mut self, placeholder: &str) -> String {
        let range = placeholder.split_once('-');
        let range =
            range.and_then(|(a, b)| Some((a.parse::<usize>().ok()?, b.parse::<usize>().ok()?)));
        match (placeholder, range) {
            (_, Some((low, high))) => (low + self.below(high - low + 1)).to_string(),
            ("n", _) => {
                let shapes = [
                    "{1-9}",
                    "{10-99}",
                    "{100-999}",
                    "{1000-65535}",
                    ".{1-9}",
                    ".{1-99}25",
                    "{1-99}.{1-999}",
                ];
                let shape = shapes[self.below(shapes.len())];
                self.expand(shape)
            }
            ("s", _) => format!("\"{}\"", &"THE QUICK BROWN FOX JUMPS"[..1 + self.below(24)]),
            _ => {
                let choices: Vec<&str> = placeholder.split(';').collect();
                choices[self.below(choices.len())].to_owned()
            }
        }
    }

    /// Fills in placeholders, innermost first.
    fn expand(&mut self, pattern: &str) -> String {
        let mut text = pattern.to_owned();
        while let Some(open) = text.rfind('{') {
            let close = open + text[open..].find('}').expect("a closing brace");
            let choice = self.choose(&text[open + 1..close]);
            text.replace_range(open..=close, &choice);
        }
        text
    }
}

/// Each program, with its loop's body to name it.
pub fn programs(machine: &str) -> Vec<(String, String)> {
    let own = if machine == "msx" { include_str!("msx.txt") } else { include_str!("dragon.txt") };
    let rows = include_str!("both.txt").lines().chain(own.lines());
    let rows = rows.filter(|row| !row.is_empty() && !row.starts_with('#'));
    let (shared, bodies): (Vec<_>, Vec<_>) =
        rows.partition(|row| row.starts_with(|first: char| first.is_ascii_digit()));
    let mut random = Random(0);
    let mut program = |body: &str| {
        // Lines and variables that searches must pass.
        let lines = (10..10 + random.below(40)).chain(910..910 + random.below(40));
        let mut text: String = lines.map(|number| format!("{number} REM\n")).collect();
        text += "3 ";
        (0..=random.below(10)).for_each(|index| text += &format!("Z{index}=0:"));
        let body = random.expand(body);
        text += &format!(
            "\n{}\n100 {}\n",
            random.expand(&shared.join("\n")),
            body.replace(" || ", "\n")
        );
        (body, text)
    };
    bodies.into_iter().flat_map(|body| [body; VARIANTS]).map(&mut program).collect()
}
