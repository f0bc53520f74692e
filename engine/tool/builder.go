package tool

import (
	"fmt"
	"slices"
	"strings"

	"mescla/engine/exactcast"
	"mescla/engine/formula"
	"mescla/engine/relation"
	"mescla/engine/schema"
)

// The columns that tools add for a moment.
const (
	rowNumber = relation.Reserved + "n"
	groupSize = relation.Reserved + "size"
	computed  = relation.Reserved + "value"
)

var (
	textType  = schema.Of(schema.String)
	countType = schema.Of(schema.BigInt)
)

// A builder makes one relation from another, step by step. After a step has failed the others do nothing,
// so a tool asks for the error once. A copy of a builder is a branch.
type builder struct {
	env  Env
	rows *relation.Relation
	err  *error
}

func from(env Env, port string) builder { return over(env, env.Input(port)) }

func over(env Env, rows *relation.Relation) builder {
	return builder{env: env, rows: rows, err: new(error)}
}

func (b builder) result() (*relation.Relation, error) {
	if *b.err != nil {
		return nil, *b.err
	}
	return b.rows, nil
}

// done returns the rows of a builder and of its branches, as Tool.Build does.
func (b builder) done(branches ...builder) ([]*relation.Relation, error) {
	if *b.err != nil {
		return nil, *b.err
	}
	outputs := []*relation.Relation{b.rows}
	for _, branch := range branches {
		outputs = append(outputs, branch.rows)
	}
	return outputs, nil
}

func (b builder) fail(err error) {
	if *b.err == nil {
		*b.err = err
	}
}

func (b builder) failf(format string, args ...any) { b.fail(fmt.Errorf(format, args...)) }

func (b builder) at(rows *relation.Relation) builder {
	b.rows = rows
	return b
}

func (b builder) unary() relation.Unary { return relation.Unary{Input: b.rows} }

// then moves on to the relation that an operation makes.
func (b builder) then(op relation.Op, columns schema.Columns, order []relation.Direction) builder {
	if *b.err != nil {
		return b
	}
	return b.at(&relation.Relation{Node: b.env.Node(), Location: b.rows.Location, Columns: columns, Order: order, Op: op})
}

func (b builder) column(name string) schema.Column {
	column, err := find(b.rows.Columns, name, "the input")
	b.fail(err)
	return column
}

// keyColumn is a column whose values are compared.
func (b builder) keyColumn(name string) schema.Column {
	column := b.column(name)
	if column.Type.Kind == schema.Other {
		b.failf("the field %q is %s, and values of that type cannot be compared.", column.Name, column.Type)
	}
	return column
}

func (b builder) keyColumns(names []string) schema.Columns {
	var columns schema.Columns
	for _, name := range names {
		if columns.Index(name) < 0 {
			columns = append(columns, b.keyColumn(name))
		}
	}
	return columns
}

func (b builder) scope() formula.Scope { return b.env.Scope(b.rows.Columns) }

// checked passes on a formula. One that failed stands in as NULL, so that later steps can be written without checks.
func (b builder) checked(e formula.Expr, err error) formula.Expr {
	if b.fail(err); err != nil {
		return formula.Literal(schema.Null, schema.Type{})
	}
	return e
}

// formula compiles a formula of the tool's own. Its arguments are formula text.
func (b builder) formula(format string, args ...any) formula.Expr {
	scope := b.scope()
	scope.OnTextComparison = nil // which is for the user's comparisons
	return b.checked(formula.Compile(fmt.Sprintf(format, args...), scope))
}

// anyOf is true if one of some fields meets an operator, such as IS NULL. There may be more than a formula's text could list.
func (b builder) anyOf(operator string, names []string) formula.Expr {
	conditions := make([]formula.Expr, len(names))
	for i, name := range names {
		conditions[i] = b.checked(formula.Call(operator, b.scope(), formula.Field(b.column(name))))
	}
	return b.checked(formula.Call("OR", b.scope(), conditions...))
}

func (b builder) cast(e formula.Expr, to schema.Type) formula.Expr {
	if e.Type() == to {
		return e
	}
	return b.checked(formula.Cast(e, to, b.scope()))
}

// textOf returns formula text for a column as a string.
func (b builder) textOf(name string) string {
	column := b.column(name)
	if column.Type == textType {
		return formula.QuoteField(column.Name)
	}
	return "CAST(" + formula.QuoteField(column.Name) + " AS STRING)"
}

// An item is a column of a projection.
type item struct {
	name  string
	value formula.Expr
	// These are those of a file's column that passes unchanged.
	inferred, varied bool
	// typeIsConfirmed says that the value is not irregular text even if it is computed from some.
	typeIsConfirmed bool
}

func passing(columns schema.Columns) []item {
	items := make([]item, len(columns))
	for i, column := range columns {
		items[i] = item{name: column.Name, value: formula.Field(column), inferred: column.Inferred, varied: column.PreferZstd}
	}
	return items
}

// project computes new columns. Random ones are computed once, so that all who read them agree.
func (b builder) project(items []item) builder {
	if len(items) == 0 {
		b.failf("no field is left. Keep at least one.")
	}
	op, columns := &relation.Project{Unary: b.unary()}, make(schema.Columns, len(items))
	irregular := slices.DeleteFunc(slices.Clone(b.rows.Columns), func(column schema.Column) bool { return column.Irregularity == schema.RegularText })
	for i, item := range items {
		irregularity := schema.RegularText
		if !item.typeIsConfirmed {
			irregularity = inheritIrregularity(item.value, irregular)
		}
		if item.value.Type().Kind == schema.Void {
			item.value = b.cast(item.value, textType)
		}
		value, copies := item.value.Bounded(b.rows.Columns)
		op.Items = append(op.Items, value)
		columns[i] = schema.Column{Name: item.name, Type: value.Type(), Inferred: item.inferred, PreferZstd: item.varied, Irregularity: irregularity, InlinedReferenceCount: copies}
	}
	if b = b.then(op, columns, b.rows.Order); slices.ContainsFunc(op.Items, formula.Expr.Volatile) {
		return b.freeze()
	}
	return b
}

func (b builder) freeze() builder {
	return b.then(&relation.Materialize{Unary: b.unary()}, b.rows.Columns, b.rows.Order)
}

// set replaces the columns that have the items' names, and adds the other items at the end.
func (b builder) set(changes ...item) builder { return b.project(overlaid(b.rows.Columns, changes)) }

func overlaid(columns schema.Columns, changes []item) []item {
	items := passing(columns)
	for _, change := range changes {
		if at := slices.IndexFunc(items, func(old item) bool { return strings.EqualFold(old.name, change.name) }); at >= 0 {
			change.name = items[at].name
			items[at] = change
		} else {
			items = append(items, change)
		}
	}
	return items
}

// only keeps some columns.
func (b builder) only(columns schema.Columns) builder {
	if slices.Equal(columns, b.rows.Columns) {
		return b
	}
	return b.project(passing(columns))
}

// divide returns the rows that meet a condition, and the rest.
func (b builder) divide(condition formula.Expr) (met, rest builder) {
	columns := b.rows.Columns
	if condition.Volatile() {
		b = b.set(item{name: computed, value: condition})
		condition = formula.Field(schema.Column{Name: computed, Type: condition.Type()})
	}
	side := func(rest bool) builder {
		return b.then(&relation.Filter{Unary: b.unary(), Condition: condition, Rest: rest}, b.rows.Columns, b.rows.Order).only(columns)
	}
	return side(false), side(true)
}

func (b builder) where(condition formula.Expr) builder {
	met, _ := b.divide(condition)
	return met
}

// window adds the calls' columns.
func (b builder) window(groups []string, keys []relation.SortKey, calls []relation.Call, made ...schema.Column) builder {
	op := &relation.Window{Unary: b.unary(), Groups: b.keyColumns(groups).Names(), Keys: keys, Calls: calls}
	order := b.rows.Order
	if len(order) > 1 { // which equal rows of a table can tie in
		order = append(b.rows.FullOrder(), relation.Ascending)
	}
	return b.then(op, slices.Concat(b.rows.Columns, made), order)
}

// numbered adds each row's number in its group, as rowNumber.
func (b builder) numbered(groups []string) builder {
	return b.window(groups, nil, []relation.Call{{Function: relation.RowNumber}}, schema.Column{Name: rowNumber, Type: countType})
}

// aggregate gives the groups' columns and then the calls'.
func (b builder) aggregate(groups []string, calls []relation.Call, made ...schema.Column) builder {
	keys := b.keyColumns(groups)
	return b.then(&relation.Aggregate{Unary: b.unary(), Groups: keys.Names(), Calls: calls}, slices.Concat(keys, made), make([]relation.Direction, len(keys)))
}

// unite returns the first column as it must be to hold the values of the second too.
func (b builder) unite(first, second schema.Column) schema.Column {
	common, exists := exactcast.CommonType(first.Type, second.Type)
	if !exists {
		b.failf("%q is %s and %q is %s, so they cannot share a field. Give them one type first, with Select.", first.Name, first.Type, second.Name, second.Type)
	}
	first.Irregularity = max(first.Irregularity, second.Irregularity)
	if common == textType && first.Type != second.Type && first.Type.Kind != schema.Void && second.Type.Kind != schema.Void {
		first.Irregularity = schema.MixedText
	}
	first.Type, first.Inferred = common, first.Inferred || second.Inferred
	return first
}

// convertExactly returns a column as a type that the user did not write. A value that would change stops the flow.
func (b builder) convertExactly(column schema.Column, to schema.Type) formula.Expr {
	if column.Type == to || *b.err != nil {
		return formula.Field(column)
	}
	message := fmt.Sprintf("%s converts column %q from %s to %s, which would change a value. Set its type first, with Select. The value is ",
		b.env.Node(), column.Name, column.Type, to)
	return b.checked(exactcast.Require(column, to, b.scope(), message))
}

// nameSet holds names in lower case.
func nameSet(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[strings.ToLower(name)] = true
	}
	return set
}

func without(columns schema.Columns, names []string) schema.Columns {
	dropped := nameSet(names)
	return slices.DeleteFunc(slices.Clone(columns), func(column schema.Column) bool { return dropped[strings.ToLower(column.Name)] })
}

// transform is the Spec of a tool that works wherever its one input lives.
func transform(id, title, help string, group Group, outputs ...string) Spec {
	spec := Spec{ID: id, Title: title, Help: help, Group: group, Inputs: input(AnyRows), Outputs: output(AnyRows)}
	if len(outputs) > 0 {
		spec.Outputs = ports(outputs...)
	}
	return spec
}

func ports(names ...string) []Port {
	ports := make([]Port, len(names))
	for i, name := range names {
		ports[i].Name = name
	}
	return ports
}

// summary joins what is set, for the canvas.
func summary[T any](prefix string, items []T, name func(T) string) string {
	if len(items) == 0 {
		return "not set up"
	}
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = name(item)
	}
	return prefix + strings.Join(names, ", ")
}

func itself(name string) string { return name }
