extends NetworkTestCase
## The base of tests that use the run's throwaway PostgreSQL.

const STATEMENT_FILE := "user://statement.sql"


func after_each() -> void:
	NsSaveGame.close()


## The address of a new, empty database. Its password is in the environment, for peers too.
func new_database() -> String:
	var cluster := OS.get_environment("NS_BACKPACK_TEST_DATABASE")
	var database := "test_" + Crypto.new().generate_random_bytes(8).hex_encode()
	sql(cluster, "CREATE DATABASE " + database)
	return cluster.trim_suffix("postgres") + database


## Runs [param statement], and returns a line for each row, with [code]|[/code] between the columns.
## The options of [param address] are ignored. An error fails the test.
func sql(address: String, statement: String) -> String:
	# In a file, because OS.execute() passes its arguments through a shell.
	var file := FileAccess.open(STATEMENT_FILE, FileAccess.WRITE)
	file.store_string(statement)
	file.close()
	var arguments := ["--no-psqlrc", "--quiet", "--no-align", "--tuples-only"]
	arguments += ["--set", "ON_ERROR_STOP=on", "--dbname", address.get_slice("?", 0)]
	arguments += ["--file", ProjectSettings.globalize_path(STATEMENT_FILE)]
	var output := []
	var status := OS.execute(OS.get_environment("NS_BACKPACK_TEST_PSQL"), arguments, output, true)
	var text := "".join(output).replace("\r\n", "\n").trim_suffix("\n")
	if status != 0:
		fail("psql ended with %d: %s" % [status, text])
	return text
