@tool
extends MenuButton
## Gives a stats fragment one of the stats that are in use.

const NsEditorWidgets := preload("../editor_widgets.gd")
const NsEdits := preload("../edits.gd")
const NsReviewer := preload("../review/reviewer.gd")
const NsUnfolding := preload("unfolding.gd")

var _fragment: NsStatsFragment
var _reviewer: NsReviewer


func _init(fragment: NsStatsFragment, reviewer: NsReviewer) -> void:
	_fragment = fragment
	_reviewer = reviewer
	_reviewer.watch(self)
	NsEditorWidgets.style_add_menu(self, "Add Stat", "Add a stat that is in use elsewhere.")
	about_to_popup.connect(_fill)
	get_popup().auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	get_popup().index_pressed.connect(_add)


func _fill() -> void:
	var menu := get_popup()
	menu.clear()
	for stat: StringName in _reviewer.review.get_names("stat"):
		if stat not in _fragment.stats:
			menu.add_item(stat)
	if menu.item_count == 0:
		menu.add_item("No other is in use yet")
		menu.set_item_disabled(0, true)


func _add(index: int) -> void:
	var stats := _fragment.stats.duplicate()
	stats[StringName(get_popup().get_item_text(index))] = 0.0
	NsEdits.set_property("Add Stat", _fragment, &"stats", stats)
	NsUnfolding.unfold(NsEditorWidgets.find_editor(self, &"stats"))
