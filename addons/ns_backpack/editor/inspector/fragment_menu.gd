@tool
extends MenuButton
## Adds a built-in or a game's fragment to a definition, by a readable name.

const NsEditorWidgets := preload("../editor_widgets.gd")
const NsEdits := preload("../edits.gd")

var _definition: ItemDefinition


func _init(definition: ItemDefinition) -> void:
	_definition = definition
	text = "Add Fragment"
	tooltip_text = "Give this item a shape, a container, or any class that extends ItemFragment."
	flat = false
	theme_type_variation = &"Button"
	size_flags_horizontal = SIZE_SHRINK_CENTER
	NsEditorWidgets.keep_icon(self, &"Add")
	about_to_popup.connect(_fill)
	get_popup().index_pressed.connect(_add)


## "Grid Shape" for [code]NsGridShapeFragment[/code].
static func readable_name(type: String) -> String:
	return type.capitalize().trim_prefix("Ns ").trim_suffix(" Fragment")


func _fill() -> void:
	var menu := get_popup()
	menu.clear()
	var addon := (NsGridShapeFragment as Script).resource_path.get_base_dir()
	var own: Array[Dictionary] = []
	for type in _find_types():
		if str(type.path).get_base_dir() == addon:
			_add_entry(type)
		else:
			own.append(type)
	if not own.is_empty():
		menu.add_separator("This Game")
	for type in own:
		_add_entry(type)


func _add_entry(type: Dictionary) -> void:
	var script := load(str(type.path)) as Script
	if script == null or script.is_abstract():
		return
	var picture := NsEditorWidgets.icon(&"Object")
	if ResourceLoader.exists(str(type.icon)):
		picture = load(str(type.icon))
	var menu := get_popup()
	menu.add_icon_item(picture, readable_name(str(type["class"])))
	menu.set_item_icon_max_width(-1, int(NsEditorWidgets.scaled(16)))
	menu.set_item_metadata(-1, script)
	menu.set_item_tooltip(-1, str(type["class"]))
	var is_present := func(fragment: ItemFragment) -> bool:
		return fragment != null and fragment.get_script() == script
	menu.set_item_disabled(-1, _definition.fragments.any(is_present))


func _add(index: int) -> void:
	var fragment := ItemFragment.new()
	# Unlike `new()`, this runs no code of a script that is not a tool.
	fragment.set_script(get_popup().get_item_metadata(index))
	fragment.resource_name = get_popup().get_item_text(index)
	var fragments := _definition.fragments.duplicate()
	fragments.append(fragment)
	var action := "Add %s Fragment" % fragment.resource_name
	NsEdits.set_property(action, _definition, &"fragments", fragments)


# The global classes that descend from ItemFragment, by name.
func _find_types() -> Array[Dictionary]:
	var classes := ProjectSettings.get_global_class_list()
	var types: Array[Dictionary] = []
	var bases: Array[String] = ["ItemFragment"]
	while not bases.is_empty():
		var base: String = bases.pop_back()
		for type in classes:
			if str(type.base) == base:
				types.append(type)
				bases.append(str(type["class"]))
	types.sort_custom(
		func(a: Dictionary, b: Dictionary) -> bool: return str(a["class"]) < str(b["class"])
	)
	return types
