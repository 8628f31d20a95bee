//! Listings as people save them.

use retick_basic::{Dialect, Listing};

const BOTH: [Dialect; 2] = [Dialect::Msx, Dialect::Dragon];

fn tokenised(dialect: Dialect, text: impl AsRef<[u8]>) -> Listing {
    dialect.tokenise(text.as_ref()).unwrap()
}

#[test]
fn shared_programs_give_the_stock_bytes_and_list_back() {
    for (dialect, name) in [(Dialect::Msx, "basic/msx"), (Dialect::Dragon, "basic/dragon")] {
        let Some(folder) = retick_testkit::suite(name) else { return };
        for path in std::fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()) {
            if path.extension().is_some_and(|extension| extension == "json") {
                let facts: serde_json::Value =
                    serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
                let image = hex::decode(facts["program_bytes"].as_str().unwrap()).unwrap();
                let listing =
                    tokenised(dialect, std::fs::read(path.with_extension("bas")).unwrap());
                let stock = dialect.read_image(&image).unwrap();
                for (ours, theirs) in listing.lines.iter().zip(&stock.lines) {
                    assert_eq!(ours, theirs, "{}", path.display());
                    let text = [b"1 ", &*dialect.list(ours)].concat();
                    let again = &tokenised(dialect, &text).lines[0];
                    assert_eq!(dialect.list(again), dialect.list(ours), "{}", path.display());
                }
                assert_eq!(listing.size(), image.len(), "{}", path.display());
            }
        }
    }
}

#[test]
fn a_listing_as_saved_equals_a_clean_one() {
    let saved = [
        "10 PRINT \"a\"\r\n20 GOTO 10\r\n\x1Ajunk",
        "10 PRINT \"a\"\r20 GOTO 10",
        "\u{FEFF}10 print \"a\"\n\n \t20 goto 10  \n",
        "20 END\n10 ? \"a\"\n30 STOP\n20 GOTO\u{A0}10\n30\n\0\0",
    ];
    for dialect in BOTH {
        let clean = tokenised(dialect, "10 PRINT \"a\"\n20 GOTO 10\n");
        saved.iter().for_each(|text| assert_eq!(tokenised(dialect, text), clean, "{text:?}"));
    }
}

#[test]
fn what_is_ambiguous_names_its_line_and_cause() {
    let cases = [
        ("10 CLS\r\n20 PRINT “HI”\r\n", "curly quote"),
        ("10 CLS\n20 PRINT \"A”;X;“B\"", "curly quote"),
        ("10 CLS\n20 DATA “A”", "curly quote"),
        ("10 CLS\n20 A=1 ’ NOTE", "curly quote"),
        ("10 CLS\rPRINT 1\r", "no number"),
        ("\n70000 END", "line numbers end at"),
        ("10 CLS\n20 A=1–2", "U+2013"),
    ];
    for (dialect, (text, cause)) in BOTH.into_iter().flat_map(|d| cases.map(|case| (d, case))) {
        let error = dialect.tokenise(text.as_bytes()).unwrap_err();
        assert!(error.line == Some(2) && error.cause.contains(cause), "{text:?}: {error:?}");
    }
}

#[test]
fn a_program_that_is_too_big_says_so() {
    let text: String = (1..4000).map(|number| format!("{number} PRINT \"HELLO\"\n")).collect();
    for dialect in BOTH {
        let mut memory = retick_cpu::Memory::new(vec![0; 0x10000]);
        let error = dialect.install(&tokenised(dialect, &text), &mut memory).unwrap_err();
        assert!(error.cause.contains("too big for memory"), "{error}");
        assert!(dialect.tokenise(text.repeat(20).as_bytes()).is_err());
    }
}

#[test]
fn a_comment_may_hold_any_character() {
    for dialect in BOTH {
        assert_eq!(tokenised(dialect, "10 REM “漢”"), tokenised(dialect, "10 REM '?'"));
    }
}

#[test]
fn a_lacking_character_that_cannot_change_a_statement_is_replaced_and_reported() {
    let saved = "1Ø IF Z=Ø THEN 1Ø\n20 DATA 1Ø,IT’S:PRINT \"“漢”\"\n30 REM €";
    for dialect in BOTH {
        let clean = "10 IF Z=0 THEN 10\n20 DATA 10,IT'S:PRINT \"'?'\"\n30 REM ?";
        assert_eq!(tokenised(dialect, saved), tokenised(dialect, clean));
        let made = dialect.substitutions(saved.as_bytes());
        assert!(made.iter().map(|it| it.line.unwrap()).eq([1, 2, 2, 2, 2]), "{made:?}");
        assert!(made[0].cause.contains("Ø (U+00D8), and reads it as 0"));
        assert_eq!(dialect.substitutions(clean.as_bytes()), []);
    }
}

#[test]
fn eight_bit_characters_are_the_same_raw_or_as_unicode() {
    let raw = tokenised(Dialect::Msx, b"10 PRINT \"\x82\xA4\xDB\x01\x43\"");
    assert_eq!(tokenised(Dialect::Msx, "10 PRINT \"éñ█♥\""), raw);
    assert_eq!(Dialect::Msx.decode(&Dialect::Msx.list(&raw.lines[0])), "PRINT \"éñ█♥\"");
}

#[test]
fn a_dialect_claims_only_its_own_listings() {
    let claims = |text: &str| BOTH.map(|dialect| dialect.claims(text.as_bytes()));
    assert_eq!(claims("10 LOCATE 1,2:T=TIME"), [true, false]);
    assert_eq!(claims("10 SCREEN 2"), [true, false]);
    assert_eq!(claims("10 OPEN \"grp:\" AS 1"), [true, false]);
    assert_eq!(claims("10 SCREEN 1,0:HSCREEN 2:PRINT HOTKEY"), [false, false]);
    assert_eq!(claims("10 PRINT @5,TIMER"), [false, true]);
    assert_eq!(claims("10 PRINT \"LOCATE @\""), [false, false]);
}

#[test]
fn a_variable_is_mentioned_by_its_first_two_characters_and_its_type() {
    for dialect in BOTH {
        let listing = tokenised(dialect, "10 LIVES=1:K$=\"Z\":A(3)=2:REM Q");
        let used = |text| dialect.mentions(&listing, &dialect.variable_name(text).unwrap());
        assert!(used("LI") && used("k$") && used("A(1)"));
        assert!(!(used("K") || used("Z") || used("A") || used("Q") || used("VE")));
        assert!(dialect.variable_name("A(I)").is_err() && dialect.variable_name("TO").is_err());
    }
}
