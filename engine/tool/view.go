package tool

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"mescla/engine/dataspace"
	"mescla/engine/exactcast"
	"mescla/engine/formula"
	"mescla/engine/relation"
	"mescla/engine/schema"
)

// View is the data objects as one space sees them. It is the one place where a space's filters are applied.
type View struct {
	Catalog *dataspace.Catalog
	Space   *dataspace.Space
}

// WholeTable returns all the rows of an object that has a table.
func WholeTable(env Env, object string, at dataspace.Location) (*relation.Relation, error) {
	rows, err := (&Connect{Connection: at.Connection, Table: at.Table}).Build(env)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w", object, err)
	}
	return rows[0], nil
}

// Rows returns the rows of a member or of a DMO.
func (v View) Rows(env Env, object string) (*relation.Relation, error) {
	switch model := v.Space.Model(object); {
	case model == nil:
		return v.member(env, object)
	case model.IsOutput():
		return WholeTable(env, model.Name, model.Location)
	default:
		return v.mapped(env, model)
	}
}

func (v View) member(env Env, object string) (*relation.Relation, error) {
	whole, filter, err := v.unfiltered(env, object)
	if err != nil || filter == nil {
		return whole, err
	}
	return over(env, whole).where(*filter).result()
}

// unfiltered returns all the rows of a member, and its filter if it has one.
func (v View) unfiltered(env Env, object string) (*relation.Relation, *formula.Expr, error) {
	member := v.Space.Member(object)
	if member == nil {
		return nil, nil, v.Space.Lacks(object)
	}
	lake, err := v.Catalog.Lake(object)
	if err != nil {
		return nil, nil, err
	}
	whole, err := WholeTable(env, lake.Name, lake.Location)
	if err != nil || !member.Filtered() {
		return whole, nil, err
	}
	filter, err := formula.CompileCondition(member.Filter, v.scope(env, whole.Columns))
	if err == nil && filter.Volatile() {
		err = errors.New("A random condition cannot say which rows a space has")
	}
	if err != nil {
		return nil, nil, &FilterError{Item: dataspace.Item{Space: v.Space.Name, Object: lake.Name}, Fault: err}
	}
	return whole, &filter, nil
}

// FilterError says that a member's filter does not compile. It does not wrap its fault, whose span is in no formula of a flow.
type FilterError struct {
	dataspace.Item
	Fault error
}

func (e *FilterError) Error() string {
	return "the filter of " + e.String() + " does not work, so no row shows: " + e.Fault.Error()
}

// scope has neither the flow's parameters nor its time zone, so that no flow can change what a space holds.
func (v View) scope(env Env, columns schema.Columns) formula.Scope {
	return formula.Scope{Columns: columns, Zone: v.Space.TimeZone, Now: env.Scope(nil).Now}
}

func (v View) mapped(env Env, model *dataspace.ModelObject) (*relation.Relation, error) {
	if len(model.Mappings) == 0 {
		return nil, fmt.Errorf("no DLO is mapped onto %s. Map one under Spaces.", model.Name)
	}
	parts := make([]*relation.Relation, len(model.Mappings))
	for i, mapping := range model.Mappings {
		rows, err := v.member(env, mapping.Object)
		if err != nil {
			return nil, err
		}
		b, items := over(env, rows), make([]item, len(model.Columns))
		for at, column := range model.Columns {
			items[at] = item{name: column.Name, value: b.checked(v.fill(env, rows.Columns, mapping, column))}
		}
		if parts[i], err = b.project(items).result(); err != nil {
			return nil, fmt.Errorf("the mapping of %s onto %s does not work: %s", mapping.Object, model.Name, err.Error())
		}
	}
	parts = gathered(env, parts...)
	return parts[0].Derive(env.Node(), &relation.Union{Parts: parts}), nil
}

// fill returns what a mapping puts into one of a DMO's fields.
func (v View) fill(env Env, columns schema.Columns, mapping dataspace.Mapping, target dataspace.Column) (formula.Expr, error) {
	to, err := schema.ParseType(target.Type)
	if mapping.Source(target.Name) == "" || err != nil {
		return formula.Literal(schema.Null, to), err
	}
	source, err := find(columns, mapping.Source(target.Name), mapping.Object)
	switch {
	case err != nil || source.Type == to:
		return formula.Field(source), err
	case !keepsValues(source.Type, to):
		return formula.Expr{}, fmt.Errorf("%q is %s, and %q is %s, which would change its values. Give the DMO's field another type.", source.Name, source.Type, target.Name, to)
	}
	if source.Type != textType || to.IsFloating() {
		message := fmt.Sprintf("%q is %s, which cannot hold exactly ", target.Name, to)
		return exactcast.Require(source, to, v.scope(env, columns), message)
	}
	if finer, rounds := finerTypes[to.Kind]; rounds {
		field, complaint := formula.QuoteField(source.Name), formula.QuoteText(fmt.Sprintf("%q is %s, which cannot hold exactly ", target.Name, to))
		return formula.Compile(fmt.Sprintf("if(%[1]s::%[2]s::%[3]s <=> %[1]s::%[3]s, %[1]s::%[2]s, raise_error(%[4]s || %[1]s))", field, to, finer, complaint), v.scope(env, columns))
	}
	return formula.Cast(formula.Field(source), to, v.scope(env, columns))
}

// finerTypes hold what a cast of text would round away.
var finerTypes = map[schema.Kind]schema.Type{schema.Decimal: schema.Of(schema.Double), schema.Date: schema.Of(schema.TimestampNTZ)}

// keepsValues reports whether a cast drops no digit and no time of day. It may still fail for a value that is too large.
func keepsValues(from, to schema.Type) bool {
	common, exists := exactcast.CommonType(from, to)
	exact := func(t schema.Type) bool { return t.IsInteger() || t.Kind == schema.Decimal }
	return exists && common == to || from == textType || to == textType || exact(from) && exact(to) && from.Scale <= to.Scale
}

// gathered brings relations to one location: the first remote one, whose rows are usually the more, or else the first.
func gathered(env Env, parts ...*relation.Relation) []*relation.Relation {
	home := parts[max(0, slices.IndexFunc(parts, func(part *relation.Relation) bool { return part.Location.Remote() }))].Location
	for i, part := range parts {
		if part.Location != home {
			parts[i] = carried(env, carried(env, part, relation.Location{}), home)
		}
	}
	return parts
}

// SpaceQuery is the one node of the flow that the Data Explorer, the Query Editor or a filter's count previews. It is in no
// palette and no file.
type SpaceQuery struct {
	View View
	// Object names what is shown, unless there is a Query.
	Object, Query string
	// Counted asks for one row: how many of a member's rows its filter keeps, and how many it has.
	Counted bool
}

// Spec implements Tool.
func (*SpaceQuery) Spec() Spec { return Spec{ID: "space", Outputs: output(WarehouseRows)} }

// Summary implements Tool.
func (t *SpaceQuery) Summary() string { return cmp.Or(t.Object, t.Query) }

// Build implements Tool.
func (t *SpaceQuery) Build(env Env) ([]*relation.Relation, error) {
	switch {
	case t.Counted:
		return t.count(env)
	case t.Object != "":
		return one(t.View.Rows(env, t.Object))
	}
	return one(selecting(env, t.Query, func(name string) (*relation.Relation, error) { return t.View.Rows(env, name) }))
}

func (t *SpaceQuery) count(env Env) ([]*relation.Relation, error) {
	whole, filter, err := t.View.unfiltered(env, t.Object)
	if err != nil {
		return nil, err
	}
	b := over(env, whole)
	kept := b.formula("1")
	if filter != nil {
		kept = b.checked(formula.Call("CASE", b.scope(), *filter, kept))
	}
	calls := []relation.Call{{Function: relation.CountValues, Column: computed}, {Function: relation.CountRows}}
	return b.project([]item{{name: computed, value: kept}}).
		aggregate(nil, calls, schema.Column{Name: "seen", Type: countType}, schema.Column{Name: "total", Type: countType}).done()
}
