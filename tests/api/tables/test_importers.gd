extends "table_case.gd"

const PROTOSET := "res://fixtures/foreign/protoset.json"
const DATABASE := "res://fixtures/foreign/database.tres"


func test_gloot() -> void:
	write("user://trap.gd", "static func _static_init(): Engine.set_meta('sprung', true)")
	var report := NsItemTable.import_gloot(PROTOSET, folder)

	check_eq([Array(report.errors), report.created], [[], 3])
	var sabre: ItemDefinition = on_disk("sabre")
	check_eq([sabre.display_name, sabre.weight], ["Sabre, curved (1812)", 2.5])
	check_eq([sabre.get_size(), sabre.icon], [Vector2i(1, 3), null])
	check_eq([sabre.get_meta("damage"), sabre.get_meta("tint")], [9, Color.RED])
	var pea: ItemDefinition = on_disk("pea")
	check_eq([pea.max_stack, pea.weight, pea.icon], [40, 1.0, load(ICON)])
	check_eq(pea.get_meta("effects"), {"at": [1, 2.5], "heal": 2})
	check_false(Engine.has_meta("sprung") or pea.has_meta("trap"))
	for lost in ["res://missing/sabre.png", "two words", "stack_size", "metadata/trap"]:
		check_has("\n".join(report.warnings), lost)
	check_eq(Array(NsItemTable.import_gloot(PROTOSET, folder).paths), [], "a second time")


func test_expressobits() -> void:
	var report := NsItemTable.import_expressobits(DATABASE, folder)

	check_eq([Array(report.errors), report.created, report.warnings.size()], [[], 5, 6])
	var reed: ItemDefinition = load(folder + "/reed.tres")
	var sickle: ItemDefinition = load(folder + "/sickle.tres")
	check_eq([reed.category, reed.tags, reed.icon], [&"plants", [&"plants"], load(ICON)])
	check_eq([reed.description, reed.get_meta("burns_for")], ['It says "hush",\nand bends.', 3.0])
	check_eq(
		[sickle.max_stack, sickle.find_fragment(NsDurabilityFragment).max_durability], [1, 80.0]
	)

	var recipe: NsRecipe = on_disk("recipes/craft_mat")
	check_eq([recipe.station, recipe.duration], [&"loom", 4.0])
	var bag: NsBackpack = add(NsBackpack.new())
	bag.add_item(reed, 7)
	check_eq(recipe.check([bag.inventory], bag.inventory), NsRefusal.MISSING_ITEMS, "no tool")
	bag.add_item(sickle, 1)
	check_eq(recipe.craft([bag.inventory], bag.inventory), OK)
	check_eq([reed, sickle, load(folder + "/mat.tres")].map(bag.count_item), [1, 1, 1])

	var loot: NsLootTable = on_disk("loot/marsh")
	check_eq([loot.get_expected()[reed], loot.get_expected()[sickle]], [1.5, 0.25])
	check_eq([loot.entries[1].min_wear, loot.entries[1].max_wear], [0.25, 0.75])
	check_eq(Array(NsItemTable.import_expressobits(DATABASE, folder).paths), [], "a second time")


func test_the_wrong_kind_of_file_writes_nothing() -> void:
	check_has(NsItemTable.import_gloot(DATABASE, folder).errors[0], "not a GLoot protoset")
	check_has(NsItemTable.import_expressobits(PROTOSET, folder).errors[0], "InventoryDatabase")
	check_false(DirAccess.dir_exists_absolute(folder))
