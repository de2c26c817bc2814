extends Node2D
## Draws the tiles of a few rows. A change redraws its own band only, and the renderer skips the
## bands that are scrolled away.

const Look := preload("look.gd")
const Tile := preload("tile.gd")

var _look: Look
var _tiles: Dictionary[Tile, bool] = {}


func _init(look: Look) -> void:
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


func add(tile: Tile) -> void:
	_tiles[tile] = true
	queue_redraw()


func remove(tile: Tile) -> void:
	_tiles.erase(tile)
	queue_redraw()
