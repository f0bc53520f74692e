package formula

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mescla/engine/lazy"
	"mescla/engine/sqltext"
)

// shortSQL is the longest SQL that is repeated rather than bound to a name.
const shortSQL = 64

// placeholder is an argument, or $x: the parameter of a template's own lambda.
var placeholder = lazy.Regexp(`\$(\d+|x)`)

// SQL prints the formula as an operand of exactly its Type. Field prints a reference to a column.
// The error says what the local engine cannot compute; Databricks never has one.
func (e Expr) SQL(flavor sqltext.Flavor, field func(name string) string) (string, error) {
	p := printer{flavor: flavor, columns: map[string]string{}, shared: map[*node]printed{}}
	for _, name := range e.fields {
		p.columns[name] = field(name)
		p.taken += strings.ToLower(p.columns[name])
	}
	sql := p.print(e.node).sql
	if p.refusal != "" {
		return "", fmt.Errorf("%s %s", p.refusal, cannotRunLocally)
	}
	return sql, nil
}

type printer struct {
	flavor  sqltext.Flavor
	columns map[string]string
	taken   string // the references to columns, which no lambda's parameter may hide
	names   int
	shared  map[*node]printed
	refusal string
}

type printed struct {
	sql  string
	atom bool // a column, a constant or a bound name
}

// bindings are the values that are computed once, and their names.
type bindings struct{ names, values []string }

func (p *printer) print(n *node) printed {
	if known, isShared := p.shared[n]; isShared {
		return known
	}
	template := n.spark
	if p.flavor == sqltext.DuckDB {
		template = n.duck
	}
	switch {
	case n.isColumn:
		return printed{p.columns[n.fields[0]], true}
	case n.local != nil && p.flavor == sqltext.DuckDB:
		return p.print(n.local)
	case n.body != nil:
		return p.share(n)
	case n.refusal != "":
		p.refusal = n.refusal
	case len(n.args) > 0:
		return printed{sql: p.expand(template, n.args)}
	}
	return printed{template, n.value != nil}
}

func (p *printer) share(n *node) printed {
	var bound bindings
	for _, value := range n.args {
		if _, isShared := p.shared[value.node]; isShared {
			continue
		}
		p.shared[value.node] = p.repeatable(value, p.print(value.node), &bound)
		defer delete(p.shared, value.node)
	}
	return printed{sql: p.apply(bound, p.print(n.body).sql)}
}

func (p *printer) expand(template string, args []Expr) string {
	uses := map[string]int{}
	for _, use := range placeholder().FindAllString(template, -1) {
		uses[use]++
	}
	// TRY goes inside a lambda. There it cannot swallow an argument's own error or meet anything volatile,
	// and DuckDB's optimizer cannot move a repeated part out of it.
	catches := strings.Contains(template, "TRY(")
	var bound bindings
	texts := map[string]string{}
	for i, arg := range args {
		key := "$" + strconv.Itoa(i+1)
		if uses[key] == 0 {
			continue
		}
		part := p.print(arg.node)
		if catches {
			part = p.bind(part, &bound)
		} else if uses[key] > 1 {
			part = p.repeatable(arg, part, &bound)
		}
		texts[key] = part.sql
	}
	if uses["$x"] > 0 {
		texts["$x"] = p.freshName()
	}
	return p.apply(bound, placeholder().ReplaceAllStringFunc(template, func(key string) string { return texts[key] }))
}

// repeatable returns SQL for e that may be written several times.
func (p *printer) repeatable(e Expr, part printed, bound *bindings) printed {
	if part.atom || !e.volatile && len(part.sql) <= shortSQL {
		return part
	}
	return p.bind(part, bound)
}

func (p *printer) bind(part printed, bound *bindings) printed {
	name := p.freshName()
	bound.names = append(bound.names, name)
	bound.values = append(bound.values, part.sql)
	return printed{name, true}
}

func (p *printer) freshName() string {
	for {
		p.names++
		if name := "_" + strconv.Itoa(p.names); !strings.Contains(p.taken, name) {
			return name
		}
	}
}

// apply prints body with its names bound.
func (p *printer) apply(bound bindings, body string) string {
	if len(bound.names) == 0 {
		return body
	}
	if p.flavor == sqltext.DuckDB {
		return fmt.Sprintf("invoke(lambda %s: %s, %s)", strings.Join(bound.names, ", "), body, strings.Join(bound.values, ", "))
	}
	for i, name := range slices.Backward(bound.names) {
		body = fmt.Sprintf("transform(array(%s), %s -> %s)[0]", bound.values[i], name, body)
	}
	return body
}

// placeholders lists $first to $last.
func placeholders(first, last int, separator string) string {
	var list []string
	for i := first; i <= last; i++ {
		list = append(list, "$"+strconv.Itoa(i))
	}
	return strings.Join(list, separator)
}
