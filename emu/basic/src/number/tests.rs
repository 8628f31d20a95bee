//! Properties of the numbers on any stored bytes. The stock ROMs' own results are held in the
//! `differential` tests of `retick-emu`.

use quickcheck::{Arbitrary, Gen};

use super::*;

const KINDS: [Kind; 4] = [Kind::Integer, Kind::Single, Kind::Double, Kind::Binary];

/// Checks a property on pairs of one dialect, read from random bytes as a POKE could leave them.
fn for_pairs(property: impl Fn(Number, Number)) {
    let mut source = Gen::from_size_and_seed(100, 1);
    for round in 0..20_000 {
        let mut number = |kind| {
            let mut bytes = u64::arbitrary(&mut source).to_be_bytes();
            bytes[1 + round / 16 % 8..].fill(0);
            Number::from_bytes(kind, bytes)
        };
        let kind = KINDS[round % 4];
        let other = if kind == Kind::Binary { kind } else { KINDS[round / 4 % 3] };
        property(number(kind), number(other));
    }
}

#[test]
fn every_result_survives_storing_and_printing() {
    for_pairs(|a, b| {
        let binary = [Number::add, Number::sub, Number::mul, Number::div, Number::int_div];
        let unary = [
            Number::sqr,
            Number::log,
            Number::exp,
            Number::sin,
            Number::cos,
            Number::tan,
            Number::atn,
        ];
        let others = [
            Ok(a.int()),
            Ok(a.fix()),
            a.pow(b, &mut ()),
            a.convert(b.kind),
            a.truncate(b.kind),
            a.rnd(&mut b.to_bytes()),
        ];
        let results =
            binary.map(|f| f(a, b)).into_iter().chain(unary.map(|f| f(a, &mut ()))).chain(others);
        for result in results.flatten() {
            let stored = Number::from_bytes(result.kind, result.to_bytes());
            assert!(stored.compare(result).is_eq(), "{result:?} from {a:?} and {b:?}");
            assert!(result.format().is_ascii() && result.list().is_ascii());
        }
    });
}

#[test]
fn arithmetic_agrees_with_host_floats() {
    for_pairs(|a, b| {
        let (x, y) = (a.to_f64(), b.to_f64());
        assert_eq!(Some(a.compare(b)), x.partial_cmp(&y));
        let unit = if a.kind == Kind::Binary { 5e-10 } else { 6e-13 };
        let cases = [
            (a.add(b), x + y, x.abs() + y.abs()),
            (a.mul(b), x * y, x * y),
            (a.div(b), x / y, x / y),
        ];
        for (result, exact, scale) in cases {
            if (1e-30..1e30).contains(&exact.abs()) {
                assert!(
                    (result.unwrap().to_f64() - exact).abs() <= unit * scale.abs(),
                    "{x} and {y}"
                );
            }
        }
    });
}

#[test]
fn msx_numbers_read_back_as_they_are_listed() {
    for_pairs(|a, _| {
        if a.kind != Kind::Binary {
            let text = a.list();
            let (read, used) = Number::parse(Dialect::Msx, &text).unwrap();
            assert!(read.compare(a).is_eq() && used == text.len(), "{}", text.escape_ascii());
        }
    });
}

#[test]
fn any_field_shows_any_number_in_its_width_or_says_that_it_cannot() {
    let formats = ["#", ".#", "+#.#", "**$#,###.##-", "$$^^^^", ".##^^^^", "######.######^^^^+"];
    for_pairs(|a, b| {
        let format = formats[usize::from(b.to_bytes()[0]) % formats.len()];
        let (field, length) = Field::parse(format.as_bytes()).unwrap();
        let text = field.format(a).unwrap();
        assert_eq!(length, format.len());
        assert!(
            text[0] == b'%' || text.len().abs_diff(length) <= 1,
            "{format} shows {}",
            text.escape_ascii()
        );
    });
}
