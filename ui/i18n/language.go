package i18n

import (
	"encoding/json"
	"strings"
	"sync/atomic"
	"unicode"

	"fyne.io/fyne/v2/lang"

	"mescla/assets"
)

const english = "en"

// A language is one of the translations.
type language struct {
	tag       string
	thousands string
	letters   unicode.SpecialCase
}

var languages = []language{{"pt-BR", ".", nil}, {"tr", ".", unicode.TurkishCase}}

// current is nil for English.
var current atomic.Pointer[catalogue]

// Use chooses the language by its tag, or the system's if that is empty. One with no translation is English.
func Use(tag string) error {
	system := lang.SystemLocale()
	if tag == "" {
		tag = system.String()
	}
	current.Store(nil)
	chosen := english
	for _, l := range languages {
		if base(l.tag) == base(tag) {
			texts, err := read(l.tag)
			if err != nil {
				return err
			}
			chosen = l.tag
			current.Store(newCatalogue(l, texts))
		}
	}
	// Fyne always follows the system, so the chosen language's texts are filed under the system's locale.
	fynes, err := assets.Translations.ReadFile("translations/fyne." + chosen + ".json")
	if err != nil {
		return err
	}
	return lang.AddTranslationsForLocale(fynes, system)
}

func base(tag string) string {
	name, _, _ := strings.Cut(tag, "-")
	return name
}

func read(name string) (texts map[string]string, err error) {
	data, err := assets.Translations.ReadFile("translations/" + name + ".json")
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(data, &texts)
	return texts, err
}
