extends RefCounted
## Reports the memory of an empty inventory, and of an item.

const Measure := preload("measure.gd")


## The engine does not count what Rust allocates, so this asks the system, which only Linux tells.
static func measure(root: Node, plain_item: ItemDefinition) -> void:
	if Measure.resident_bytes() == 0:
		return
	var grids: Array[NsBackpackGrid] = []
	var start := Measure.resident_bytes()
	for _index in 2000:
		grids.append(NsBackpackGrid.new())
		grids[-1].reset_grid(10, 10)
		root.add_child(grids[-1])
	var empty := Measure.resident_bytes()
	for each in grids:
		each.add_item(plain_item, 100)
	var full := Measure.resident_bytes()
	Measure.report("memory of an empty 10×10 inventory", (empty - start) / 2000.0, "B", 4096)
	Measure.report("memory of a plain item", (full - empty) / 200_000.0, "B", 200)
	for each in grids:
		each.free()
