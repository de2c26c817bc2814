@tool
extends MenuButton
## Adds a built-in or a game's fragment to a definition, by a readable name.

const NsEditorWidgets := preload("../editor_widgets.gd")
const NsEdits := preload("../edits.gd")
const NsFragmentTypes := preload("../fragment_types.gd")
const NsUnfolding := preload("unfolding.gd")

var _definition: ItemDefinition


func _init(definition: ItemDefinition) -> void:
	_definition = definition
	var tip := "Give this item a shape, a container, or any class that extends ItemFragment."
	NsEditorWidgets.style_add_menu(self, "Add Fragment", tip)
	about_to_popup.connect(_fill)
	get_popup().index_pressed.connect(_add)


func _fill() -> void:
	var menu := get_popup()
	menu.clear()
	var addon := (NsGridShapeFragment as Script).resource_path.get_base_dir()
	var own: Array[Dictionary] = []
	for type in NsFragmentTypes.list():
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
	menu.add_icon_item(picture, NsFragmentTypes.readable_name(script))
	menu.set_item_icon_max_width(-1, int(NsEditorWidgets.scaled(16)))
	menu.set_item_metadata(-1, script)
	menu.set_item_tooltip(-1, str(type["class"]))
	var is_present := func(fragment: ItemFragment) -> bool:
		return fragment != null and fragment.get_script() == script
	menu.set_item_disabled(-1, _definition.fragments.any(is_present))


func _add(index: int) -> void:
	var script: Script = get_popup().get_item_metadata(index)
	var fragment := NsFragmentTypes.make(script)
	var fragments := _definition.fragments.duplicate()
	fragments.append(fragment)
	var action := "Add %s Fragment" % fragment.resource_name
	NsEdits.set_property(action, _definition, &"fragments", fragments)
	NsUnfolding.unfold_entry(NsEditorWidgets.find_editor(self, &"fragments"), fragment)
