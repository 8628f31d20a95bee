//! Random programs of the statements that reach the machine: screen, memory, files, sound, traps.

use crate::expression::Writer;

/// Shapes for [`Random::expand`](crate::random::Random::expand). `N` is any number, `T` any string,
/// `B` a byte and `V` a variable.
const BOTH: &[&str] = &[
    "PRINT {T};{N}{|;|,}",
    "PRINT STRING$({0..90},{33..126});POS(0){|;}",
    "{V}={N}:PRINT VARPTR({A|B|A$|P(1)|T$(2)})",
    "A$=A$+{T}:B$=MID$(A$,{1..9})+B$:PRINT PEEK(VARPTR(B$))",
    "FOR I=1 TO {1..30}:T$({0..3})=STR$(I)+LEFT$(A$,{0..9}):A$=T$({0..3})+\"X\":NEXT:PRINT A$",
    "A={N}+1/3:FOR I=0 TO 4:PRINT PEEK(VARPTR(A)+I);:NEXT",
    "CLEAR{| {0..900}}:PRINT A;A$",
    "{TRON|TROFF}",
    "PRINT LEN(INKEY$)",
    "{MOTOR ON|MOTOR OFF}",
    "LIST {|30|-1|10-20|900-|{1..990}}",
    "PRINT INSTR({T},{T})",
    "DIM Z({0..900}{|,{0..9}})",
    "RUN {900|910|5}",
];
const MSX: &[&str] = &[
    "SCREEN {0|1|0|1|,{0..3}|,,{0..1}|1,{0..3},0,{1..2},{0..1}}",
    "WIDTH {{1..40}|{20..32}}",
    "KEY {ON|OFF|LIST|{1..10},{T}}",
    "COLOR {{0..15}|{0..15},{0..15}|,,{0..15}}:PRINT VDP(7);PEEK(&HF3EA)",
    "LOCATE {{0..45}|,{0..25}|{0..39},{0..23}|,,{0..1}}:PRINT CSRLIN;POS(0);",
    "PRINT CHR$({{7..13}|{28..31}|127|{0..6}|{14..26}});{T};",
    "PRINT CHR$(27);\"{A|B|C|D|E|H|J|K|L|M|j|l|Y{!|$|,}{#|(|9}|x4|y4}\";{T};",
    "PRINT CHR$(1);CHR$({65..95});CHR$({128..254})",
    "A=BASE(5*PEEK(&HFCAF)):VPOKE A+{0..700},{33..126}:PRINT VPEEK(A+{0..99})",
    "PRINT BASE({0..19});VDP({0..7})",
    "PRINT FRE(0);FRE(\"\")",
    "CLEAR {1..900},&H{C|D|E}{100..999}:PRINT FRE(0)",
    "POKE &HC000+{B},{B}:PRINT PEEK(&HC000+{B})>-1",
    "PRINT HEX$(PEEK(&H{F6C2|F6C4|F6C6|F69B|F674|F6C8|F3B0|F3DC|F3DD|FCAF|F41C|F6A3|F661|F414}))",
    "MAXFILES={0..4}",
    "OPEN\"CRT:\"{| FOR OUTPUT} AS{|#}{1|1|2}:PRINT#1,{T}{;|,}{N}{|:CLOSE|:CLOSE#1}",
    "{CLOSE|CLOSE#{0..2}|PRINT#{0..2},{N}|PRINT#1,USING\"##.#\";{N}|PRINT EOF(1)}",
    "PRINT STICK({0..2});STRIG({0..4});PAD({0..7});LPOS(0)",
    "SOUND {0..13},{B}:BEEP",
    "PLAY\"T255L64{C|D#|E-.|O{1..8}A|N{0..96}|V{0..15}|R|S1M{1..999}|XB$;|L=A;}\"{|,\"L64E\"}",
    "{ON INTERVAL={5000..9999} GOSUB 910|INTERVAL {ON|OFF|STOP}}",
    "{ON KEY GOSUB 910,,920|KEY({1..10}) {ON|OFF|STOP}}",
    "{ON STRIG GOSUB 910{|,920}|STRIG({0..4}) {ON|OFF|STOP}}",
    "{ON STOP GOSUB 910|STOP {ON|OFF|STOP}|ON SPRITE GOSUB 910|SPRITE {ON|OFF|STOP}}",
    "SCREEN 1:SPRITE$({0..9})={T}:PUT SPRITE {0..31},({B},{B}),{0..15}:PRINT VPEEK(6912+{0..9})",
    "SCREEN 2:PSET({B},{B}):LINE-({B},{B}),{0..15}{|,B}:A=POINT({B},{B}):SCREEN 0:PRINT A",
    "SCREEN 3:CIRCLE({B},{B}),{0..40}:DRAW\"R{0..9}\":A=POINT({B},{B}):SCREEN 1:PRINT A",
    "OUT &H91,{B}:PRINT INP(&HA8)",
    "TIME={B}:A=TIME\\1000",
    "DEF{INT|SNG|DBL|STR} {A|A-C|X,B}",
    "DEF USR{|0|9}=&H{90|C0|156}:A=USR{|0|9}({N})",
    "{PRINT:DELETE 910|RENUM|RENUM 1000,900,5|NEW}",
];
const DRAGON: &[&str] = &[
    "CLS{|{0..8}}",
    "PRINT@{0..511},{T};POS(0){|;}",
    "PRINT CHR$({8|13|{0..31}|{96..255}});{T};",
    "POKE {1024..1535},{B}:PRINT PEEK({1024..1100})",
    "PRINT MEM",
    "CLEAR {0..900},{20000..32000}:PRINT MEM",
    "PRINT PEEK({{25..36}|39|40|49|50|51|52|104|105|136|137|182|183|186|188})",
    "{SET({0..63},{0..31},{0..8})|RESET({0..63},{0..31})}:PRINT POINT({0..63},{0..3})",
    "PCLEAR {1..8}:PRINT MEM",
    "PMODE {0..4},{1..2}:PCLS{|{0..4}}:PRINT PPOINT({B},{B})",
    "PMODE 3:COLOR {1..4},{1..4}:LINE({B},{B})-({B},{B}),PSET{|,B}:PRINT PPOINT({B},{B})",
    "PMODE 4:CIRCLE({B},{B}),{0..40}:DRAW\"R{0..9}\":PSET({B},{B}):PRINT PPOINT({B},{B})",
    "DIM G(9):GET(0,0)-({0..9},{0..9}),G{|,G}:PUT(0,0)-({0..9},{0..9}),G{|,PSET|,OR}",
    "SCREEN {0|1},{0|1}:PCOPY {1..4} TO {1..4}",
    "SOUND {1..255},1",
    "PLAY\"T255L99{C|D#|E-|O{1..5}A|{1..12};|V{0..31}|P99|O+|XB$;|L=A;}\"",
    "PRINT JOYSTK({0..3})",
    "{AUDIO ON|AUDIO OFF}",
    "{PRINT#0,{N}|CLOSE|CLOSE#-1|PRINT#-1,{N}|PRINT EOF(-1)|OPEN\"O\",#0,\"A\"}",
    "TIMER={B}:A=INT(TIMER/1000)",
    "POKE 15000,57:{EXEC 15000|DEF USR{|0|1}=15000:PRINT USR{|0|01}({N})}",
    "{DEL 910|RENUM|RENUM 1000,900,5|NEW}",
];

impl Writer {
    fn system_statement(&self) -> String {
        let own = if self.msx { MSX } else { DRAGON };
        let shapes = if self.one_in(3) { BOTH } else { own };
        self.expand(shapes[self.below(shapes.len())], |name| {
            Some(match name {
                "N" => self.number(self.below(2) as u32),
                "T" => self.text(self.below(2) as u32),
                "B" => self.small(0..=191),
                "V" => self.variable(),
                _ => return None,
            })
        })
    }

    /// A listing of such statements.
    pub fn system(&self) -> String {
        let line = || self.spaced(self.system_statement());
        self.listing(std::iter::repeat_with(line).take(self.within(3..=8) as usize).collect())
    }
}
