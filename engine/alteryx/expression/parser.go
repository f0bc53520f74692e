package expression

import (
	"slices"
	"strconv"
	"strings"

	"mescla/engine/formula"
	"mescla/engine/lazy"
)

// Node is a part of an Alteryx formula.
type Node struct {
	// Op is one of the constants below, an operator, or a function's name in lower case.
	Op string
	// Text is a constant's value, a field's name, or a function's name as it was written.
	Text string
	// Row is how many rows later a field is read.
	Row       int
	Args      []*Node
	bracketed bool
}

// The operations that are not named as they are written.
const (
	NumberOp = "#number"
	TextOp   = "#text"
	FieldOp  = "#field"
	// IfOp has pairs of a condition and a result, and then the result for all else.
	IfOp = "#if"
)

// Apply makes a node.
func Apply(op string, args ...*Node) *Node { return &Node{Op: op, Text: op, Args: args} }

// Holds reports whether the node or any part of it meets a test.
func (n *Node) Holds(test func(*Node) bool) bool {
	return test(n) || slices.ContainsFunc(n.Args, func(arg *Node) bool { return arg.Holds(test) })
}

var (
	tokenPattern = lazy.Regexp(`^(?s:[\s\x{A0}]+|//[^\n]*|/\*.*?\*/|("[^"]*"|'[^']*'|\[(?:[^\]]|\]\])*\]|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|[\pL_][\pL\pN_]*|&&|\|\||[=!<>]=|<>|[-+*/=!<>(),]))`)
	otherRow     = lazy.Regexp(`^(?is)Row([-+]\d{1,4}):(.*)$`)
	synonyms     = map[string]string{"&&": "and", "||": "or", "==": "=", "<>": "!=", "!": "not"}
	// levels list the operators of two operands from the loosest to the tightest.
	levels = [][]string{{"and", "or"}, {"=", "!="}, {"<", "<=", ">", ">="}, {"+", "-"}, {"*", "/"}}
)

const (
	equalityLevel = 1
	orderLevel    = 2
	deepest       = 200
)

type parser struct {
	tokens []string
	depth  int
}

// Parse reads a formula.
func Parse(text string) *Node {
	if len(text) > formula.MaxLength {
		Refuse("The formula is longer than the limit of %d bytes.", formula.MaxLength)
	}
	p := &parser{}
	for text != "" {
		match := tokenPattern().FindStringSubmatch(text)
		if match == nil {
			Refuse("The formula cannot be read from %.20q on.", text)
		} else if text = text[len(match[0]):]; match[1] != "" {
			p.tokens = append(p.tokens, match[1])
		}
	}
	node := p.binary(0)
	p.expect("")
	return node
}

func (p *parser) peek(ahead int) string {
	if ahead >= len(p.tokens) {
		return ""
	}
	token := strings.ToLower(p.tokens[ahead])
	if synonym, has := synonyms[token]; has {
		return synonym
	}
	return token
}

func (p *parser) take(token string) bool {
	taken := p.peek(0) == token
	if taken && token != "" {
		p.tokens = p.tokens[1:]
	}
	return taken
}

func (p *parser) expect(token string) {
	if !p.take(token) {
		p.fail()
	}
}

func (p *parser) fail() {
	if len(p.tokens) == 0 {
		Refuse("The formula ends too soon.")
	}
	Refuse("The formula cannot be read from %.20q on.", p.tokens[0])
}

func (p *parser) binary(level int) *Node {
	if level == len(levels) {
		return p.unary()
	}
	left := p.binary(level + 1)
	for op := p.peek(0); ; op = p.peek(0) {
		switch {
		case level == orderLevel && (op == "in" || op == "not" && p.peek(1) == "in"):
			negated := p.take("not")
			p.expect("in")
			if left = Apply("in", append([]*Node{left}, p.arguments()...)...); negated {
				left = Apply("not", left)
			}
		case !slices.Contains(levels[level], op):
			return left
		case op == "and" && left.Op == "or" && !left.bracketed:
			Refuse("The formula has AND after OR without brackets, which can be read in two ways.")
		default:
			p.take(op)
			left = Apply(op, left, p.binary(level+1))
		}
	}
}

func (p *parser) unary() *Node {
	if p.depth++; p.depth > deepest {
		Refuse("The formula is nested more than %d deep.", deepest)
	}
	defer func() { p.depth-- }()
	switch {
	case p.take("not"):
		operand := p.binary(equalityLevel)
		if slices.Contains(levels[equalityLevel], operand.Op) && !operand.bracketed && operand.Args[1].Op != TextOp {
			Refuse("The formula has NOT before a comparison without brackets, which can be read in two ways.")
		}
		return Apply("not", operand)
	case p.take("+"):
		return p.unary()
	case p.take("-"):
		operand := p.unary()
		if operand.Op == NumberOp && operand.Text[0] != '-' {
			return &Node{Op: NumberOp, Text: "-" + operand.Text}
		}
		return Apply("-", &Node{Op: NumberOp, Text: "0"}, operand)
	case p.take("("):
		inner := p.binary(0)
		p.expect(")")
		inner.bracketed = true
		return inner
	case p.take("if"):
		return p.branches()
	}
	return p.primary()
}

func (p *parser) branches() *Node {
	node := Apply(IfOp)
	for more := true; more; more = p.take("elseif") {
		node.Args = append(node.Args, p.binary(0))
		p.expect("then")
		node.Args = append(node.Args, p.binary(0))
	}
	p.expect("else")
	node.Args = append(node.Args, p.binary(0))
	p.expect("endif")
	return node
}

func (p *parser) primary() *Node {
	word := p.peek(0)
	if word == "" || strings.ContainsAny(word[:1], "*/=!<>),") || slices.Contains([]string{"and", "or", "then", "else", "elseif", "endif"}, word) {
		p.fail()
	}
	token := p.tokens[0]
	p.tokens = p.tokens[1:]
	switch first := token[0]; {
	case first == '"' || first == '\'':
		return &Node{Op: TextOp, Text: token[1 : len(token)-1]}
	case first == '[':
		name := strings.ReplaceAll(token[1:len(token)-1], "]]", "]")
		if parts := otherRow().FindStringSubmatch(name); parts != nil {
			row, _ := strconv.Atoi(parts[1])
			return &Node{Op: FieldOp, Text: parts[2], Row: row}
		}
		return &Node{Op: FieldOp, Text: name}
	case first == '.' || first >= '0' && first <= '9':
		return &Node{Op: NumberOp, Text: token}
	case p.peek(0) == "(":
		node := &Node{Op: word, Text: token, Args: p.arguments()}
		if word == "iif" && len(node.Args) == 3 {
			node.Op = IfOp
		}
		return node
	case word == "true" || word == "false":
		return Apply(word)
	}
	return &Node{Op: FieldOp, Text: token}
}

func (p *parser) arguments() (args []*Node) {
	p.expect("(")
	for !p.take(")") {
		if len(args) > 0 {
			p.expect(",")
		}
		args = append(args, p.binary(0))
	}
	return args
}
