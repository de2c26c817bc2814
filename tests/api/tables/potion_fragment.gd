extends ItemFragment
## A game's own fragment, with a property of each sort.

enum Strength { WEAK, STRONG = 5 }

@export var strength := Strength.WEAK
@export_flags("Fire", "Frost", "Poison") var elements := 0
@export_enum("red", "blue") var cork := "red"
@export_range(0.0, 1.0) var purity := 0.5
@export var tint := Color.WHITE
@export var offset := Vector3.ZERO
@export var doses: Array[Strength] = []
@export var prices := PackedFloat64Array()
@export var extras := {}
@export var label := "unmarked"
@export var picture: Texture2D
