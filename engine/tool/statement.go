package tool

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mescla/engine/formula"
	"mescla/engine/relation"
	"mescla/engine/schema"
	"mescla/engine/selectparser"
)

// A tableFinder returns the rows that a SELECT may read by a name.
type tableFinder func(name string) (*relation.Relation, error)

// selecting builds a SELECT from relations, so that it reads nothing but what tables gives it.
func selecting(env Env, text string, tables tableFinder) (*relation.Relation, error) {
	statement, err := selectparser.Parse(text)
	if err != nil {
		return nil, err
	}
	return selectFrom(env, statement, tables)
}

// A selection is a SELECT while it is built.
type selection struct {
	builder
	tables  tableFinder
	aliases []string
	fields  []tableField
	// outputs are the SELECT list, as far as it is compiled.
	outputs []item
	// keys are what the rows are grouped by, and groups gathers the aggregates.
	keys   []item
	groups grouping
	// arguments are the values that the aggregates read.
	arguments []item
	// results are the aggregates so far, by their text.
	results map[string]formula.Expr
}

// A tableField is a field under the names that the query knows it by.
type tableField struct {
	table, name string
	column      schema.Column
	// shared says that USING has made one field of this and its twin, so that only its table's name reaches it.
	shared bool
}

func selectFrom(env Env, statement *selectparser.Select, tables tableFinder) (*relation.Relation, error) {
	s := &selection{builder: over(env, nil), tables: tables, results: map[string]formula.Expr{}}
	s.rows = s.table(statement.From)
	if *s.err != nil {
		return nil, *s.err
	}
	s.addFields(statement.From.Alias, s.rows.Columns, s.rows.Columns)
	for _, join := range statement.Joins {
		s.addJoin(join)
	}
	if statement.Where != "" {
		s.builder = s.where(s.condition("WHERE", statement.Where))
	}
	listed := s.expand(statement.Items)
	s.groupBy(statement.GroupBy, listed)
	s.list(listed)
	order := s.sortItems(statement.OrderBy)
	s.summarize(statement, order)
	return s.finish(statement, order).result()
}

func (s *selection) table(t selectparser.Table) (rows *relation.Relation) {
	var err error
	if t.Select != nil {
		rows, err = selectFrom(s.env, t.Select, s.tables)
	} else {
		rows, err = s.tables(t.Name)
	}
	if s.fail(err); t.Alias != "" && slices.ContainsFunc(s.aliases, func(alias string) bool { return strings.EqualFold(alias, t.Alias) }) {
		s.failf("two tables are named %s. Give one another name, with AS.", t.Alias)
	}
	s.aliases = append(s.aliases, t.Alias)
	return rows
}

func (s *selection) addFields(table string, own, held schema.Columns) {
	for i, column := range own {
		s.fields = append(s.fields, tableField{table: table, name: column.Name, column: held[i]})
	}
}

func (s *selection) addJoin(join selectparser.Join) {
	right := s.table(join.Table)
	if *s.err != nil {
		return
	}
	sides, earlier := gathered(s.env, s.rows, right), len(s.fields)
	s.builder = s.at(sides[0]).join(s.at(sides[1]), join.Kind, nil, relation.Reserved+"right_")
	s.addFields(join.Alias, right.Columns, s.rows.Columns[len(sides[0].Columns):])
	op := s.rows.Op.(*relation.Join)
	if join.On != "" {
		condition := s.condition("ON", join.On)
		if op.Condition = &condition; condition.Volatile() {
			s.failf("ON: a join's condition cannot be random.")
		}
	} else if join.Using != nil {
		s.using(op, join.Using, earlier)
	}
}

// using matches the fields that have some names, and makes one leading field of each pair. The right table's fields begin at first.
func (s *selection) using(op *relation.Join, names []string, first int) {
	var equalities []formula.Expr
	var merged []item
	for _, name := range names {
		left, right := matching(s.fields[:first], "", name), matching(s.fields[first:], "", name)
		if len(left) != 1 || len(right) != 1 {
			s.failf("USING: each side of the join must have one field %q. Use ON instead.", name)
			return
		}
		l, r := formula.Field(left[0].column), formula.Field(right[0].column)
		left[0].shared, right[0].shared = true, true
		equalities = append(equalities, s.checked(formula.Call("=", s.scope(), l, r)))
		switch op.Kind {
		case relation.RightOuter:
			l = r
		case relation.FullOuter:
			l = s.checked(formula.Call("coalesce", s.scope(), l, r))
		}
		merged = append(merged, item{name: scratchName("using", len(s.fields)+len(merged)), value: l})
	}
	condition := s.checked(formula.Call("AND", s.scope(), equalities...))
	op.Condition, s.builder = &condition, s.set(merged...)
	for i, each := range merged {
		s.fields = slices.Insert(s.fields, i, tableField{name: names[i], column: each.column()})
	}
}

func scratchName(purpose string, number int) string {
	return relation.Reserved + purpose + strconv.Itoa(number+1)
}

func (i item) column() schema.Column { return schema.Column{Name: i.name, Type: i.value.Type()} }

// matching returns the fields that a name, or * if it is empty, stands for.
func matching(fields []tableField, table, name string) (found []*tableField) {
	for i, field := range fields {
		if (name == "" || strings.EqualFold(field.name, name)) && (table == "" && !field.shared || table != "" && strings.EqualFold(field.table, table)) {
			found = append(found, &fields[i])
		}
	}
	return found
}

// A listing is an entry of the SELECT list: a formula's text, or one of the fields of a *.
type listing struct {
	name, text string
	field      *tableField
}

func (s *selection) expand(items []selectparser.Item) (listings []listing) {
	for _, each := range items {
		if !each.Star {
			listings = append(listings, listing{name: cmp.Or(each.Alias, each.Field, strings.Join(strings.Fields(each.Text), " ")), text: each.Text})
			continue
		}
		fields := matching(s.fields, each.Table, "")
		if len(fields) == 0 {
			s.failf("the query has no table %s. It has %s.", each.Table, listed(s.aliases))
		}
		for _, field := range fields {
			listings = append(listings, listing{name: field.name, field: field})
		}
	}
	return listings
}

func (s *selection) value(clause string, l listing) formula.Expr {
	if l.field != nil {
		return formula.Field(l.field.column)
	}
	return s.compile(clause, l.text, formula.Compile)
}

func (s *selection) list(listings []listing) {
	for _, l := range listings {
		if strings.HasPrefix(strings.ToLower(l.name), relation.Reserved) {
			s.failf("%q cannot name a field. Rename it.", l.name)
		}
		s.outputs = append(s.outputs, item{name: l.name, value: s.value("SELECT", l)})
	}
}

// position checks a number that stands for an entry of the SELECT list, and returns its index.
func (s *selection) position(clause string, number, entries int) (int, bool) {
	if number < 1 || number > entries {
		s.failf("%s %d: the SELECT list has no entry at that position.", clause, number)
	}
	return number - 1, *s.err == nil
}

// A sortItem is a value that the result is sorted by.
type sortItem struct {
	value      formula.Expr
	direction  relation.Direction
	nullsMoved bool
}

func (s *selection) sortItems(keys []selectparser.Key) (order []sortItem) {
	for _, key := range keys {
		var value formula.Expr
		if key.Position == nil {
			value = s.compile("ORDER BY", key.Text, formula.Compile)
		} else if at, valid := s.position("ORDER BY", *key.Position, len(s.outputs)); valid {
			value = s.outputs[at].value
		} else {
			return nil
		}
		order = append(order, sortItem{value, key.Direction, key.NullsMoved})
	}
	return order
}

// finish computes the SELECT list, and applies DISTINCT, ORDER BY and LIMIT.
func (s *selection) finish(statement *selectparser.Select, order []sortItem) builder {
	if *s.err != nil {
		return s.builder
	}
	items := distinctNames(s.outputs)
	sortedBy := make([]string, len(order))
	for i, key := range order {
		at := slices.IndexFunc(items, func(each item) bool { return sameValue(each.value, key.value) })
		if at < 0 {
			at, items = len(items), append(items, item{name: scratchName("sort", i), value: key.value})
		}
		sortedBy[i] = items[at].name
	}
	b := s.project(items)
	shown := b.rows.Columns[:len(s.outputs)]
	if statement.Distinct && len(items) > len(shown) {
		b.failf("with DISTINCT, ORDER BY takes only what is in the SELECT list.")
	} else if statement.Distinct {
		b = b.aggregate(shown.Names(), nil)
	}
	if len(order) > 0 {
		b = b.sortedBy(sortedBy, order)
	}
	if statement.Limit != selectparser.NoLimit {
		b = b.then(&relation.Limit{Unary: b.unary(), Rows: statement.Limit}, b.rows.Columns, b.rows.Order)
	}
	return b.only(shown)
}

func (b builder) sortedBy(columns []string, order []sortItem) builder {
	var fields []SortField
	for i, key := range order {
		if key.nullsMoved {
			b = b.set(item{name: scratchName("null", i), value: b.formula("%s IS NULL", formula.QuoteField(columns[i]))})
			fields = append(fields, SortField{Column: scratchName("null", i), Descending: bool(key.direction)})
		}
		fields = append(fields, SortField{Column: columns[i], Descending: bool(key.direction)})
	}
	return b.sorted(fields)
}

// distinctNames numbers the entries that repeat a name.
func distinctNames(outputs []item) []item {
	items, taken := slices.Clone(outputs), map[string]bool{}
	for i, each := range outputs {
		for n := 2; taken[strings.ToLower(items[i].name)]; n++ {
			items[i].name = each.name + "_" + strconv.Itoa(n)
		}
		taken[strings.ToLower(items[i].name)] = true
	}
	return items
}
