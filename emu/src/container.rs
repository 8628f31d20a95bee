//! Files that hold programs, and that no machine here can open.

use crate::Program;

/// What a file is and what to do with it, if it is one of those.
pub(crate) fn describe(program: &Program) -> Option<&'static str> {
    let (file, extension) = (&*program.bytes, program.extension());
    // 35 or 40 tracks of 18 sectors, on one side or two, or 80 on two.
    let disk_sized = [161_280, 184_320, 368_640, 737_280].contains(&file.len());
    let disk = matches!(&*extension, "dsk" | "di1" | "di2" | "dmk" | "xsa" | "vdk" | "jvc" | "os9")
        || disk_sized && !matches!(&*extension, "cas" | "rom" | "bas" | "asc" | "txt")
        || file.starts_with(b"dk\x0C\0")
        // A boot sector's jump, and its 512 bytes to a sector.
        || matches!(file, [0xEB | 0xE9, ..]) && file.get(11..13) == Some(&[0, 2]);
    let starts = |marks: &[&[u8]]| marks.iter().any(|mark| file.starts_with(mark));
    if disk {
        Some("this is a disk image, and retick has no disk drive; copy the program out of it")
    } else if starts(&[b"PK\x03\x04", b"\x1F\x8B\x08", b"7z\xBC\xAF", b"Rar!\x1A"]) {
        Some("this is an archive; unpack it first")
    } else if starts(&[b"RIFF", b"ZXTape!"]) {
        Some("this is a recording of a tape; convert it to .cas first")
    } else if starts(&[b":"]) && matches!(&*extension, "hex" | "ihx") {
        Some("this is Intel HEX; assemble it as a BSAVE or DragonDOS binary, or as a cartridge")
    } else {
        None
    }
}
