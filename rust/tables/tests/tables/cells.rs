use ns_backpack_tables::{CellForm, DecimalMark, Literal, SyntaxError};

const LIST: CellForm = CellForm::List { of_reals: false };
const STATS: CellForm = CellForm::Map { of_reals: true };
const POINT: DecimalMark = DecimalMark::Shown('.');

fn read(form: CellForm, cell: &str) -> String {
    (form.read(cell, POINT)).map_or_else(|error| error.to_string(), |it| it.to_string())
}

#[test]
fn lists_and_dictionaries_may_be_typed_in_many_ways() {
    for cell in [
        "a,b c",
        "a; b c;",
        "a|b c",
        "a\nb c",
        "[a, b c]",
        "PackedStringArray(a, b c)",
    ] {
        assert_eq!(read(LIST, cell), "[a, b c]");
    }
    assert_eq!(
        read(LIST, r#"Array[StringName]([&"5,45"])"#),
        r#"[&"5,45"]"#
    );
    for cell in ["a: 1, b: 2.5", "a=1; b=2.5", "{a: 1, b: 2.5}"] {
        assert_eq!(read(STATS, cell), "{a: 1, b: 2.5}");
    }
    let with_commas = STATS.read("a: 1; b: 2,5", DecimalMark::Shown(','));
    assert_eq!(with_commas.unwrap().to_string(), "{a: 1, b: 2.5}");
    assert_eq!(
        read(STATS, "b: 2,5"),
        "`5` has no value (write `name: value`)"
    );
    assert_eq!(read(LIST, "[a, b"), "a closing ] is missing");
}

#[test]
fn a_whole_number_has_no_fraction_and_a_number_is_finite() {
    let whole = |cell| CellForm::Whole.read(cell, POINT).unwrap().to_whole();
    let read = [
        "5.0", "1,000", "1E3", "−2", "5.5", "12abc", "1e300", "1,00,0",
    ]
    .map(whole);
    assert_eq!(read[..4], [Some(5), Some(1_000), Some(1_000), Some(-2)]);
    assert_eq!(read[4..], [None; 4]);
    assert_eq!(Literal::word("1e999").to_real(), None);
}

#[test]
fn depth_and_objects_are_refused() {
    assert_eq!(
        Literal::parse(&"[".repeat(100_000)),
        Err(SyntaxError::TooDeep)
    );
    assert!(Literal::parse(r#"Object(Node, "script": null)"#).is_err());
}

fn random_value(random: &mut fastrand::Rng, depth: usize) -> Literal {
    let pieces = [
        "a", "B c", "5", "007", "null", "é", "\"", "\\", ",", ":", "=", "[", "{", "\n", " ",
    ];
    let text: String = (0..random.usize(..3))
        .map(|_| pieces[random.usize(..pieces.len())])
        .collect();
    let count = random.usize(..3);
    match random.usize(..if depth == 0 { 3 } else { 6 }) {
        0 => Literal::text(&text),
        1 => Literal::Name(text),
        2 => Literal::real(random.f64() - 0.5),
        3 => Literal::Call("Vector2".into(), vec![Literal::word(1); count]),
        4 => Literal::List(
            (0..count)
                .map(|_| random_value(random, depth - 1))
                .collect(),
        ),
        _ => {
            let entry = |_| {
                (
                    random_value(random, depth - 1),
                    random_value(random, depth - 1),
                )
            };
            Literal::Map((0..count).map(entry).collect())
        }
    }
}

#[test]
fn every_value_comes_back_from_its_cell() {
    let mut random = fastrand::Rng::with_seed(1);
    for value in (0..5_000).map(|_| random_value(&mut random, 3)) {
        let form = match value {
            Literal::List(_) => LIST,
            Literal::Map(_) => STATS,
            _ => CellForm::Other,
        };
        for form in [form, CellForm::Other] {
            let cell = form.write(&value);
            assert_eq!(read(form, &cell), value.to_string(), "{cell}");
        }
    }
}
