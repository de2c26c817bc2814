@tool
extends "../live_panel.gd"
## Where an item comes from and what it is used for. A click goes there.

const NsEditorWidgets := preload("../editor_widgets.gd")
const NsProjectReview := preload("../review/project_review.gd")
const NsReviewer := preload("../review/reviewer.gd")
const NsSubjects := preload("../review/subjects.gd")

const MAX_ROWS := 200

var _item: ItemDefinition
var _reviewer: NsReviewer
var _shown: NsProjectReview
var _tree := Tree.new()


func _init(item: ItemDefinition, reviewer: NsReviewer) -> void:
	_item = item
	_reviewer = reviewer
	_reviewer.watch(self)
	_reviewer.reviewed.connect(queue_refresh)
	_tree.hide_root = true
	_tree.hide_folding = true
	_tree.scroll_horizontal_enabled = false
	_tree.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	_tree.item_selected.connect(_open)
	add_child(HSeparator.new())
	add_child(_tree)


func _refresh() -> void:
	if not is_instance_valid(_reviewer) or _shown == _reviewer.review:
		return
	_shown = _reviewer.review
	var uses := _shown.get_uses(_item)
	_tree.clear()
	_tree.create_item()
	var is_source := func(use: NsProjectReview.NsUse) -> bool: return use.is_source
	var sources: Array[NsProjectReview.NsUse] = uses.filter(is_source)
	var rows := (
		_add_group("Comes from", sources) + _add_group("Used for", uses.slice(sources.size()))
	)
	NsEditorWidgets.fit_height(_tree, rows)


# Returns the number of its rows.
func _add_group(title: String, uses: Array[NsProjectReview.NsUse]) -> int:
	var heading := _tree.get_root().create_child()
	heading.set_text(0, "%s (%d)" % [title, uses.size()])
	heading.set_custom_font(0, get_theme_font(&"bold", &"EditorFonts"))
	heading.set_selectable(0, false)
	for use: NsProjectReview.NsUse in uses.slice(0, MAX_ROWS):
		var row := heading.create_child()
		row.set_text(0, "%s %s" % [use.relation, NsSubjects.shorten(use.subject)])
		row.set_tooltip_text(0, "%s %s" % [use.relation, use.subject])
		row.set_metadata(0, use.subject)
	return 1 + heading.get_child_count()


func _open() -> void:
	# Deferred, because going there frees this panel.
	NsSubjects.open.call_deferred(_tree.get_selected().get_metadata(0))
