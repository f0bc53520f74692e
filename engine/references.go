package engine

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mescla/engine/parameter"
	"mescla/engine/tool"
)

func holdsMark(text tool.Text) bool {
	return !text.Idle && strings.Contains(*text.Value, parameter.Mark)
}

// settings returns the node's settings with their references replaced, but for those in code.
func (c *compiler) settings() (tool.Tool, error) {
	if len(c.node.Numbers) == 0 && !slices.ContainsFunc(tool.Texts(c.node.Tool), holdsMark) {
		return c.node.Tool, nil
	}
	settings, values := tool.Clone(c.node.Tool), c.flow.Values()
	names := values.Names()
	for _, text := range tool.Texts(settings) {
		if !holdsMark(text) {
			continue
		}
		err := c.checkReferences(text, names.In(*text.Value))
		if err == nil && !text.Edit.IsCode() && !text.Edit.NamesColumn() {
			*text.Value, err = text.Edit.Resolve(*text.Value, values)
		}
		if err != nil {
			return nil, err
		}
	}
	return settings, c.fillNumbers(settings)
}

// fillNumbers sets the whole numbers in whose place the node has references. While a flow is only checked, 1 stands in
// for a value that is no whole number.
func (c *compiler) fillNumbers(settings tool.Tool) error {
	conditional, isConditional := settings.(tool.ConditionalSettings)
	for _, field := range tool.FieldsOf(settings) {
		text := c.node.Number(field.Key)
		if text == "" || isConditional && conditional.Hides(field.Key) {
			continue
		}
		resolved, err := c.flow.Values().Text(text)
		if err != nil {
			return err
		}
		number, err := strconv.Atoi(strings.TrimSpace(resolved))
		if err != nil {
			mismatch := fmt.Errorf("%s is %s, which comes to %q, and that is not a whole number. Give the parameter another value.", field.Key, text, resolved)
			if !c.session.warnOnParameterMismatch {
				return mismatch
			}
			c.warn(mismatch)
			number = 1
		}
		field.Value.SetInt(int64(number))
	}
	return nil
}

// checkReferences rejects a reference in a column's name, and an unknown one in the name of what is written.
// A column that is only picked may be a file's own, with $$ in its name.
func (c *compiler) checkReferences(text tool.Text, references []parameter.Reference) error {
	target := text.Edit == tool.SavePath || text.Edit == tool.TableName && len(c.node.Wires) > 0
	for _, r := range references {
		value, _ := c.flow.Values().Find(r.Name)
		if err := c.expansion.Add(value); err != nil && r.Known {
			return err
		}
		switch {
		case text.Edit.MakesColumn(), text.Edit.NamesColumn() && r.Known:
			return fmt.Errorf("%q is a field's name, which cannot hold a parameter. Write the name out.", *text.Value)
		case value.Err != nil:
			return value.Err
		case r.Known:
			for _, hazard := range c.hazards[parameter.Mark+r.Name] {
				c.AddHazard(hazard)
			}
		case text.Edit.NamesColumn():
		case target:
			return fmt.Errorf("there is no parameter %s, so nothing is written to %s. Add the parameter, or change the %s.", r.Name, *text.Value, text.Key)
		default:
			hazard := tool.Hazard{Kind: tool.UnreliableRows, Err: unknownReference(*text.Value, r)}
			if text.Edit == tool.CellGrid {
				hazard.Kind = tool.UnreliableValues
			}
			c.warn(hazard.Err)
			c.AddHazard(hazard)
		}
	}
	return nil
}

// maxWarnings bounds the warnings of one node.
const maxWarnings = 5

func (c *compiler) warn(err error) {
	first := len(c.warnings)
	for first > 0 && c.warnings[first-1].Node == c.node.Name {
		first--
	}
	own := c.warnings[first:]
	if len(own) < maxWarnings && !slices.ContainsFunc(own, func(warning *Problem) bool { return warning.Err.Error() == err.Error() }) {
		c.warnings = append(c.warnings, &Problem{Node: c.node.Name, Err: err})
	}
}

// checkValues reports the expressions that fail, whether or not a node uses them. Their Node is $$name.
func (c *compiled) checkValues() {
	values := c.flow.Values()
	for _, value := range values.List {
		if value.Err != nil {
			c.problems = append(c.problems, &Problem{Node: parameter.Mark + value.Name, Err: value.Err})
		}
	}
	users := map[string][]string{}
	var unknown []*Problem
	for _, p := range c.flow.Effective() {
		for _, r := range values.Names().In(p.Value) {
			if name := parameter.Mark + p.Name; p.Type == parameter.Expression && r.Known {
				users[parameter.Mark+r.Name] = append(users[parameter.Mark+r.Name], name)
			} else if p.Type == parameter.Expression {
				unknown = append(unknown, &Problem{Node: name, Err: unknownReference(p.Value, r)})
			}
		}
	}
	c.warnings = append(c.warnings, unknown...)
	for _, warning := range unknown { // a hazard for its parameter, and for each that is computed from that
		for affected := []string{warning.Node}; len(affected) > 0; affected = affected[1:] {
			if name := affected[0]; c.hazards[name] == nil {
				c.hazards[name], affected = []tool.Hazard{{Kind: tool.UnreliableRows, Err: warning}}, append(affected, users[name]...)
			}
		}
	}
}

func unknownReference(text string, r parameter.Reference) error {
	return fmt.Errorf("there is no parameter %s, so %s stays as it is written. Add the parameter, or write $$$$ for $$.", r.Name, text[r.Start:r.End])
}

// announce tells of the warnings once in a session, unless the designer may have begun it and shows them itself.
func (s *session) announce(c *compiled) {
	if !s.nonInteractive && !s.announced {
		for _, warning := range c.warnings {
			s.reportWarning(warning.Error())
		}
	}
	s.announced = true
}
