extends TestCase
## Parts of parts, and folded parts, on a gun that is worn or lies in the world.

const Soldier := preload("res://support/soldier.gd")

var soldier: Soldier
var gun: int
var stock: int
var dot: int


func before_each() -> void:
	soldier = add(Soldier.new())
	var no_fragments: Array[ItemFragment] = []
	gun = mount(0, &"hands", ["sight", "stock", "stock_folded"], no_fragments)
	stock = mount(gun, &"stock", [], [NsFoldingFragment.new()])
	dot = mount(mount(gun, &"sight", ["rail"], no_fragments), &"rail", [], no_fragments)


## Puts an item into a slot. It has a marker of each name, and a slot for each of the plain ones.
func mount(host: int, slot: StringName, markers: Array[String], more: Array[ItemFragment]) -> int:
	if not NsCatalog.find("part_" + slot):
		var definition := ItemDefinition.new()
		definition.id = "part_" + slot
		definition.world_scene = Soldier._make_scene(markers)
		var worn := NsEquipmentFragment.new()
		worn.slots = [slot]
		var fragments: Array[ItemFragment] = [worn]
		if markers:
			var mounts := NsMountsFragment.new()
			mounts.slots.assign(markers.filter(func(marker): return "_" not in marker))
			fragments.append(mounts)
		definition.fragments = fragments + more
		NsCatalog.register(definition)
	return soldier.inventory.add_at(
		NsCatalog.find("part_" + slot), 1, NsLocation.in_slot(host, slot)
	)


func drop_gun() -> NsGearSockets:
	var world_item := NsWorldItem3D.new()
	var gear := NsGearSockets.new()
	gear.backpack = world_item
	world_item.add_child(gear)
	add(world_item)
	var place := NsLocation.on_grid(0, 0, Vector2i.ZERO)
	check_eq(soldier.inventory.move(gun, world_item.inventory, place), OK)
	await until(func(): return gear.get_model(dot) != null)
	return gear


func test_a_part_of_a_part_is_shown_on_a_worn_gun() -> void:
	check_eq(soldier.find_socket(dot), "hands/*/sight/*/rail")


func test_a_folded_part_moves_to_its_folded_marker_and_back() -> void:
	soldier.inventory.set_folded(gun, true)
	check_eq(soldier.find_socket(stock), "hands/*/stock_folded")
	soldier.inventory.set_folded(gun, false)
	check_eq(soldier.find_socket(stock), "hands/*/stock")


func test_a_dropped_gun_shows_its_parts_on_its_own_model() -> void:
	var gear := await drop_gun()
	check_eq(gear.get_model(gun), null, "the world item has made that one")
	check_eq(gear.get_model(stock).get_parent().name, &"stock")
	check_eq(gear.get_model(dot).get_parent().name, &"rail")
	check(gear.backpack.is_ancestor_of(gear.get_model(dot)))
	gear.backpack.inventory.remove(dot)
	check_eq(gear.get_model(dot), null)


func test_the_parts_go_and_come_with_the_world_items_model() -> void:
	var gear := await drop_gun()
	gear.backpack.show_item = false
	await until(func(): return gear.get_model(dot) == null)
	gear.backpack.show_item = true
	await until(func(): return gear.get_model(dot) != null)
