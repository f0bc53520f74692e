package formula

import (
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // Windows has no zone files

	"mescla/engine/schema"
)

var locations sync.Map // name -> *time.Location

// zoneNamed finds an IANA zone, or an offset such as +03:00.
func zoneNamed(name string) (*time.Location, bool) {
	if seconds, isOffset := offsetNamed(name); isOffset {
		return time.FixedZone(name, seconds), true
	}
	if cached, found := locations.Load(name); found {
		return cached.(*time.Location), true
	}
	location, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" {
		return nil, false
	}
	locations.Store(name, location)
	return location, true
}

// offsetNamed returns the seconds east of Greenwich of a zone that is only an offset.
func offsetNamed(name string) (int, bool) {
	parts := offsetRegexp().FindStringSubmatch(name)
	if parts == nil {
		return 0, false
	}
	hours, _ := strconv.Atoi(parts[2] + parts[4])
	minutes, _ := strconv.Atoi(parts[3] + parts[5])
	seconds := hours*3600 + minutes*60
	valid := minutes < 60 && seconds <= 18*3600
	if parts[1] == "-" {
		seconds = -seconds
	}
	return seconds, valid
}

func (s Scope) inUTC() bool { return s.Zone == "" || strings.TrimPrefix(s.Zone, "Etc/") == "UTC" }

func (s Scope) location() *time.Location {
	if location, known := zoneNamed(s.Zone); known {
		return location
	}
	return time.UTC
}

func (s Scope) now() Expr {
	return Literal(schema.TimeValue(s.Now.UTC(), schema.Timestamp), timestampType)
}

func (s Scope) today(daysAhead int) Expr {
	year, month, day := s.Now.In(s.location()).Date()
	return Literal(schema.TimeValue(time.Date(year, month, day+daysAhead, 0, 0, 0, 0, time.UTC), schema.Date), dateType)
}

// instantOf is [Scope.instant] for a constant, whose reading is given as if in UTC.
func instantOf(wall time.Time, zone *time.Location) time.Time {
	withOffsetAt := func(probe time.Time) (time.Time, bool) {
		_, offset := probe.In(zone).Zone()
		at := wall.Add(-time.Duration(offset) * time.Second)
		_, actual := at.In(zone).Zone()
		return at, actual == offset
	}
	before, holdsBefore := withOffsetAt(wall.AddDate(0, 0, -1))
	if after, holdsAfter := withOffsetAt(wall.AddDate(0, 0, 1)); holdsAfter && !holdsBefore {
		return after
	}
	return before
}

// wall is what the scope's clocks read at a timestamp.
func (s Scope) wall(timestamp Expr) Expr { return wallIn(s.zone(), timestamp) }

// instant is the timestamp at which the scope's clocks read wall.
func (s Scope) instant(wall Expr) Expr { return instantIn(s.zone(), wall) }

func (s Scope) zone() Expr {
	if s.inUTC() {
		return utc()
	}
	return textLiteral(s.Zone)
}

func utc() Expr { return textLiteral("UTC") }

// fixedOffset returns the microseconds east of Greenwich of a zone that is a constant offset.
func fixedOffset(zone Expr) (int64, bool) {
	name, _ := zone.text()
	seconds, isOffset := offsetNamed(name)
	return int64(seconds) * microsPerSecond, isOffset
}

// localZone is a zone's name for ICU, which also accepts names that Java rejects or reads otherwise.
func localZone(zone Expr) Expr {
	name, isConstant := zone.text()
	if !isConstant {
		return newDuckDBExpr(stringType, `CASE WHEN NOT regexp_full_match($1, 'UTC|GMT|[A-Z][A-Za-z]+(/[A-Z][\w+-]+)+') THEN `+refuseValue(`The time zone "$1"`)+" ELSE $1 END", zone)
	}
	if _, known := zoneNamed(name); !known {
		return refused(stringType, "The time zone "+strconv.Quote(name)+", which is no IANA name,")
	}
	return zone
}

func wallIn(zone, timestamp Expr) Expr {
	spark := "CAST(from_utc_timestamp($1, $2) AS TIMESTAMP_NTZ)"
	switch offset, isFixed := fixedOffset(zone); {
	case isFixed && offset == 0: // DuckDB's own cast asks ICU, and takes eight times as long
		return newDialectExpr(wallType, "make_timestamp(epoch_us($1))", "CAST($1 AS TIMESTAMP_NTZ)", timestamp)
	case isFixed:
		return newDialectExpr(wallType, "make_timestamp(epoch_us($1) + $3)", spark, timestamp, zone, integerLiteral(offset, bigintType))
	}
	return newDialectExpr(wallType, "timezone($3, $1)", spark, timestamp, zone, localZone(zone))
}

// instantIn undoes wallIn. Of a reading that occurs twice, Java takes the earlier and ICU the later,
// so the offset of the day before is tried first.
func instantIn(zone, wall Expr) Expr {
	spark := "to_utc_timestamp(CAST($1 AS TIMESTAMP), $2)"
	switch offset, isFixed := fixedOffset(zone); {
	case isFixed && offset == 0:
		return newDialectExpr(timestampType, "make_timestamptz(epoch_us($1))", "CAST($1 AS TIMESTAMP)", wall)
	case isFixed:
		return newDialectExpr(timestampType, "make_timestamptz(epoch_us($1) - $3)", spark, wall, zone, integerLiteral(offset, bigintType))
	}
	name := localZone(zone)
	earlier := newDuckDBExpr(timestampType, "make_timestamptz(epoch_us(timezone($2, $1 - INTERVAL 1 DAY)) + 86400000000)", wall, name)
	local := newDuckDBExpr(timestampType, "CASE WHEN timezone($2, $3) = $1 THEN $3 ELSE timezone($2, $1) END", wall, name, earlier)
	return translated(sharing(local, wall, name), spark, wall, zone)
}

// onWall moves a time stamp's clock reading. Where the new reading occurs twice, a timestamp keeps its offset, as in Java.
func (s Scope) onWall(e Expr, move func(wall Expr) Expr) Expr {
	if e.typ != timestampType {
		return move(e)
	}
	before := s.wall(e)
	after := move(before)
	if s.inUTC() {
		return s.instant(after)
	}
	kept := newDialectExpr(timestampType, "make_timestamptz(epoch_us($1) + epoch_us($3) - epoch_us($2))",
		"timestamp_micros(unix_micros($1) + unix_micros(CAST($3 AS TIMESTAMP)) - unix_micros(CAST($2 AS TIMESTAMP)))", e, before, after)
	chosen := newPortableExpr(timestampType, "CASE WHEN $1 = $2 THEN $3 ELSE $4 END", s.wall(kept), after, kept, s.instant(after))
	return sharing(sharing(sharing(sharing(chosen, kept), after), before), e)
}
