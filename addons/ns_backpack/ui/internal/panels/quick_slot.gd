extends Control
## Draws one key of a quick bar, and its item as a view would.

signal pressed
signal cleared

const NsEvents := preload("../input/events.gd")
const NsItemLayer := preload("../drawing/item_layer.gd")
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


## [param view] gives it its style.
func _init(view: NsInventoryView) -> void:
	_view = view
	theme_type_variation = &"NsHotbar"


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


func _draw() -> void:
	var items := NsItemLayer.of(_view)
	var style := items.get_style()
	var rect := Rect2(Vector2.ZERO, size)
	style.draw_box(self, style.slot, rect)
	if not item:
		NsTile.erase_from(self)
	if item:
		NsTile.new(item, count, items.get_appearance(item, 0, size)).draw(self, style)
	elif definition and definition.icon:
		var ratio := size / definition.icon.get_size().maxf(1.0)
		var factor := minf(ratio.x, ratio.y)
		var extent := definition.icon.get_size() * (floorf(factor) if factor >= 1.0 else factor)
		draw_texture_rect(
			definition.icon, Rect2(((size - extent) / 2.0).floor(), extent), false, USED_UP
		)
	if is_selected:
		style.draw_box(self, style.selected, rect)
	style.draw_key(self, Vector2.ZERO, key, style.font_color)
