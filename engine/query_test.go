package engine_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// TestNoMutatedQueryShowsAHiddenRow also finds any query that makes the compiler panic, or print SQL that does not bind.
func TestNoMutatedQueryShowsAHiddenRow(t *testing.T) {
	s := withSpaces(t, newLocalHarness(t))
	queries := []string{
		"SELECT DISTINCT w . name , s . * FROM web w LEFT JOIN shop s ON w . id = s . id WHERE region = 'EU' ORDER BY 1 DESC NULLS FIRST LIMIT 9",
		"SELECT upper( name ) AS n , max( code ) , count( * ) FROM ( SELECT * FROM web ) t FULL JOIN shop USING ( id ) GROUP BY 1 HAVING count( DISTINCT who ) >= 0 ORDER BY n",
		"SELECT * FROM person , shop ORDER BY who",
	}
	words := strings.Fields(strings.Join(queries, " ") + " NULL OR true -- /* */ ` ' ; `` rand() avg( CASE INTERVAL DAY web_again")
	random := rand.New(rand.NewPCG(1, 1))
	for round := range 90 {
		query := strings.Fields(queries[round%len(queries)])
		for range random.IntN(3) {
			at := random.IntN(len(query))
			query = slices.Replace(query, at, min(len(query), at+random.IntN(4)), words[random.IntN(len(words))])
		}
		if got := s.query(strings.Join(query, " ")); strings.Contains(got, "hidden") || strings.Contains(got, "Binder Error") || strings.Contains(got, "Parser Error") {
			t.Errorf("%s gives %s", strings.Join(query, " "), got)
		}
	}
}
