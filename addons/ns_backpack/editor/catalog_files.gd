@tool
extends Object
## The catalogue as an author thinks of it: files, with names. It uses no editor class.

const FOLDERS_SETTING := "ns_backpack/item_folders"
const DEFAULT_FOLDER := "res://items"


## The folders that [NsCatalog] searches.
static func get_folders() -> PackedStringArray:
	var folders: Variant = ProjectSettings.get_setting(FOLDERS_SETTING, DEFAULT_FOLDER)
	return PackedStringArray([folders]) if folders is String else folders


## Whether [param path] lies under one of them.
static func is_in_folders(path: String) -> bool:
	for folder in get_folders():
		if folder and path.begins_with(folder.trim_suffix("/") + "/"):
			return true
	return false


## Every definition as the files are now, by name.
static func scan() -> Array[ItemDefinition]:
	NsCatalog.rescan()
	return list()


## Every definition that is known already, by name.
static func list() -> Array[ItemDefinition]:
	var definitions: Array[ItemDefinition] = []
	definitions.assign(NsCatalog.get_all())
	definitions.sort_custom(
		func(a: ItemDefinition, b: ItemDefinition) -> bool:
			return name_of(a).naturalnocasecmp_to(name_of(b)) < 0
	)
	return definitions


## The definitions that share [param pose].
static func find_users(pose: NsIconPose) -> Array[ItemDefinition]:
	var users: Array[ItemDefinition] = []
	for definition in list():
		if definition.icon_pose == pose:
			users.append(definition)
	return users


## What to call an item in a list or a message.
static func name_of(definition: ItemDefinition) -> String:
	if definition.display_name:
		return definition.display_name
	var id := String(definition.get_resolved_id())
	return id if id else "Unnamed item"


## Such as "25 items, 1 problem".
static func summarize(items: int, problems: int) -> String:
	return "%s, %s" % [count(items, "item"), count(problems, "problem")]


## A number with its noun.
static func count(number: int, noun: String) -> String:
	return "%d %s%s" % [number, noun, "" if number == 1 else "s"]
