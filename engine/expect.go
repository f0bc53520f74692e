package engine

import (
	"context"
	"fmt"
	"strings"

	"mescla/engine/relation"
	"mescla/engine/schema"
)

// shownFields is how much of a row that breaks a rule is quoted.
const shownFields = 8

// expect adds the steps that look for a breach of each rule of an Expect.
func (p *program) expect(r *relation.Relation, op *relation.Expect) {
	for _, rule := range op.Rules {
		query := p.must(p.printer.Any(rule.Violations))
		p.add(r, Step{Title: "Checking that " + rule.Text, Statements: []string{query}, run: func(ctx context.Context) error {
			rows, err := p.session.rows(ctx, r.Location, query, rule.Violations.Columns)
			if err != nil || len(rows) == 0 {
				return err
			}
			broken := rule.Text
			if rule.Part != nil {
				broken = rule.Part(rows[0])
			}
			return fmt.Errorf("expected that %s, and found %s. Mend the data, or change the rule.", broken, quoteRow(rule.Violations.Columns, rows[0]))
		}})
	}
}

func quoteRow(columns schema.Columns, row []schema.Value) string {
	var cells []string
	for i, value := range row[:min(len(row), shownFields)] {
		if value.Null {
			value.Text = "NULL"
		}
		cells = append(cells, fmt.Sprintf("%s = %.80s", columns[i].Name, value.Text))
	}
	return strings.Join(cells, ", ")
}
