package databricks

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

const hidden = "dapiHUSH"

func wantRefusal(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) || strings.Contains(strings.ToUpper(fmt.Sprintf("%+v", err)), "HUSH") {
		t.Errorf("got the error %v, want one with %q and no secret", err, text)
	}
}

func TestParseAddress(t *testing.T) {
	const plain, jdbc = "databricks://ws.example/sql/1.0/warehouses/1a", "jdbc:databricks://ws.example:443/default;transportMode=http;ssl=1;httpPath=/sql/1.0/warehouses/1a"
	for _, c := range []struct {
		text, printed string
		secret        Secret
	}{
		{" " + plain + "/\n", plain, ""},
		{plain + "?schema=s&catalog=my+cat&volume=a.b.c&auth=browser", plain + "?auth=browser&catalog=my+cat&schema=s&volume=a.b.c", ""},
		{plain + "?profile=dev", plain + "?auth=profile&profile=dev", ""},
		{"databricks://?auth=environment", "databricks://?auth=environment", ""},
		{"databricks://token:" + hidden + "@WS.example:443/sql/1.0/warehouses/1a", plain, hidden},
		{"databricks://" + hidden + "@ws.example/sql/1.0/warehouses/1a", plain, hidden},
		{plain + "?accessToken=" + hidden, plain, hidden},
		{plain + "?client_id=app&client_secret=" + hidden, plain + "?auth=service_principal&client_id=app", hidden},
		{jdbc + ";AuthMech=3;UID=token;PWD=<personal-access-token>", plain + "?schema=default", ""},
		{jdbc + "?o=77;UID=token;PWD=" + hidden + ";ConnCatalog=c;ConnSchema=s;", plain + "?catalog=c&o=77&schema=s", hidden},
		{jdbc + ";AuthMech=11;Auth_Flow=1;OAuth2ClientId=app;OAuth2Secret=" + hidden, plain + "?auth=service_principal&client_id=app&schema=default", hidden},
		{jdbc + ";AuthMech=11;Auth_Flow=2", plain + "?auth=browser&schema=default", ""},
		{"https://ws.example/sql/warehouses/1a/connectionDetails?o=77&page=1#top", plain + "?o=77", ""},
		{"https://ws.example/compute/sql-warehouses/1a", plain, ""},
		{"http://[::1]:9/sql/1.0/warehouses/1a", "databricks://[::1]:9/sql/1.0/warehouses/1a", ""},
	} {
		address, secret, err := ParseAddress(c.text)
		again, _, _ := ParseAddress(address.String())
		if err != nil || address.String() != c.printed || secret != c.secret || again != address {
			t.Errorf("%s gives %s and %q, %v", c.text, address, string(secret), err)
		}
	}
}

func TestBadAddressIsRefusedWithoutItsSecret(t *testing.T) {
	for text, message := range map[string]string{
		hidden: "not the URL",
		"databricks://token:" + hidden + "%zz@ws.example/p": "not the URL",
		"databricks://token:" + hidden + "/x@ws.example/p":  "not the URL",
		"http://token:" + hidden + "@ws.example/p":          "Plain http",
		"http://localhost.example/p":                        "Plain http",
		"databricks://ws.example/p?" + hidden:               "unknown setting",
		"databricks://ws.example/p?auth=" + hidden:          "auth must be",
		"databricks://ws.example/p?schema=a;PWD=" + hidden:  "cannot be read",
		"databricks://ws.example/p;PWD=" + hidden:           "HTTP path",
		"databricks://ws.example/p?schema=a&schema=b":       "twice",
		"databricks://ws.example/p?volume=v":                "catalog.schema.volume",
		"databricks://ws.example/p?volume=/Volumes/a/b/..":  "catalog.schema.volume",
		"databricks://ws.example/p?auth=service_principal":  "client_id",
		"databricks:///p": "host name",
		"jdbc:databricks://ws.example:443/default;PWD=" + hidden: "HTTP path",
		"jdbc:postgresql://ws.example/db?password=" + hidden:     "not the JDBC URL",
	} {
		_, _, err := ParseAddress(text)
		wantRefusal(t, err, message)
	}
}

func TestOnlyLoopbackIsPlainHTTP(t *testing.T) {
	for host, scheme := range map[string]string{"localhost:1": "http", "127.0.0.1:1": "http", "[::1]:1": "http", "127.0.0.1.example": "https", "httpbin.example:80": "https"} {
		equal(t, Address{Host: host}.origin().Scheme, scheme)
	}
}

func TestStagingDir(t *testing.T) {
	for _, volume := range []string{"v", "s.v", "c.s.v", "/Volumes/c/s/v/"} {
		dir, err := Address{Catalog: "c", Schema: "s", Volume: volume}.StagingDir("run-1")
		equal(t, fmt.Sprint(dir, " ", err), "/Volumes/c/s/v/mescla-run-1 <nil>")
	}
	_, err := Address{Volume: "c.s.v"}.StagingDir("../x")
	wantRefusal(t, err, "left alone")
	_, err = Address{}.StagingDir("x")
	wantRefusal(t, err, "no staging Volume")
}

func TestSecretPrintsAsAMask(t *testing.T) {
	connection := Connection{Secret: hidden}
	encoded, _ := json.Marshal(connection.Secret)
	printed := fmt.Sprintf("%v %+v %#v %s %q", connection, &connection, connection, encoded, connection.Secret)
	equal(t, strings.Count(printed, mask), 5)
	equal(t, strings.Contains(printed, hidden), false)
}
