package alteryx

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"mescla/engine"
	"mescla/engine/alteryx/expression"
	"mescla/engine/flow"
	"mescla/engine/parameter"
	"mescla/engine/tool"
)

// A recipe converts one kind of tool.
type recipe struct {
	title   string
	convert func(*step)
}

var recipes = map[string]recipe{
	"TextInput": {"Text Input", (*step).textInput}, "DbFileInput": {"Input Data", (*step).inputData}, "DbFileOutput": {"Output Data", (*step).outputData},
	"AlteryxSelect": {"Select", (*step).selection}, "Filter": {"Filter", (*step).filter}, "Formula": {"Formula", (*step).formulas},
	"MultiFieldFormula": {"Multi-Field Formula", (*step).multiField}, "MultiRowFormula": {"Multi-Row Formula", (*step).multiRow},
	"Sort": {"Sort", (*step).sort}, "Sample": {"Sample", (*step).sample}, "SelectRecords.yxmc": {"Select Records", (*step).selectRecords},
	"Unique": {"Unique", (*step).unique}, "RecordID": {"Record ID", (*step).recordID}, "GenerateRows": {"Generate Rows", (*step).generateRows},
	"Join": {"Join", (*step).join}, "Union": {"Union", (*step).union}, "AppendFields": {"Append Fields", (*step).appendFields},
	"FindReplace": {"Find Replace", (*step).findReplace}, "Summarize": {"Summarize", (*step).summarize},
	"CountRecords.yxmc": {"Count Records", (*step).countRecords}, "RunningTotal": {"Running Total", (*step).runningTotal},
	"CrossTab": {"Cross Tab", (*step).crossTab}, "Transpose": {"Transpose", (*step).transpose},
	"TextToColumns": {"Text To Columns", (*step).textToColumns}, "RegEx": {"RegEx", (*step).regEx}, "DateTime": {"DateTime", (*step).dateTime},
	"Cleanse.yxmc": {"Data Cleansing", (*step).cleansing}, "DynamicRename": {"Dynamic Rename", (*step).dynamicRename},
	"LockInInput": {"Connect In-DB", (*step).connectInDB}, "LockInStreamIn": {"Data Stream In", (*step).streamIn},
	"LockInStreamOut": {"Data Stream Out", (*step).streamOut}, "LockInOutput": {"Write Data In-DB", (*step).writeInDB},
	"LockInFilter": {"Filter In-DB", (*step).filterInDB}, "LockInFormula": {"Formula In-DB", (*step).formulaInDB},
	"LockInSelect": {"Select In-DB", (*step).selection}, "LockInJoin": {"Join In-DB", (*step).joinInDB},
	"LockInUnion": {"Union In-DB", (*step).unionInDB}, "LockInSummarize": {"Summarize In-DB", (*step).summarize},
	"LockInSample": {title: "Sample In-DB"}, "LockInDynamicInput": {title: "Dynamic Input In-DB"}, "LockInDynamicOutput": {title: "Dynamic Output In-DB"},
	"BrowseV2": {"Browse", (*step).browse}, "Browse": {"Browse", (*step).browse}, "LockInBrowse": {"Browse In-DB", (*step).browse},
}

type converter struct {
	*Conversion
	ctx      context.Context
	engine   *engine.Engine
	workflow *workflow
	steps    map[*original]*step
	// written counts the bytes of the formulas so far.
	written int
	// constants are by their full names in lower case, such as user.region.
	constants map[string]constant
}

// These hold the tools that Alteryx would not run, though no container of theirs is disabled.
var (
	cutOff    = &group{title: "Reads from disabled tools", disabled: true}
	unwritten = &group{title: "Disabled outputs", disabled: true}
)

func (c *converter) convert() {
	c.steps = map[*original]*step{}
	c.readConstants()
	c.remarkOnWorkflow()
	for _, t := range c.workflow.tools {
		if t.isScenery() || c.ctx.Err() != nil {
			continue
		}
		s := c.stepOf(t)
		c.steps[t], c.Flow.Nodes, c.Tools = s, append(c.Flow.Nodes, s.nodes...), c.Tools+1
	}
	c.contain()
	c.arrange()
	c.pinNotes()
	slices.SortStableFunc(c.Findings, func(a, b Finding) int {
		return expression.Either(b.Marked, 1, 0) - expression.Either(a.Marked, 1, 0)
	})
}

func (c *converter) remark(node, text string) {
	c.Findings = append(c.Findings, Finding{Node: node, Text: text})
}

func (c *converter) isOn(property string) bool {
	return strings.EqualFold(c.workflow.properties.text(property), "true")
}

func (c *converter) remarkOnWorkflow() {
	if c.workflow.properties.at("Events/Event") != nil {
		c.remark("", "The workflow's events, which send mail or run commands, are not carried over.")
	}
	if c.isOn("ConvErrorLimit_Stop") {
		c.remark("", "Alteryx stopped this workflow after some conversion errors. Here such values become NULL, and the flow goes on.")
	}
}

func (c *converter) stepOf(t *original) *step {
	remarks := c.settleDisabled(t)
	s := c.newStep(t)
	refusal := expression.Catch(s.convert)
	if refusal != "" {
		s = c.newStep(t)
		s.mark(withoutSecrets(string(refusal)))
	}
	if len(s.nodes) == 0 {
		return s
	}
	name := s.nameLast()
	if refusal != "" {
		c.Findings = append(c.Findings, Finding{Node: name, Text: t.title() + ": " + withoutSecrets(string(refusal)), Marked: true})
	}
	for _, text := range append(remarks, s.remarks...) {
		c.remark(name, text)
	}
	return s
}

// settleDisabled does as Alteryx does: a Union goes on without its disabled inputs, and any other tool does not run.
func (c *converter) settleDisabled(t *original) []string {
	live := slices.DeleteFunc(slices.Clone(t.in), func(l *link) bool { return l.from.disabled })
	writes := t.kind == "DbFileOutput" || t.kind == "LockInOutput"
	switch {
	case t.disabled:
	case writes && (c.isOn("DisableAllOutput") || strings.EqualFold(t.settings().text("Disable"), "true")):
		t.disabled, t.group = true, unwritten
		return []string{"Alteryx had this output turned off, so it is in a disabled container."}
	case len(live) == len(t.in):
	case len(live) > 0 && (t.kind == "Union" || t.kind == "LockInUnion"):
		t.in = live
		return []string{"Its wires from disabled tools are left out. Wire them again when you enable those."}
	default:
		t.disabled, t.group = true, cutOff
		return []string{"It reads from a disabled tool, so it is in a disabled container too."}
	}
	return nil
}

func (t *original) title() string { return cmp.Or(recipes[t.kind].title, withoutSecrets(t.kind)) }

// isScenery reports whether a tool is a container, a web page or a part of an app's form, with no wire to give it an effect.
func (t *original) isScenery() bool {
	return len(t.in)+len(t.out) == 0 && strings.HasPrefix(t.node.at("GuiSettings").attribute("Plugin"), "AlteryxGuiToolkit.")
}

// takesDBRows reports whether a link has to carry rows that are in a database.
func takesDBRows(l *link) bool {
	return l.to.inDB() && l.to.kind != "LockInStreamIn" && l.to.kind != "LockInDynamicInput" && l.input != "Action"
}

func (t *original) inDB() bool { return strings.HasPrefix(t.kind, "LockIn") }

// mark stands a placeholder in for the tool.
func (s *step) mark(reason string) {
	placeholder := &tool.Placeholder{
		For: parameter.Escape("Alteryx's " + s.title()), Reason: parameter.Escape(reason), Original: parameter.Escape(s.config.shown()), Location: tool.Location(tool.DesktopRows),
	}
	if s.inDB() && s.kind != "LockInStreamOut" && s.kind != "LockInDynamicOutput" || slices.ContainsFunc(s.out, takesDBRows) {
		placeholder.Location = tool.Location(tool.WarehouseRows)
	}
	node := &flow.Node{Tool: placeholder}
	for _, l := range s.in {
		if wire := (flow.Wire{From: s.carried(l).ref(), Port: "inputs"}); wire.From.Node != "" && !slices.Contains(node.Wires, wire) {
			node.Wires = append(node.Wires, wire)
		}
	}
	placeholder.NoInput, s.nodes = len(node.Wires) == 0, []*flow.Node{node}
	var anchors []string
	for _, l := range s.out {
		if !slices.Contains(anchors, l.output) {
			anchors, placeholder.Outputs = append(anchors, l.output), append(placeholder.Outputs, strings.ToLower(l.output))
		}
	}
	for i, anchor := range anchors {
		fields := s.recorded(anchor)
		s.outputs[anchor] = stream{node: node, output: i, fields: fields, open: fields == nil, remote: true}
	}
}

func (c *converter) contain() {
	indexes := map[*group]int{}
	for _, t := range c.workflow.tools {
		s := c.steps[t]
		if s == nil || t.group == nil || len(s.nodes) == 0 {
			continue
		}
		if _, made := indexes[t.group]; !made {
			indexes[t.group] = len(c.Flow.Containers)
			c.Flow.Containers = append(c.Flow.Containers, flow.Container{Title: t.group.title, Folded: t.group.folded, Disabled: t.group.disabled})
		}
		for _, node := range s.nodes {
			container := &c.Flow.Containers[indexes[t.group]]
			container.Nodes = append(container.Nodes, node.Name)
		}
	}
}
