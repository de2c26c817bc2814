@tool
extends "../live_panel.gd"
## How a backpack's start items will lie: its slots and grids, then those of what it holds.

const NsCatalogFiles := preload("../catalog_files.gd")
const NsCellBoard := preload("cell_board.gd")
const NsEditorWidgets := preload("../editor_widgets.gd")
const NsNative := preload("../../ui/internal/native.gd")

const CELL := 34.0
const WIDTH := 240.0
## A plain list is wrapped after this many slots.
const LIST_COLUMNS := 8
## Each holder costs a few controls, and the preview is rebuilt after every edit.
const MAX_HOLDERS := 24

var _backpack: Node
# Godot 4.6 puts the sections that follow into this panel, so only this box may be emptied.
var _holders := VBoxContainer.new()


func _init(backpack: Node) -> void:
	_backpack = backpack
	add_child(_holders)


func _refresh() -> void:
	show_inventory(
		NsNative.preview_start_items(_backpack) if is_instance_valid(_backpack) else null
	)


## Null shows nothing. Without [param with_root], it shows only what is inside the items.
func show_inventory(inventory: NsInventory, with_root := true) -> void:
	NsEditorWidgets.clear(_holders)
	if inventory == null:
		return
	if with_root:
		_add_holder(inventory, 0)
	var holders := 0
	for item: NsItem in inventory.get_items():
		if holders < MAX_HOLDERS and not inventory.get_children(item.id).is_empty():
			holders += 1
			var title := NsEditorWidgets.caption("In %s" % NsCatalogFiles.name_of(item.definition))
			title.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
			title.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
			_holders.add_child(title)
			_add_holder(inventory, item.id)


func _add_holder(inventory: NsInventory, id: int) -> void:
	var row := NsCellBoard.make_row()
	_holders.add_child(row)
	for slot: StringName in inventory.get_slot_names(id):
		var board := NsCellBoard.new(CELL * 1.5)
		var worn := inventory.get_item_at(NsLocation.in_slot(id, slot))
		if worn != null:
			board.pieces.append(_in_one_cell(worn, Vector2i.ZERO))
		row.add_child(board.with_caption(String(slot).capitalize()))
	var grids := inventory.get_grid_sizes(id)
	for index in grids.size():
		var grid: Vector2i = grids[index]
		if grid.x < 1 or grid.y < 1:
			continue
		var is_list := id == 0 and index == 0 and not inventory.has_shapes()
		var board := NsCellBoard.new(CELL, WIDTH)
		board.grid = grid
		if is_list:
			board.grid = Vector2i(mini(grid.x, LIST_COLUMNS), ceili(float(grid.x) / LIST_COLUMNS))
			board.last_row_length = grid.x % LIST_COLUMNS
		for item: NsItem in inventory.get_children(id):
			if item.location.slot.is_empty() and item.location.grid == index:
				board.pieces.append(_in_list(item) if is_list else _on_grid(item))
		var caption := (
			NsCatalogFiles.count(grid.x, "slot") if is_list else "%d×%d" % [grid.x, grid.y]
		)
		row.add_child(board.with_caption(caption))


func _in_list(item: NsItem) -> NsCellBoard.NsPiece:
	var index := item.location.position.x
	@warning_ignore("integer_division")
	return _in_one_cell(item, Vector2i(index % LIST_COLUMNS, index / LIST_COLUMNS))


func _in_one_cell(item: NsItem, cell: Vector2i) -> NsCellBoard.NsPiece:
	var piece := NsCellBoard.NsPiece.new()
	piece.item = item
	piece.title = NsCatalogFiles.name_of(item.definition)
	piece.corner = cell
	piece.cells = [cell]
	return piece


func _on_grid(item: NsItem) -> NsCellBoard.NsPiece:
	var piece := _in_one_cell(item, item.location.position)
	piece.turns = item.location.rotation
	piece.box = item.get_size_at(piece.turns)
	piece.cells.clear()
	for cell: Vector2i in item.get_cells_at(piece.turns):
		piece.cells.append(piece.corner + cell)
	return piece
