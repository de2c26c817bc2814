@tool
extends Node2D
## Draws the tiles of a few rows. A change redraws its own chunk only, and the renderer skips the
## chunks that are scrolled away.

const NsTile := preload("tile.gd")
const NsViewStyle := preload("../style/view_style.gd")

var _style: NsViewStyle
var _tiles: Dictionary[NsTile, bool] = {}
# Those that have a bar or a pin.
var _marked: Dictionary[NsTile, bool] = {}


func _init(style: NsViewStyle) -> void:
	_style = style


# A layer at a time, so that the renderer can batch what shares a texture.
func _draw() -> void:
	for tile in _tiles:
		tile.appearance.draw_border(self, tile.rect.position)
	for tile in _tiles:
		tile.appearance.draw_fill(self, tile.rect.position)
	for tile in _tiles:
		tile.appearance.draw_icon(self, tile.rect.position)
	for tile in _tiles:
		tile.draw_text(self, _style)
	for tile in _marked:
		tile.draw_marks(self, _style)


func add(tile: NsTile) -> void:
	_tiles[tile] = true
	if tile.is_pinned or tile.condition != NsTile.NO_CONDITION:
		_marked[tile] = true
	queue_redraw()


func remove(tile: NsTile) -> void:
	_tiles.erase(tile)
	_marked.erase(tile)
	queue_redraw()
