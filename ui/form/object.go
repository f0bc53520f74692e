package form

import (
	"cmp"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"mescla/engine/dataspace"
	"mescla/engine/flow"
	"mescla/engine/tool"
	"mescla/ui/i18n"
	"mescla/ui/style"
	"mescla/ui/widgets"
)

// buildObjectInput offers only the objects that the transform's kind can read.
func (f *Form) buildObjectInput(input *tool.ObjectInput) {
	catalog, err := f.host.Engine().Spaces()
	if err != nil { // which is the node's problem too
		catalog = dataspace.New()
	}
	current, help := f.host.Flow(), widgets.NewNote()
	objects, label, missing := catalog.LakeNames(), "DLO", i18n.Text("There is no DLO yet. Add one under Spaces.")
	if current.Transform == flow.DMOTransform {
		objects, label, missing = nil, i18n.Format("DMO of the space %s", current.Space), i18n.Text("The space has no DMO yet. Add one under Spaces.")
		if s, err := catalog.Space(current.Space); err == nil {
			objects = s.ModelNames()
		}
	}
	if len(objects) == 0 {
		help.Say(missing, widget.MediumImportance)
	}
	menu := widgets.NewSelect(i18n.Text("Choose an object"), func(index int) {
		if input.Object = objects[index]; current.Transform == flow.DMOTransform {
			input.PreviewSpace = ""
		} else {
			input.PreviewSpace = cmp.Or(input.PreviewSpace, f.othersSpace())
		}
		f.changed("")
	})
	menu.Offer(objects, input.Object)
	f.Object.Objects = []fyne.CanvasObject{widgets.Labelled(label, style.Outlined(menu), help)}
	if current.Transform != flow.DMOTransform {
		f.Object.Add(f.previewSpace(input, catalog))
	}
}

// othersSpace returns the space that the flow's other inputs are previewed in, since all must share one.
func (f *Form) othersSpace() string {
	for _, node := range f.host.Flow().Nodes {
		if other, is := node.Tool.(*tool.ObjectInput); is && other.PreviewSpace != "" {
			return other.PreviewSpace
		}
	}
	return ""
}

// previewSpace greys out the spaces that the object is not in.
func (f *Form) previewSpace(input *tool.ObjectInput, catalog *dataspace.Catalog) fyne.CanvasObject {
	menu := widgets.NewSelect(i18n.Text("Choose a space"), func(index int) {
		input.PreviewSpace = catalog.Spaces[index].Name
		f.changed("")
	})
	menu.Greyed = func(index int) bool { return catalog.Spaces[index].Member(f.resolved(input.Object)) == nil }
	f.follow(func() { menu.Offer(catalog.SpaceNames(), input.PreviewSpace) })
	help := widgets.NewNote()
	help.Say(i18n.Text("The space filters only the preview. A run processes all rows."), widget.MediumImportance)
	return widgets.Labelled(i18n.Text("Preview in the space"), style.Outlined(menu), help)
}
