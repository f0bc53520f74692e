package alteryx

import (
	"slices"
	"strings"

	"mescla/engine/alteryx/expression"
	"mescla/engine/lazy"
	"mescla/engine/parameter"
)

// A constant of the workflow has become a parameter.
type constant struct {
	parameter       string
	numeric, secret bool
}

var (
	notInName = lazy.Regexp(`[^\pL\pN_]`)
	// substitution is how a setting refers to a constant.
	substitution = lazy.Regexp(`(?i)%(?:(?:User|Engine|Question)\.[^%\n]+|temp)%`)
)

func (c *converter) readConstants() {
	c.constants = map[string]constant{}
	for _, source := range c.workflow.properties.all("Constants/Constant") {
		name, value := source.text("Name"), source.text("Value")
		if source.text("Namespace") != "User" || name == "" || len(c.constants) == parameter.Most {
			continue
		}
		letters := []rune(notInName().ReplaceAllString(name, "_"))
		p := parameter.Parameter{Value: value, Name: freeName(string(letters[:min(len(letters), 90)]), func(name string) bool {
			return slices.ContainsFunc(c.Flow.Parameters, func(other parameter.Parameter) bool { return other.Name == name })
		})}
		secret := secretName().MatchString(name) || secretPart().MatchString(value)
		if secret {
			c.remark("", "The constant "+name+" may hold a password, so it is not carried over.")
		} else {
			c.Flow.Parameters = append(c.Flow.Parameters, p)
		}
		c.constants["user."+strings.ToLower(name)] = constant{p.Name, strings.EqualFold(source.text("IsNumeric"), "true"), secret}
	}
}

func (c *converter) constant(name string) constant {
	found, exists := c.constants[strings.ToLower(name)]
	if !exists || found.secret {
		expression.Refuse("It uses the constant %s, which is not carried over.", name)
	}
	return found
}

// substituted turns a setting's references to constants into references to parameters.
func (s *step) substituted(text string) string {
	return substitution().ReplaceAllStringFunc(parameter.Escape(text), func(reference string) string {
		return parameter.Exact(s.constant(strings.Trim(reference, "%")).parameter)
	})
}

// refuseSubstitutions rejects a constant in any setting but those that take a parameter here.
func (s *step) refuseSubstitutions() {
	s.config.walk(func(e *element) {
		text := e.content
		for _, a := range e.attributes {
			text += " " + a.value
		}
		if reference := substitution().FindString(text); reference != "" && !slices.Contains([]string{"File", "Query", "Table", "Connection"}, e.name) {
			expression.Refuse("The setting %s holds %s, which is not converted there.", e.name, reference)
		}
	})
}
