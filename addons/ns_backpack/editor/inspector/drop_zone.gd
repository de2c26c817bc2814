@tool
extends Label
## Takes items that are dragged to a list, such as a backpack's start items or a table's entries.

const NsDroppedEntries := preload("dropped_entries.gd")
const NsEditorWidgets := preload("../editor_widgets.gd")
const NsEdits := preload("../edits.gd")

var _holder: Object
var _property: String
var _dragged: Array[Resource] = []
# The list's own row refuses all but its entries' class, so during a drag this lies over it.
var _cover := Control.new()


func _init(holder: Object, property: String) -> void:
	_holder = holder
	_property = property
	text = "Drop items here"
	tooltip_text = "Drag them from the Items screen or the FileSystem dock."
	horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	vertical_alignment = VERTICAL_ALIGNMENT_CENTER
	mouse_filter = MOUSE_FILTER_PASS
	custom_minimum_size.y = NsEditorWidgets.scaled(34)
	self_modulate.a = 0.6
	_cover.top_level = true
	_cover.hide()
	_cover.set_drag_forwarding(Callable(), _can_drop_data, _drop_data)
	_cover.draw.connect(_outline.bind(_cover))
	draw.connect(_outline.bind(self))
	add_child(_cover)


func _ready() -> void:
	set_process(false)


func _notification(what: int) -> void:
	if what not in [NOTIFICATION_DRAG_BEGIN, NOTIFICATION_DRAG_END]:
		return
	_dragged = []
	if what == NOTIFICATION_DRAG_BEGIN and is_instance_valid(_holder):
		var entry_class := NsDroppedEntries.get_entry_class(_holder, _property)
		_dragged = NsDroppedEntries.read_drag(get_viewport().gui_get_drag_data(), entry_class)
	_cover.visible = not _dragged.is_empty()
	self_modulate.a = 1.0 if _cover.visible else 0.6
	set_process(_cover.visible)
	_place_cover()
	queue_redraw()


# The inspector scrolls when a drag nears its edge.
func _process(_delta: float) -> void:
	_place_cover()


func _can_drop_data(_at_position: Vector2, _data: Variant) -> bool:
	return not _dragged.is_empty()


func _drop_data(_at_position: Vector2, _data: Variant) -> void:
	var list := NsDroppedEntries.append(_holder, _property, _dragged)
	NsEdits.set_property("Add to %s" % _property.capitalize(), _holder, _property, list)


func _place_cover() -> void:
	var editor := NsEditorWidgets.find_editor(self, _property) if _cover.visible else null
	if editor != null:
		var row := editor.get_global_rect()
		row.size.y = minf(row.size.y, NsEditorWidgets.scaled(28))
		row = row.intersection(EditorInterface.get_inspector().get_global_rect())
		_cover.global_position = row.position
		_cover.size = row.size


func _outline(control: Control) -> void:
	var ink := NsEditorWidgets.color(&"accent_color" if _dragged else &"font_disabled_color")
	var area := Rect2(Vector2.ZERO, control.size).grow(-2.5)
	var corners: Array[Vector2] = [
		area.position,
		Vector2(area.end.x, area.position.y),
		area.end,
		Vector2(area.position.x, area.end.y),
	]
	for index in corners.size():
		control.draw_dashed_line(corners[index - 1], corners[index], ink, 1.0, 4.0)
