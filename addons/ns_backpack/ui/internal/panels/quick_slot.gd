extends Control
## Draws one key of a quick bar, and its item as a view would.

signal pressed
signal cleared

const NsEvents := preload("../input/events.gd")
const NsItemLayer := preload("../drawing/item_layer.gd")
const NsListColumns := preload("list_columns.gd")
const NsScenePool := preload("../drawing/scene_pool.gd")
const NsTile := preload("../drawing/tile.gd")

const USED_UP := Color(1.0, 1.0, 1.0, 0.3)

var item: NsItem
## How many the player has of its kind.
var count := 0
## Shown faintly while there is no item.
var definition: ItemDefinition
var key := ""
var is_selected := false

var _view: NsInventoryView
# From the bottom up, since a game's scenes are nodes.
var _empty := NsScenePool.new()
var _picture := Control.new()
var _marks := Control.new()


## [param view] gives it its style.
func _init(view: NsInventoryView) -> void:
	_view = view
	theme_type_variation = &"NsHotbar"
	for layer: Control in [_empty, _picture, _marks]:
		layer.mouse_filter = MOUSE_FILTER_IGNORE
		layer.set_anchors_preset(PRESET_FULL_RECT)
		add_child(layer)
	_picture.draw.connect(_draw_picture)
	_marks.draw.connect(_draw_marks)


func _gui_input(event: InputEvent) -> void:
	if NsEvents.is_emulated(event) or not NsEvents.is_pointer(event):
		return
	if NsEvents.presses(event, NsInventoryInput.MENU):
		accept_event()
		cleared.emit()
	elif NsEvents.is_primary(event) and event.is_pressed():
		accept_event()
		pressed.emit()


func _get_minimum_size() -> Vector2:
	return Vector2.ONE * get_theme_constant(&"cell_size")


func refresh() -> void:
	for canvas: Control in [self, _picture, _marks]:
		canvas.queue_redraw()


func _draw() -> void:
	var style := NsItemLayer.of(_view).get_style()
	var rect := Rect2(Vector2.ZERO, size)
	_empty.use(style.empty_slot_scene)
	if style.empty_slot_scene and not item:
		NsScenePool.fill(_empty.place(0, rect), null, {&"view": _view})
	else:
		_empty.keep_only({})
		draw_style_box(style.slot, rect)


func _draw_picture() -> void:
	if item:
		NsTile.new(item, count, NsItemLayer.of(_view).get_appearance(item, 0, size)).draw(_picture)
		return
	NsTile.erase_from(_picture)
	if definition and definition.icon:
		var extent := NsListColumns.fit(definition.icon, size)
		var rect := Rect2(((size - extent) / 2.0).floor(), extent)
		_picture.draw_texture_rect(definition.icon, rect, false, USED_UP)


func _draw_marks() -> void:
	var style := NsItemLayer.of(_view).get_style()
	if is_selected:
		_marks.draw_style_box(get_theme_stylebox(&"selected"), Rect2(Vector2.ZERO, size))
	style.draw_key(_marks, Vector2.ZERO, key, style.font_color)
