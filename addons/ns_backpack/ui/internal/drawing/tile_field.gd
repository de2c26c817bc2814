@tool
extends Control
## The tiles that are on screen. A tile is kept until its item changes or it is scrolled away.

const NsItemLayer := preload("item_layer.gd")
const NsItemSearch := preload("item_search.gd")
const NsScenePool := preload("scene_pool.gd")
const NsTile := preload("tile.gd")
const NsTileChunk := preload("tile_chunk.gd")

## The cells whose tiles are drawn together, and so are drawn again when one of them changes.
const CHUNK := Vector2(16.0, 2.0)
## How often the bars of perishable items are brought up to date, while any can be seen.
const FRESHNESS_SECONDS := 1.0

## Grows whenever all tiles are made anew.
var generation := 0

var _items: NsItemLayer
var _tiles: Dictionary[int, NsTile] = {}
var _chunks: Dictionary[Vector2i, NsTileChunk] = {}
var _scenes := NsScenePool.new()
# Parents whose contents have changed. A gun shows the rounds of its magazine, and its parts' parts.
var _stale_hosts: Dictionary[int, bool] = {}
var _perishable: Dictionary[int, NsTile] = {}
# Null unless the bars are waiting for their next update.
var _freshness_timer: SceneTreeTimer


func _init(items: NsItemLayer) -> void:
	_items = items
	mouse_filter = MOUSE_FILTER_IGNORE
	layout_direction = LAYOUT_DIRECTION_LTR
	add_child(_scenes, false, INTERNAL_MODE_BACK)


## Null unless it is on screen and up to date.
func find(id: int) -> NsTile:
	_forget_hosts()
	return _tiles.get(id)


func clear() -> void:
	generation += 1
	_tiles.clear()
	_perishable.clear()
	_stale_hosts.clear()
	for chunk: NsTileChunk in _chunks.values():
		chunk.clear()


func forget(item: NsItem, from: NsLocation) -> void:
	if _tiles.is_empty():
		return
	_remove(item.id)
	_stale_hosts[item.location.parent_id] = true
	if from:
		_stale_hosts[from.parent_id] = true
	# A hidden view never catches up.
	if _stale_hosts.size() > 4 * _tiles.size() + 256:
		clear()


func redraw() -> void:
	for chunk: NsTileChunk in _chunks.values():
		chunk.queue_redraw()


## Makes the tiles that the layer's region lacks, and drops those that have left it.
func update() -> void:
	var wanted := _items.get_ids_on_screen()
	_forget_hosts()
	var missing := PackedInt64Array()
	for id in wanted:
		if id not in _tiles:
			missing.append(id)
	_scenes.use(_items.get_style().tile_scene)
	if _tiles.size() + missing.size() != wanted.size() or _items.get_style().tile_scene:
		_keep_only(wanted)
	for id in missing:
		_add(id)
	_free_empty_chunks()
	if not _freshness_timer and not _perishable.is_empty():
		_update_freshness()


func _keep_only(ids: PackedInt64Array) -> void:
	var wanted: Dictionary[int, bool] = {}
	for id in ids:
		wanted[id] = true
	for id: int in _tiles.keys():
		if id not in wanted:
			_remove(id)
	_scenes.keep_only(wanted)


func _add(id: int) -> void:
	var tile := _items.get_tile(id)
	if not tile:
		return
	var style := _items.get_style()
	tile.is_unmatched = not NsItemSearch.matches(style.view, _items.get_shown(), tile.item)
	_tiles[id] = tile
	_get_chunk(tile).add(tile)
	if tile.is_perishable:
		_perishable[id] = tile
	_show_scene(tile)


func _remove(id: int) -> void:
	if id in _tiles:
		_chunks[_tiles[id].chunk].remove(_tiles[id])
		_tiles.erase(id)
		_perishable.erase(id)


func _show_scene(tile: NsTile) -> void:
	var style := _items.get_style()
	if style.tile_scene and not tile.is_unknown:
		tile.fill_scene(_scenes.place(tile.item.id, tile.rect))


func _forget_hosts() -> void:
	if _stale_hosts.is_empty():
		return
	for id in _stale_hosts:
		var host := _items.get_shown().get_item(id)
		while host:
			_remove(host.id)
			host = _items.get_shown().get_item(host.location.parent_id)
	_stale_hosts.clear()


func _get_chunk(tile: NsTile) -> NsTileChunk:
	tile.chunk = Vector2i((tile.rect.position / CHUNK / _items.get_style().cell_size).floor())
	if tile.chunk not in _chunks:
		_chunks[tile.chunk] = NsTileChunk.new()
		add_child(_chunks[tile.chunk])
	return _chunks[tile.chunk]


func _free_empty_chunks() -> void:
	for index: Vector2i in _chunks.keys():
		if _chunks[index].is_empty():
			_chunks[index].queue_free()
			_chunks.erase(index)


# A view that is hidden stops here, and starts again when it is next drawn.
func _update_freshness() -> void:
	_freshness_timer = null
	if not is_inside_tree() or not is_visible_in_tree() or Engine.is_editor_hint():
		return
	if _perishable.is_empty():
		return
	_freshness_timer = get_tree().create_timer(FRESHNESS_SECONDS, true, false, true)
	_freshness_timer.timeout.connect(_update_freshness)
	for tile: NsTile in _perishable.values():
		if tile.update_condition():
			# A price may follow freshness.
			tile.price = _items.get_style().get_price(tile.item)
			_chunks[tile.chunk].queue_redraw()
			_show_scene(tile)
