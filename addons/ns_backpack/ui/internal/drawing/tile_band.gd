@tool
extends Node2D
## Draws the tiles of a few rows. A change redraws its own band only, and the renderer skips the
## bands that are scrolled away.

const NsLook := preload("../style/look.gd")
const NsTile := preload("tile.gd")

var _look: NsLook
var _tiles: Dictionary[NsTile, bool] = {}


func _init(look: NsLook) -> void:
	_look = look


# A layer at a time, so that the renderer can batch what shares a texture.
func _draw() -> void:
	for tile in _tiles:
		tile.face.draw_rim(self, tile.rect.position)
	for tile in _tiles:
		tile.face.draw_fill(self, tile.rect.position)
	for tile in _tiles:
		tile.face.draw_icon(self, tile.rect.position)
	for tile in _tiles:
		tile.draw_text(self, _look)


func add(tile: NsTile) -> void:
	_tiles[tile] = true
	queue_redraw()


func remove(tile: NsTile) -> void:
	_tiles.erase(tile)
	queue_redraw()
