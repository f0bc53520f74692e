package connections

import (
	"testing"

	"mescla/engine/warehouse/databricks"
)

const pasted = "jdbc:databricks://a.example:443/default;httpPath=/sql/1.0/warehouses/1a2b;UID=token;PWD=dapi0123"

func pastedDraft(t *testing.T) draft {
	d := newDraft(false)
	d.name, d.address.Volume, d.address.Auth = " sales ", "main.default.staging", databricks.AuthBrowser
	if heldSecret, err := d.paste(pasted); err != nil || !heldSecret {
		t.Fatalf("paste gave %v, %v", heldSecret, err)
	}
	return d
}

func TestAPastedSecretStaysOutOfTheURL(t *testing.T) {
	connection, secret, err := pastedDraft(t).connection()
	const want = "databricks://a.example/sql/1.0/warehouses/1a2b?auth=token&schema=default&volume=main.default.staging"
	if err != nil || connection.Name != "sales" || connection.URL != want || secret != "dapi0123" {
		t.Errorf("got %+v, %q, %v", connection, string(secret), err)
	}
}

func TestASecretDoesNotFollowToAnotherHost(t *testing.T) {
	typed := pastedDraft(t)
	connection, _, _ := typed.connection()
	saved := draftOf(connection)
	for _, d := range []draft{typed, saved} {
		if _, _, err := d.connection(); err != nil {
			t.Fatal(err)
		}
		if _, err := d.paste("https://b.example/sql/warehouses/3c4d"); err != nil {
			t.Fatal(err)
		}
		if _, secret, err := d.connection(); err == nil || secret != "" {
			t.Errorf("no secret was asked for: %v", err)
		}
	}
}

func TestHiddenFieldsAreNotSaved(t *testing.T) {
	d := pastedDraft(t)
	d.address = databricks.Address{Auth: databricks.AuthProfile, Profile: "work", ClientID: "old"}
	if connection, secret, err := d.connection(); err != nil || secret != "" || connection.URL != "databricks://?auth=profile&profile=work" {
		t.Errorf("got %+v, %v", connection, err)
	}
}
