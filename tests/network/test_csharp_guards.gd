extends "res://support/town_peers.gd"
## Guards under their C# names stop a client, which does not have them itself.

const CSharp := preload("res://support/csharp_script.gd")

const AGENT := ^"Ann/Agent"
const BAG := ^"Ann/Bag"


func test_the_server_asks_each_hook_of_a_request() -> void:
	var ann := await admit("Ann")
	await admit("Bob")
	stock(BAG, {silver = 2, wood = 5})
	stock(CHEST, {gem = 1})
	var taking := [CHEST, find(CHEST, "gem"), BAG]
	await _check_guard(ann, AGENT, "_CanAccess(_a)", [AGENT, "open", [CHEST]])
	await _check_guard(ann, CHEST, "_CanRequest(_a, _b, _c, _d)", [AGENT, "transfer", taking])
	await _check_guard(ann, AGENT, "_CanCraft(_a, _b)", [AGENT, "craft", [&"coal"]])
	check_eq(await ann.run("ask", [AGENT, "open", [SHOP]]), OK)
	await _check_guard(ann, VENDOR, "_CanBuy(_a, _b)", [AGENT, "buy", [VENDOR, {offer = 1}]])
	var trade := ^"Ann/Agent/Trade"
	await _check_guard(ann, trade, "_CanTrade(_a)", [trade, "invite", [^"Bob/Agent"]])

	CSharp.attach(node(VENDOR), "func _GetPriceFactor(_agent, _is_sale): return 100.0")
	var buying := [AGENT, "buy", [VENDOR, {offer = 0}, 1, 500]]
	check_eq(await ann.run("ask", buying), NsRefusal.CANNOT_AFFORD)

	var members := "func _GetRequestSeconds(_a, _b, _c): return 0.0625\n"
	CSharp.attach(node(AGENT), members + "func _HandleAction(_a, _b, _c): return OK")
	var started := record(node(AGENT).request_started)
	check_eq(await ann.run("ask", [AGENT, "action", ["pray"]]), OK)
	check_eq(started.calls.map(func(it): return it[1]), [0.0625])


func _check_guard(client: TestPeer, path: NodePath, hook: String, request: Array) -> void:
	var guard := CSharp.attach(node(path), "func %s: return answer" % hook, NsRefusal.LOCKED)
	check_eq(await client.run("ask", request), NsRefusal.LOCKED, hook)
	guard.answer = true
	check_eq(await client.run("ask", request), OK, hook)
