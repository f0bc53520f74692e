package databricks

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"slices"
	"strings"

	"mescla/engine/lazy"
	"mescla/engine/schema"
)

// Auth is a way to sign in.
type Auth string

// The ways to sign in.
const (
	// AuthAutomatic takes a saved token, else the variables, else a profile for the same host.
	AuthAutomatic        Auth = ""
	AuthToken            Auth = "token"
	AuthServicePrincipal Auth = "service_principal"
	AuthBrowser          Auth = "browser"
	AuthProfile          Auth = "profile"
	AuthEnvironment      Auth = "environment"
)

// TakesSecret reports whether a person may give a token or a client secret for this way to sign in.
func (a Auth) TakesSecret() bool {
	return a == AuthAutomatic || a == AuthToken || a == AuthServicePrincipal
}

// Address says where a warehouse is and how to sign in to it. It holds no secret.
type Address struct {
	// Host is a name with an optional port. With a profile or the variables, it and Path may be left to them.
	Host string
	// Path is the warehouse's HTTP path, such as /sql/1.0/warehouses/1a2b.
	Path string
	// WorkspaceID picks the workspace on a host that serves several.
	WorkspaceID     string
	Catalog, Schema string
	// Volume is where files are staged, as catalog.schema.volume. Empty means that there is none.
	Volume   string
	Auth     Auth
	Profile  string
	ClientID string
}

const (
	warehousesPath = "/sql/1.0/warehouses/"
	stagingPrefix  = "mescla_staging_"
	jdbcPrefix     = "jdbc:"
	addressForms   = "Paste the warehouse's JDBC URL or its page's URL, or write databricks://HOST/HTTP_PATH"
)

var (
	hostPattern   = lazy.Regexp(`^(?:[a-z0-9](?:[a-z0-9.-]*[a-z0-9])?|\[[0-9a-f:]+\])(?::\d{1,5})?$`)
	pathPattern   = lazy.Regexp(`^(?:/[\w-][\w.-]*)+$`)
	warehousePage = lazy.Regexp(`^/(?:compute/sql-warehouses|sql/warehouses|sql/endpoints)/(\w+)`)
	digits        = lazy.Regexp(`^\d*$`)
	secretNames   = []string{"token", "access_token", "accesstoken", "password", "pwd", "client_secret", "clientsecret"}
)

// ParseAddress reads Mescla's own URL, the JDBC URL that Databricks shows, or the URL of a warehouse's page.
// A secret in the text is returned apart. No error repeats any of the text.
func ParseAddress(text string) (Address, Secret, error) {
	text = strings.TrimSpace(text)
	parse := parseURL
	if strings.HasPrefix(strings.ToLower(text), jdbcPrefix) {
		parse = parseJDBC
	}
	address, secret, err := parse(text)
	if err != nil {
		return Address{}, "", err
	}
	if strings.HasPrefix(string(secret), "<") { // a placeholder from Databricks' own examples
		secret = ""
	}
	if address.Auth == AuthAutomatic {
		switch {
		case address.ClientID != "":
			address.Auth = AuthServicePrincipal
		case address.Profile != "":
			address.Auth = AuthProfile
		}
	}
	if err := address.Validate(); err != nil {
		return Address{}, "", err
	}
	return address, secret, nil
}

func parseURL(text string) (Address, Secret, error) {
	parsed, err := url.Parse(text)
	if err != nil || !slices.Contains([]string{"databricks", "https", "http"}, parsed.Scheme) {
		return Address{}, "", errors.New("This is not the URL of a Databricks warehouse. " + addressForms)
	}
	query, err := url.ParseQuery(parsed.RawQuery)
	if err != nil {
		return Address{}, "", errors.New("The URL's settings cannot be read. Write them as name=value, with & between them")
	}
	address := Address{Host: normalHost(parsed.Host), Path: strings.TrimRight(parsed.Path, "/")}
	if parsed.Scheme == "http" && !isLoopback(address.Host) {
		return Address{}, "", errPlainHTTP
	}
	if page := warehousePage().FindStringSubmatch(address.Path); page != nil {
		address.Path = warehousesPath + page[1]
	}
	secret, hasPassword := parsed.User.Password()
	if user := parsed.User.Username(); !hasPassword {
		secret = user
	} else if user != "token" {
		address.ClientID = user
	}
	settings := address.settings()
	for name, values := range query {
		name = strings.ToLower(name)
		switch field, known := settings[name]; {
		case len(values) > 1:
			return Address{}, "", errors.New("The URL gives a setting twice. Remove one")
		case known:
			*field = values[0]
		case slices.Contains(secretNames, name):
			secret = values[0]
		case parsed.Scheme == "databricks": // a page's URL may carry anything
			return Address{}, "", fmt.Errorf("The URL has an unknown setting. Use %s", strings.Join(slices.Sorted(maps.Keys(settings)), ", "))
		}
	}
	return address, Secret(secret), nil
}

// parseJDBC reads jdbc:databricks://HOST:443/SCHEMA;httpPath=...;name=value.
func parseJDBC(text string) (Address, Secret, error) {
	parts := strings.Split(text[len(jdbcPrefix):], ";")
	parsed, err := url.Parse(parts[0])
	if err != nil || parsed.Scheme != "databricks" && parsed.Scheme != "spark" {
		return Address{}, "", errors.New("This is not the JDBC URL of a Databricks warehouse. " + addressForms)
	}
	properties := map[string]string{}
	for _, part := range parts[1:] {
		name, value, _ := strings.Cut(part, "=")
		properties[strings.ToLower(strings.TrimSpace(name))] = strings.TrimSpace(value)
	}
	path, workspace, _ := strings.Cut(properties["httppath"], "?o=")
	address := Address{
		Host: normalHost(parsed.Host), WorkspaceID: workspace, Catalog: properties["conncatalog"],
		Schema: cmp.Or(properties["connschema"], strings.Trim(parsed.Path, "/")), ClientID: properties["oauth2clientid"],
	}
	if path != "" {
		address.Path = "/" + strings.Trim(path, "/")
	}
	if properties["auth_flow"] == "2" {
		address.Auth = AuthBrowser
	}
	return address, Secret(cmp.Or(properties["oauth2secret"], properties["pwd"], properties["password"], properties["auth_accesstoken"])), nil
}

// settings names the fields that stand in the URL's query.
func (a *Address) settings() map[string]*string {
	return map[string]*string{
		"catalog": &a.Catalog, "schema": &a.Schema, "volume": &a.Volume, "auth": (*string)(&a.Auth),
		"profile": &a.Profile, "client_id": &a.ClientID, "o": &a.WorkspaceID,
	}
}

// Validate checks an address whose fields were filled in one by one.
func (a Address) Validate() error {
	borrows := a.Auth == AuthProfile || a.Auth == AuthEnvironment
	switch {
	case !slices.Contains([]Auth{AuthAutomatic, AuthToken, AuthServicePrincipal, AuthBrowser, AuthProfile, AuthEnvironment}, a.Auth):
		return errors.New("auth must be token, service_principal, browser, profile or environment")
	case !hostPattern().MatchString(normalHost(a.Host)) && (a.Host != "" || !borrows):
		return errors.New("The workspace's host name is missing or misspelled. " + addressForms)
	case !pathPattern().MatchString(a.Path) && (a.Path != "" || !borrows):
		return errors.New("The warehouse's HTTP path is missing or misspelled. It is under Connection details, and looks like " + warehousesPath + "1a2b3c")
	case !digits().MatchString(a.WorkspaceID):
		return errors.New("The workspace's ID (o) must be a number")
	case a.Auth == AuthServicePrincipal && a.ClientID == "":
		return errors.New("A service principal needs its client_id")
	case a.Volume != "" && a.volumePath() == "":
		return errors.New("The staging Volume must be named catalog.schema.volume")
	}
	return nil
}

// String prints the URL that ParseAddress reads back.
func (a Address) String() string {
	query := url.Values{}
	for name, field := range a.settings() {
		if *field != "" {
			query.Set(name, *field)
		}
	}
	return strings.TrimSuffix("databricks://"+a.Host+a.Path+"?"+query.Encode(), "?")
}

// StagingTable names a temporary table, in the Volume's schema if there is a Volume and else in the connection's.
func (a Address) StagingTable(name string) schema.TableName {
	table := schema.TableName{Table: stagingPrefix + strings.ToLower(name)}
	if parts := strings.Split(a.volumePath(), "/"); len(parts) == 5 {
		return table.Within(parts[2], parts[3])
	}
	if a.Schema == "" {
		return table
	}
	return table.Within(a.Catalog, a.Schema)
}

// DropStagingSQL is the statement that removes a table that StagingTable named. It rejects any other.
func DropStagingSQL(table schema.TableName) (string, error) {
	if !strings.HasPrefix(table.Table, stagingPrefix) {
		return "", fmt.Errorf("%s is not one of Mescla's staging tables, so it is left alone", table)
	}
	return "DROP TABLE IF EXISTS " + quoted(table), nil
}

// volumePath returns /Volumes/catalog/schema/volume, or nothing if no Volume is named in full.
func (a Address) volumePath() string {
	path := strings.TrimRight(a.Volume, "/")
	if name, err := schema.ParseTableName(a.Volume); err == nil && !strings.Contains(path, "/") {
		path = "/Volumes/" + cmp.Or(name.Catalog, a.Catalog) + "/" + cmp.Or(name.Schema, a.Schema) + "/" + name.Table
	}
	if !volumeRoot().MatchString(path) {
		return ""
	}
	return path
}

// origin is the workspace's scheme and host. Only loopback is spoken to in plain http.
func (a Address) origin() *url.URL {
	if isLoopback(a.Host) {
		return &url.URL{Scheme: "http", Host: a.Host}
	}
	return &url.URL{Scheme: "https", Host: a.Host}
}

var errPlainHTTP = errors.New("Plain http would show your credentials to the network. Use https")

func normalHost(host string) string {
	host = strings.ToLower(host)
	if isLoopback(host) {
		return host
	}
	return strings.TrimSuffix(host, ":443")
}

func isLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return name == "localhost" || net.ParseIP(name).IsLoopback()
}
