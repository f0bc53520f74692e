package engine

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"mescla/engine/dialect"
	"mescla/engine/fingerprint"
	"mescla/engine/formula"
	"mescla/engine/relation"
	"mescla/engine/schema"
)

// CacheKey stands for all that an output's rows depend on. While it stays the same, so do they.
type CacheKey [sha256.Size]byte

// Volatility say how far an output's rows follow from the flow and its files.
type Volatility struct {
	// Remote rows come from a warehouse, where they may change unseen.
	Remote bool
	// Random rows have values that are drawn again each time.
	Random bool
	// Opaque rows come from a user's own SQL, a view or a column's default, which may read anything.
	Opaque bool
	// Timed rows depend on now().
	Timed bool
}

// IsVolatile reports whether local rows hold only for one check of the flow.
func (t Volatility) IsVolatile() bool { return !t.Remote && (t.Random || t.Opaque || t.Timed) }

func (t Volatility) or(other Volatility) Volatility {
	return Volatility{t.Remote || other.Remote, t.Random || other.Random, t.Opaque || other.Opaque, t.Timed || other.Timed}
}

// A dependencies is what a relation's rows depend on.
type dependencies struct {
	Volatility
	digest CacheKey
}

// A keyBuilder finds the bases of a compiled flow's relations, each from its own SQL and its inputs' bases.
type keyBuilder struct {
	session                *session
	compiled               *compiled
	dependenciesByRelation map[*relation.Relation]dependencies
}

func (s *session) newKeyBuilder(c *compiled) *keyBuilder {
	return &keyBuilder{session: s, compiled: c, dependenciesByRelation: map[*relation.Relation]dependencies{}}
}

// A cacheKeys is how an output's results are cached.
type cacheKeys struct {
	Volatility
	// rows is the version of its rows, and count that of their number, which has its own traits.
	rows, count     CacheKey
	countVolatility Volatility
}

func (a *keyBuilder) buildCacheKeys(r *relation.Relation) (s cacheKeys) {
	s.rows, s.Volatility = a.version(r)
	s.count, s.countVolatility = a.version(counted(r))
	return s
}

func (a *keyBuilder) version(r *relation.Relation) (CacheKey, Volatility) {
	traits := a.findDependencies(skipPassThrough(r)).Volatility // rows on their way into a warehouse are read before they leave
	age := fmt.Sprint("local ", a.session.previews.localGeneration.Load())
	if traits.Remote {
		age = fmt.Sprint("remote ", a.session.previews.remoteGeneration.Load())
	} else if traits.IsVolatile() {
		age += fmt.Sprint(" at ", a.compiled.flow.Computed.At.UnixNano())
	}
	return sha256.Sum256(fmt.Append(nil, a.findDependencies(r).digest, age)), traits
}

// counted returns the earliest relation that has as many rows as another.
func counted(r *relation.Relation) *relation.Relation {
	for {
		switch r = skipPassThrough(r); r.Op.(type) {
		case *relation.Project, *relation.Sort, *relation.Window, *relation.Expect:
			r = r.Op.Inputs()[0]
		default:
			return r
		}
	}
}

func (a *keyBuilder) findDependencies(r *relation.Relation) dependencies {
	if known, is := a.dependenciesByRelation[r]; is {
		return known
	}
	name := func(input *relation.Relation) string { return fmt.Sprintf("%x", a.findDependencies(input).digest) }
	// The moment is left out, since remote rows outlast it. A fleeting version has it.
	sql := strings.Split(dialect.Own(a.compiled.flow.TimeZone, r, name), a.now(r.Location))
	b := dependencies{Volatility: Volatility{Remote: r.Location.Remote(), Random: random(r), Opaque: opaque(r), Timed: len(sql) > 1}}
	digest := sha256.New()
	fmt.Fprintf(digest, "%T %q %q %#v %q", r.Op, sql, a.compiled.flow.TimeZone, r.Columns, a.outside(r))
	for _, input := range r.Op.Inputs() {
		b.Volatility = b.or(a.findDependencies(input).Volatility)
		fmt.Fprint(digest, name(input))
	}
	b.digest = CacheKey(digest.Sum(nil))
	a.dependenciesByRelation[r] = b
	return b
}

// now is how a location's SQL formats now().
func (a *keyBuilder) now(location relation.Location) string {
	now, _ := formula.Call("now", formula.Scope{Now: a.compiled.flow.Computed.At})
	sql, _ := now.SQL(location.Flavor, nil)
	return sql
}

// outside lists what a relation's own step depends on, and its SQL does not show.
func (a *keyBuilder) outside(r *relation.Relation) (facts []string) {
	switch op := r.Op.(type) {
	case *relation.File:
		return fingerprintFiles(op.Source.Paths())
	case *relation.Write: // its guards may reject
		if node := a.compiled.flow.Node(r.Node); node != nil {
			settings, _ := json.Marshal(node.Tool)
			facts = append(facts, string(settings), fmt.Sprint(node.Numbers), a.compiled.flow.Values().String())
		}
	case *relation.Scan, *relation.Query:
	default:
		return nil
	}
	if r.Location.InDB() {
		connection := a.session.getConnection(r.Location).connection
		facts = slices.Concat(facts, []string{fmt.Sprint(connection.ID, " ", connection.URL)}, fingerprintFiles(databaseFiles(connection)))
	}
	return facts
}

// databaseFiles returns a local database's file and its log, which is beside the file and not beside a link to it.
func databaseFiles(connection Connection) []string {
	path, isFile := connection.File()
	if !isFile {
		return nil
	} else if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return []string{path, path + ".wal"}
}

// fingerprintFiles formats the version of some files. One that cannot be told from the next is like no other.
func fingerprintFiles(paths []string) []string {
	if version := fingerprint.VersionOf(paths); version.Settled {
		return []string{version.Text}
	}
	return []string{rand.Text()}
}

func random(r *relation.Relation) bool {
	switch op := r.Op.(type) {
	case *relation.Project:
		return slices.ContainsFunc(op.Items, formula.Expr.Volatile)
	case *relation.Filter:
		return op.Condition.Volatile()
	case *relation.Write:
		return op.Merge.DeleteWhen != nil && op.Merge.DeleteWhen.Volatile()
	}
	return false
}

func opaque(r *relation.Relation) bool {
	switch op := r.Op.(type) {
	case *relation.Query:
		return true
	case *relation.Scan:
		return op.Table.IsView
	case *relation.Write:
		return slices.ContainsFunc(op.Target.Columns, func(column schema.Column) bool { return column.Default != "" })
	}
	return false
}
