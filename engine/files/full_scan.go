package files

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"

	"mescla/engine/schema"
)

func (t *table) FinalizeSchema(ctx context.Context, desktop Desktop) (Source, error) {
	if t.settled {
		return t, nil
	}
	settled, err := t.finalizeSchema(ctx, desktop)
	if err != nil {
		return nil, err
	}
	return settled, nil
}

// finalizeSchema has DuckDB find values that the readings do not take, and learns from them until there are none.
func (t *table) finalizeSchema(ctx context.Context, desktop Desktop) (*table, error) {
	next := *t
	next.columns, next.settled, next.proven, next.parsed = slices.Clone(t.columns), true, false, nil
	next.found = sync.OnceValue(next.gather)
	if err := next.tidyParts(ctx, desktop, func(p *sourceFile) bool {
		return p.endUnseen() && p.endsInFooter() || p.tidied == nil && p.layout.isSingleColumn()
	}); err != nil {
		return nil, err
	}
	doubtful := make([]int, len(next.columns))
	for i := range doubtful {
		doubtful[i], next.columns[i].plain = i, false
	}
	for hasty := !t.options.BadRows; len(doubtful) > 0; {
		mismatches, cut, err := next.survey(ctx, desktop, doubtful, hasty)
		if err != nil && refusedByReader(err) && !next.allTidied() {
			if err := next.tidyParts(ctx, desktop, func(p *sourceFile) bool { return p.tidied == nil }); err != nil {
				return nil, err
			}
			continue
		}
		if err != nil {
			return nil, about(t.path, err)
		}
		changed, err := next.absorb(ctx, mismatches)
		if err != nil {
			return nil, err
		} else if hasty = false; !cut {
			doubtful = changed
		}
	}
	if err := next.question(ctx); err != nil || !t.options.BadRows {
		return &next, err
	}
	return &next, next.countBad(ctx, desktop)
}

// tidyParts replaces the requested parts by ones that have a normalized copy.
func (t *table) tidyParts(ctx context.Context, desktop Desktop, needsCopy func(*sourceFile) bool) error {
	t.parts = slices.Clone(t.parts)
	for i, p := range t.parts {
		if needsCopy(p) {
			tidied := *p
			if err := tidied.tidy(ctx, desktop, delimitedFile{p.path, p.request}); err != nil {
				return about(p.path, err)
			}
			t.parts[i] = &tidied
		}
	}
	return nil
}

// maxRejected is how many different bad values of a column are looked at, in case a wider format takes one.
const maxRejected = 30

// absorb learns from each column's mismatches, and returns the columns that must be surveyed again.
func (t *table) absorb(ctx context.Context, mismatches [][]string) ([]int, error) {
	before, learned := slices.Clone(t.columns), make([]bool, len(mismatches))
	for i, values := range mismatches {
		c, old := &t.columns[i], before[i]
		c.learn(values)
		learned[i] = len(c.sampleValues)+len(c.rejected) > len(old.sampleValues)+len(old.rejected) || c.untidy != old.untidy && c.watchesKey()
		switch {
		case learned[i] || len(values) == 0 || c.lenient:
		case !c.inferred(): // Go takes a value that DuckDB does not
			return nil, t.refuse(ctx, i, trim(values[0]))
		default:
			c.was = typeConstraint{usual: asText.as}
			c.infer()
		}
	}
	if err := t.agree(ctx); err != nil {
		return nil, err
	}
	var changed []int
	for i, c := range t.columns {
		if len(c.mismatchPredicates("")) > 0 && (learned[i] && len(c.rejected) < maxRejected || !slices.Equal(c.readings, before[i].readings)) {
			changed = append(changed, i)
		}
	}
	return changed, nil
}

// mismatchPredicates lists the conditions under which a value has something to teach.
func (c *column) mismatchPredicates(raw string) []string {
	var tests []string
	for _, r := range c.readings {
		switch rejected := c.rejected[:min(len(c.rejected), 2*maxRejected)]; {
		case r.valueFormat != nil && len(rejected) > 0:
			tests = append(tests, r.mismatchSQL(raw)+" AND NOT list_contains("+listSQL(rejected, trim)+", "+trimSQL(raw)+")")
		case r.valueFormat != nil:
			tests = append(tests, r.mismatchSQL(raw))
		case c.surpriseSQL(raw) != "":
			tests = append(tests, c.surpriseSQL(raw))
		}
	}
	return tests
}

// maxMismatchRows is how many rows end a partial scan. A mismatch takes ten times as long as a value that fits.
const maxMismatchRows = 2000

// survey returns, for each column, a few values that have something to teach. It reports whether the scan stopped early.
func (t *table) survey(ctx context.Context, desktop Desktop, columns []int, hasty bool) (mismatches [][]string, cut bool, err error) {
	// Reading every column makes DuckDB check all of the file's bytes.
	inner, outer := []string{"file.*"}, []string{"count(*)", "count(COLUMNS('^raw[0-9]+$'))"}
	var owners []int
	var names []string
	for _, i := range columns {
		for _, test := range t.columns[i].mismatchPredicates(rawName(i)) {
			name := "misfit_" + rawName(len(inner))
			inner = append(inner, "CASE WHEN "+test+" THEN "+rawName(i)+" END AS "+name)
			outer = append(outer, "min("+name+")", "max("+name+")", "arg_max("+name+", length("+name+"))")
			owners, names = append(owners, i, i, i), append(names, name)
		}
	}
	from := t.fromSQL()
	if t.options.BadRows {
		from += " WHERE flaw IS NULL"
	}
	from = "FROM (SELECT " + strings.Join(inner, ", ") + "\n" + from + ")"
	if hasty = hasty && len(owners) > 0; hasty {
		from = "FROM (" + from + " WHERE coalesce(" + strings.Join(names, ", ") + ") IS NOT NULL LIMIT " + strconv.Itoa(maxMismatchRows) + ")"
	}
	var result schema.Rows
	if err := desktop.Query(ctx, "SELECT "+strings.Join(outer, ", ")+" "+from, &result); err != nil {
		return nil, false, err
	}
	mismatches = make([][]string, len(t.columns))
	for at, value := range result.Values[0][1+len(t.columns):] {
		if !value.Null {
			mismatches[owners[at]] = append(mismatches[owners[at]], value.Text)
		}
	}
	return mismatches, hasty && result.Values[0][0].Text == strconv.Itoa(maxMismatchRows), nil
}

func (t *table) countBad(ctx context.Context, desktop Desktop) error {
	var result schema.Rows
	err := desktop.Query(ctx, "SELECT count("+t.flawSQL()+")\n"+t.fromSQL(), &result)
	if err == nil {
		t.bad, err = strconv.ParseInt(result.Values[0][0].Text, 10, 64)
	}
	return err
}
