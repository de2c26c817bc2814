class_name SlotsView
extends Control
## Draws a backpack's slots by hand, to show how little that takes.
## [NsInventoryView] is the complete control.

## A mouse button went down on a slot.
signal slot_clicked(view: SlotsView, slot: int, button: MouseButton)

const CELL := 64.0

## An [NsBackpack] or an [NsBackpackGrid].
@export var backpack: Node

## The slot whose item is highlighted, or -1.
var selected := -1:
	set(value):
		selected = value
		queue_redraw()

@onready var _inventory := NsInventory.of(backpack)
@onready var _grid := backpack as NsBackpackGrid


func _ready() -> void:
	_inventory.changed.connect(queue_redraw)
	_inventory.changed.connect(update_minimum_size)


func _get_minimum_size() -> Vector2:
	return _count_cells() * CELL if is_node_ready() else Vector2.ZERO


func _gui_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if click and click.pressed and click.button_index <= MOUSE_BUTTON_RIGHT:
		var cell := Vector2i(click.position / CELL)
		slot_clicked.emit(self, cell.y * _count_cells().x + cell.x, click.button_index)


func _draw() -> void:
	var cells := _count_cells()
	for slot in cells.x * cells.y:
		var cell := _grid.get_cell_position(slot) if _grid else Vector2i(slot, 0)
		var item_slot := find_item_slot(slot)
		var color := Color("1b1f27")
		if item_slot >= 0:
			color = Color("8a6a2c") if item_slot == selected else Color("363f50")
		draw_rect(Rect2(cell * CELL, Vector2.ONE * CELL).grow(-1.0), color)
	for item: NsItem in _inventory.get_items():
		_draw_item(item)


## The slot of the item that covers [param slot], or -1.
func find_item_slot(slot: int) -> int:
	if _grid:
		return _grid.get_cell_owner(slot)
	return slot if _inventory.get_slot_item(slot) else -1


func _count_cells() -> Vector2i:
	var sizes := _inventory.get_grid_sizes(0)
	return Vector2i.ZERO if sizes.is_empty() else sizes[0]


func _draw_item(item: NsItem) -> void:
	var box := Rect2(item.location.position * CELL, (item.size if _grid else Vector2i.ONE) * CELL)
	var upright := item.definition.get_size() * CELL
	if not _grid:
		upright *= CELL / maxf(upright.x, upright.y)
	draw_set_transform(box.get_center(), item.location.rotation * PI / 2.0)
	draw_texture_rect(item.definition.icon, Rect2(-upright / 2.0, upright), false)
	draw_set_transform(Vector2.ZERO)
	if item.quantity > 1:
		var font := get_theme_default_font()
		var corner := box.end - Vector2(CELL + 5.0, 5.0)
		var text := str(item.quantity)
		draw_string_outline(
			font, corner, text, HORIZONTAL_ALIGNMENT_RIGHT, CELL, 16, 6, Color.BLACK
		)
		draw_string(font, corner, text, HORIZONTAL_ALIGNMENT_RIGHT, CELL)
