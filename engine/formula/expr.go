package formula

import (
	"slices"
	"strings"

	"mescla/engine/parameter"
	"mescla/engine/schema"
	"mescla/engine/sqltext"
)

// Expr is a typed formula. It is immutable, and its zero value is no formula.
type Expr struct {
	*node
	span  sourceSpan
	depth int // of the operators and calls that the user wrote
}

// A node is a column, a constant, a template over args, or a body that shares args.
type node struct {
	typ         schema.Type
	args        []Expr
	duck, spark string // templates; printed as they are when there are no args

	local   *node  // stands in for this node on DuckDB
	body    *node  // mentions args any number of times, and each is computed once
	refusal string // why DuckDB cannot compute the node

	isColumn         bool
	value            *schema.Value // of a constant
	isUncastLiteral  bool          // a constant with no cast around it, whose digits set its precision beside a decimal
	interval         *interval
	untypedParameter *parameter.Value // of a constant whose context has yet to give it a type

	fields   []string
	copies   int // of a column
	volatile bool
	fallible bool // some row could make it fail
}

var (
	voidType      = schema.Of(schema.Void)
	booleanType   = schema.Of(schema.Boolean)
	intType       = schema.Of(schema.Int)
	bigintType    = schema.Of(schema.BigInt)
	doubleType    = schema.Of(schema.Double)
	stringType    = schema.Of(schema.String)
	binaryType    = schema.Of(schema.Binary)
	dateType      = schema.Of(schema.Date)
	timestampType = schema.Of(schema.Timestamp)
	wallType      = schema.Of(schema.TimestampNTZ)
	// scratchType marks a step of a DuckDB translation whose type Databricks lacks.
	scratchType = schema.Of(schema.Other)
)

// Type is the type of the formula's result on both engines.
func (e Expr) Type() schema.Type { return e.typ }

// Fields returns the columns that the formula reads, once each, with the names of its scope.
func (e Expr) Fields() []string { return slices.Clone(e.fields) }

// Volatile reports whether computing the formula again for the same row could give another value.
func (e Expr) Volatile() bool { return e.volatile }

// Field returns the formula that reads a column.
func Field(column schema.Column) Expr {
	return Expr{node: &node{typ: column.Type, isColumn: true, fields: []string{column.Name}, copies: column.InlinedReferenceCount}}
}

// FromTemplates returns a formula of type t that has SQL of its own for each engine. In that, $1 is the first of args.
func FromTemplates(t schema.Type, duckDB, databricks string, args ...Expr) Expr {
	return newDialectExpr(t, duckDB, databricks, args...)
}

// maxCopies bounds schema.Column.Copies.
const maxCopies = 256

// Bounded returns a formula with the same value that can be a column of the rows which have some columns, and its
// schema.Column.Copies. DuckDB writes a column's formula into each later condition that reads it, so formulas that
// read the one before twice would double the condition each. It does not do so with one that looks random.
func (e Expr) Bounded(columns schema.Columns) (Expr, int) {
	if e.isColumn {
		return e, e.copies
	}
	marked := func(name string) string { return "\x00" + name + "\x00" }
	sql, _ := e.SQL(sqltext.DuckDB, marked) // a rejection is for the printer to report
	copies, inherited := 0, false
	for _, name := range e.fields {
		column, _ := columns.Find(name)
		copies, inherited = copies+strings.Count(sql, marked(name))*max(column.InlinedReferenceCount, 1), inherited || column.InlinedReferenceCount > 1
	}
	if copies <= maxCopies || !inherited || e.typ.Kind == schema.Other {
		return e, min(copies, maxCopies)
	}
	return newDialectExpr(e.typ, "(CASE WHEN random() >= 0 THEN $1 END)", "$1", e), 0
}

// newDialectExpr returns a node with a template for each engine.
func newDialectExpr(t schema.Type, duck, spark string, args ...Expr) Expr {
	n := &node{typ: t, duck: duck, spark: spark, args: args, fallible: strings.Contains(duck, "error(")}
	for _, arg := range args {
		n.inherit(arg.node)
	}
	return Expr{node: n}
}

// newPortableExpr returns a node that the engines write alike.
func newPortableExpr(t schema.Type, template string, args ...Expr) Expr {
	return newDialectExpr(t, template, template, args...)
}

// newDuckDBExpr returns a part of a DuckDB translation.
func newDuckDBExpr(t schema.Type, template string, args ...Expr) Expr {
	return newDialectExpr(t, template, "", args...)
}

// translated returns a node that is a template on Databricks and local on DuckDB.
func translated(local Expr, spark string, args ...Expr) Expr {
	e := newDialectExpr(local.typ, "", spark, args...)
	e.local = local.node
	e.inherit(local.node)
	return e
}

// sharing computes each of values once, however often body mentions it.
func sharing(body Expr, values ...Expr) Expr {
	e := newDialectExpr(body.typ, "", "", values...)
	e.body = body.node
	e.inherit(body.node)
	return e
}

// refused returns a step that DuckDB cannot take. What completes "... cannot run locally".
func refused(t schema.Type, what string) Expr {
	return Expr{node: &node{typ: t, refusal: what}}
}

func (n *node) inherit(part *node) {
	n.volatile = n.volatile || part.volatile
	n.fallible = n.fallible || part.fallible
	for _, name := range part.fields {
		if !slices.Contains(n.fields, name) {
			n.fields = append(n.fields, name)
		}
	}
}

// mayFail marks a new node whose DuckDB SQL can raise an error of DuckDB's own.
func (e Expr) mayFail() Expr {
	e.fallible = true
	return e
}

func (e Expr) isNull() bool { return e.value != nil && e.value.Null }

// text returns a constant's text.
func (e Expr) text() (string, bool) {
	if e.value == nil || e.value.Null {
		return "", false
	}
	return e.value.Text, true
}
