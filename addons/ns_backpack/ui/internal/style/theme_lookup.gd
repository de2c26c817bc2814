@tool
extends RefCounted
## Reads a view's theme items. With small cells, those that the game has not set come from the type
## [code]NsSmallCells[/code].

const SMALL_TYPE := &"NsSmallCells"

var is_small: bool

var _view: Control
# The game's themes that reach the view, and the types under which they might style it.
var _themes: Array[Theme] = []
var _types: Array[StringName] = []


func _init(view: Control) -> void:
	_view = view
	is_small = view.get_theme_constant(&"cell_size") <= view.get_theme_constant(&"small_cell_size")
	var node: Node = view
	while node is Control or node is Window:
		var theme: Theme = node.get(&"theme")
		if theme:
			_themes.append(theme)
		node = node.get_parent()
	if ThemeDB.get_project_theme():
		_themes.append(ThemeDB.get_project_theme())
	var type := view.theme_type_variation
	while type and type not in _types:
		_types.append(type)
		type = _get_base(type)


## The texture filter that [param item] has or inherits.
static func get_filter(item: CanvasItem) -> CanvasItem.TextureFilter:
	var viewport := item.get_viewport()
	while item:
		if item.texture_filter != CanvasItem.TEXTURE_FILTER_PARENT_NODE:
			return item.texture_filter
		item = item.get_parent() as CanvasItem
	var nearest := Viewport.DEFAULT_CANVAS_ITEM_TEXTURE_FILTER_NEAREST
	if viewport and viewport.canvas_item_default_texture_filter == nearest:
		return CanvasItem.TEXTURE_FILTER_NEAREST
	return CanvasItem.TEXTURE_FILTER_LINEAR


## Icons are mostly drawn smaller than they are. Pixel art keeps the filter that the game gave it.
static func smooth_icons(item: CanvasItem) -> void:
	var inherits := item.texture_filter == CanvasItem.TEXTURE_FILTER_PARENT_NODE
	if inherits and get_filter(item) == CanvasItem.TEXTURE_FILTER_LINEAR:
		item.texture_filter = CanvasItem.TEXTURE_FILTER_LINEAR_WITH_MIPMAPS


## Whether the game has chosen it, in a theme or as an override.
func is_set(kind: Theme.DataType, item: StringName) -> bool:
	if _is_overridden(kind, item):
		return true
	for theme in _themes:
		for type in _types:
			if theme.has_theme_item(kind, item, type):
				return true
	return false


func get_constant(item: StringName) -> int:
	return _view.get_theme_constant(item, _choose_type(Theme.DATA_TYPE_CONSTANT, item))


func get_stylebox(item: StringName) -> StyleBox:
	return _view.get_theme_stylebox(item, _choose_type(Theme.DATA_TYPE_STYLEBOX, item))


## Whether the cells are small, and the game has set neither a font nor one of these sizes.
func wants_pixel_font(sizes: Array[StringName]) -> bool:
	if not is_small or ProjectSettings.get_setting("gui/theme/custom_font"):
		return false
	for size in sizes:
		if is_set(Theme.DATA_TYPE_FONT_SIZE, size):
			return false
	return not is_set(Theme.DATA_TYPE_FONT, &"font")


func _choose_type(kind: Theme.DataType, item: StringName) -> StringName:
	var has_small := is_small and ThemeDB.get_default_theme().has_theme_item(kind, item, SMALL_TYPE)
	return SMALL_TYPE if has_small and not is_set(kind, item) else &""


func _is_overridden(kind: Theme.DataType, item: StringName) -> bool:
	match kind:
		Theme.DATA_TYPE_CONSTANT:
			return _view.has_theme_constant_override(item)
		Theme.DATA_TYPE_FONT:
			return _view.has_theme_font_override(item)
		Theme.DATA_TYPE_FONT_SIZE:
			return _view.has_theme_font_size_override(item)
	return _view.has_theme_stylebox_override(item)


func _get_base(type: StringName) -> StringName:
	for theme in _themes:
		if theme.get_type_variation_base(type):
			return theme.get_type_variation_base(type)
	return ThemeDB.get_default_theme().get_type_variation_base(type)
