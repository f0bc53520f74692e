package dialect

// rowBitmapSQL is a query for the row numbers in a column of actionsTable that have one of the actions, as bits, 64 to a word.
// A join to it needs a fraction of the memory of one to actionsTable. A word repeats if one of its numbers does.
func rowBitmapSQL(actionsTable, column string, actions ...Action) string {
	bits := "bit_or(" + bitOf(column) + ")"
	return "SELECT " + column + " >> 6 AS word, " + bits + " AS bits, count(*) > bit_count(" + bits + ") AS repeats\nFROM " +
		actionsTable + " AS verdict WHERE " + hasActionSQL(actions...) + " GROUP BY 1"
}

func bitOf(number string) string {
	return "(CAST(1 AS UBIGINT) << CAST(" + number + " & 63 AS UBIGINT))"
}

// passes is true for a row number that is in the FROM item named sieve.
func passes(number string) string {
	return number + " >> 6 = sieve.word AND sieve.bits & " + bitOf(number) + " <> 0"
}
