package dialect

import (
	"strings"

	"mescla/engine/relation"
)

// The hidden columns of a merge's changes.
const (
	action    = relation.Reserved + "action"
	targetRow = relation.Reserved + "row"
)

// merge prints one MERGE INTO, or nothing if no row could change.
func (w *write) merge(source string) []string {
	var clauses []string
	if condition := w.deletesMatch(); condition != "FALSE" {
		clauses = append(clauses, clause("MATCHED", condition, "DELETE"))
	}
	if updates := w.updates(); len(updates) > 0 {
		clauses = append(clauses, clause("MATCHED", w.differs(), "UPDATE SET "+join(updates, ", ", func(pair relation.Assignment) string {
			return w.QuoteIdentifier(pair.Target.Name) + " = " + w.incoming(pair)
		})))
	}
	if condition := w.inserts(); condition != "FALSE" {
		clauses = append(clauses, w.insertClause(condition))
	}
	if w.Merge.Missing == relation.DeleteMissing {
		clauses = append(clauses, w.missingClause())
	}
	if len(clauses) == 0 {
		return nil
	}
	return []string{w.mergeInto(source, w.match(), clauses...)}
}

func (w *write) mergeInto(source, match string, clauses ...string) string {
	return "MERGE INTO " + w.Target.SQL + " AS target\nUSING (\n" + w.indent(source) + "\n) AS source ON " + match + "\n" + strings.Join(clauses, "\n")
}

func clause(rows, condition, effect string) string {
	return "WHEN " + and(rows, condition) + " THEN " + effect
}

func (w *write) insertClause(condition string) string {
	return clause("NOT MATCHED", condition, "INSERT ("+w.assigned()+") VALUES ("+join(w.Assignments, ", ", w.incoming)+")")
}

func (w *write) missingClause() string {
	return clause("NOT MATCHED BY SOURCE", w.inScope(), "DELETE")
}

// matchedActionSQL is the action on a target row that a source row matches, as far as some of the updates show.
func (w *write) matchedActionSQL(updates []relation.Assignment) string {
	cases := ""
	if condition := w.deletesMatch(); condition != "FALSE" {
		cases = "\n    WHEN " + condition + " THEN " + w.actionSQL(Delete)
	}
	return cases + "\n    WHEN " + w.differIn(updates) + " THEN " + w.actionSQL(Update) + "\n    ELSE " + w.actionSQL(Unchanged) + " END"
}

// unmatchedActionSQL is the action on a source row with no match.
func (w *write) unmatchedActionSQL() string {
	return "CASE WHEN " + w.inserts() + " THEN " + w.actionSQL(Insert) + " ELSE " + w.actionSQL(Ignore) + " END"
}

func marked(target, rowID string) string {
	return "(SELECT *, " + rowID + " AS " + targetRow + " FROM " + target + ") AS target"
}

// orMissing adds the rows of a marked target that go because the source lacks them.
func (w *write) orMissing(target string, values []string) string {
	if w.Merge.Missing != relation.DeleteMissing {
		return ""
	}
	return "\nUNION ALL\nSELECT " + strings.Join(append([]string{w.actionSQL(Delete), targetRow, "NULL"}, values...), ", ") + " FROM " + target +
		where(w.inScope(), "NOT EXISTS (SELECT 1 FROM "+w.source()+" AS source WHERE "+w.match()+")")
}

// changes gives the action for each target row that the merge meets and each source row with no match.
// Each of the values has a name. For a row that the source lacks, the missing ones take their place.
func (w *write) changes(values, missing []string) string {
	return w.changesIn(marked(w.before(), "1"), w.updates(), values, missing)
}

// changesIn is changes for a marked target, as far as some of the updates show.
func (w *write) changesIn(target string, updates []relation.Assignment, values, missing []string) string {
	cases := "CASE\n    WHEN target." + targetRow + " IS NULL THEN " + w.unmatchedActionSQL() + w.matchedActionSQL(updates)
	items := append([]string{cases + " AS " + action, "target." + targetRow, "source." + copies}, values...)
	return "SELECT\n  " + strings.Join(items, ",\n  ") + "\nFROM " + w.source() + " AS source\nLEFT JOIN " + target + " ON " + w.match() + w.orMissing(target, missing)
}

// tally counts target rows, and source rows where there is no target row.
func tally(changes string) string {
	return "SELECT " + action + " AS action, CAST(sum(CASE WHEN " + targetRow + " IS NULL THEN " + copies + " ELSE 1 END) AS BIGINT) AS total\nFROM " + changes + " GROUP BY " + action
}
