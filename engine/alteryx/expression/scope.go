package expression

import (
	"maps"
	"slices"
)

// Scope is what a formula can see.
type Scope struct {
	// Field reads a field, or a workflow's constant, so many rows later.
	Field func(name string, row int) Value
	// Zone returns the time zone whose clock Alteryx would read. Empty is UTC.
	Zone func() string
}

// A function takes between least and most arguments.
type function struct {
	least, most int
	translate   func(args []Value) Value
}

const many = 2000

var functions = merged(operators, generalFunctions, numberFunctions, textFunctions, patternFunctions, dateFunctions)

func merged(tables ...map[string]function) map[string]function {
	all := map[string]function{}
	for _, table := range tables {
		maps.Copy(all, table)
	}
	return all
}

// Functions lists the names, in lower case, of the functions that convert.
func Functions() []string {
	names := slices.Concat(slices.Collect(maps.Keys(functions)), slices.Collect(maps.Keys(clockFunctions)), []string{"iif"})
	return slices.DeleteFunc(names, func(name string) bool { _, is := operators[name]; return is })
}

// Translate returns a formula's value.
func (s Scope) Translate(n *Node) Value {
	switch n.Op {
	case NumberOp:
		return numberLiteral(n.Text)
	case TextOp:
		return Literal(n.Text)
	case FieldOp:
		return s.Field(n.Text, n.Row)
	case "+":
		return sum(s.each(n.chain()))
	case "and", "or":
		return logic(n.Op, s.each(n.chain()))
	}
	if read, is := clockFunctions[n.Op]; is && len(n.Args) == 0 {
		return read(clock(s.Zone())).certain()
	}
	f, known := functions[n.Op]
	if !known {
		Refuse("The function %s is not converted.", n.Text)
	} else if len(n.Args) < f.least || len(n.Args) > f.most {
		Refuse("The function %s is not converted with %d arguments.", n.Text, len(n.Args))
	}
	return f.translate(s.each(n.Args))
}

func (s Scope) each(nodes []*Node) []Value {
	values := make([]Value, len(nodes))
	for i, node := range nodes {
		values[i] = s.Translate(node)
	}
	return values
}

// chain returns a, b and c for (a + b) + c.
func (n *Node) chain() (operands []*Node) {
	for op := n.Op; n.Op == op; n = n.Args[0] {
		operands = append(operands, n.Args[1])
	}
	operands = append(operands, n)
	slices.Reverse(operands)
	return operands
}

// Varies reports whether a function's result can differ from run to run.
func Varies(op string) bool {
	return clockFunctions[op] != nil || op == "rand" || op == "randint" || op == "uuidcreate"
}
