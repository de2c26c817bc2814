extends "table_case.gd"

const Manual := preload("res://support/manual.gd")
const Potion := preload("potion_fragment.gd")

const TRAP := """extends AtlasTexture
static func _static_init(): Engine.set_meta('sprung', true)
"""


func test_the_manual() -> void:
	write("user://items.csv", Manual.samples("tables", "csv")[0])
	await Manual.run(self, "tables")
	var sword: ItemDefinition = load("user://mod/sword.tres")
	check_eq(sword.get_size(), Vector2i(1, 3))
	check_eq(sword.find_fragment(NsStatsFragment).stats[&"speed"], 1.5)
	check_eq(sword.find_fragment(NsDurabilityFragment).breaks_into.id, &"scrap")
	check_eq(load("user://mod/apple.tres").fragments.size(), 0)


func test_an_update_goes_by_id_and_leaves_the_rest_alone() -> void:
	var bag := Items.bag(Vector2i(3, 2), 1.5, {max_weight = 9.0})
	bag.id = &"007"
	save(bag, "deep/other_name")
	save(Items.make("Unlisted"), "unlisted")
	var path := bag.resource_path
	var before := FileAccess.get_file_as_string(path)
	before = before.replace("format=3]", 'format=3 uid="uid://c4a2b3"]')
	write(path, before)

	var report := import(["ID; Weight ;Ns Container Fragment.Max Weight", "007;2,5;7", "7;;"], 1, 1)

	check_eq(Array(report.paths), [path, folder + "/7.tres"])
	var expected := before.replace("weight = 1.5", "weight = 2.5").replace("= 9.0", "= 7.0")
	check_eq(FileAccess.get_file_as_string(path), expected)
	check_eq(bag.weight, 2.5, "the loaded one follows")


func test_empty_cells_remove_a_fragment_only_if_they_are_all_of_it() -> void:
	var fragments := [Items.shape(Vector2i(2, 2)), NsDurabilityFragment.new()]
	save(Items.make("Axe", 1, 3.0, fragments), "axe")
	var header := "id,weight,NsDurabilityFragment.breaks_into,NsGridShapeFragment.size"
	import([header + ",NsGridShapeFragment.cells", "axe,,,,"], 0, 1)
	check_eq(on_disk("axe").weight, 0.0)
	check_eq(on_disk("axe").fragments.map(func(it): return it.resource_name), ["Durability"])
	import(["id,NsDurabilityFragment,NsFoldingFragment", "axe,no,yes"], 0, 1)
	check_eq(on_disk("axe").fragments.map(func(it): return it.resource_name), ["Folding"])


func test_a_games_own_fragment_takes_values_of_every_sort() -> void:
	save(Items.make("Old", 1, 0.0, [Potion.new()]), "old")
	var cells := {
		"strength": "strong",
		"elements": "Fire|poison",
		"cork": "Blue",
		"tint": "#ff000080",
		"offset": "(1, -2.5, 0)",
		"doses": "weak, 5",
		"prices": "1.5, 2",
		"extras": "a: 1, b: [2.0, x, Vector2i(1, 2)], 3: 007",
		"label": "'",
		"picture": "{atlas: %s, region: (0, 0, 8, 8)}" % ICON,
	}
	var header := "id\tPotionFragment." + "\tPotionFragment.".join(cells.keys())
	import([header, "new\t" + "\t".join(cells.values())], 1)

	var potion: Potion = on_disk("new").fragments[0]
	check_eq([potion.strength, potion.elements, potion.cork, potion.label], [5, 5, "blue", ""])
	check_eq([potion.tint.to_html(), potion.offset], ["ff000080", Vector3(1, -2.5, 0)])
	check_eq([Array(potion.doses), Array(potion.prices), potion.purity], [[0, 5], [1.5, 2.0], 0.5])
	check_eq(potion.extras, {"a": 1, "b": [2.0, "x", Vector2i(1, 2)], 3: "007"})
	check_eq([potion.picture.atlas, potion.picture.region], [load(ICON), Rect2(0, 0, 8, 8)])
	import([export_text()], 0)
	refuse(
		["id,PotionFragment.strength,PotionFragment.purity", "new,mild,2"],
		[
			'Row 2, column "PotionFragment.strength": "mild" is none of Weak, Strong.',
			'Row 2, column "PotionFragment.purity": 2 is over 1'
		]
	)


func test_an_export_makes_the_same_items_in_another_folder() -> void:
	var scrap := save(Items.make("=1+1", 5, 0.1), "scrap")
	var food := (
		Items.fill(NsItemFilter.new(), {any_tags = [&"5,45"], definitions = [scrap]}) as Resource
	)
	var modifier: Resource = Items.fill(NsStatModifier.new(), {stat = &"aim", percent = -5.0})
	var fragments := [
		Items.fill(NsMountsFragment.new(), {slots = [&"top"]}),
		Items.fill(NsStatsFragment.new(), {modifiers = [modifier]}),
		Items.fill(NsContainerFragment.new(), {grids = [Vector2i(2, 1)], grid_filters = [food]}),
		Items.fill(NsAttachmentFragment.new(), {conflicts = NsItemFilter.new()}),
	]
	fragments[0].slot_filters[&"top"] = food
	var gun := Items.make(' "Gun", é ', 1, 0.0, fragments)
	Items.fill(gun, {description = "a\nb", icon = load(ICON), former_ids = [&"1"]})
	gun.set_meta("price", 3)
	save(gun, "gun")
	save(Items.make("", 1, 0.0, [NsStatsFragment.new()]), "blank")
	var text := export_text()
	check_has(text, "scrap,,'=1+1,")

	folder = new_folder()
	import([text], 3)

	check_eq(export_text(), text)
	var copy: ItemDefinition = on_disk("gun")
	check_eq([copy.display_name, copy.get_meta("price")], [gun.display_name, 3])
	var filter: NsItemFilter = copy.find_fragment(NsMountsFragment).slot_filters[&"top"]
	check_eq(filter.any_tags, [&"5,45"])
	check_eq(filter.definitions[0].resource_path, folder + "/scrap.tres")
	check_eq(copy.find_fragment(NsStatsFragment).modifiers[0].percent, -5.0)
	check_eq([on_disk("scrap").display_name, on_disk("blank").fragments.size()], ["=1+1", 1])


func test_what_a_table_cannot_hold_or_an_item_shares_is_kept() -> void:
	var shape := save(Items.shape(Vector2i(2, 2)), "shape")
	for id in ["a", "b"]:
		save(Items.fill(Items.make(id, 1, 0.0, [shape]), {world_mesh = BoxMesh.new()}), id)
	var text := export_text()
	var at := text.find("2x2")
	var report := import([text.left(at) + "3x3" + text.substr(at + 3)], 0, 1)
	check_has(report.warnings[0], "its own copy")
	check_eq([on_disk("a").get_size().x, on_disk("b").get_size().x, shape.size.x], [3, 2, 2])
	check(on_disk("a").world_mesh is BoxMesh)
	folder = new_folder()
	check_has(import([text], 2).warnings[0], 'Row 2, column "world_mesh": the table does not hold')


func test_one_wrong_row_stops_all_and_each_mistake_is_named() -> void:
	var old := save(Items.fill(Items.make("Old"), {former_ids = [&"older"]}), "old")
	refuse(
		[
			"id,max_stack,wieght,NsGridShapeFragment.size,icon,NsAmmoFragmnt.caliber,script",
			"old,5,,2x2",
			",1",
			"old",
			"older",
			"b,many,,1.5x2,res://none.png",
			"c,0,,99x1",
			"d,,,99x1",
			"Total,6",
		],
		[
			'Row 1, column "wieght": no property has this name (did you mean "weight"?)',
			'Row 1, column "NsAmmoFragmnt.caliber": no fragment class is called',
			'Row 1, column "script": no property has this name',
			'Row 3, column "id": it has no id.',
			'Row 4, column "id": row 2 has the id "old" too.',
			'Row 5, column "id": the item "older" was renamed, and is "old" now.',
			'Row 6, column "max_stack": "many" is not a whole number.',
			'Row 6, column "icon": there is no file "res://none.png"',
			'Row 6, column "NsGridShapeFragment.size": "1.5x2" is not a Vector2i',
			'Row 7, column "max_stack": 0 is under 1',
			'Row 8, column "NsGridShapeFragment.size": ',
			'Row 9, column "id": this looks like a row of sums',
		]
	)
	check_eq([old.max_stack, old.fragments.size()], [1, 0], "the loaded one is untouched")
	var loop := ["id,NsPerishableFragment.turns_into", "old,new", "new,old", "x,y"]
	refuse(loop, ["Row 2: it", "Row 3", 'Row 4, column "NsPerishableFragment.turns_into": no item'])


func test_a_write_that_fails_takes_the_others_back() -> void:
	var old := save(Items.make("Old"), "old")
	DirAccess.make_dir_absolute(folder + "/c.tres")
	expect_error("c.tres")
	refuse(["id,weight", "old,1", "b,2", "c,3"], [folder + "/c.tres cannot be written"])
	check_eq(old.weight, 0.0)


func test_an_id_is_never_a_path() -> void:
	var ids := ["../escape", "user://escape", "a/b", "CON", "Gem", "gem", "x.gd"]
	var report := import(["id"] + ids, ids.size())
	check_eq(read_files().size(), ids.size())
	check_eq(Array(report.paths).map(func(it): return str(load(it).id)), ids)
	import(["id"] + ids, 0)


func test_no_cell_loads_a_script() -> void:
	write("user://trap.gd", TRAP)
	var heading := '[gd_resource type="AtlasTexture" format=3]\n'
	var script := '[sub_resource type="GDScript" id="1"]\nscript/source = "%s"\n' % TRAP
	write("user://trap.tres", heading + script + '[resource]\nscript = SubResource("1")\n')
	write("user://decoy.tres.remap", '[remap]\npath="user://trap.tres"\n')
	var cells := [
		write("user://decoy.tres", heading + "[resource]\n"),
		"user://trap.gd",
		"user://trap.tres",
		ProjectSettings.globalize_path("user://trap.tres"),
		"res://api/tables/potion_fragment.gd",
		"res://items/turnip.tres",
		'Resource("user://trap.gd")',
		"{script: user://trap.gd}",
	]
	for cell: String in cells:
		refuse(["id\ticon", "a\t" + cell], ['Row 2, column "icon"'])
	for cell in ['[Resource("user://trap.gd")]', 'Object(Node, "name": "x")']:
		refuse(["id\tmetadata/x", "a\t" + cell], ['Row 2, column "metadata/x"'])
	check_false(Engine.has_meta("sprung"))
	import(["id,icon", "a," + write("user://plain.tres", heading + "[resource]\n")], 1)
	load("user://trap.tres")
	check(Engine.has_meta("sprung"), "the trap works")


func test_the_catalog_learns_of_imported_items() -> void:
	var folders: Variant = ProjectSettings.get_setting("ns_backpack/item_folders")
	ProjectSettings.set_setting("ns_backpack/item_folders", ["res://items", folder])
	refuse(["id", "turnip"], ['Row 2, column "id": "turnip" is the id of res://items/turnip.tres'])
	import(["id,NsPerishableFragment.turns_into", "seed,turnip"], 1)
	check_eq(NsCatalog.find(&"seed").fragments[0].turns_into, NsCatalog.find(&"turnip"))
	ProjectSettings.set_setting("ns_backpack/item_folders", folders)


func test_a_missing_or_huge_file_and_a_missing_folder_are_refused() -> void:
	check_has(NsItemTable.import_csv("user://none.csv", folder).errors[0], "cannot be read")
	FileAccess.open("user://huge.csv", FileAccess.WRITE).resize((16 << 20) + 1)
	check_has(NsItemTable.import_csv("user://huge.csv", folder).errors[0], "larger than 16 MiB")
	expect_error("There is no folder")
	check_false(NsItemTable.export_csv(TABLE, folder))
