//! Which item data is alike, and which is refused.

use ns_backpack_core::Value::*;
use ns_backpack_core::{Data, DataError, Elements, Entries, Kind, Value};

fn text(text: &str) -> Value {
    String(text.into())
}

fn dictionary(entries: &[(Value, Value)]) -> Result<Data, DataError> {
    Data::new(&Entries(entries.to_vec()))
}

fn holding(value: Value) -> Result<Data, DataError> {
    dictionary(&[(Null, value)])
}

fn array(values: &[i64]) -> Elements {
    Elements(values.iter().copied().map(Int).collect())
}

#[test]
fn data_is_alike_where_godot_calls_it_equal() {
    let (a, b) = ((text("a"), Int(1)), (text("b"), Int(2)));
    let pairs = [
        (
            Dictionary(Entries(vec![a.clone(), b.clone()])),
            Dictionary(Entries(vec![b, a])),
        ),
        (text("a"), StringName("a".into())),
        (Float(0.0), Float(-0.0)),
        (Float(f64::NAN), Float(-f64::NAN)),
        (Vector2(1.0, 0.0), Vector2(1.0, -0.0)),
        (
            PackedVector3Array(vec![[0.0; 3]]),
            PackedVector3Array(vec![[-0.0; 3]]),
        ),
        (Array(array(&[1, 2])), TypedArray(Kind::Int, array(&[1, 2]))),
    ];
    for pair in pairs {
        let [first, second] = [pair.0, pair.1].map(|value| holding(value).unwrap());
        assert!(first.is_like(&second), "{first:?} and {second:?}");
    }
}

#[test]
fn other_types_values_and_orders_of_elements_differ() {
    let values = [
        Null,
        Bool(true),
        Int(1),
        Int(2),
        Float(1.0),
        text("1"),
        NodePath("1".into()),
        Vector2(1.0, 2.0),
        Vector2(2.0, 1.0),
        Vector2i(1, 2),
        Array(array(&[1, 2])),
        Array(array(&[2, 1])),
        Array(array(&[])),
        Dictionary(Entries::default()),
        PackedInt64Array(vec![1, 2]),
    ];
    let mut all = values.map(|value| holding(value).unwrap()).to_vec();
    all.push(Data::default());
    for data in &all {
        assert_eq!(
            all.iter().filter(|it| it.is_like(data)).count(),
            1,
            "{data:?}"
        );
    }
}

#[test]
fn entries_come_back_in_their_order_and_types() {
    let entries = [
        (StringName("z".into()), Float(0.1)),
        (Int(0), TypedArray(Kind::Int, array(&[3]))),
    ];
    assert_eq!(dictionary(&entries).unwrap().entries().0, entries);
    assert_eq!(dictionary(&[]), Ok(Data::default()));
}

#[test]
fn data_is_16_kib_at_most() {
    const FRAMING: usize = 5;
    let bytes = |size: usize| PackedByteArray(vec![7; size - FRAMING]);
    assert_eq!(
        holding(bytes(16_384)).unwrap().entries().0,
        [(Null, bytes(16_384))]
    );
    assert_eq!(holding(bytes(16_385)), Err(DataError::TooLarge));

    let nulls = Array(Elements(vec![Null; 16_384 - FRAMING]));
    assert_eq!(holding(nulls.clone()).unwrap().entries().0, [(Null, nulls)]);
}

#[test]
fn data_nests_16_levels_deep() {
    let wrappers: [fn(Value) -> Value; 3] = [
        |inner| Array(Elements(vec![inner])),
        |inner| Dictionary(Entries(vec![(inner, Null)])),
        |inner| TypedDictionary(Some(Kind::Int), None, Entries(vec![(Int(0), inner)])),
    ];
    for wrap in wrappers {
        let deepest = (1..16).fold(Basis([0.0; 3], [0.0; 3], [0.0; 3]), |inner, _| wrap(inner));
        assert_eq!(
            holding(deepest.clone()).unwrap().entries().0,
            [(Null, deepest.clone())]
        );
        assert_eq!(holding(wrap(deepest)), Err(DataError::TooDeep));
    }
}

#[test]
fn what_godot_could_not_hold_is_refused() {
    let twice = [(text("a"), Null), (StringName("a".into()), Null)];
    assert_eq!(dictionary(&twice), Err(DataError::RepeatedKey));
    let mixed = TypedArray(Kind::Float, array(&[1]));
    assert_eq!(holding(mixed), Err(DataError::WrongType(Kind::Float)));
    assert_eq!(holding(text("a\0")), Err(DataError::Nul));
    assert_eq!(
        holding(PackedStringArray(vec!["\0".into()])),
        Err(DataError::Nul)
    );
}
