class_name MinimalExample
extends Control
## A hotbar and a chest that all players share. The nodes replicate themselves, and a player asks
## the server for a move through one RPC.

var _held_view: SlotsView


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_pressed() and (event as InputEventKey).keycode == KEY_R and _held_view:
		_on_slot_clicked(_held_view, _held_view.selected, MOUSE_BUTTON_RIGHT)


## Moves a stack, within one backpack or to the other. The server checks every argument.
@rpc("any_peer", "call_local", "reliable")
func move(from_chest: bool, from: int, to_chest: bool, to: int, turns: int) -> void:
	if not multiplayer.is_server():
		return
	var chest: NsBackpackGrid = $Chest
	var hotbar: NsBackpack = $Hotbar
	if not from_chest and not to_chest:
		hotbar.move_slot(from, to)
		return
	var source := chest.inventory if from_chest else hotbar.inventory
	var item := source.get_slot_item(from)
	if item == null:
		return
	if to_chest:
		var cell := chest.get_cell_position(to)
		var spot := NsLocation.on_grid(0, 0, cell, item.location.rotation + turns)
		source.move(item.id, chest.inventory, spot)
	else:
		source.move(item.id, hotbar.inventory, NsLocation.on_grid(0, 0, Vector2i(to, 0)))


func _on_slot_clicked(view: SlotsView, slot: int, button: MouseButton) -> void:
	var in_chest := view == %ChestView
	var item_slot := view.find_item_slot(slot)
	if button == MOUSE_BUTTON_RIGHT:
		move.rpc_id(1, in_chest, item_slot, in_chest, item_slot, 1)
	elif _held_view:
		move.rpc_id(1, _held_view == %ChestView, _held_view.selected, in_chest, slot, 0)
		_held_view.selected = -1
		_held_view = null
	elif item_slot >= 0:
		_held_view = view
		view.selected = item_slot
