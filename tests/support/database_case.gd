extends NetworkTestCase
## The base of tests that use the run's throwaway PostgreSQL.

const Psql := preload("../harness/psql.gd")


func after_each() -> void:
	NsSaveGame.close()


## The address of a new, empty database. Its password is in the environment, for peers too.
func new_database() -> String:
	return Psql.new_database()


## Runs [param statement], and returns a line for each row, with [code]|[/code] between the columns.
## The options of [param address] are ignored. An error fails the test.
func sql(address: String, statement: String) -> String:
	return Psql.run(address, statement)
