package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"mescla/engine/dialect"
	"mescla/engine/flow"
	"mescla/engine/relation"
	"mescla/engine/schema"
)

const (
	// TopValues is how many of the commonest values a profile lists.
	TopValues = 10
	// ProfileBins is how many bins of equal width lie between the least and the greatest finite value.
	ProfileBins = 20
)

// Profile describes all the values of a field. Its counts are exact.
type Profile struct {
	Column schema.Column
	// Distinct does not count NULL.
	Rows, Nulls, Distinct int64
	// Least and Greatest are NULL if there is no value, or if the type has no order.
	Least, Greatest schema.Value
	// Top are the commonest values, commonest first.
	Top []Bin
	// Bins are those that are not empty, in order. Only numbers and times have any.
	Bins []Bin
	// At is when the values were read.
	At time.Time
}

// Bin is the rows whose values lie in a range. Least and Greatest are values that occur.
type Bin struct {
	Least, Greatest string
	Rows            int64
	// Index counts a histogram's bins from 0. -Infinity is at -1, and Infinity and NaN are at ProfileBins.
	Index int64
}

type profileKey struct {
	version CacheKey
	column  string
}

// Profiled returns a field's profile, if that is known.
func (o *Outputs) Profiled(ref flow.Ref, field string) (Profile, bool) {
	found, _ := o.standing(ref)
	return o.engine.previews.profiles.get(profileKey{found.rows, field})
}

// Profile describes a field of an output, with one query where the rows live.
func (o *Outputs) Profile(ctx context.Context, ref flow.Ref, field string) (profile Profile, err error) {
	err = o.looking(ctx, ref, func(l *previewRequest) (err error) {
		key, known := profileKey{l.cacheKeys.rows, field}, false
		if profile, known = l.previews.profiles.get(key); known {
			return nil
		}
		rows := skipPassThrough(l.owner)
		at := rows.Columns.Index(field)
		if at < 0 {
			return l.wrapNodeError(fmt.Errorf("there is no field %q to profile.", field))
		}
		profile = Profile{Column: l.owner.Columns[at], At: time.Now()}
		result, err := l.profile(ctx, rows, rows.Columns[at])
		if err != nil {
			return err
		} else if err := profile.fill(result); err != nil {
			return err
		}
		l.noteCount(profile.Rows)
		l.previews.profiles.put(key, profile, weigh(result), factBudget)
		return nil
	})
	return profile, err
}

// profile reads the kept rows if they are all there, or if another query could give other rows than the pages.
func (l *previewRequest) profile(ctx context.Context, rows *relation.Relation, column schema.Column) (result [][]schema.Value, err error) {
	run := func(p *dialect.Printer, rows *relation.Relation) error {
		query, columns, err := p.Profile(rows, column, TopValues, ProfileBins)
		if err != nil {
			return unprintable(err)
		}
		result, err = l.read(ctx, rows.Location, query, columns)
		return err
	}
	if kept, _ := l.previews.kept.get(l.cacheKeys.rows); !kept.whole && !l.cacheKeys.IsVolatile() {
		if err = l.prepare(ctx); err == nil {
			err = run(l.printer, rows)
		}
		return result, err
	}
	kept, err := l.keep(ctx, 0)
	if err == nil {
		err = l.onKept(ctx, kept, 0, math.MaxInt64, run)
	}
	return result, err
}

func (p *Profile) fill(result [][]schema.Value) (err error) {
	number := func(value schema.Value) int64 {
		n, failure := strconv.ParseInt(value.Text, 10, 64)
		err = errors.Join(err, failure)
		return n
	}
	for _, row := range result {
		bin := Bin{Least: row[1].Text, Greatest: row[2].Text, Rows: number(row[3]), Index: number(row[4])}
		switch row[0].Text {
		case dialect.SummaryPart:
			p.Least, p.Greatest, p.Rows, p.Nulls, p.Distinct = row[1], row[2], number(row[3]), number(row[4]), number(row[5])
		case dialect.TopPart:
			p.Top = append(p.Top, bin)
		case dialect.BinPart:
			p.Bins = append(p.Bins, bin)
		}
	}
	if p.Column.Type.Kind == schema.Other {
		p.Least, p.Greatest = schema.Null, schema.Null
	}
	return err
}
