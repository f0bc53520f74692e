package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mescla/engine/dataspace"
	"mescla/engine/flow"
	"mescla/engine/schema"
	"mescla/engine/tool"
)

// ReadObject sends the first rows of an object, as a space sees it, to a sink. A limit of 0 is none.
func (e *Engine) ReadObject(ctx context.Context, item dataspace.Item, limit int, sink schema.Sink) error {
	if item.Object == "" {
		return errors.New("choose a data object.")
	}
	return e.lookInto(ctx, item.Space, &tool.SpaceQuery{Object: item.Object}, limit, sink)
}

// QuerySpace runs a SELECT over a space's objects. It can read nothing else.
func (e *Engine) QuerySpace(ctx context.Context, name, query string, limit int, sink schema.Sink) error {
	return e.lookInto(ctx, name, &tool.SpaceQuery{Query: query}, limit, sink)
}

func (e *Engine) lookInto(ctx context.Context, name string, look *tool.SpaceQuery, limit int, sink schema.Sink) (err error) {
	if look.View, err = e.view(name); err != nil {
		return err
	}
	return e.readAlone(ctx, &flow.Flow{TimeZone: look.View.Space.TimeZone}, look, limit, sink)
}

func (e *Engine) view(name string) (view tool.View, err error) {
	if view.Catalog, err = e.Spaces(); err == nil {
		view.Space, err = view.Catalog.Space(name)
	}
	return view, err
}

// readAlone previews a tool that has no input, as the only node of a flow.
func (e *Engine) readAlone(ctx context.Context, f *flow.Flow, t tool.Tool, limit int, sink schema.Sink) error {
	_, err := e.Preview(ctx, f, f.Add(t, flow.Point{}).Output(0), limit, sink)
	if problem, is := errors.AsType[*Problem](err); is {
		return problem.Err
	}
	return err
}

// findOutput finds a transform's output table in a space: its own, or the one that its inputs are previewed in.
func (e *Engine) findOutput(f *flow.Flow, table string) (*tool.SpaceQuery, error) {
	name, err := schema.ParseTableName(table)
	if err != nil {
		return nil, err
	}
	in := f.Space
	for _, input := range f.ObjectInputs(f.Nodes) {
		in = cmp.Or(in, input.Space)
	}
	view, err := e.view(cmp.Or(in, dataspace.Default))
	if err != nil {
		return nil, err
	}
	object := name.Table
	if at := slices.IndexFunc(view.Space.ModelObjects, func(o dataspace.ModelObject) bool { return strings.EqualFold(o.Table, object) }); at >= 0 {
		object = view.Space.ModelObjects[at].Name
	} else if view.Space.Member(object) == nil {
		return nil, &UnseenOutput{dataspace.Item{Space: view.Space.Name, Object: object}}
	}
	return &tool.SpaceQuery{View: view, Object: object}, nil
}

// readOutput shows a transform's output only through a space.
func (e *Engine) readOutput(ctx context.Context, f *flow.Flow, table string, limit int, sink schema.Sink) error {
	look, err := e.findOutput(f, table)
	if err != nil {
		return err
	}
	return e.readAlone(ctx, &flow.Flow{TimeZone: look.View.Space.TimeZone}, look, limit, sink)
}

// OutputShare is the part of a transform's output that a space's filter lets ReadTable give.
type OutputShare struct {
	Space string
	Share
}

// CountFilteredOutput counts the rows of a table that f has written. It returns nil, with no query, if ReadTable applies no filter to it.
func (e *Engine) CountFilteredOutput(ctx context.Context, f *flow.Flow, table string) (*OutputShare, error) {
	if f.Transform == flow.Plain {
		return nil, nil
	}
	look, err := e.findOutput(f, table)
	if err != nil {
		return nil, err
	}
	member := look.View.Space.Member(look.Object)
	if member == nil || !member.Filtered() {
		return nil, nil
	}
	share, err := e.CountMember(ctx, look.View.Space.Name, *member)
	return &OutputShare{Space: look.View.Space.Name, Share: share}, err
}

// UnseenOutput says that a DLO transform's output cannot be shown, since it is not in the space.
type UnseenOutput struct{ dataspace.Item }

func (u *UnseenOutput) Error() string {
	return fmt.Sprintf("the DLO %s is not in the space %s, so its rows do not show here. Add the output to a space, from the Data tab.", u.Object, u.Space)
}

// Share is how many of a DLO's rows a space sees.
type Share struct{ Seen, All int64 }

func (s Share) String() string {
	return schema.Thousands(s.Seen) + " of " + schema.Count(s.All, "row")
}

// CountMember counts the rows of a DLO that a filter keeps in a space, in one query. The member need not have been saved.
// A filter that does not compile gives a *tool.FilterError.
func (e *Engine) CountMember(ctx context.Context, name string, member dataspace.Member) (share Share, err error) {
	view, err := e.view(name)
	if err != nil {
		return share, err
	}
	view.Space.PutMember(member)
	var rows schema.Rows
	if err := e.readAlone(ctx, &flow.Flow{}, &tool.SpaceQuery{View: view, Object: member.Object, Counted: true}, 0, &rows); err != nil {
		return share, err
	}
	seen, seenErr := strconv.ParseInt(rows.Values[0][0].Text, 10, 64)
	all, allErr := strconv.ParseInt(rows.Values[0][1].Text, 10, 64)
	return Share{seen, all}, cmp.Or(seenErr, allErr)
}

// CheckObject returns why an object of a catalogue, which need not have been saved, cannot be read. Like Check, it reads no row.
func (e *Engine) CheckObject(ctx context.Context, catalog *dataspace.Catalog, item dataspace.Item) error {
	s, err := catalog.Space(item.Space)
	if err != nil {
		return err
	}
	f := &flow.Flow{}
	f.Add(&tool.SpaceQuery{View: tool.View{Catalog: catalog, Space: s}, Object: item.Object}, flow.Point{})
	report, err := e.Check(ctx, f)
	if err == nil && len(report.Problems) > 0 {
		return report.Problems[0].Err
	}
	return err
}

// CheckMember is CheckObject for a member with a filter that has not been saved.
func (e *Engine) CheckMember(ctx context.Context, name string, member dataspace.Member) error {
	view, err := e.view(name)
	if err != nil {
		return err
	}
	view.Space.PutMember(member)
	return e.CheckObject(ctx, view.Catalog, dataspace.Item{Space: name, Object: member.Object})
}

// InWarehouse reports whether reading an object takes a query in a remote warehouse.
func (e *Engine) InWarehouse(catalog *dataspace.Catalog, item dataspace.Item) bool {
	return slices.ContainsFunc(catalog.Connections(item.Space, item.Object), func(name string) bool {
		connection, _ := e.Connection(name) // a missing one fails before any query
		_, is := connection.Address()
		return is
	})
}
