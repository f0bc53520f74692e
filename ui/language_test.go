package ui

import (
	"testing"

	"mescla/engine/tool"
	"mescla/ui/i18n"
)

// TestPortuguese follows the system, and builds a flow over fields that are named like labels.
func TestPortuguese(t *testing.T) {
	s := newWindowHarness(t)
	s.locale = "pt_BR.UTF-8"
	s.file("labels.csv", "Name,Type\nRun,Data\nSave,Cancel\n")
	s.start()
	s.waitForText("menu Arquivo")
	s.keys("ctrl+n")
	s.waitForText("Fluxo simples")
	s.write("Versions")
	s.click("Criar")
	s.waitForText("Versão 1 · padrão")
	s.waitForTextAbsent("box *")
	s.waitForText("Versions")

	s.drag(s.waitForText("Gravar Dados In-DB"), s.onCanvas(560, 90))
	s.drag(s.waitForText("Entrada de Dados"), s.onCanvas(120, 90))
	s.wire("input.output", "write.input")
	s.waitForText("Gravar Dados In-DB recebe linhas que estão em um banco de dados. Ponha Entrada do Fluxo de Dados antes.")
	s.click("box input")
	s.waitForText("Escolha o arquivo a ler.")
	s.click("Procurar…", "labels.csv", "Abrir")
	for _, own := range []string{"Name", "Type", "Run", "Data", "Save", "Cancel"} {
		s.waitForText(own)
	}
	s.waitForText("2 linhas.*")
	s.shoot("portuguese")
}

// TestTurkish chooses the language in the menu, and then runs the sample.
func TestTurkish(t *testing.T) {
	s := newWindowHarness(t)
	s.start()
	s.click("menu View", "menu Language", "menu Türkçe")
	s.waitForText("The language applies*")
	s.quit()
	s.start()
	s.waitForText("menu Dosya")
	s.waitForText("box save")
	s.click("Çalıştır")
	s.waitForText("40 güncellendi")
	s.shoot("turkish")

	s.drag(s.waitForText("Veri Girdisi"), s.onCanvas(120, 60))
	s.waitForText("Okunacak dosyayı seçin.")
	s.keys("ctrl+shift+p")
	s.click("Parametre Ekle")
	s.waitForText("Statik")
	s.waitForText("Kaydet")
}

func TestSummariesKeepTheUsersWords(t *testing.T) {
	if err := i18n.Use("pt-BR"); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = i18n.Use("en") })
	for want, settings := range map[string]tool.Tool{
		"ainda sem condição":    &tool.Filter{},
		"Name":                  &tool.Filter{Condition: "Name"},
		"no file yet":           &tool.Filter{Condition: "no file yet"},
		"Export orders.csv":     &tool.Input{Path: "in/Export orders.csv"},
		"por Name, Type":        &tool.Unique{Columns: []string{"Name", "Type"}},
		"criar Name":            &tool.Write{Table: "a.b.Name"},
		"as primeiras 5 linhas": &tool.Sample{N: 5},
	} {
		if got := summaryOf(settings); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
