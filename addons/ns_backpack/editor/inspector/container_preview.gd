@tool
extends "../live_panel.gd"
## A container's grids, side by side.

const NsCellBoard := preload("cell_board.gd")
const NsEditorWidgets := preload("../editor_widgets.gd")

var _container: NsContainerFragment
var _row := NsCellBoard.make_row()


func _init(container: NsContainerFragment) -> void:
	_container = container
	_container.changed.connect(queue_refresh)
	add_child(_row)


func _refresh() -> void:
	NsEditorWidgets.clear(_row)
	for grid in _container.grids:
		if grid.x > 0 and grid.y > 0:
			var board := NsCellBoard.new(18)
			board.grid = grid
			_row.add_child(board.with_caption("%d×%d" % [grid.x, grid.y]))
