package form

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"mescla/engine/enum"
	"mescla/engine/tool"
)

var update = flag.Bool("update", false, "rewrite the tool reference")

const (
	referencePath  = "../../docs/tool-reference.md"
	referenceStart = `# Tool reference

<!-- Made from the tools' declarations: go test ./ui/form -run Reference -update -->

Each tool's ports and settings, with their keys in a [flow file](flow-file.md) and their labels in the form. The first
value of a choice is its default. [Tools](tools.md), [Files](files.md) and [Writes and merges](writes.md) give the rules,
and [Formulas](formulas.md) lists the functions.
`
)

var editorTakes = map[tool.Editor]string{
	tool.OpenPath: "a path", tool.SavePath: "a path", tool.Connection: "a connection", tool.TableName: "a table", tool.SQLText: "SQL",
	tool.FormulaText: "a formula", tool.Condition: "a condition", tool.TypeName: "a type", tool.InputColumn: "an input field",
	tool.OutputColumn: "an output field", tool.NewColumn: "a field's name", tool.ColumnName: "a new field's name",
}

func describePorts(ports []tool.Port) string {
	var names []string
	for _, port := range ports {
		name := "`" + port.Name + "`" + map[tool.PortLocation]string{tool.DesktopRows: " (on this computer)", tool.WarehouseRows: " (in a database)"}[port.Carries]
		if port.Many {
			name += " (several wires)"
		}
		names = append(names, name)
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

func describeValue(field tool.Field) string {
	if setting, is := field.Value.Interface().(enum.Setting); is {
		var options []string
		for _, option := range setting.Options() {
			options = append(options, fmt.Sprintf("`%s` (%s)", option.Name, option.Label))
		}
		return strings.ReplaceAll(strings.Join(options, ", "), "`` ", "unset ")
	}
	switch field.Value.Kind() {
	case reflect.Bool:
		return "`true` or `false`"
	case reflect.Int:
		return "a whole number"
	case reflect.Slice:
		if takes := editorTakes[field.Edit]; takes != "" {
			return "a list, each " + takes
		}
		return "a list"
	case reflect.Struct:
		return "the keys below"
	}
	return cmp.Or(editorTakes[field.Edit], "text")
}

func describeFields(page *strings.Builder, prefix string, fields []tool.Field) {
	for _, field := range fields {
		fmt.Fprintf(page, "| `%s%s` | %s | %s |\n", prefix, field.Key, field.Label, strings.ReplaceAll(describeValue(field), "|", `\|`))
		if kind := field.Value.Type(); kind.Kind() == reflect.Struct {
			describeFields(page, prefix+field.Key+".", tool.Fields(field.Value))
		} else if kind.Kind() == reflect.Slice && kind.Elem().Kind() == reflect.Struct {
			describeFields(page, prefix+field.Key+"[].", tool.Fields(reflect.New(kind.Elem()).Elem()))
		}
	}
}

func toolReference() string {
	var page strings.Builder
	page.WriteString(referenceStart)
	var group tool.Group
	for _, t := range tool.All() {
		spec := t.Spec()
		if spec.Group != group {
			group = spec.Group
			fmt.Fprintf(&page, "\n## %s\n", group)
		}
		fmt.Fprintf(&page, "\n### %s\n\n%s. `tool: %s`. Inputs: %s. Outputs: %s.\n", spec.Title, spec.Help, spec.ID, describePorts(spec.Inputs), describePorts(spec.Outputs))
		if fields := tool.FieldsOf(t); len(fields) > 0 {
			page.WriteString("\n| Key | Label | Takes |\n|---|---|---|\n")
			describeFields(&page, "", fields)
		}
	}
	return page.String()
}

func TestToolReferenceIsCurrent(t *testing.T) {
	if *update {
		if err := os.WriteFile(referencePath, []byte(toolReference()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if page, err := os.ReadFile(referencePath); err != nil || string(page) != toolReference() {
		t.Errorf("%s is out of date (%v). Run go test ./ui/form -run Reference -update", referencePath, err)
	}
}

func TestEveryToolHasALineOfHelp(t *testing.T) {
	for _, each := range tool.All() {
		if each.Spec().Help == "" {
			t.Errorf("%s has no help", each.Spec().ID)
		}
	}
}
