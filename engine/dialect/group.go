package dialect

import (
	"slices"
	"strconv"
	"strings"

	"mescla/engine/relation"
	"mescla/engine/schema"
	"mescla/engine/sqltext"
)

const sequenceNumber = relation.Reserved + "number"

// templates hold the functions that both engines write alike. % is the column.
var templates = map[relation.Function]string{
	relation.CountRows: "count(*)", relation.CountValues: "count(%)", relation.CountDistinct: "count(DISTINCT %)",
	relation.Sum: "sum(%)", relation.Average: "avg(%)", relation.Min: "min(%)", relation.Max: "max(%)",
	relation.Median: "median(CAST(% AS DOUBLE))", relation.Deviation: "stddev_samp(CAST(% AS DOUBLE))",
	relation.RowNumber: "row_number()", relation.Rank: "rank()", relation.DenseRank: "dense_rank()",
}

func (s *statement) plainCall(call relation.Call) string {
	return strings.ReplaceAll(templates[call.Function], "%", s.QuoteIdentifier(call.Column))
}

// typed gives a computed number the type that Spark gives it. A cast that does not fit fails.
func (s *statement) typed(sql string, call relation.Call, t schema.Type) string {
	switch call.Function {
	case relation.Sum, relation.RowNumber, relation.Rank, relation.DenseRank:
		return s.Cast(sql, t)
	}
	return sql
}

func takesOrder(call relation.Call) bool {
	return call.Function == relation.First || call.Function == relation.Last || call.Function == relation.Concatenate
}

func (s *statement) aggregate(r *relation.Relation, op *relation.Aggregate, ordered bool) string {
	sorted := slices.ContainsFunc(op.Calls, takesOrder)
	from := s.from(op.Input, sorted) + " AS grouped"
	if sorted && s.Flavor == sqltext.Databricks { // whose aggregates take no ORDER BY
		from = "(SELECT *, row_number() " + s.over(op.Groups, s.sortKeys(op.Input, ""), "") + " AS " + sequenceNumber + " FROM " + s.from(op.Input, true) + ") AS grouped"
	}
	items, keys := s.quoted(op.Groups), make([]sortKey, len(op.Groups))
	for i, group := range items {
		keys[i].sql = group
	}
	for i, call := range op.Calls {
		column := r.Columns[len(op.Groups)+i]
		items = append(items, s.typed(s.reduction(op.Input, call), call, column.Type)+" AS "+s.QuoteIdentifier(column.Name))
	}
	query := selecting(withOrder(items, keys, ordered)) + "\nFROM " + from
	if len(op.Groups) > 0 {
		query += "\nGROUP BY " + strings.Join(s.quoted(op.Groups), ", ")
	}
	return query
}

func (s *statement) reduction(input *relation.Relation, call relation.Call) string {
	if !takesOrder(call) {
		return s.plainCall(call)
	}
	value, separator := "grouped."+s.QuoteIdentifier(call.Column), s.QuoteLiteral(call.Separator)
	if s.Flavor == sqltext.DuckDB {
		order := " ORDER BY " + join(s.sortKeys(input, "grouped."), ", ", sortKey.String) + ")"
		return map[relation.Function]string{
			relation.First: "first(" + value + order, relation.Last: "last(" + value + order,
			relation.Concatenate: "string_agg(" + value + ", " + separator + order,
		}[call.Function]
	}
	return map[relation.Function]string{
		relation.First: "min_by(" + value + ", " + sequenceNumber + ")", relation.Last: "max_by(" + value + ", " + sequenceNumber + ")",
		relation.Concatenate: "CASE WHEN count(" + value + ") > 0 THEN array_join(array_sort(collect_list(named_struct('n', " +
			sequenceNumber + ", 'v', " + value + "))).v, " + separator + ") END",
	}[call.Function]
}

func (s *statement) over(groups []string, keys []sortKey, frame string) string {
	var parts []string
	if len(groups) > 0 {
		parts = append(parts, "PARTITION BY "+strings.Join(s.quoted(groups), ", "))
	}
	if len(keys) > 0 {
		parts = append(parts, "ORDER BY "+join(keys, ", ", sortKey.String))
	}
	return "OVER (" + strings.TrimSpace(strings.Join(parts, " ")+frame) + ")"
}

// streams reports whether a window only numbers rows that already come in their order.
func (s *statement) streams(op *relation.Window) bool {
	return len(op.Groups) == 0 && len(op.Keys) == 0 && s.keepsOrder(op.Input) &&
		!slices.ContainsFunc(op.Calls, func(call relation.Call) bool { return call.Function != relation.RowNumber })
}

func (s *statement) window(r *relation.Relation, op *relation.Window, ordered bool) string {
	stated := s.columnKeys(op.Input, op.Keys)
	keys := append(slices.Clone(stated), s.sortKeys(op.Input, "source.")...)
	streams := s.streams(op) && !ordered
	if streams {
		keys = nil
	}
	items := s.quoted(op.Input.Columns.Names())
	for _, call := range op.Calls {
		column, value := r.Columns[len(items)], s.QuoteIdentifier(call.Column)
		sql, by, frame := s.plainCall(call), keys, ""
		switch call.Function {
		case relation.CountRows:
			by = nil
		case relation.Rank, relation.DenseRank:
			by = stated
		case relation.Earlier:
			sql = "lag(" + value + ", " + strconv.Itoa(call.Distance) + ")"
		case relation.Later:
			sql = "lead(" + value + ", " + strconv.Itoa(call.Distance) + ")"
		case relation.FillDown:
			sql = map[sqltext.Flavor]string{sqltext.DuckDB: "last_value(" + value + " IGNORE NULLS)", sqltext.Databricks: "last_value(" + value + ", TRUE)"}[s.Flavor]
			fallthrough
		case relation.Sum, relation.Min, relation.Max, relation.CountValues:
			frame = " ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW"
		}
		items = append(items, s.typed(sql+" "+s.over(op.Groups, by, frame), call, column.Type)+" AS "+s.QuoteIdentifier(column.Name))
	}
	if ordered {
		// Rows that tied were equal, and now are not.
		order := append(s.sortKeys(op.Input, "source."), sortKey{sql: "row_number() " + s.over(op.Groups, keys, "")})
		items = withOrder(items, order[:len(r.Order)], true)
	}
	return selecting(items) + "\nFROM " + s.from(op.Input, !streams) + " AS source"
}
