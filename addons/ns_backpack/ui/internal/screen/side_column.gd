extends BoxContainer
## The screen's last column. It shows one page: an open inventory, a stock panel or a game's own.

## Another page is shown, or none.
signal page_changed

const NsColumn := preload("column.gd")
const NsKeptViews := preload("kept_views.gd")
const NsLootButton := preload("loot_button.gd")
const NsNative := preload("../native.gd")
const NsPanelWidgets := preload("../panels/panel_widgets.gd")
const NsQuickStackButton := preload("quick_stack_button.gd")
const NsStockPanels := preload("stock_panels.gd")
const NsTabs := preload("tabs.gd")
const NsTakeAllButton := preload("take_all_button.gd")
const NsTextFormat := preload("../style/text_format.gd")

const LOOT := "loot"
## A tab counts the matches of a search only if it has no more items than this to read for that.
const MOST_ITEMS_COUNTED := 2000

var column := NsColumn.new()
var stock: NsStockPanels
var take_all_button := NsTakeAllButton.new()
var loot_columns := 9
## The title then makes way for the tabs.
var is_compact := false

var _screen: NsInventoryScreen
var _views: NsKeptViews
var _quick_stack_button := NsQuickStackButton.new()
var _tabs := NsTabs.new()
var _search: LineEdit
# In the order in which they were first opened, so that the tabs stand still.
var _open: Array[NsInventory] = []
# The game's controls, with their titles.
var _own_pages: Dictionary[Control, String] = {}
var _pages: Array[Object] = []
var _page: Object
var _selected: Object
var _shown: Control
var _shown_loot: NsInventory
# The requests of tabs that were chosen. Until the last is answered, the loot may be an earlier one.
var _choices: Dictionary[int, bool] = {}
# The requests of its buttons and of drops on its tabs.
var _awaited: Dictionary[int, bool] = {}


func _init(screen: NsInventoryScreen, views: NsKeptViews) -> void:
	_screen = screen
	_views = views
	vertical = true
	mouse_filter = MOUSE_FILTER_IGNORE
	stock = NsStockPanels.new(screen)
	stock.made.connect(_hold)
	add_child(column)
	for button: NsLootButton in [_quick_stack_button, take_all_button]:
		button.requested.connect(_track)
		column.header.add_child(button)
	var rows := column.header.get_parent()
	rows.add_child(_tabs)
	rows.move_child(_tabs, 0)
	_search = NsPanelWidgets.add_search_box(rows, update_texts)
	rows.move_child(_search, 2)
	_tabs.check_drop = _check_drop
	_tabs.chosen.connect(_choose)
	_tabs.item_dropped.connect(_transfer)


func add_page(page: Control, title: String) -> void:
	_own_pages[page] = title
	_hold(page)
	var panel := page as NsInventoryPanel
	if panel and not panel.applies_changed.is_connected(_select_if_it_applies.bind(panel)):
		panel.applies_changed.connect(_select_if_it_applies.bind(panel))
	update()


## Shows the loot that was opened last, unless the player has chosen another tab since.
func follow_loot() -> void:
	var loot := _get_agent().get_loot() if _get_agent() else null
	var is_new := loot != null and loot not in _open
	if loot and (is_new or (_choices.is_empty() and _get_page() is NsInventory)):
		_page = loot
	update()


func select(page: Object) -> void:
	_page = page
	_selected = page
	update()
	page_changed.emit()


## False for a page that is shown only because it is the first.
func is_page_wanted() -> bool:
	return get_loot() != null or (_get_page() != null and is_same(_page, _selected))


## The inventory whose tab is shown, or null.
func get_loot() -> NsInventory:
	return _get_page() as NsInventory


## What the page is drawn by, or null.
func get_shown() -> Control:
	return _shown if is_instance_valid(_shown) else null


## To be told of each answer that the agent gets. Returns whether the request was made here.
func note_answer(request: int) -> bool:
	take_all_button.note_answer(request)
	return _choices.erase(request) or _awaited.erase(request)


func update() -> void:
	var before := [get_shown(), _shown_loot]
	_list_pages()
	if _pages.size() > 1:
		column.hold_width()
	if _get_page() not in _pages:
		var loot := _get_agent().get_loot() if _get_agent() else null
		_page = loot if loot in _pages else (_pages[0] if _pages else null)
	visible = _page != null
	_show_page()
	update_texts()
	if before != [get_shown(), _shown_loot]:
		page_changed.emit()


func update_texts() -> void:
	_search.visible = get_shown() is NsInventoryView and _get_agent() and _get_agent().max_open > 1
	if not _screen.is_open():
		_search.clear()
	var wanted := _search.text.strip_edges() if _search.visible else ""
	_views.search(wanted)
	var titles: Dictionary[Object, String] = {}
	for page: Object in _pages.filter(is_instance_valid):
		titles[page] = NsTabs.shorten(_name(page))
		if wanted and page is NsInventory:
			titles[page] += _write_matches(page as NsInventory, wanted)
	_tabs.show_pages(titles, _get_page())
	column.title.text = NsTextFormat.to_upper(_name(_page)) if _get_page() else ""
	take_all_button.refresh()
	_quick_stack_button.refresh()
	column.header.visible = not (is_compact and _tabs.visible) or get_shown() is NsInventoryView


func _get_agent() -> NsBackpackAgent:
	return _screen.agent if _screen.is_open() else null


func _get_page() -> Object:
	return _page if is_instance_valid(_page) else null


func _hold(page: Control) -> void:
	page.hide()
	page.size_flags_vertical = SIZE_EXPAND_FILL
	column.contents.add_child(page)
	page.tree_exited.connect(update, CONNECT_DEFERRED | CONNECT_REFERENCE_COUNTED)
	var panel := page as NsInventoryPanel
	if panel:
		panel.auto_hide = false
		NsPanelWidgets.remove_frame(panel)
		panel.applies_changed.connect(update, CONNECT_DEFERRED | CONNECT_REFERENCE_COUNTED)
		_views.adopt(panel)


func _select_if_it_applies(panel: NsInventoryPanel) -> void:
	if _get_agent() and panel.applies():
		select(panel)


func _list_pages() -> void:
	_pages = []
	var now: Array[NsInventory] = []
	if _get_agent() and _screen.parts & NsInventoryScreen.PART_LOOT:
		now = _get_agent().get_open_inventories()
	_open = _open.filter(func(loot: NsInventory) -> bool: return loot in now)
	_open.append_array(now.filter(func(loot: NsInventory) -> bool: return loot not in _open))
	if not _get_agent():
		_choices.clear()
		_awaited.clear()
		_selected = null
		return
	_pages.append_array(_open)
	_pages.append_array(stock.get_tabbed())
	for page: Variant in _own_pages.keys():
		var control: Control = page if is_instance_valid(page) else null
		if not control or control.get_parent() != column.contents:
			continue
		if control is not NsInventoryPanel or (control as NsInventoryPanel).applies():
			_pages.append(control)


func _show_page() -> void:
	var loot := get_loot()
	var panel: Control = stock.find_for_loot(loot) if loot else _page as Control
	if get_shown() and _shown != panel and _shown is not NsInventoryView:
		if _shown.get_parent() == column.contents:
			_shown.hide()
	_shown = panel
	if loot and not panel:
		_shown = _views.show(LOOT, column.contents, loot, {&"columns": loot_columns})
	else:
		_views.rest(LOOT)
	if _shown:
		_shown.show()
	_shown_loot = loot
	# Taking all from a station would empty its input and its fuel too.
	var plain := loot if not panel else null
	var takes := _screen.parts & NsInventoryScreen.PART_TAKE_ALL
	var stacks := _screen.parts & NsInventoryScreen.PART_QUICK_STACK
	take_all_button.follow(_get_agent(), plain if takes else null)
	_quick_stack_button.follow(_get_agent(), plain if stacks else null)


func _name(page: Object) -> String:
	var loot := page as NsInventory
	if loot:
		var is_titled := _screen.loot_title and _open.size() == 1
		return _screen.loot_title if is_titled else NsTextFormat.get_loot_name(loot, _open)
	var control := page as Control
	if _own_pages.get(control, ""):
		return tr(_own_pages[control])
	if control is NsInventoryPanel:
		return (control as NsInventoryPanel).get_title()
	return NsTextFormat.get_id_name(control.name)


func _write_matches(loot: NsInventory, wanted: String) -> String:
	var shown := NsNative.get_shown(_screen.agent, loot)
	if NsNative.list_ids(shown, 0, false).size() > MOST_ITEMS_COUNTED:
		return ""
	var count := 0
	for item in shown.get_items():
		if not item.is_unknown():
			count += int(NsTextFormat.has_words(NsTextFormat.get_item_name(item), wanted))
	return " (%d)" % count


## Quick transfers go to the inventory that was opened last, so its tab opens it again.
func _choose(page: Object) -> void:
	var agent := _get_agent()
	if agent and page is NsInventory and (page != agent.get_loot() or not _choices.is_empty()):
		_choices[agent.request_open(page as NsInventory)] = true
	select(page)


func _track(request: int) -> void:
	_awaited[request] = true


func _check_drop(item: NsItem, _quantity: int, loot: NsInventory) -> int:
	var plan := NsNative.plan_transfer(_screen.agent, item, [loot])
	return plan.result if plan else NsRefusal.NOT_ALLOWED


func _transfer(item: NsItem, quantity: int, loot: NsInventory) -> void:
	_track(_screen.agent.request_transfer(item.inventory, item.id, loot, quantity))
