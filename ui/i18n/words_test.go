package i18n

import (
	"fmt"
	"strings"
	"testing"

	"fyne.io/fyne/v2/lang"
)

func use(t testing.TB, system, tag string) {
	t.Setenv("LC_ALL", system)
	t.Setenv("LANGUAGE", "")
	if err := Use(tag); err != nil {
		t.Fatal(err)
	}
}

func TestTheSettingOverridesTheSystem(t *testing.T) {
	for _, c := range []struct{ system, setting, save string }{
		{"en_US.UTF-8", "", "Save"}, {"pt_BR.UTF-8", "", "Salvar"}, {"pt_PT.UTF-8", "", "Salvar"}, {"tr_TR.UTF-8", "", "Kaydet"},
		{"de_DE.UTF-8", "", "Save"}, {"C", "", "Save"}, {"C", "tr", "Kaydet"},
		{"pt_BR.UTF-8", "en", "Save"}, {"en_US.UTF-8", "tr", "Kaydet"}, {"tr_TR.UTF-8", "pt-BR", "Salvar"},
	} {
		use(t, c.system, c.setting)
		if own, fynes := Text("Save"), lang.L("Save"); own != c.save || fynes != c.save {
			t.Errorf("%+v: Mescla says %q, and Fyne %q", c, own, fynes)
		}
	}
}

func TestTerms(t *testing.T) {
	for tag, terms := range map[string]map[string]string{
		"pt-BR": {
			"Write Data In-DB": "Gravar Dados In-DB", "Connect In-DB": "Conectar In-DB", "Data Stream In": "Entrada do Fluxo de Dados",
			"Merge Tables": "Mesclar tabelas", "Merge fields": "Campos de mescla", "Manage In-DB Connections": "Gerenciar conexões in-DB",
			"Data space": "Espaço de dados",
		},
		"tr": {"Parameters": "Parametreler", "Add Parameter": "Parametre Ekle", "Static": "Statik", "Expression": "İfade", "Versions": "Versiyonlar", "Save": "Kaydet"},
	} {
		use(t, "C", tag)
		for term, want := range terms {
			if got := Text(term); got != want {
				t.Errorf("%s: %q is %q, not %q", tag, term, got, want)
			}
		}
	}
}

func TestSentences(t *testing.T) {
	for _, c := range []struct{ tag, message, want string }{
		{"en", "choose a connection.", "Choose a connection."},
		{"en", "orders.csv is damaged", "orders.csv is damaged"},
		{"tr", "it is in the disabled container \"x\". Enable that to see its data.", "Devre dışı \"x\" kapsayıcısında. Verisini görmek için onu etkinleştirin."},
		{"tr", "cancelled.", "İptal edildi."},
		// A node, a nested error, and a list of fields that are written like labels.
		{"pt-BR", `Run: merge fields: the source has no field "Type". It has Name.`, `Run: campos de mescla: a origem não tem o campo "Type". Tem Name.`},
		{"pt-BR", `Export orders: Data has no field "the source". It has Target field, Run and 3 more.`, `Export orders: Data não tem o campo "the source". Tem Target field, Run e mais 3.`},
		// A name that comes first keeps its case.
		{"tr", "there is no table items. Check the name, or create the target from the source first.", "items diye bir tablo yok. Adı denetleyin ya da önce hedefi kaynaktan oluşturun."},
		// Sentences that the engine joins, and a full stop that it adds.
		{"pt-BR", `the formula of Name: There is no field "a. b". Did you mean [ab]?`, `A fórmula de Name: O campo "a. b" não existe. Você quis dizer [ab]?`},
		{"tr", "Division by zero. Test the divisor first, or use try_divide or try_mod to get NULL.", "Sıfıra bölme. Önce böleni sınayın ya da NULL almak için try_divide veya try_mod kullanın."},
		{"pt-BR", "Sort takes rows that are on this computer. Put Data Stream Out before it.", "Ordenar recebe linhas que estão neste computador. Ponha Saída do Fluxo de Dados antes."},
		{"pt-BR", "save: a.b.c: 12,000 rows written (version 1 → 2)", "save: a.b.c: gravação de 12.000 linhas (versão 1 → 2)"},
		{"pt-BR", "2 rows of 1,000 in goods would be deleted, and the limit is 1. Check the source, or raise max_deleted.", "O limite de linhas excluídas é 1, e a gravação atingiria 2 linhas de 1.000 em goods. Confira a origem ou aumente max_deleted."},
		{"pt-BR", "1 updated, 2 inserted, 0 deleted, 1 unchanged, 11 ignored", "1 atualizada, 2 inseridas, 0 excluídas, 1 inalterada, 11 ignoradas"},
		{"pt-BR", "1 written", "1 gravada"},
		{"pt-BR", "1,000 written", "1.000 gravadas"},
		{"tr", "line 7 has 3 values where the table has 2 columns. Mend the line, or set the separator.", "Satır 7 içinde 3 değer var, tabloda ise 2 sütun. Satırı düzeltin ya da ayırıcıyı ayarlayın."},
		{"tr", "nothing is wired to its input. Drag a wire from another tool's output.", "input girişine hiçbir şey bağlı değil. Başka bir aracın çıktısından hat sürükleyin."},
		// What a database says stays as it is.
		{"pt-BR", "Catalog Error: Table with name x does not exist in main", "Catalog Error: Table with name x does not exist in main"},
		{"tr", "Databricks refused the request: Read timed out", "Databricks isteği reddetti: Read timed out"},
	} {
		use(t, "C", c.tag)
		if got := Sentence(c.message); got != c.want {
			t.Errorf("%s: %q\n got %q\nwant %q", c.tag, c.message, got, c.want)
		}
	}
}

// TestEveryFormatIsRecognised fills each format as the engine would, with names that are written like a label.
func TestEveryFormatIsRecognised(t *testing.T) {
	for _, l := range languages {
		use(t, "C", l.tag)
		for format, template := range current.Load().templates {
			if template.letters < subjectLetters {
				continue
			}
			message, values := template.literals[0], make([]string, len(template.holes))
			for i, h := range template.holes {
				switch {
				case h.verb == "%d" || h.holds == countText:
					values[i] = fmt.Sprint(i + 7)
				case strings.HasSuffix(h.verb, "q"):
					values[i] = `"Name"`
				case h.holds == labelText:
					values[i] = "Zzz"
				case template.literals[i+1] == "" && i+1 < len(values): // nothing tells it from the next
				default:
					values[i] = "Name"
				}
				message += values[i] + template.literals[i+1]
			}
			if got, want := Message(message), template.filled(values); got != want {
				t.Errorf("%s: %q\n got %q\nwant %q", l.tag, format, got, want)
			}
		}
	}
}

func TestFormatLeavesNamesAlone(t *testing.T) {
	use(t, "C", "tr")
	if got, want := Format("Delete %s for good?", "Run the flow"), "Run the flow kalıcı olarak silinsin mi?"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := Text("Replace with ($1 is the first group)"), "Yeni metin ($1 ilk gruptur)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestALongMessageLosesNothing(t *testing.T) {
	use(t, "C", "pt-BR")
	noise := strings.Repeat("a b, c in d: e. ", 2000)
	if got := Message("choose a connection.\n" + noise); got != "escolha uma conexão.\n"+noise {
		t.Errorf("got %.200q", got)
	}
}

func BenchmarkUse(b *testing.B) {
	for _, tag := range []string{english, "tr"} {
		b.Run(tag, func(b *testing.B) {
			for b.Loop() {
				use(b, "C", tag)
			}
		})
	}
}
