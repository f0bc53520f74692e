package databricks

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zalando/go-keyring"
)

// surround sets the variables, as NAME=value without their prefix, and the profiles. The keyring is empty and in memory.
func surround(t *testing.T, variables, profiles string) {
	keyring.MockInit()
	for _, name := range []string{"HOST", "TOKEN", "CLIENT_ID", "CLIENT_SECRET", "WAREHOUSE_ID", "CONFIG_PROFILE"} {
		t.Setenv("DATABRICKS_"+name, "")
	}
	for variable := range strings.FieldsSeq(variables) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv("DATABRICKS_"+name, value)
	}
	path := filepath.Join(t.TempDir(), "cfg")
	t.Setenv("DATABRICKS_CONFIG_FILE", path)
	if profiles != "" {
		equal(t, os.WriteFile(path, []byte(profiles), 0o600), nil)
	}
}

// resolved says which token would go where. It sends nothing.
func resolved(t *testing.T, connection Connection) (string, error) {
	address, signIn, err := connection.resolve(t.Context())
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s to %s%s", signIn.token.AccessToken, address.Host, address.Path), nil
}

const twoProfiles = "[DEFAULT]\nhost = https://a.example/\ntoken = HUSH-a\nwarehouse_id = 1\n[b]\nhost = B.example:443\ntoken = HUSH-b#1 ; note\n"

func TestCredentialsGoOnlyToTheHostTheyName(t *testing.T) {
	for _, c := range []struct{ url, variables, profiles, sent, refusal string }{
		{url: "a.example/p", variables: "HOST=https://a.example TOKEN=HUSH", profiles: twoProfiles, sent: "HUSH to a.example/p"},
		{url: "?auth=environment", variables: "HOST=a.example TOKEN=HUSH WAREHOUSE_ID=7", sent: "HUSH to a.example/sql/1.0/warehouses/7"},
		{url: "?auth=profile", profiles: twoProfiles, sent: "HUSH-a to a.example/sql/1.0/warehouses/1"},
		{url: "b.example/p", variables: "HOST=a.example TOKEN=HUSH", profiles: twoProfiles, sent: "HUSH-b#1 to b.example/p"},
		{url: "/p?auth=environment", variables: "CONFIG_PROFILE=b", profiles: twoProfiles, sent: "HUSH-b#1 to b.example/p"},
		{url: "c.example/p", variables: "HOST=a.example TOKEN=HUSH", refusal: "are for a.example, so they are not sent to c.example"},
		{url: "a.example:8443/p", variables: "HOST=a.example CLIENT_ID=x CLIENT_SECRET=HUSH", refusal: "not sent to a.example:8443"},
		{url: "a.example/p", variables: "TOKEN=HUSH", refusal: "no host is named"},
		{url: "a.example/p", variables: "HOST=http://a.example TOKEN=HUSH", refusal: "Plain http"},
		{url: "a.example/p", variables: "HOST=a.example TOKEN=HUSH CLIENT_SECRET=HUSH", refusal: "Remove one"},
		{url: "a.example/p?auth=token", variables: "HOST=a.example TOKEN=HUSH", refusal: "no secret is saved"},
		{url: "a.example/p?profile=b", profiles: twoProfiles, refusal: "are for b.example"},
		{url: "a.example/p?profile=z", profiles: twoProfiles, refusal: "has no profile z"},
		{url: "c.example/p?profile=c", profiles: twoProfiles + "[c]\nhost = c.example\n", refusal: "neither a token"},
		{url: "c.example/p?profile=b.c", profiles: twoProfiles + "[b.c]\nhost = c.example\n", refusal: "neither a token"},
		{url: "b.example/p", profiles: twoProfiles + "[c]\nhost = b.example\ntoken = HUSH\n", refusal: "several profiles"},
		{url: "?profile=b", profiles: twoProfiles, refusal: "warehouse ID"},
		{url: "c.example/p", profiles: twoProfiles, refusal: "no credentials for c.example"},
		{url: "a.example/p", profiles: "[DEFAULT]\ndapiHUSH\n", refusal: "cannot be read"},
	} {
		surround(t, c.variables, c.profiles)
		address, _, err := ParseAddress("databricks://" + c.url)
		equal(t, err, nil)
		sent, err := resolved(t, Connection{Address: address})
		if equal(t, sent, c.sent); c.refusal != "" {
			wantRefusal(t, err, c.refusal)
		}
	}
}

func TestProfiles(t *testing.T) {
	surround(t, "", twoProfiles)
	names, err := Profiles()
	equal(t, fmt.Sprint(names, err), "[DEFAULT b] <nil>")
}

func TestSavedSecretBelongsToOneConnectionAndHost(t *testing.T) {
	surround(t, "", "")
	saved := Connection{ID: "1", Address: Address{Host: "a.example", Path: "/p", Auth: AuthToken}}
	equal(t, saved.SaveSecret(hidden), nil)
	sent, _ := resolved(t, saved)
	equal(t, sent, hidden+" to a.example/p")

	moved, another := saved, saved
	moved.Address.Host, another.ID = "b.example", "2"
	for _, connection := range []Connection{moved, another} {
		_, err := resolved(t, connection)
		wantRefusal(t, err, "no secret is saved")
	}
	equal(t, errors.Join(saved.ForgetSecret(), saved.ForgetSecret()), nil)
	_, err := resolved(t, saved)
	wantRefusal(t, err, "no secret is saved")
}

func TestWithoutAKeyring(t *testing.T) {
	surround(t, "", "")
	keyring.MockInitWithError(errors.New("no bus"))
	connection := Connection{Address: Address{Host: "a.example", Path: "/p"}}
	wantRefusal(t, connection.SaveSecret(hidden), "has no keyring")
	_, err := resolved(t, connection)
	wantRefusal(t, err, "has no keyring")

	t.Setenv("DATABRICKS_HOST", "a.example")
	t.Setenv("DATABRICKS_TOKEN", hidden)
	sent, _ := resolved(t, connection)
	equal(t, sent, hidden+" to a.example/p")
}
