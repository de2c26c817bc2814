@tool
extends Node2D
## Draws the tiles of a few rows, so that a change redraws only the tiles around it.

const NsTile := preload("tile.gd")

var _tiles: Dictionary[NsTile, bool] = {}


# A layer at a time, so that the renderer can batch what shares a texture.
func _draw() -> void:
	var stock: Array[NsTile] = []
	for tile in _tiles:
		if tile.has_stock_look:
			stock.append(tile)
	for tile in stock:
		tile.appearance.draw_border(self, tile.rect.position)
	for tile in stock:
		tile.appearance.draw_fill(self, tile.rect.position)
	for tile in stock:
		tile.appearance.draw_icon(self, tile.rect.position)
	for tile in stock:
		tile.draw_text(self)
	for tile in stock:
		tile.draw_marks(self)
	for tile in _tiles:
		tile.draw_on_top(self)


func is_empty() -> bool:
	return _tiles.is_empty()


func add(tile: NsTile) -> void:
	_tiles[tile] = true
	queue_redraw()


func remove(tile: NsTile) -> void:
	_tiles.erase(tile)
	queue_redraw()


func clear() -> void:
	_tiles.clear()
	queue_redraw()
