package i18n

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"mescla/ui/i18n/harvest"
)

const root = "../.."

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func testdata[T any](name string) (value T) {
	if err := json.Unmarshal(must(os.ReadFile(filepath.Join("testdata", name))), &value); err != nil {
		panic(err)
	}
	return value
}

func harvested() []harvest.Found {
	return must(harvest.Tree(os.DirFS(root), []string{"ui", "canvas", "engine", "storage"}, []string{"ui/i18n", "engine/warehouse/databricks/databrickstest"}))
}

func TestEveryPhraseIsTranslated(t *testing.T) {
	found, untranslated := harvested(), testdata[[]string]("untranslated.json")
	for _, l := range languages {
		texts, reported := must(read(l.tag)), map[string]bool{}
		for _, phrase := range found {
			if texts[phrase.Text] == "" && !slices.Contains(untranslated, phrase.Text) && !reported[phrase.Text] {
				reported[phrase.Text] = true
				t.Errorf("%s: assets/translations/%s.json lacks %q. See docs/languages.md", phrase.Position, l.tag, phrase.Text)
			}
		}
		for text := range testdata[map[string]string]("assembled.json") {
			if texts[text] == "" {
				t.Errorf("assets/translations/%s.json lacks %q", l.tag, text)
			}
		}
	}
}

func TestTheDesignerTranslatesItsLabels(t *testing.T) {
	untranslated := testdata[[]string]("untranslated.json")
	for _, phrase := range harvested() {
		if phrase.Bare && strings.HasPrefix(phrase.Position.Filename, "ui/") && !slices.Contains(untranslated, phrase.Text) {
			t.Errorf("%s: %q is shown as it is. Pass it to i18n.Text or i18n.Format", phrase.Position, phrase.Text)
		}
	}
}

func TestNoTranslationIsLeftOver(t *testing.T) {
	used, files := map[string]bool{}, map[string]bool{}
	for _, phrase := range harvested() {
		used[phrase.Text], files[phrase.Position.Filename] = true, true
	}
	var source strings.Builder
	for name := range files {
		source.Write(must(os.ReadFile(filepath.Join(root, name))))
	}
	for text, piece := range testdata[map[string]string]("assembled.json") {
		used[text] = strings.Contains(source.String(), piece)
	}
	lists := map[string][]string{"testdata/untranslated.json": testdata[[]string]("untranslated.json")}
	for _, l := range languages {
		lists["assets/translations/"+l.tag+".json"] = slices.Sorted(maps.Keys(must(read(l.tag))))
	}
	for name, texts := range lists {
		for _, text := range texts {
			if !used[text] {
				t.Errorf("%s has %q, which nothing uses. Remove it", name, text)
			}
		}
	}
}

func TestTranslationsKeepTheirPlaceholders(t *testing.T) {
	marks := map[string]string{}
	for _, l := range languages {
		for text, translation := range must(read(l.tag)) {
			var want, got []string
			for _, h := range newTemplate(text, translation).holes {
				if h.verb != "" {
					want = append(want, "{"+h.holds+strconv.Itoa(h.number)+"}")
				}
			}
			got = placeholders.FindAllString(translation, -1)
			if !slices.Equal(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))) {
				t.Errorf("%s: %q has %v, and %q needs %v", l.tag, translation, got, text, want)
			}
			if other, seen := marks[text]; seen && other != strings.Join(want, "") {
				t.Errorf("%s: %q has %v, and another language has %s", l.tag, translation, want, other)
			}
			marks[text] = strings.Join(want, "")
		}
	}
}

func TestFynesTextsAreTranslated(t *testing.T) {
	want := slices.Sorted(maps.Keys(must(read("fyne." + english))))
	for _, l := range languages {
		if got := slices.Sorted(maps.Keys(must(read("fyne." + l.tag)))); !slices.Equal(want, got) {
			t.Errorf("fyne.%s.json has %q, and needs %q", l.tag, got, want)
		}
	}
}
