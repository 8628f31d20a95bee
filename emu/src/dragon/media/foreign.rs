//! Files that a Dragon 32 cannot load, and what to say of each.

use retick_basic::Listing;

use crate::Program;

const COCO: &str = "it is tokenised for a Tandy Color Computer, whose tokens differ from the \
    Dragon's: save it as text there (with ,A) and give that";

/// What a file is, if it is for other hardware.
pub fn file(program: &Program) -> Option<String> {
    let (file, extension) = (&*program.bytes, program.extension());
    let msx = |what: &str| Some(format!("it is an MSX {what}"));
    match *file {
        [0x1F, 0xA6, 0xDE, 0xBA, ..] => msx("tape"),
        [b'A', b'B', ..] if file.len() % 1024 == 0 || extension == "rom" => msx("cartridge"),
        _ if matches!(&*extension, "rom" | "ccc" | "dgn") => None,
        [0xFF, high, low, ref rest @ ..]
            if rest.len() == usize::from(high) << 8 | usize::from(low) =>
        {
            Some(COCO.into())
        }
        [0xFF, _, 0x80 | 0x81 | 0xC0, ..] => msx("BASIC program, tokenised"),
        [0xFE, _, 0x80..=0xFE, ..] => msx("BLOAD file"),
        _ => None,
    }
}

/// What a tokenised program is, if its tokens are the Color Computer's. The two BASICs share `GO`
/// but not the `TO` and `SUB` that follow it, nor the `=` that follows a variable.
pub fn tokens(listing: &Listing) -> Option<String> {
    let (mut dragon, mut coco) = (0, 0);
    for line in &listing.lines {
        for code in line.tokens.split(|&byte| byte == b'"').step_by(2) {
            let bytes = code.iter().filter(|&&byte| byte != b' ');
            for pair in bytes.clone().zip(bytes.skip(1)) {
                match pair {
                    (0x81, 0xBC | 0xBD) | (b'A'..=b'Z' | b'$' | b')', 0xCB) => dragon += 1,
                    (0x81, 0xA5 | 0xA6) | (b'A'..=b'Z' | b'$' | b')', 0xB3) => coco += 1,
                    _ => {}
                }
            }
        }
    }
    (coco > dragon).then(|| COCO.into())
}
