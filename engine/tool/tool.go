package tool

import (
	"fmt"
	"strings"

	"mescla/engine/files"
	"mescla/engine/formula"
	"mescla/engine/relation"
	"mescla/engine/schema"
)

// Tool is a pointer to a struct of settings.
type Tool interface {
	Spec() Spec
	// Summary is a few words about the settings, for the canvas.
	Summary() string
	// Build returns one relation for each output. A tool with no output returns what it does.
	// Every input is wired, and carries what its port accepts.
	Build(Env) ([]*relation.Relation, error)
}

// Spec is what never changes about a tool.
type Spec struct {
	ID      string // in the flow file
	Title   string
	Help    string
	Group   Group
	Inputs  []Port
	Outputs []Port
}

// Group is a section of the palette.
type Group string

// The groups.
const (
	InOut   Group = "In / Out"
	InDB    Group = "In-DB"
	Prepare Group = "Prepare"
	Parse   Group = "Parse"
	Combine Group = "Combine"
	Reshape Group = "Reshape"
	Check   Group = "Code and checks"
)

// Port is where a wire ends.
type Port struct {
	Name    string
	Carries PortLocation
	Many    bool // an input that takes several wires
}

// PortLocation is where the rows at a port must live.
type PortLocation int

// The carriages. An output that carries AnyRows lives where the tool's inputs do.
const (
	AnyRows PortLocation = iota
	DesktopRows
	WarehouseRows
)

// Refuses returns why an input cannot take a wire that carries such rows, or nil.
func (p Port) Refuses(spec Spec, rows PortLocation) error {
	switch {
	case p.Carries == WarehouseRows && rows == DesktopRows:
		return fmt.Errorf("%s takes rows that are in a database. Put Data Stream In before it.", spec.Title)
	case p.Carries == DesktopRows && rows == WarehouseRows:
		return fmt.Errorf("%s takes rows that are on this computer. Put Data Stream Out before it.", spec.Title)
	}
	return nil
}

func input(carries PortLocation) []Port  { return []Port{{Name: "input", Carries: carries}} }
func output(carries PortLocation) []Port { return []Port{{Name: "output", Carries: carries}} }

func one(r *relation.Relation, err error) ([]*relation.Relation, error) {
	if err != nil {
		return nil, err
	}
	return []*relation.Relation{r}, nil
}

// Env is what the compiler lends a tool while it builds one node.
type Env interface {
	// Node is the name of the node.
	Node() string
	// Input returns what the first wire at a port carries.
	Input(port string) *relation.Relation
	// Tables returns what each wire at a port carries, under the name of its node, or node_output.
	Tables(port string) []relation.Named
	// Scope is what a formula over these columns can see.
	Scope(columns schema.Columns) formula.Scope
	// Path resolves a path against the flow's directory.
	Path(path string) string
	File(path string, options files.Options) (files.Source, error)
	// Warn tells the user of something that stops nothing.
	Warn(error)
	// AddHazard records something about the node's rows that stops the writes downstream which it could make wrong.
	AddHazard(Hazard)
	Connect(connection string) (relation.Location, error)
	Table(location relation.Location, name schema.TableName) (schema.Table, error)
	// Definition returns the complete definition of a table that exists. Comments are only certain to be in it on request.
	Definition(location relation.Location, table schema.Table, withComments bool) (schema.Definition, error)
	// Query returns a user's SELECT in a form that can only read, with its columns.
	Query(location relation.Location, sql string, tables []relation.Named) (string, schema.Columns, error)
	// EarlierWrite returns the flow's latest write so far to a table, or nil.
	EarlierWrite(location relation.Location, table schema.Table) *relation.Relation
	// InTransform reports whether the flow reads and writes data objects.
	InTransform() bool
	// ReadObject returns the rows of a data object that this operation may see.
	ReadObject(object, previewSpace string) (*relation.Relation, error)
	// WriteObject returns what write makes of an output object's table, once that is known to be the transform's own.
	WriteObject(object string, write func(table schema.Table) (*relation.Relation, error)) (*relation.Relation, error)
}

// A missingField is the error of a setting that names a field which is not there.
type missingField struct {
	error
	name string
}

func (m missingField) MissingField() string { return m.name }

// find returns a column of a wire. Its error says what the wire has instead.
func find(columns schema.Columns, name, owner string) (schema.Column, error) {
	column, found := columns.Find(name)
	if name == "" {
		return column, fmt.Errorf("choose a field of %s.", owner)
	} else if near := formula.Nearest(name, columns.Names()); !found && near != "" {
		return column, missingField{fmt.Errorf("%s has no field %q. Did you mean %q?", owner, name, near), name}
	} else if !found {
		return column, missingField{fmt.Errorf("%s has no field %q. It has %s.", owner, name, listed(columns.Names())), name}
	}
	return column, nil
}

// optionalCondition compiles a setting that may be left empty.
func optionalCondition(env Env, key, text string, columns schema.Columns) (*formula.Expr, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	condition, err := formula.CompileCondition(text, env.Scope(columns))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", key, err)
	}
	return &condition, nil
}

func listed(names []string) string {
	const most = 12
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
