package harvest

import (
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Phrase is a text, or a format, that a person may read.
type Phrase struct {
	Text string
	Expr ast.Expr
	// Args are the pieces between its literals, or else the arguments that follow it.
	Args []ast.Expr
	// Bare says that a function uses it as it is: it is neither passed to package i18n nor made an error.
	Bare bool
}

var (
	verb   = regexp.MustCompile(`%(\[\d+\])?[-+#0-9.]*[a-zA-Z]`)
	prose  = regexp.MustCompile(`(^|[ (“])[A-Za-z][a-z'-]+[,.:;]? | [A-Za-z][a-z'-]+($|[ ,.:;?…)])|^[A-Z][a-z]+[….:]?$|^[A-Z][a-z]*-[A-Za-z]+$|^[a-z]{4,}\.$`)
	code   = regexp.MustCompile(`\b(SELECT|FROM|WHERE|CASE|WHEN|THEN|AS|AND|OR|NOT|NULL|BY|SET|TABLE|JOIN|ON|IS|INTO|OVER|USING|DESCRIBE|lambda)\b|^\W*\w+\(|[a-z]\([$%]|^\s*<[a-z]`)
	shader = regexp.MustCompile(`^\s*(uniform |#version)`)
	// speech tells a sentence about SQL from SQL.
	speech = regexp.MustCompile(`\b(the|a|an|is|are|has|cannot|needs|takes|must|for|of|to|or|if|with)\b [^=]|^[A-Z][a-z]+ .*\.$|\b[a-z]{3,} [a-z]{3,}($|[ .,])`)

	// comparers take texts that are looked for or parsed.
	comparers = regexp.MustCompile(`^(panic|regexp\.\w+|lazy\.Regexp|strings\.(Contains|Has|Cut|Trim|Index|Equal|Split|Fields)\w*|.*\.(Format|Header\.\w+|Fprint\w*)|inMenu)$`)
	carriers  = regexp.MustCompile(`^(i18n\.\w+|errors\.New|fmt\.Errorf)$`)
)

// In lists the phrases of a file.
func In(file *ast.File) (phrases []Phrase) {
	ast.PreorderStack(file, nil, func(node ast.Node, stack []ast.Node) bool {
		switch node := node.(type) {
		case *ast.ImportSpec:
			return false
		case *ast.Field:
			phrases = append(phrases, inTag(node.Tag)...)
			return false
		case *ast.CallExpr:
			phrases = append(phrases, counted(node)...)
		case *ast.BasicLit, *ast.BinaryExpr:
			if phrase, is := phraseAt(node.(ast.Expr), stack); is {
				phrases = append(phrases, phrase)
			}
		}
		return true
	})
	return phrases
}

func phraseAt(expr ast.Expr, stack []ast.Node) (Phrase, bool) {
	parent := stack[len(stack)-1]
	phrase := Phrase{Expr: expr}
	phrase.Text, phrase.Args = joined(expr)
	if phrase.Text == "" || !isShown(expr, parent) {
		return phrase, false
	}
	callee := ""
	if call, is := parent.(*ast.CallExpr); is {
		callee = types.ExprString(call.Fun)
		if phrase.Args == nil && verb.MatchString(phrase.Text) {
			phrase.Args = call.Args[slices.Index(call.Args, expr)+1:]
		}
	}
	_, inFunction := stack[1].(*ast.FuncDecl)
	phrase.Bare = inFunction && !carriers.MatchString(callee) && !isCount(callee)
	return phrase, !isCount(callee) && (strings.HasPrefix(callee, "i18n.") || isProse(phrase.Text) || isSummary(phrase.Text, parent, stack[1]))
}

func isProse(text string) bool {
	return !shader.MatchString(text) && prose.MatchString(verb.ReplaceAllString(text, "#")) && (!code.MatchString(text) || speech.MatchString(text))
}

// isSummary finds the lone words that a tool shows on the canvas.
func isSummary(text string, parent, declaration ast.Node) bool {
	function, is := declaration.(*ast.FuncDecl)
	_, returned := parent.(*ast.ReturnStmt)
	return is && returned && function.Name.Name == "Summary" && isProse(text+" ")
}

// isShown is false for a part of a longer phrase, and for a text that is only compared or looked up.
func isShown(expr ast.Expr, parent ast.Node) bool {
	switch parent := parent.(type) {
	case *ast.BinaryExpr, *ast.CaseClause, *ast.IndexExpr:
		return false
	case *ast.KeyValueExpr:
		return parent.Key != expr && types.ExprString(parent.Key) != "menu" // a command's menu is a key too
	case *ast.CallExpr:
		callee := types.ExprString(parent.Fun)
		return carriers.MatchString(callee) || !comparers.MatchString(callee)
	}
	return true
}

// joined returns a sum of texts as a format with its arguments. It is empty if none of them is a literal.
func joined(expr ast.Expr) (format string, args []ast.Expr) {
	literal := false
	for _, term := range terms(expr) {
		if text, is := textOf(term); is {
			format, literal = format+text, true
		} else {
			format, args = format+"%s", append(args, term)
		}
	}
	if !literal {
		return "", nil
	}
	return format, args
}

func terms(expr ast.Expr) []ast.Expr {
	if sum, is := expr.(*ast.BinaryExpr); is && sum.Op == token.ADD {
		return append(terms(sum.X), terms(sum.Y)...)
	}
	return []ast.Expr{expr}
}

func textOf(expr ast.Expr) (string, bool) {
	literal, is := expr.(*ast.BasicLit)
	if !is || literal.Kind != token.STRING {
		return "", false
	}
	text, err := strconv.Unquote(literal.Value)
	return text, err == nil
}

func inTag(tag *ast.BasicLit) (phrases []Phrase) {
	if tag == nil {
		return nil
	}
	text, _ := textOf(tag)
	for _, key := range []string{"label", "hint", "add"} {
		if value := reflect.StructTag(text).Get(key); value != "" {
			phrases = append(phrases, Phrase{Text: value, Expr: tag})
		}
	}
	return phrases
}

func isCount(callee string) bool {
	return callee == "Count" || strings.HasSuffix(callee, ".Count") && callee != "strings.Count"
}

// counted returns the singular and the plural that Count(n, "noun") makes.
func counted(call *ast.CallExpr) []Phrase {
	if len(call.Args) != 2 || !isCount(types.ExprString(call.Fun)) {
		return nil
	}
	noun, is := textOf(call.Args[1])
	if !is {
		return nil
	}
	return []Phrase{{Text: "%d " + noun, Expr: call}, {Text: "%d " + noun + "s", Expr: call}}
}
