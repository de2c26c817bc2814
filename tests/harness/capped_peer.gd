class_name CappedPeer
extends MultiplayerPeerExtension
## Another peer, made to refuse large packets as Epic Online Services does.

## A packet was over [member cap], and was not sent.
signal refused(size: int)

## The peer that does the work.
var inner: MultiplayerPeer
## The largest packet that it sends, in bytes.
var cap: int
## What it says that its largest packet is.
var stated_cap: int
## The largest packet that it has sent.
var largest := 0
## Whether the server passes packets between clients. A mesh does not.
var relays := true


func _init(peer: MultiplayerPeer, most_bytes: int) -> void:
	inner = peer
	cap = most_bytes
	stated_cap = most_bytes
	inner.peer_connected.connect(_on_peer_connected)
	inner.peer_disconnected.connect(_on_peer_disconnected)


func _on_peer_connected(id: int) -> void:
	peer_connected.emit(id)


func _on_peer_disconnected(id: int) -> void:
	peer_disconnected.emit(id)


func _put_packet_script(packet: PackedByteArray) -> Error:
	if packet.size() > cap:
		refused.emit(packet.size())
		return ERR_UNAVAILABLE
	largest = maxi(largest, packet.size())
	return inner.put_packet(packet)


func _get_max_packet_size() -> int:
	return stated_cap


func _get_packet_script() -> PackedByteArray:
	return inner.get_packet()


func _get_available_packet_count() -> int:
	return inner.get_available_packet_count()


func _get_packet_channel() -> int:
	return inner.get_packet_channel()


func _get_packet_mode() -> TransferMode:
	return inner.get_packet_mode()


func _get_packet_peer() -> int:
	return inner.get_packet_peer()


func _set_transfer_channel(channel: int) -> void:
	inner.transfer_channel = channel


func _get_transfer_channel() -> int:
	return inner.transfer_channel


func _set_transfer_mode(mode: TransferMode) -> void:
	inner.transfer_mode = mode


func _get_transfer_mode() -> TransferMode:
	return inner.transfer_mode


func _set_target_peer(id: int) -> void:
	inner.set_target_peer(id)


func _is_server() -> bool:
	return inner.get_unique_id() == 1


func _is_server_relay_supported() -> bool:
	return relays


func _get_unique_id() -> int:
	return inner.get_unique_id()


func _get_connection_status() -> ConnectionStatus:
	return inner.get_connection_status()


func _poll() -> void:
	inner.poll()


func _close() -> void:
	inner.close()


func _disconnect_peer(id: int, is_forced: bool) -> void:
	inner.disconnect_peer(id, is_forced)
