package engine

import (
	"strings"
	"time"

	"mescla/engine/schema"
)

// A zonedSink respells time stamps, which the engines give in UTC, as a zone's clocks show them.
type zonedSink struct {
	schema.Sink
	zone    *time.Location
	columns schema.Columns
}

func inZone(name string, sink schema.Sink) schema.Sink {
	zone, err := time.LoadLocation(name)
	if name == "" || err != nil { // the compiler has rejected a name that is no zone
		return sink
	}
	return &zonedSink{Sink: sink, zone: zone}
}

func (z *zonedSink) Begin(columns schema.Columns) error {
	z.columns = columns
	return z.Sink.Begin(columns)
}

func (z *zonedSink) Row(row []schema.Value) error {
	for i, column := range z.columns {
		if column.Type.Kind != schema.Timestamp || row[i].Null || strings.HasSuffix(row[i].Text, schema.Infinity) {
			continue
		}
		if at, err := time.Parse(time.DateTime, row[i].Text); err == nil {
			at = at.In(z.zone)
			if row[i] = schema.TimeValue(at, schema.Timestamp); isRepeatedClockTime(at) {
				row[i].Text += at.Format("-07:00")
			}
		} else { // a year of five digits
			row[i].Text += " UTC"
		}
	}
	return z.Sink.Row(row)
}

// isRepeatedClockTime reports whether another instant has the same clock time, because the zone's offset decreases nearby.
func isRepeatedClockTime(at time.Time) bool {
	_, offset := at.Zone()
	start, end := at.ZoneBounds()
	if !start.IsZero() && at.Sub(start) < 24*time.Hour {
		_, earlier := start.Add(-time.Second).Zone()
		return at.Sub(start) < time.Duration(earlier-offset)*time.Second
	}
	_, later := end.Zone()
	return !end.IsZero() && end.Sub(at) <= time.Duration(offset-later)*time.Second
}
