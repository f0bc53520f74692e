package ui

import (
	"errors"
	"slices"

	"mescla/engine"
	"mescla/engine/files"
	"mescla/engine/flow"
	"mescla/engine/tool"
	"mescla/ui/i18n"
)

// A fix is a one-click way out of a problem.
type fix struct {
	label string
	apply func(*flow.Flow, *flow.Node) error
}

// errOutdated guards against a click that comes between an edit and its check.
var errOutdated = errors.New("the flow has changed since that was offered.")

func fixesFor(problem error) []fix {
	var fixes []fix
	if question, is := errors.AsType[*files.Question](problem); is {
		for _, answer := range question.Fixes {
			fixes = append(fixes, fix{i18n.Message(answer.Label), func(_ *flow.Flow, node *flow.Node) error { return answerFor(node, answer) }})
		}
	}
	if hazard, is := errors.AsType[*engine.HazardError](problem); is {
		for _, upstream := range fixesFor(hazard.Cause) {
			fixes = append(fixes, fix{upstream.label, func(f *flow.Flow, _ *flow.Node) error { return upstream.apply(f, f.Node(hazard.Node)) }})
		}
	}
	if _, is := errors.AsType[tool.InapplicableSettingError](problem); is {
		fixes = append(fixes, fix{i18n.Text("Remove the setting"), removeInapplicableSettings})
	}
	if mixed, is := errors.AsType[*engine.LocationMismatchError](problem); is {
		fixes = append(fixes, fix{i18n.Format("Insert %s", mixed.Carrier.Spec().Title), func(f *flow.Flow, node *flow.Node) error { return insertCarrier(f, node, mixed) }})
	}
	return fixes
}

func removeInapplicableSettings(_ *flow.Flow, node *flow.Node) error {
	normalizer, is := node.Tool.(tool.Normalizer)
	if !is {
		return errOutdated
	}
	normalizer.Normalize()
	return nil
}

func answerFor(node *flow.Node, answer files.Fix) error {
	if node == nil {
		return errOutdated
	}
	input, is := node.Tool.(*tool.Input)
	if !is {
		return errOutdated
	}
	answer.Apply(&input.Options)
	return nil
}

func insertCarrier(f *flow.Flow, node *flow.Node, mixed *engine.LocationMismatchError) error {
	at := slices.Index(node.Wires, mixed.Wire)
	if at < 0 {
		return errOutdated
	}
	from := f.Node(mixed.Wire.From.Node).At
	carrier := f.Add(tool.Clone(mixed.Carrier), f.FreeSpot(flow.Point{X: from.X + flow.ColumnWidth, Y: from.Y}))
	node.Wires[at].From = carrier.Output(0) // in place, since the order of a Union's wires matters
	return f.Connect(carrier, flow.Wire{From: mixed.Wire.From, Port: "input"})
}
