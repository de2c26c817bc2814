extends TestCase
## Holds the addon to the API that is recorded in public_api.txt.

const Listing := preload("res://support/api_listing.gd")

const RECORD := "res://api/public_api.txt"
## 1 records additions, and "break" records anything.
const UPDATE := "NS_BACKPACK_UPDATE_API"
const SAMPLE := """
extends Node
signal opened(by: Node)
enum Size { SMALL, LARGE }
const LIMIT := 3
@export var depth := 0.5
var tags: Array[StringName] = []
var _secret := 1
func open(force := false) -> int: return 0
"""


func test_the_api_is_the_recorded_one() -> void:
	var actual := Listing.of_addon()
	var found := Listing.compare(_read_record(), actual)
	var update := OS.get_environment(UPDATE)
	if update == "break" or (update and found.breaks.is_empty()):
		FileAccess.open(RECORD, FileAccess.WRITE).store_string("\n".join(actual) + "\n")
		found = Listing.compare(_read_record(), actual)
	check_ne(actual.size(), 0)
	if found.breaks:
		fail("BREAK. Games that use these would stop working:\n%s" % "\n".join(found.breaks))
	if found.additions:
		var advice := "Record them with `%s=1 cargo xtask test public_api`" % UPDATE
		fail("Additions, which break nothing. %s:\n%s" % [advice, "\n".join(found.additions)])


func test_a_removal_or_a_change_is_a_break() -> void:
	for edit: Array in [
		["signal opened(by: Node)", "", "removed: signal Box.opened(by: Node)"],
		["func open", "func _open", "removed: func Box.open(force: bool = false) -> int"],
		["by: Node", "by: Node3D", "to: signal Box.opened(by: Node3D)"],
		["SMALL, LARGE", "SMALL, MEDIUM, LARGE", "to: const Box.Size.LARGE = 2"],
		["LIMIT := 3", "LIMIT := 4", "to: const Box.LIMIT = 4"],
		["0.5", "0.25", "to: var Box.depth: float = 0.25 (exported)"],
		["@export var", "var", "to: var Box.depth: float = 0.5"],
		["[StringName]", "[String]", "to: var Box.tags: Array[String] = []"],
		["force :=", "hard :=", "to: func Box.open(hard: bool = false) -> int"],
		[":= false", ":= true", "to: func Box.open(force: bool = true) -> int"],
		["-> int", "-> float", "to: func Box.open(force: bool = false) -> float"],
		["func open", "static func open", "(static)"],
		["extends Node", "extends Timer", "to: class Box extends Timer"],
	]:
		var breaks: Array = _compare_edited(edit[0], edit[1]).breaks
		check(breaks.size() == 1 and breaks[0].ends_with(edit[2]), "%s gave %s" % [edit, breaks])


func test_a_new_member_is_an_addition_and_a_private_one_is_nothing() -> void:
	var grown := _compare_edited("LARGE }", "LARGE, HUGE }\nsignal shut")
	var added := ["added: const Box.Size.HUGE = 2", "added: signal Box.shut()"]
	check_eq(grown, {"breaks": [], "additions": added})
	check_eq(_compare_edited("_secret := 1", "_other := 2"), {"breaks": [], "additions": []})


func test_no_script_can_name_an_internal_class() -> void:
	expect_script_error("Parse Error")
	for type in Listing.InternalClasses.NAMES + ["NsBackpack"]:
		var script := GDScript.new()
		script.source_code = "var node := %s.new()" % type
		var is_editors: bool = type.begins_with("NsBackpackExport")
		check_eq(ClassDB.class_exists(type), OS.has_feature("editor") or not is_editors, type)
		check_eq(script.reload() == OK, type not in Listing.InternalClasses.NAMES, type)


func _read_record() -> PackedStringArray:
	return FileAccess.get_file_as_string(RECORD).replace("\r", "").split("\n", false)


func _compare_edited(old: String, new: String) -> Dictionary:
	return Listing.compare(_list(SAMPLE), _list(SAMPLE.replace(old, new)))


func _list(source: String) -> PackedStringArray:
	var script := GDScript.new()
	script.source_code = source
	script.reload()
	return Listing.of_script(script, "Box")
