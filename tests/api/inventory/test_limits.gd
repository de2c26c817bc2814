extends "res://support/backpack_case.gd"
## Everything works at each limit, and past it the refusal names the limit.

const STACK := (1 << 31) - 1
const HUGE := 1 << 62


func test_a_grid_has_65_536_cells() -> void:
	var node := grid(256, 256)
	check(node.place_item(key, 1, 65_535, 0))
	check_eq(row(65_536).get_slot_count(), 65_536)
	expect_error("65,536")
	for size in [[257, 256], [HUGE, HUGE], [1 << 32, 1 << 32]]:
		check_idle([node.inventory], node.resize_grid.bindv(size), false)
		check_idle([node.inventory], node.reset_grid.bindv(size), null)
	for count in [65_537, HUGE]:
		check_false(row().resize(count))
	check_eq(node.add_item(Items.bag(Vector2i(256, 256))), 0)
	check_idle([node.inventory], node.add_item.bind(Items.bag(Vector2i.MAX)), 1)


func test_a_shape_is_64_by_64() -> void:
	var node := grid(128, 128)
	check_eq(node.add_item(Items.shaped("slab", Vector2i(64, 64)), 3), 0)
	expect_error("64×64 at most")
	for size in [Vector2i(65, 1), Vector2i.MAX]:
		check_idle([node.inventory], node.add_item.bind(Items.shaped("wall", size)), 1)


func test_items_nest_32_levels() -> void:
	var inventory: NsInventory = row().inventory
	var bag := Items.bag()
	var levels := [0]
	for _level in 32:
		levels.append(put(inventory, bag, at(0, 0, levels.back())))
	expect_warning("32 levels")
	check_idle([inventory], inventory.add_at.bind(key, 1, at(0, 0, levels[32])), 0)
	var spare := put(inventory, bag, at(1))
	check_stays(inventory, levels[1], inventory, at(0, 0, spare), NsRefusal.TOO_DEEP)
	check_eq(inventory.move(levels[2], inventory, at(0, 0, spare)), OK)


func test_an_inventory_holds_100_000_items() -> void:
	set_timeout(300)
	var inventory := grid(256, 256, "", {"extra_grids": [Vector2i(256, 256)]}).inventory
	expect_warning("100,000")
	check_eq(inventory.add(key, HUGE), HUGE - 100_000)
	var free := NsLocation.on_grid(0, 1, Vector2i(255, 255))
	check_eq(inventory.check_add(coin, 1, free), NsRefusal.TOO_MANY_ITEMS)
	check_eq([inventory.add(coin), inventory.count(key)], [1, 100_000])
	check_eq(inventory.move(inventory.get_slot_item(0).id, inventory, free), OK)


func test_a_stack_holds_two_to_the_31_less_one() -> void:
	var node := row(3)
	var dust := Items.make("dust", HUGE)
	check_eq(node.add_item(dust, HUGE), HUGE - 3 * STACK)
	check_eq([node.count_item(dust), node.inventory.count(dust)], [3 * STACK, 3 * STACK])
	expect_error("2,147,483,647")
	for quantity in [STACK + 1, (1 << 32) + 1, HUGE]:
		check_idle([node.inventory], node.set_slot.bind(0, stack(dust, quantity)), false)
	check(node.remove_item(dust, 3 * STACK))


func test_data_is_16_kib_and_16_levels() -> void:
	var inventory: NsInventory = row().inventory
	var write := func(id, data): return inventory.set_data(id, data)
	var id := put(inventory, key, at(0))
	var deep := {}
	for _level in 15:
		deep = {"in": deep}
	for data in [{"text": "x".repeat(16_300)}, deep]:
		check_eq([write.call(id, data), inventory.get_item(id).data], [OK, data])
	var endless := {}
	endless.me = endless
	expect_error("16 KiB")
	expect_error("16 levels")
	for data in [{0: "x".repeat(16_385)}, {0: range(1_000_000)}, {0: deep}, endless]:
		check_idle([inventory], write.bind(id, data), NsRefusal.INVALID)
	endless.clear()


func test_an_inventory_never_outgrows_a_save() -> void:
	set_timeout(300)
	var inventory := grid(128, 128).inventory
	var data := {"text": "x".repeat(16_000)}
	expect_warning("64 MiB")
	var rest := inventory.add_with_data(NsCatalog.find(&"visor"), 10_000, data)
	check(rest > 5_000 and rest < 9_000, "%d did not fit" % rest)
	check_eq(inventory.add_with_data(NsCatalog.find(&"visor"), 1, data), 1)
	var doubled := {"text": "\n".repeat(16_300)}
	var grow := func(item): return inventory.set_data(item.id, doubled)
	check_has(inventory.get_items().slice(0, 100).map(grow), NsRefusal.TOO_BIG)
	var size := inventory.serialize().length()
	check(size > 16_000_000 and size <= 64 << 20, "a save of %d bytes" % size)
