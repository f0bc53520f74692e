package files

import (
	"slices"
	"strings"

	"mescla/engine/schema"
)

// An originalText is a further column of a table, with the text from which another was typed.
type originalText struct {
	name        string
	columnIndex int
}

// WithOriginalText returns a source that has one more last column, textName: the file's text of a typed column,
// without the spaces around it. It reports false if that text is what a cast of the value gives, or if there is none.
func WithOriginalText(source Source, column, textName string) (Source, bool) {
	t, isText := source.(*table)
	if !isText {
		return source, false
	}
	index, found := t.columnUnion.index[strings.ToLower(column)]
	if !found || t.columns[index].plain && t.columns[index].readings[0].as.IsInteger() {
		return source, false
	}
	extended := *t
	extended.columns = slices.Clone(t.columns)
	extended.columns[index].plain, extended.columns[index].keepsText = false, true
	extended.texts = append(slices.Clip(t.texts), originalText{textName, index})
	return &extended, true
}

func (o originalText) column() schema.Column { return schema.Column{Name: o.name, Type: asText.as} }

func (o originalText) sql() string {
	return "nullif(" + trimSQL(rawName(o.columnIndex)) + ", '') AS " + duck.QuoteIdentifier(o.name)
}
