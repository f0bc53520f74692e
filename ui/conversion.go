package ui

import (
	"context"
	"path/filepath"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mescla/engine/alteryx"
	"mescla/ui/i18n"
	"mescla/ui/widgets"
)

// importWorkflow converts an Alteryx workflow or package, asks for what this computer lacks, opens the flow and shows the report.
func (d *Designer) importWorkflow(path string) {
	converting := &widgets.Task{}
	waiting := &widgets.Modal{Title: i18n.Format("Converting %s", filepath.Base(path)), Body: widgets.Paragraph(i18n.Text("Reading the workflow, and the rows that its fields depend on.")), OnClose: converting.Stop}
	waiting.Right = []fyne.CanvasObject{widgets.Button(i18n.Text("Cancel"), waiting.Close)}
	waiting.Show(d.window, 520, 170)
	converting.Start(0, func(ctx context.Context) func() {
		conversion, err := alteryx.Convert(ctx, d.workspace.Engine, path, filepath.Dir(path))
		return func() {
			if waiting.Close(); err != nil {
				widgets.ShowError(d.window, i18n.Text("The workflow cannot be imported"), err)
				return
			}
			d.askForMissing(conversion.Flow, func() {
				if err := d.storeImported(conversion.Flow, path); err != nil {
					widgets.ShowError(d.window, i18n.Text("The flow cannot be stored"), err)
				} else {
					d.front.showConversion(conversion)
				}
			})
		}
	})
}

func (d *Designer) showConversion(conversion *alteryx.Conversion) {
	entries := widgets.Column(2, &widget.Label{Text: i18n.Message(conversion.Summary()), Wrapping: fyne.TextWrapWord})
	m := &widgets.Modal{Title: i18n.Format("%s is imported", conversion.Flow.Name), Body: container.NewVScroll(entries)}
	for _, finding := range conversion.Findings {
		icon := theme.InfoIcon()
		if finding.Marked {
			icon = theme.NewErrorThemedResource(theme.WarningIcon())
		}
		var nodeLabel fyne.CanvasObject = widgets.Caption(i18n.Text("The whole flow"))
		if finding.Node != "" {
			button := widgets.NewFlatButton(finding.Node, icon, func() {
				m.Close()
				d.reveal(finding.Node)
			})
			button.Alignment, nodeLabel = widget.ButtonAlignLeading, button
		}
		entries.Add(widget.NewSeparator())
		entries.Add(widgets.Border(nil, nil, container.NewVBox(widgets.AtLeast(170, 0, nodeLabel)), nil, &widget.Label{Text: i18n.Message(finding.Text), Wrapping: fyne.TextWrapWord}))
	}
	m.Right = []fyne.CanvasObject{widgets.Primary(i18n.Text("Close"), m.Close)}
	m.Show(d.window, 820, min(190+56*float32(len(conversion.Findings)), 560))
}
