package files

import (
	"context"
	"slices"
	"strings"
)

// A jsonFile holds a record in each object: of an array, of an array inside an object, or one after another.
type jsonFile struct {
	ctx  context.Context
	path string
	request
	route []string // the keys that lead to the array
	notes []error
	keys  []string
	index map[string]int
}

// wholeObject as rows_at says that the file's objects are the records, whatever they hold.
const wholeObject = "."

func openJSON(ctx context.Context, path string, r request) (formatReader, error) {
	f := &jsonFile{ctx: ctx, path: path, request: r, index: map[string]int{}}
	if r.RowsAt == wholeObject || r.RowsAt == "" && extension(path) != ".json" {
		return f, nil
	}
	lists, others, err := f.outline()
	if err != nil {
		return nil, err
	}
	var names []string
	var answers []Fix
	for _, route := range lists {
		name := strings.Join(route, ".")
		names, answers = append(names, name), append(answers, Fix{"Read " + name, func(o *Options) { o.RowsAt = name }})
	}
	answers = append(answers[:min(len(answers), 5)], Fix{"Read the object as one row", func(o *Options) { o.RowsAt = wholeObject }})
	switch at := slices.Index(names, r.RowsAt); {
	case at >= 0:
		f.route = lists[at]
	case r.RowsAt != "":
		return nil, ask(answers, "no list of objects stands at %q. Change rows_at.", r.RowsAt)
	case len(lists) > 1:
		return nil, ask(answers, "it holds several lists: %s. Set rows_at to one of them.", listed(names))
	case len(lists) == 1:
		if f.route = lists[0]; len(others) > 0 {
			f.notes = []error{ask(answers, "the rows are those of %s, so %s is not read. Set rows_at to confirm that.", names[0], listed(others)).withRisk(UnreadRows)}
		}
	}
	return f, nil
}

func (f *jsonFile) review(layout, int) ([]error, error) { return f.notes, nil }
func (f *jsonFile) close()                              {}

func (f *jsonFile) locate() (layout, sample, error) {
	reader, err := f.open()
	if err != nil {
		return layout{}, sample{}, err
	}
	s := takeSample(reader)
	return layout{kind: JSON, names: distinctNames(f.keys)}, s, s.stopped
}

func (f *jsonFile) rows(layout) (rowReader, error) {
	reader, err := f.open()
	if err == nil {
		reader.located = true
	}
	return reader, err
}

// outline returns the routes to the lists of objects in a file that is one object, and its other keys.
func (f *jsonFile) outline() (lists [][]string, others []string, err error) {
	r, err := f.open()
	if err != nil {
		return nil, nil, err
	}
	defer r.close()
	if r.peek() != '{' {
		return nil, nil, nil
	}
	var walk func(route []string) error
	walk = func(route []string) error {
		switch first := r.peek(); {
		case first == '{' && len(route) < 8:
			return r.eachMember(func(key string) error { return walk(append(slices.Clip(route), key)) })
		case first == '[' && r.peekInside() != 0:
			lists = append(lists, route)
		default:
			others = append(others, strings.Join(route, "."))
		}
		return r.skip()
	}
	if err := walk(nil); err != nil {
		return nil, nil, r.explain(err)
	}
	if r.peek() != 0 { // more objects follow
		return nil, nil, nil
	}
	return lists, others, nil
}
