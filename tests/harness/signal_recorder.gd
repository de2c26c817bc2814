class_name SignalRecorder
extends RefCounted
## Remembers emissions, in order. Made by [method TestCase.record].

const ABSENT := &"<no argument>"

## The name of the signal, for each emission.
var names: Array[String] = []
## The arguments, for each emission.
var calls: Array[Array] = []
## The number of emissions.
var count: int:
	get:
		return calls.size()


## Records one more signal, of up to five arguments, in the same lists.
func also(source: Signal) -> SignalRecorder:
	source.connect(_on_emitted.bind(String(source.get_name())))
	return self


## Forgets the emissions so far.
func clear() -> void:
	names.clear()
	calls.clear()


# Godot 4.4 has no variadic functions. The bound name comes after the signal's own arguments.
func _on_emitted(
	a: Variant,
	b: Variant = ABSENT,
	c: Variant = ABSENT,
	d: Variant = ABSENT,
	e: Variant = ABSENT,
	f: Variant = ABSENT
) -> void:
	var arguments := [a, b, c, d, e, f]
	while is_same(arguments.back(), ABSENT):
		arguments.pop_back()
	names.append(arguments.pop_back())
	calls.append(arguments)
