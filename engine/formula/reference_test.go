package formula_test

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"mescla/engine/formula"
)

const (
	referencePath   = "../../docs/formulas.md"
	generatedMarker = "<!-- The rest is made from the function table: go test ./engine/formula -run Reference -update -->\n"
)

// functionTables lists the functions by group. Those with the same help are names of one function.
func functionTables() string {
	functions := formula.Functions()
	slices.SortStableFunc(functions, func(a, b formula.Function) int { return cmp.Compare(a.Group, b.Group) })
	var page strings.Builder
	for i, function := range functions {
		if i == 0 || function.Group != functions[i-1].Group {
			fmt.Fprintf(&page, "\n### %s\n\n| Function | Result |\n|---|---|\n", function.Group)
		}
		isSame := func(other formula.Function) bool { return other.Help == function.Help }
		if slices.IndexFunc(functions, isSame) < i {
			continue
		}
		names := "`" + function.Signature + "`"
		for _, other := range functions[i+1:] {
			if isSame(other) {
				names += ", `" + other.Name + "`"
			}
		}
		fmt.Fprintf(&page, "| %s | %s |\n", names, strings.NewReplacer("|", `\|`, "$", `\$`).Replace(function.Help))
	}
	return page.String()
}

func TestReferencePageIsCurrent(t *testing.T) {
	prose, tables, found := strings.Cut(string(must(os.ReadFile(referencePath))), generatedMarker)
	switch {
	case !found:
		t.Fatalf("%s lacks the line %s", referencePath, generatedMarker)
	case *update:
		must(0, os.WriteFile(referencePath, []byte(prose+generatedMarker+functionTables()), 0o644))
	case tables != functionTables():
		t.Errorf("%s is out of date. Run this test with -update", referencePath)
	}
	if limits := fmt.Sprintf("%d KiB long and %d", formula.MaxLength/1024, formula.MaxDepth); !strings.Contains(prose, limits) {
		t.Errorf("the page does not say %q", limits)
	}
}
