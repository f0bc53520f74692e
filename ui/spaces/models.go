package spaces

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"mescla/engine/dataspace"
	"mescla/engine/schema"
	"mescla/ui/form"
	"mescla/ui/i18n"
	"mescla/ui/style"
	"mescla/ui/widgets"
)

func (m *manager) showModels() {
	if m.space == nil {
		fill(m.models, i18n.Text(chooseFirst))
		return
	}
	var rows []fyne.CanvasObject
	for _, model := range m.space.ModelObjects {
		edit := widgets.Button(i18n.Text("Fields and mappings…"), func() { m.editModel(model) })
		widgets.Show(edit, !model.IsOutput())
		rows = append(rows, card(model.Name, model.Definition(), edit, m.removing(dataspace.Item{Space: m.space.Name, Object: model.Name})))
	}
	fill(m.models, i18n.Text("A DMO has the rows of every member that is mapped onto it, each through its filter. Duplicates stay."),
		append(rows, widgets.Adder(i18n.Text("New DMO…"), func() { m.editModel(dataspace.ModelObject{}) }))...)
}

// A modelDraft is a DMO while it is edited: a row for each field, and in it a source for each mapped DLO.
type modelDraft struct {
	name   string
	mapped []string
	fields []*fieldDraft
}

type fieldDraft struct {
	dataspace.Column
	sources map[string]string // by DLO
}

func draftOf(model dataspace.ModelObject) modelDraft {
	d := modelDraft{name: model.Name}
	for _, column := range model.Columns {
		d.add(column)
	}
	for _, mapping := range model.Mappings {
		d.mapped = append(d.mapped, mapping.Object)
		for _, field := range d.fields {
			field.sources[mapping.Object] = mapping.Source(field.Name)
		}
	}
	return d
}

func (d *modelDraft) add(column dataspace.Column) {
	d.fields = append(d.fields, &fieldDraft{column, map[string]string{}})
}

// mapOnto maps a DLO by its fields' names. A DMO that has no field yet takes the DLO's.
func (d *modelDraft) mapOnto(object string, columns schema.Columns) {
	if d.mapped = append(d.mapped, object); len(d.fields) == 0 {
		for _, column := range columns {
			if _, err := schema.ParseType(column.Type.String()); err == nil {
				d.add(dataspace.Column{Name: column.Name, Type: column.Type.String()})
			}
		}
	}
	for _, field := range d.fields {
		source, _ := columns.Find(field.Name)
		field.sources[object] = source.Name
	}
}

func (d *modelDraft) model() dataspace.ModelObject {
	model := dataspace.ModelObject{Name: strings.TrimSpace(d.name)}
	for _, field := range d.fields {
		model.Columns = append(model.Columns, dataspace.Column{Name: strings.TrimSpace(field.Name), Type: strings.TrimSpace(field.Type)})
	}
	for _, object := range d.mapped {
		mapping := dataspace.Mapping{Object: object}
		for i, field := range d.fields {
			mapping.PutField(dataspace.Field{Source: field.sources[object], Target: model.Columns[i].Name})
		}
		model.PutMapping(mapping)
	}
	return model
}

const (
	cellWidth = 170
	unmapped  = "(NULL)"
)

type modelDialog struct {
	*manager
	modelDraft
	columns    map[string]schema.Columns // by DLO
	grid       *fyne.Container
	problem    *widgets.Note
	adder      *widgets.Select
	describing widgets.Task
}

func (m *manager) editModel(model dataspace.ModelObject) {
	d := &modelDialog{manager: m, modelDraft: draftOf(model), columns: map[string]schema.Columns{}, grid: widgets.Column(4), problem: widgets.NewNote()}
	name := widgets.Entry(model.Name, "individual", func(text string) { d.name = text })
	widgets.Enable(name, model.Name == "")
	d.adder = widgets.NewSelect(i18n.Text("Map a member…"), func(int) { d.describe(d.adder.Selected) })
	top := container.NewGridWithColumns(2, widgets.Labelled(i18n.Text("Name"), name), widgets.Labelled(i18n.Text("Rows from"), style.Outlined(d.adder)))
	body := widgets.Border(top, d.problem, nil, nil, container.NewScroll(widgets.Pad(8, 0, d.grid)))
	initial := d.model()
	hasEdits := func() bool { return !reflect.DeepEqual(d.model(), initial) }
	m.edit(i18n.Format("DMO of %s", m.space.Name), body, 980, 580, hasEdits, func() saver {
		item, edited := dataspace.Item{Space: m.space.Name, Object: strings.TrimSpace(d.name)}, d.model()
		return func(ctx context.Context) error {
			return m.Workspace.EditObject(ctx, item, func(s *dataspace.Space) error {
				if model.Name == "" { // so that a name which is taken is rejected
					s.ModelObjects = append(s.ModelObjects, edited)
				} else {
					s.PutModel(edited)
				}
				return nil
			})
		}
	}, m.reload, &d.describing)
	d.draw()
	if d.describe(""); model.Name == "" {
		m.Window.Canvas().Focus(name)
	}
}

// describe learns the fields of the mapped DLOs, and of one more, if it is named, which it then maps.
func (d *modelDialog) describe(added string) {
	catalog, objects := d.catalog, slices.Clone(d.mapped)
	if added != "" {
		objects = append(objects, added)
	}
	d.describing.Start(0, func(ctx context.Context) func() {
		found, failure := map[string]schema.Columns{}, error(nil)
		for _, object := range objects {
			columns, err := d.columnsOf(ctx, catalog, object)
			found[object], failure = columns, cmp.Or(failure, err)
		}
		return func() {
			maps.Copy(d.columns, found)
			if d.problem.Fail(failure); added != "" && failure == nil {
				d.mapOnto(added, found[added])
			}
			if len(objects) > 0 {
				d.draw()
			}
		}
	})
}

func cell(object fyne.CanvasObject) fyne.CanvasObject {
	return container.NewGridWrap(fyne.NewSize(cellWidth, object.MinSize().Height), object)
}

func (d *modelDialog) draw() {
	header := widgets.Row(4, cell(widgets.Pad(6, 4, widgets.Caption(i18n.Text("Field")))), cell(widgets.Pad(6, 4, widgets.Caption(i18n.Text("Type")))))
	for at, object := range d.mapped {
		header.Add(cell(widgets.Trailing(widgets.Pad(0, 4, widgets.Heading(object, 1).Cutting()), widgets.Remover(func() {
			d.mapped = slices.Delete(d.mapped, at, at+1)
			d.draw()
		}))))
	}
	d.grid.Objects = []fyne.CanvasObject{header}
	for at := range d.fields {
		d.grid.Objects = append(d.grid.Objects, d.row(at))
	}
	d.grid.Add(widgets.Adder(i18n.Text("Add a field"), func() {
		d.add(dataspace.Column{Type: "string"})
		d.draw()
		widgets.FocusFirst(d.Window.Canvas(), d.grid.Objects[len(d.fields)])
	}))
	d.grid.Refresh()
	d.adder.Offer(slices.DeleteFunc(d.space.MemberNames(), func(member string) bool {
		return slices.ContainsFunc(d.mapped, func(object string) bool { return strings.EqualFold(object, member) })
	}), "")
}

func (d *modelDialog) row(at int) fyne.CanvasObject {
	field, kind := d.fields[at], widget.NewSelectEntry(form.TypeNames())
	kind.Text, kind.OnChanged = field.Type, func(text string) { field.Type = text }
	row := widgets.Row(4, cell(widgets.Entry(field.Name, i18n.Text("Name of the field"), func(text string) { field.Name = text })), cell(kind))
	for _, object := range d.mapped {
		sources := append([]string{""}, d.columns[object].Names()...)
		menu := widgets.NewSelect(unmapped, func(index int) { field.sources[object] = sources[index] })
		menu.Offer(append([]string{unmapped}, sources[1:]...), field.sources[object])
		row.Add(cell(style.Outlined(menu)))
	}
	row.Add(widgets.Remover(func() {
		d.fields = slices.Delete(d.fields, at, at+1)
		d.draw()
	}))
	return row
}
