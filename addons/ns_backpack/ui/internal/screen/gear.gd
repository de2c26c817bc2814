extends BoxContainer
## The equipment slots: small ones on both sides of the portrait, and wide ones below it.

const NsKeptViews := preload("kept_views.gd")
const NsSlotSizes := preload("../drawing/slot_sizes.gd")
const NsWidgets := preload("../style/widgets.gd")

## In cells.
const PORTRAIT_SIZE := Vector2(166.0, 240.0) / 44.0

var _screen: NsInventoryScreen
var _views: NsKeptViews
var _row: BoxContainer
var _left: BoxContainer
var _right: BoxContainer
var _below: BoxContainer
var _portrait: NsPortrait


func _init(screen: NsInventoryScreen, views: NsKeptViews) -> void:
	_screen = screen
	_views = views
	vertical = true
	theme_type_variation = &"NsColumns"
	mouse_filter = MOUSE_FILTER_IGNORE
	_row = NsWidgets.add_box(self, false)
	_row.size_flags_vertical = SIZE_EXPAND_FILL
	_left = NsWidgets.add_box(_row, true)
	_right = NsWidgets.add_box(_row, true)
	_below = NsWidgets.add_box(self, true)


## Either of [param wearer] and [param body] may be null.
func show_gear(wearer: NsInventory, body: Node3D, columns: int, cell_size: float) -> void:
	var slots: Array[StringName] = []
	if wearer:
		slots = wearer.get_slot_names(0)
	var small: Array[StringName] = []
	if body:
		NsSlotSizes.refresh()
		small = slots.filter(_is_small).slice(0, 6)
	var half := ceili(small.size() / 2.0)
	_show_slots("gear left", _left, wearer, small.slice(0, half), 2)
	_show_slots("gear right", _right, wearer, small.slice(half), 2)
	slots = slots.filter(func(slot: StringName) -> bool: return slot not in small)
	_show_slots("gear below", _below, wearer, slots, columns)
	_show_portrait(body, cell_size)
	_row.visible = body != null
	size_flags_vertical = SIZE_EXPAND_FILL if body else SIZE_FILL
	visible = _row.visible or _below.visible


func _is_small(slot: StringName) -> bool:
	var cells: Vector2i = _screen.slot_sizes.get(slot, NsSlotSizes.choose(slot, false, false))
	return cells.x <= 2


func _show_slots(
	role: String, box: Control, wearer: NsInventory, slots: Array[StringName], columns: int
) -> void:
	box.visible = not slots.is_empty()
	if box.visible:
		var parts := NsInventoryView.PART_SLOTS
		_views.show(role, box, wearer, {&"parts": parts, &"columns": columns, &"slot_names": slots})
	else:
		_views.rest(role)


# A portrait renders in every frame, so it is not kept.
func _show_portrait(body: Node3D, cell_size: float) -> void:
	if _portrait and (not body or _portrait.body != body):
		_row.remove_child(_portrait)
		_portrait.queue_free()
		_portrait = null
	if body and not _portrait:
		_portrait = NsPortrait.new()
		_portrait.body = body
		_portrait.size_flags_horizontal = SIZE_EXPAND_FILL
		_left.add_sibling(_portrait)
	if _portrait:
		_portrait.custom_minimum_size = (PORTRAIT_SIZE * cell_size).round()
