package dialect

import (
	"strconv"
	"strings"

	"mescla/engine/formula"
	"mescla/engine/relation"
	"mescla/engine/schema"
	"mescla/engine/sqltext"
)

// selecting lays out a SELECT list: on one line if it is short, else an item to a line.
func selecting(items []string) string {
	if line := strings.Join(items, ", "); len(line) <= 100 {
		return "SELECT " + line
	}
	return "SELECT\n  " + strings.Join(items, ",\n  ")
}

func (s *statement) quoted(names []string) []string {
	items := make([]string, len(names))
	for i, name := range names {
		items[i] = s.QuoteIdentifier(name)
	}
	return items
}

// withOrder adds the hidden columns that hold sort keys, if they are requested.
func withOrder(items []string, keys []sortKey, ordered bool) []string {
	for i, key := range keys {
		if ordered {
			items = append(items, aliased(key.sql, OrderColumn(i)))
		}
	}
	return items
}

func (s *statement) project(r *relation.Relation, op *relation.Project, ordered bool) string {
	items := make([]string, len(op.Items))
	for i, item := range op.Items {
		items[i] = aliased(s.expr(r.Node, item, ""), s.QuoteIdentifier(r.Columns[i].Name))
	}
	return selecting(items) + s.carry(r, ordered) + "\nFROM " + s.from(op.Input, ordered)
}

func (s *statement) filter(r *relation.Relation, op *relation.Filter, ordered bool) string {
	condition := s.expr(r.Node, op.Condition, "")
	if op.Rest {
		condition = "NOT coalesce(" + condition + ", FALSE)"
	}
	return "SELECT * FROM " + s.from(op.Input, ordered) + "\nWHERE " + condition
}

func (s *statement) columnKeys(r *relation.Relation, keys []relation.SortKey) []sortKey {
	printed := make([]sortKey, len(keys))
	for i, key := range keys {
		column, _ := r.Columns.Find(key.Column)
		printed[i] = sortKey{sql: s.sortable(s.QuoteIdentifier(column.Name), column.Type), direction: key.Direction}
	}
	return printed
}

func (s *statement) sort(r *relation.Relation, op *relation.Sort) string {
	keys := append(s.columnKeys(r, op.Keys), s.sortKeys(op.Input, "unsorted.")...)
	return selecting(withOrder(s.quoted(r.Columns.Names()), keys, true)) + "\nFROM " + s.from(op.Input, true) + " AS unsorted"
}

func (s *statement) limit(r *relation.Relation, op *relation.Limit, ordered bool) string {
	limit := "\nLIMIT " + strconv.Itoa(op.Rows)
	if !ordered && s.keepsOrder(op.Input) {
		return "SELECT * FROM " + s.from(op.Input, false) + limit
	}
	return "SELECT " + s.list(r.Columns) + s.carry(r, ordered) + "\nFROM " + s.from(op.Input, true) + "\nORDER BY " + s.orderBy(op.Input) + limit
}

var joinWords = map[relation.JoinKind]string{
	relation.Inner: "JOIN", relation.LeftOuter: "LEFT JOIN", relation.RightOuter: "RIGHT JOIN", relation.FullOuter: "FULL JOIN", relation.LeftOnly: "ANTI JOIN",
}

func (s *statement) join(r *relation.Relation, op *relation.Join, ordered bool) string {
	var items []string
	origins := map[string]string{}
	pick := func(side string, columns schema.Columns) {
		for _, column := range columns {
			name := r.Columns[len(items)].Name
			origins[name] = side + "." + s.QuoteIdentifier(column.Name)
			items = append(items, origins[name]+" AS "+s.QuoteIdentifier(name))
		}
	}
	pick("l", op.Left.Columns)
	keys := s.sortKeys(op.Left, "l.")
	if op.Kind != relation.LeftOnly {
		pick("r", op.Right.Columns)
		keys = append(keys, s.sortKeys(op.Right, "r.")...)
	}
	match := "TRUE"
	if op.Condition != nil {
		var err error
		match, err = op.Condition.SQL(s.Flavor, func(name string) string { return origins[name] })
		s.refuse(r.Node, err)
	} else if len(op.Keys) > 0 {
		equals := map[bool]string{false: " = ", true: " IS NOT DISTINCT FROM "}[op.NullsMatch]
		match = join(op.Keys, " AND ", func(pair [2]formula.Expr) string {
			return s.expr(r.Node, pair[0], "l") + equals + s.expr(r.Node, pair[1], "r")
		})
	}
	return selecting(withOrder(items, keys, ordered)) + "\nFROM " + s.from(op.Left, ordered) + " AS l\n" +
		joinWords[op.Kind] + " " + s.from(op.Right, ordered && op.Kind != relation.LeftOnly) + " AS r ON " + match
}

// union orders by the part's number, and then by each part's own keys, which are NULL in the other parts.
func (s *statement) union(r *relation.Relation, op *relation.Union, ordered bool) string {
	return joinAt(op.Parts, "\nUNION ALL\n", func(number int, part *relation.Relation) string {
		keys := []sortKey{{sql: strconv.Itoa(number + 1)}}
		for i, other := range op.Parts {
			for _, key := range s.sortKeys(other, "part.") {
				if i != number {
					key.sql = "NULL"
				}
				keys = append(keys, key)
			}
		}
		return selecting(withOrder(s.quoted(r.Columns.Names()), keys, ordered)) + "\nFROM " + s.from(part, ordered) + " AS part"
	})
}

// position is the index in its array of an element that was spread over rows.
const position = relation.Reserved + "position"

// spread repeats each row of the input for each element of arrays of one length. The relation's
// columns are the kept ones, and then the element of each array.
func (s *statement) spread(r, input *relation.Relation, kept, arrays []string, ordered bool) string {
	from, items := s.from(input, ordered)+" AS whole", s.quoted(kept)
	elementIndex := "unnest(range(len(" + arrays[0] + ")))"
	if s.Flavor == sqltext.Databricks {
		from, elementIndex = from+" LATERAL VIEW posexplode("+arrays[0]+") AS "+position+", "+hidden("element", 0), position
	}
	for i, array := range arrays {
		element := "unnest(" + array + ")"
		if s.Flavor == sqltext.Databricks && i == 0 {
			element = hidden("element", 0)
		} else if s.Flavor == sqltext.Databricks {
			element = array + "[" + position + "]"
		}
		items = append(items, element+" AS "+s.QuoteIdentifier(r.Columns[len(items)].Name))
	}
	return selecting(withOrder(items, append(s.sortKeys(input, "whole."), sortKey{sql: elementIndex}), ordered)) + "\nFROM " + from
}

func (s *statement) array(items []string) string {
	if s.Flavor == sqltext.Databricks {
		return "array(" + strings.Join(items, ", ") + ")"
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func (s *statement) split(r *relation.Relation, op *relation.Split, ordered bool) string {
	text := s.expr(r.Node, op.Text, "")
	pieces := "string_split(" + text + ", " + s.QuoteLiteral(op.Separator) + ")"
	if s.Flavor == sqltext.Databricks {
		pieces = "split(" + text + ", " + s.QuoteLiteral(`\Q`+strings.ReplaceAll(op.Separator, `\E`, `\E\\E\Q`)+`\E`) + ")"
	}
	pieces = "coalesce(" + pieces + ", " + s.array([]string{s.null(schema.Of(schema.String))}) + ")"
	return s.spread(r, op.Input, op.Input.Columns.Names(), []string{pieces}, ordered)
}

func (s *statement) repeat(r *relation.Relation, op *relation.Repeat, ordered bool) string {
	times := s.expr(r.Node, op.Times, "")
	numbers := "range(" + times + ")"
	if s.Flavor == sqltext.Databricks { // whose sequence counts down to a lesser end
		numbers = "slice(sequence(0L, " + times + "), 1, CAST(" + times + " AS INT))"
	}
	return s.spread(r, op.Input, op.Input.Columns.Names(), []string{numbers}, ordered)
}

func (s *statement) unpivot(r *relation.Relation, op *relation.Unpivot, ordered bool) string {
	names, values := make([]string, len(op.Turned)), make([]string, len(op.Turned))
	for i, name := range op.Turned {
		names[i], values[i] = s.QuoteLiteral(name), "whole."+s.QuoteIdentifier(name)
	}
	return s.spread(r, op.Input, op.Kept, []string{s.array(names), s.array(values)}, ordered)
}
