package databricks_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"mescla/engine/schema"
	"mescla/engine/warehouse/databricks"
	"mescla/engine/warehouse/databricks/databrickstest"
)

// wantSignedIn also shows that the session gets a new token when its last has ended.
func wantSignedIn(t *testing.T, gateway *databrickstest.Gateway, connection databricks.Connection) {
	t.Helper()
	session, err := connection.Open(t.Context())
	must(t, err)
	defer session.Close()
	gateway.RevokeAccessTokens()
	var rows schema.Rows
	must(t, session.Query(t.Context(), "SELECT current_schema()", &rows))
	equal(t, texts(rows), []string{connection.Address.Schema})
}

func TestSignInWithASavedSecret(t *testing.T) {
	w := databrickstest.Open(t)
	gateway, connection := w.Gateway(t), w.Connection
	connection.Secret = ""
	must(t, connection.SaveSecret(databricks.Secret(gateway.Token+"\n")))
	wantSignedIn(t, gateway, connection)

	connection.Address.Auth, connection.Address.ClientID = databricks.AuthServicePrincipal, gateway.ClientID
	must(t, connection.SaveSecret(databricks.Secret(gateway.ClientSecret)))
	wantSignedIn(t, gateway, connection)

	connection.Secret = "mistyped"
	_, err := connection.Open(t.Context())
	wantError(t, err, databricks.ErrSignIn, "client ID and secret")
}

func TestSignInWithTheVariables(t *testing.T) {
	w := databrickstest.Open(t)
	gateway := w.Gateway(t)
	for name, value := range map[string]string{
		"HOST": "http://" + gateway.Host() + "/", "TOKEN": "", "CLIENT_ID": gateway.ClientID, "CLIENT_SECRET": gateway.ClientSecret, "WAREHOUSE_ID": "test",
	} {
		t.Setenv("DATABRICKS_"+name, value)
	}
	wantSignedIn(t, gateway, databricks.Connection{Address: databricks.Address{Auth: databricks.AuthEnvironment, Schema: w.Schema}})
}

func TestSignInWithTheBrowser(t *testing.T) {
	w := databrickstest.Open(t)
	gateway, connection := w.Gateway(t), w.Connection
	connection.Secret, connection.Address.Auth = "", databricks.AuthBrowser
	_, err := connection.Open(t.Context())
	wantError(t, err, databricks.ErrSignIn, "not signed in")

	pages := 0
	connection.OpenBrowser = func(page string) error {
		pages++
		for _, visit := range []string{strings.Replace(page, "state=", "state=another", 1), page} {
			response, err := http.Get(visit)
			if err != nil {
				return err
			}
			_ = response.Body.Close()
			equal(t, response.StatusCode == http.StatusOK, visit == page)
		}
		return nil
	}
	wantSignedIn(t, gateway, connection)
	wantSignedIn(t, gateway, connection)
	equal(t, pages, 1)

	must(t, connection.SaveSecret("expired"))
	wantSignedIn(t, gateway, connection)
	equal(t, pages, 2)
}

func TestOpenWaitsForAStartingWarehouse(t *testing.T) {
	w := databrickstest.Open(t)
	gateway, connection, notices := w.Gateway(t), w.Connection, 0
	connection.OnStarting = func() { notices++ }
	gateway.Inject(fault{Kind: databrickstest.Starting, Times: 2})
	wantSignedIn(t, gateway, connection)
	equal(t, notices, 2)
}

func TestExpiredTokenIsNamed(t *testing.T) {
	w := databrickstest.Open(t)
	w.Gateway(t).Inject(fault{Kind: databrickstest.ExpiredToken, Times: databrickstest.Always})
	const message = "Databricks did not sign you in: the token has expired or is not valid (Token is expired). " +
		"Make a new token in the workspace's settings, and put it in the old one's place"
	equal(t, fmt.Sprint(w.Session.Exec(t.Context(), "SELECT 1")), message)
	_, err := w.Session.Write(t.Context(), counter, increment, tag)
	equal(t, fmt.Sprint(err), message)
}

func TestTestReportsEachThingApart(t *testing.T) {
	w := databrickstest.Open(t)
	gateway := w.Gateway(t)
	outcomes := func(change func(*databricks.Connection)) string {
		connection, marks := w.Connection, ""
		change(&connection)
		for _, check := range connection.Test(t.Context()) {
			switch {
			case check.Err == nil:
				marks += "+"
			case errors.Is(check.Err, databricks.ErrNotChecked), errors.Is(check.Err, databricks.ErrNoVolume):
				marks += "?"
			default:
				marks += "-"
			}
		}
		return marks
	}
	equal(t, outcomes(func(*databricks.Connection) {}), "++++")
	equal(t, gateway.Staged(), nil)
	equal(t, outcomes(func(c *databricks.Connection) { c.Secret = "mistyped" }), "+-??")
	equal(t, outcomes(func(c *databricks.Connection) { c.Address.Catalog = "hive_metastore" }), "++-+")
	equal(t, outcomes(func(c *databricks.Connection) { c.Address.Volume = "absent" }), "+++-")
	equal(t, outcomes(func(c *databricks.Connection) { c.Address.Volume = "" }), "+++?")
}
