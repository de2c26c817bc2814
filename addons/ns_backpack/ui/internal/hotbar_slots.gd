@tool
extends RefCounted
## Makes a view a row of numbered slots, and draws their keys and the selection.

## The slots, or what they hold, may have changed.
signal changed
signal clicked(index: int)

const NsHighlightLayer := preload("drawing/highlight_layer.gd")
const NsItemLayer := preload("drawing/item_layer.gd")
const NsKeyNames := preload("input/key_names.gd")
const NsOverlay := preload("overlay.gd")

## The slot that is drawn as selected.
var selected := 0:
	set(value):
		selected = value
		_highlights.queue_redraw()

var _view: NsInventoryView
var _items: NsItemLayer
var _highlights: NsHighlightLayer


func _init(view: NsInventoryView) -> void:
	_view = view
	_items = NsItemLayer.of(view)
	_items.is_hotbar = true
	_items.invalidated.connect(changed.emit)
	_items.clicked.connect(_on_clicked)
	_highlights = NsHighlightLayer.of(view)
	_highlights.draw.connect(_draw_keys_and_selection)


func get_places() -> Array[NsLocation]:
	return _items.get_layout().get_places()


## Returns whether [param item] is a usable one.
func use(item: NsItem) -> bool:
	var commands := NsOverlay.of(_view).get_commands(_view, item)
	if not commands.can_use():
		return false
	commands.use()
	return true


func _on_clicked(location: NsLocation) -> void:
	clicked.emit(get_places().find_custom(location.equals))


func _draw_keys_and_selection() -> void:
	var style := _items.get_style()
	var places := get_places()
	for index in places.size():
		var rect := _view.get_location_rect(places[index])
		if index == selected:
			_highlights.draw_style_box(_view.get_theme_stylebox(&"selected"), rect)
		if index < NsInventoryInput.HOTBAR_ACTION_COUNT and not Engine.is_editor_hint():
			var key := NsKeyNames.of_action(NsInventoryInput.get_hotbar_action(index), false)
			var color := style.accent_color if index == selected else style.font_color
			var corner := rect.position + Vector2(5, style.font_size + 3)
			style.draw_text(_highlights, corner, key, color)
