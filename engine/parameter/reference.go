package parameter

import (
	"slices"
	"strings"

	"mescla/engine/lazy"
)

// Mark begins a reference.
const Mark = "$$"

// Reference is a span of a text that refers to a parameter. Start and End count bytes.
type Reference struct {
	Start, End int
	// Name is the longest name that fits or, if none does, the word that was written.
	Name  string
	Known bool
	// Partial says that the word goes on after the name, as in $$table_x.
	Partial bool
}

// Names are those that references can mean.
type Names []string

var marked = lazy.Regexp(`\$\$(?:\$\$|\{(` + nameCharacter + `+)\}|(` + nameCharacter + `+))`)

// marks returns the references, and each $$$$ as one with no name.
func (n Names) marks(text string) []Reference {
	if !strings.Contains(text, Mark) {
		return nil
	}
	var found []Reference
	for _, at := range marked().FindAllStringSubmatchIndex(text, -1) {
		r := Reference{Start: at[0], End: at[1]}
		if at[2] >= 0 {
			r.Name = text[at[2]:at[3]]
			r.Known = slices.Contains(n, r.Name)
		} else if at[4] >= 0 {
			r.Name = text[at[4]:at[5]]
			if name := n.maxAt(r.Name); name != "" {
				r = Reference{Start: at[0], End: at[4] + len(name), Name: name, Known: true, Partial: name != r.Name}
			}
		}
		found = append(found, r)
	}
	return found
}

func (n Names) maxAt(word string) (longest string) {
	for _, name := range n {
		if len(name) > len(longest) && strings.HasPrefix(word, name) {
			longest = name
		}
	}
	return longest
}

// In returns a text's references, in order.
func (n Names) In(text string) []Reference {
	return slices.DeleteFunc(n.marks(text), func(r Reference) bool { return r.Name == "" })
}

// Exact formats a reference that no other name can capture.
func Exact(name string) string { return Mark + "{" + name + "}" }

// Escape returns the text that holds no reference and comes to the given one.
func Escape(text string) string { return strings.ReplaceAll(text, Mark, Mark+Mark) }

// Rewrite keeps the meaning of a text's references while the names become others. moved gives the new name of each
// old one that is renamed or gone; a gone name, or one whose references are left behind, maps to itself.
// A reference that would come to mean another name is put in the exact form.
func (n Names) Rewrite(text string, after Names, moved map[string]string) string {
	var out strings.Builder
	done := 0
	for _, r := range n.In(text) {
		name, changes := moved[r.Name]
		if !r.Known || !changes {
			continue
		}
		formatted, rest := Mark+name, ""
		if r.Partial {
			rest = leadingWord().FindString(text[r.End:])
		}
		captor := after.maxAt(name + rest)
		if text[r.Start+len(Mark)] == '{' || captor != "" && captor != name || captor == "" && r.Partial {
			formatted = Exact(name)
		}
		out.WriteString(text[done:r.Start] + formatted)
		done = r.End
	}
	return out.String() + text[done:]
}

var (
	leadingWord = lazy.Regexp(`^` + nameCharacter + `*`)
	begun       = lazy.Regexp(`(\$\$+)(\{?)(` + nameCharacter + `*)$`)
)

// Completions returns the unfinished reference that a text ends in, and the names that could finish it.
// A name that is already whole is offered only beside others, and first.
func (n Names) Completions(text string) (unfinished string, names Names) {
	parts := begun().FindStringSubmatch(text)
	if parts == nil || len(parts[1])%4 < len(Mark) {
		return "", nil
	}
	for _, name := range n {
		if strings.HasPrefix(strings.ToLower(name), strings.ToLower(parts[3])) && (name != parts[3] || parts[2] != "") {
			names = append(names, name)
		}
	}
	if len(names) > 0 && parts[2] == "" && slices.Contains(n, parts[3]) {
		names = slices.Insert(names, 0, parts[3])
	}
	return Mark + parts[2] + parts[3], names
}
