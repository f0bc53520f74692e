package formula

import (
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"mescla/engine/lazy"
	"mescla/engine/schema"
)

// Function describes a function to a person.
type Function struct {
	Name      string
	Signature string // "substring(text, start[, length])"
	Group     string
	Help      string
}

// definition is a row of the function table.
type definition struct {
	// signature gives the name and the number of arguments: brackets hold the optional ones, and "..." allows more.
	// Further names of the function stand before it, each followed by a comma.
	signature string
	help      string
	build     builder
}

// A builder types a call whose number of arguments is right. It fails through a sourceSpan.
type builder func(*call) Expr

type group struct {
	name        string
	definitions []definition
}

func groups() []group {
	return []group{
		{"Conditional", conditionalFunctions},
		{"Text", textFunctions},
		{"Patterns", patternFunctions},
		{"Numbers", numberFunctions},
		{"Dates", dateFunctions},
		{"Time stamps", timestampFunctions},
		{"Conversion", conversionFunctions},
		{"Hashing and encoding", encodingFunctions},
	}
}

// entry is a definition under one of its names.
type entry struct {
	Function
	least, most int // arguments
	build       builder
}

var optionalParameters = lazy.Regexp(`\[.*\]`)

func (d definition) entries(group string) []entry {
	names, parameters, _ := strings.Cut(d.signature, "(")
	required := optionalParameters().ReplaceAllString(parameters, "")
	count := func(list string) int {
		return len(strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune(" ,.[])", r) }))
	}
	most := count(parameters)
	if strings.Contains(parameters, "...") {
		most = math.MaxInt
	}
	var entries []entry
	for name := range strings.SplitSeq(names, ", ") {
		function := Function{Name: name, Signature: name + "(" + parameters, Group: group, Help: d.help}
		entries = append(entries, entry{function, count(required), most, d.build})
	}
	return entries
}

// table holds the functions and the operators by their lower-case names. An operator has no group.
var table = sync.OnceValue(func() map[string]entry {
	table := map[string]entry{}
	for _, group := range append(groups(), group{"", operators}) {
		for _, definition := range group.definitions {
			for _, entry := range definition.entries(group.name) {
				table[entry.Name] = entry
			}
		}
	}
	return table
})

// Functions lists every function, by name.
func Functions() []Function {
	var functions []Function
	for _, name := range slices.Sorted(maps.Keys(table())) {
		if function := table()[name].Function; function.Group != "" {
			functions = append(functions, function)
		}
	}
	return functions
}

func lookUp(name string, at sourceSpan) entry {
	found, exists := table()[strings.ToLower(name)]
	if !exists {
		var names []string
		for _, function := range Functions() {
			names = append(names, function.Name)
		}
		at.failSuggesting(`There is no function "`+name+`"`, Nearest(name, names), "Pick one from the list of functions, or use the SQL tool")
	}
	return found
}

// passesAnyType lists what does not look into its arguments, and so accepts those of kind Other.
var passesAnyType = []string{"is null", "is not null", "isnull", "isnotnull", "case", "if", "iff", "coalesce", "nvl", "ifnull", "nvl2"}

func (s Scope) apply(name string, at sourceSpan, args ...Expr) Expr {
	found := lookUp(name, at)
	if len(args) < found.least || len(args) > found.most {
		at.fail("%s cannot take %d arguments. Write %s", found.Name, len(args), found.Signature)
	}
	for _, arg := range args {
		switch {
		case arg.interval != nil && (name == "+" || name == "-"):
		case slices.Contains(passesAnyType, found.Name):
			arg.requireValue()
		default:
			arg.requireKnownType()
		}
	}
	e := found.build(&call{Scope: s, name: found.Name, span: at, args: slices.Clone(args)})
	e.span = at
	return s.fitted(e, e.typ).asTypedExpr()
}

// call is one use of a function. Its builder replaces args by their conversions.
type call struct {
	Scope
	name string
	span sourceSpan
	args []Expr
}

// coerceArgs coerces the arguments in order. The last type serves for any further ones.
func (c *call) coerceArgs(types ...schema.Type) *call {
	for i, arg := range c.args {
		c.args[i] = c.coerce(arg, types[min(i, len(types)-1)])
	}
	return c
}

// arg returns an optional argument, or what stands for it.
func (c *call) arg(i int, absent Expr) Expr {
	if i < len(c.args) {
		return c.args[i]
	}
	return absent
}

// locally returns the call as it is for Databricks, and local for DuckDB.
func (c *call) locally(local Expr) Expr {
	if len(c.args) == 0 {
		return translated(local, c.name+"()")
	}
	return translated(local, c.name+"("+placeholders(1, len(c.args), ", ")+")", c.args...)
}

// gives returns the call as it is for Databricks, and a template over its arguments for DuckDB.
func (c *call) gives(t schema.Type, duck string) Expr {
	return c.locally(newDuckDBExpr(t, duck, c.args...))
}

// composed is locally for a translation whose steps mention an argument more than once.
func (c *call) composed(local Expr) Expr { return c.locally(sharing(local, c.args...)) }

// refuses returns a call that runs only In-DB.
func (c *call) refuses(t schema.Type, why string) Expr {
	return c.locally(refused(t, c.name+" with "+why))
}

// mapped builds a function that needs only coercions and a template.
func mapped(result schema.Type, duck string, parameters ...schema.Type) builder {
	return func(c *call) Expr { return c.coerceArgs(parameters...).gives(result, duck) }
}

// constantText returns an argument that must be written out, because the result's type or both engines' SQL depends on it.
func (c *call) constantText(i int, what string) string {
	text, isConstant := c.args[i].text()
	if !isConstant {
		c.args[i].span.fail("%s needs %s written out here, not computed", c.name, what)
	}
	return text
}
