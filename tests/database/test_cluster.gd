extends "../support/database_case.gd"
## The throwaway cluster itself, on which the other tests here rely.


func test_each_database_is_new_and_keeps_any_text() -> void:
	var first := new_database()
	sql(first, 'CREATE TABLE notes AS SELECT $$Zoë\'s "$HOME"$$ AS note, 2 AS number')

	check_eq(sql(first + "?lease=2", "TABLE notes"), 'Zoë\'s "$HOME"|2')
	check_eq(sql(new_database(), "SELECT to_regclass('notes') IS NULL"), "t")


func test_it_is_on_loopback_only_with_tls_and_a_password() -> void:
	var address := new_database()

	check_eq(sql(address, "SHOW listen_addresses"), LOOPBACK)
	check_eq(sql(address, "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"), "t")
	check_eq(sql(address, "SELECT DISTINCT auth_method FROM pg_hba_file_rules"), "scram-sha-256")


func test_a_peer_reaches_it_too() -> void:
	var peer := await start_peer()

	check_eq(await peer.run("sql", [new_database(), "SHOW server_encoding"]), "UTF8")
