package tool

import (
	"slices"
	"strconv"

	"mescla/engine/files"
	"mescla/engine/relation"
	"mescla/engine/schema"
)

// needsOriginalText reports whether a file's 1.5 or 31/12/2026 goes to a text column, which must get it as the file has it.
func needsOriginalText(pair relation.Assignment) bool {
	return pair.Source.Inferred && pair.Source.Type != textType && pair.Target.Type == textType
}

// attachOriginalText gives a write a source of its own, in which each column that needs the file's text has a hidden twin
// with that text. Every visible column keeps its type. It reports false if a tool stands between the file and the write.
func attachOriginalText(write *relation.Write) bool {
	var moves []*relation.Relation
	rows := write.Source
	for ; relation.Is[*relation.Transfer](rows); rows = rows.Op.Inputs()[0] {
		moves = append(moves, rows)
	}
	file, isFile := rows.Op.(*relation.File)
	if !isFile {
		return false
	}
	source, twins := file.Source, schema.Columns{}
	for _, pairs := range [][]relation.Assignment{write.Merge.Keys, write.Assignments} {
		for i, pair := range pairs {
			if !needsOriginalText(pair) {
				continue
			}
			name := relation.Reserved + "text_" + strconv.Itoa(rows.Columns.Index(pair.Source.Name)+1)
			if twins.Index(name) < 0 {
				var differs bool
				if source, differs = files.WithOriginalText(source, pair.Source.Name, name); !differs {
					continue
				}
				twins = append(twins, schema.Column{Name: name, Type: textType})
			}
			pairs[i].OriginalText = name
		}
	}
	if len(twins) == 0 {
		return true
	}
	extend := func(r *relation.Relation, op relation.Op) {
		write.Source = r.Derive(r.Node, op)
		write.Source.Columns = slices.Concat(r.Columns, twins)
	}
	extend(rows, &relation.File{Source: source})
	for _, move := range slices.Backward(moves) {
		extend(move, &relation.Transfer{Unary: relation.Unary{Input: write.Source}})
	}
	return true
}
