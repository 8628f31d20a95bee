//! The files that assemblers and disk systems write. All their numbers are big-endian.

use retick_basic::{ListingError, TapeContent};

/// Bytes, and the address at which they load.
pub type Segment = (u16, Vec<u8>);

/// Machine code, and where it is entered.
pub struct Image {
    pub segments: Vec<Segment>,
    pub entry: u16,
}

/// What is said of a `.bin` file in neither format.
pub const HEADERLESS: &str = "it has neither a DragonDOS nor a DECB header, so its address is \
    unknown: assemble it with one (--dragondos or --decb), or name it .rom if it is a cartridge";

fn word(bytes: &[u8], at: usize) -> u16 {
    u16::from_be_bytes([bytes[at], bytes[at + 1]])
}

/// A DragonDOS header is `$55`, the type, the address, the length, the entry and `$AA`.
pub fn is_dragon_dos(file: &[u8]) -> bool {
    matches!(file, [0x55, 1..=3, _, _, _, _, _, _, 0xAA, ..])
}

/// Reads a file with a DragonDOS header. Type 1 is BASIC.
pub fn dragon_dos(file: &[u8]) -> Result<TapeContent, String> {
    let (header, body) = file.split_at(9);
    let length = usize::from(word(header, 4));
    let bytes = body.get(..length).map(<[u8]>::to_vec).ok_or_else(|| {
        format!(
            "it is cut short: its DragonDOS header gives {length} bytes, and {} follow",
            body.len()
        )
    })?;
    Ok(match header[1] {
        1 => TapeContent::Tokenised(bytes),
        _ => {
            TapeContent::Binary { entry: word(header, 6), segments: vec![(word(header, 2), bytes)] }
        }
    })
}

/// Whether a file is a whole DECB binary.
pub fn is_decb(file: &[u8]) -> bool {
    file.first() == Some(&0) && decb(file).is_ok()
}

/// Reads a DECB binary: for each segment 0, its length, its address and its bytes; and at last
/// `$FF`, a zero word and the entry.
pub fn decb(file: &[u8]) -> Result<Image, String> {
    let mut segments = Vec::new();
    let mut rest = file;
    while let Some((header, body)) = rest.split_first_chunk::<5>() {
        let (length, address) = (usize::from(word(header, 1)), word(header, 3));
        match (header[0], body.split_at_checked(length)) {
            (0xFF, _) if length == 0 => return Ok(Image { segments, entry: address }),
            (0, Some((bytes, after))) => {
                segments.push((address, bytes.to_vec()));
                rest = after;
            }
            _ => break,
        }
    }
    let at = file.len() - rest.len();
    Err(format!("it starts as a DECB binary, but is damaged or cut short at byte {at}"))
}

fn text(file: &[u8]) -> &[u8] {
    file.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(file)
}

/// Whether a file starts with a Motorola S-record.
pub fn is_s_records(file: &[u8]) -> bool {
    match text(file).trim_ascii_start() {
        [b'S', b'0'..=b'3', rest @ ..] => {
            rest.get(..8).is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit))
        }
        _ => false,
    }
}

/// Reads S-records. Each is `S`, a type, and in hex a count, an address, data and a checksum.
pub fn s_records(file: &[u8]) -> Result<Image, ListingError> {
    let mut image = Image { segments: Vec::new(), entry: 0 };
    let ending = if file.contains(&b'\n') { b'\n' } else { b'\r' };
    for (index, line) in text(file).split(|&byte| byte == ending).enumerate() {
        let line = line.trim_ascii();
        // Padding, comments, and the bare end of Motorola's first monitors.
        if !matches!(line, [] | [0 | 0x1A | b';' | b'*' | b'#', ..] | b"S9") {
            s_record(line, &mut image)
                .map_err(|cause| ListingError { line: Some(index + 1), cause: cause.into() })?;
        }
    }
    Ok(image)
}

fn s_record(line: &[u8], image: &mut Image) -> Result<(), &'static str> {
    const MALFORMED: &str = "this is not a whole S-record: assemble the file again";
    let [b'S' | b's', kind, digits @ ..] = line else { return Err(MALFORMED) };
    let bytes = hex::decode(digits).map_err(|_| MALFORMED)?;
    let [count, fields @ .., _] = &bytes[..] else { return Err(MALFORMED) };
    if usize::from(*count) != fields.len() + 1 {
        return Err(MALFORMED);
    }
    if bytes.iter().fold(0_u8, |sum, &byte| sum.wrapping_add(byte)) != 0xFF {
        return Err("this S-record's checksum is wrong: assemble the file again");
    }
    let width = match kind {
        b'0' | b'5' | b'6' => return Ok(()),
        b'1' | b'9' => 2,
        b'2' | b'8' => 3,
        b'3' | b'7' => 4,
        _ => return Err(MALFORMED),
    };
    let (address, data) = fields.split_at_checked(width).ok_or(MALFORMED)?;
    if address[..width - 2].iter().any(|&byte| byte != 0) {
        return Err("this S-record's address is past $FFFF, so it is not for a 6809");
    }
    match (kind, word(address, width - 2)) {
        (b'1'..=b'3', start) => image.segments.push((start, data.to_vec())),
        (_, entry) => image.entry = entry,
    }
    Ok(())
}
